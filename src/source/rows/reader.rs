//! Takes rows one at a time: first where a row is, and only if a locus wants it, the rest.

use std::ops::Range;

use compact_str::CompactString;
use foldhash::HashMap;

use super::batch::{Batch, BatchBuilder};
use super::identity::{self, NAMING_ROLES, field, word};
use super::interner::same_bytes;
use super::record::{BadValue, Record};
use super::selection::Regions;
use super::task::Task;
use super::unplaced::{UnplacedRow, UnplacedRows};
use super::values::{RowValues, Values};
use super::written_variants::NamingColumns;
use crate::genome::{Chromosome, Variant};
use crate::resource::RowCounts;
use crate::results::Loss;
use crate::source::data::Unusable;
use crate::source::format::Route;
use crate::source::text::is_missing;
use crate::spec::Role;

/// A variant that an earlier row named: the locus that took the row, and its index there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KnownVariant {
    builder: u32,
    variant: u32,
}

/// What one stretch of a file gave.
#[derive(Default)]
pub struct RowsRead {
    /// By the number of the extent.
    pub batches: Vec<(usize, Batch)>,
    /// Rows with no chromosome or no position, which belong to no region.
    pub unplaced: u64,
    /// Rows that the chain does not map.
    pub unlifted: u64,
}

pub struct RowReader<'a> {
    task: Task<'a>,
    naming: NamingColumns,
    rows_read: RowsRead,
    builders: Vec<(usize, BatchBuilder)>,
    builder_of: HashMap<usize, usize>,
    last_builder: usize,
    chromosome: LastChromosome<'a>,
    /// What [`Self::locate`] found.
    position: Option<u32>,
    extents: Vec<usize>,
    /// Why the row might be in a locus that has not taken it.
    lack_of_place: Option<Loss>,
    unplaced: UnplacedRows,
    values: RowValues,
}

/// Rows come in runs of one chromosome, so its name is parsed and looked up once a run.
#[derive(Default)]
struct LastChromosome<'a> {
    written: Vec<u8>,
    parsed: Option<Chromosome>,
    intervals: Option<&'a Regions>,
    /// Differs between runs.
    run: u32,
    /// Positions that belong to the same loci as the last row.
    unchanged_over: Range<u32>,
}

impl<'a> RowReader<'a> {
    pub fn new(task: Task<'a>) -> Self {
        let parsed = task.chromosome.map(|written| task.chromosome_meant_by(written.clone()));
        Self {
            naming: NamingColumns::of(task.layout),
            rows_read: RowsRead::default(),
            builders: Vec::new(),
            builder_of: HashMap::default(),
            last_builder: 0,
            chromosome: LastChromosome {
                intervals: parsed.as_ref().and_then(|own| task.selection.on(own)),
                parsed,
                ..LastChromosome::default()
            },
            position: None,
            extents: Vec::new(),
            lack_of_place: None,
            unplaced: UnplacedRows::default(),
            values: RowValues::default(),
            task,
        }
    }

    /// How many leading fields [`Self::locate`] looks at.
    pub fn fields_to_locate(&self) -> usize {
        let Task { layout, selection, .. } = self.task;
        let has_columns =
            layout.columns.has(Role::Chromosome) && layout.columns.has(Role::Position);
        let roles = [
            (Role::Chromosome, true),
            (Role::Position, true),
            (Role::FittedRegion, true),
            (Role::Locator, !has_columns),
            (Role::Id, selection.uses_ids()),
        ];
        roles
            .iter()
            .filter(|(_, is_used)| *is_used)
            .filter_map(|&(role, _)| layout.columns.get(role))
            .max()
            .map_or(1, |last| last + 1)
    }

    /// Whether any locus wants this row.
    #[inline]
    pub fn locate(&mut self, record: &impl Record) -> Result<bool, BadValue> {
        let Task { layout, selection, chain, .. } = self.task;
        let (written, position) = identity::place(record, layout)?;
        if let Some(written) =
            written.filter(|written| !same_bytes(written, &self.chromosome.written))
        {
            let parsed = Chromosome::parse(&String::from_utf8_lossy(written))
                .filter(|_| !is_missing(written))
                .map(|written| self.task.chromosome_meant_by(written));
            let intervals = parsed.as_ref().and_then(|chromosome| selection.on(chromosome));
            self.chromosome = LastChromosome {
                written: written.to_vec(),
                parsed,
                intervals,
                run: self.chromosome.run.wrapping_add(1),
                unchanged_over: 0..0,
            };
        }
        self.position = position;
        if position.is_some_and(|position| self.chromosome.unchanged_over.contains(&position)) {
            self.unplaced.count += 1;
            return Ok(!self.extents.is_empty());
        }
        self.chromosome.unchanged_over = 0..0;
        self.lack_of_place = None;
        self.extents.clear();
        self.extents.extend_from_slice(selection.everything());
        match (&self.chromosome.parsed, position, chain) {
            (Some(_), Some(position), None) => {
                self.select(self.chromosome.intervals, position, record);
                if !selection.uses_ids() && !matches!(layout.route, Route::Signals(_)) {
                    let onward = |intervals: &Regions| intervals.unchanged_from(position);
                    self.chromosome.unchanged_over =
                        self.chromosome.intervals.map_or(0..u32::MAX, onward);
                }
            }
            (Some(chromosome), Some(position), Some(chain)) => {
                let lifted = chain.lift(chromosome, position);
                self.rows_read.unlifted += u64::from(!lifted.is_some_and(|lifted| lifted.is_exact));
                if let Some(lifted) = lifted {
                    self.select(selection.on(lifted.chromosome), lifted.position, record);
                } else {
                    self.lack_of_place = Some(Loss::NotLifted);
                }
            }
            _ => {
                self.rows_read.unplaced += u64::from(self.has_sites());
                if self.has_sites() || selection.uses_ids() {
                    self.lack_of_place = Some(Loss::NoPosition);
                }
            }
        }
        if selection.uses_ids() {
            Variant::for_each_id(&word(field(record, layout, Role::Id)), |id| {
                self.extents.extend_from_slice(selection.with_id(id))
            });
            self.extents.sort_unstable();
            self.extents.dedup();
        }
        if self.lack_of_place.is_none() || !self.has_sites() {
            self.unplaced.count_row_in(&self.extents);
        }
        self.lack_of_place = self.lack_of_place.filter(|_| self.task.plan.weighs_evidence());
        Ok(!self.extents.is_empty() || self.lack_of_place.is_some())
    }

    /// Whether the row last located is strong, and could be in a locus that has not taken it.
    pub(super) fn may_be_lost_lead(&self, record: &impl Record) -> bool {
        self.lack_of_place.is_some() && Values { record, layout: self.task.layout }.may_be_strong()
    }

    #[inline(never)]
    fn note_if_strong(&mut self, record: &impl Record, feature: [&[u8]; 3]) {
        if self.may_be_lost_lead(record)
            && let Some(row) = self.task.lost_row(record, self.lack_of_place)
        {
            self.unplaced.add(UnplacedRow {
                after: self.unplaced.count,
                taken_by: self.extents.clone(),
                feature: feature.map(CompactString::from_utf8_lossy),
                row,
            });
        }
    }

    /// A SuSiE column is judged over its whole fitted region, so all of that is read.
    #[inline]
    fn select(&mut self, intervals: Option<&Regions>, position: u32, record: &impl Record) {
        let Some(intervals) = intervals else { return };
        let mut span = [position; 2];
        if matches!(self.task.layout.route, Route::Signals(_)) {
            let column = self
                .task
                .layout
                .columns
                .get(Role::FittedRegion)
                .filter(|_| self.task.chain.is_none());
            let [start, end] = column
                .and_then(|column| identity::fitted_span(record.text(column)))
                .unwrap_or([0, u32::MAX]);
            span = [start.min(position), end.max(position)];
        }
        self.extents.extend(intervals.overlapping(span).map(|region| region.value));
    }

    /// Keeps the row that [`Self::locate`] last accepted.
    #[inline]
    pub fn keep(&mut self, record: &impl Record) -> Result<Option<KnownVariant>, BadValue> {
        let layout = self.task.layout;
        let Some(feature) = self.task.wanted_feature(record) else { return Ok(None) };
        if self.lack_of_place.is_some() {
            self.note_if_strong(record, feature);
            if self.extents.is_empty() {
                return Ok(None);
            }
        }
        let has_identity = if self.has_sites() {
            self.position.is_some() && self.chromosome.parsed.is_some()
        } else {
            self.position.is_some()
                || !Variant::is_placeholder_id(&word(field(record, layout, Role::Id)))
        };
        let is_in_margin = self.task.selection.are_margins(&self.extents);
        let unusable = match self.task.read(record, &mut self.values) {
            Err(_) if is_in_margin => return Ok(None),
            read => read?,
        };
        let unusable = unusable.or((!has_identity).then_some(Unusable::NoIdentity));
        let threshold = self.task.plan.ln_p_threshold;
        if threshold
            .is_some_and(|threshold| unusable.is_some() || self.values.numbers[0] >= threshold)
        {
            return Ok(None);
        }
        let symbol = || field(record, layout, Role::Symbol);
        let mut found = None;
        for nth in 0..self.extents.len() {
            let slot = self.builder_for(self.extents[nth]);
            let builder = &mut self.builders[slot].1;
            if let Some(reason) = unusable {
                let lost = self.task.lost_row(record, reason.loss());
                builder.feature(feature, symbol).drop_row(reason, lost);
                continue;
            }
            let chromosome = (self.chromosome.run, &self.chromosome.parsed);
            let variant =
                builder.variants.index_of(chromosome, self.position, &self.naming, record);
            builder.feature(feature, symbol).push(variant, &self.values);
            found = Some(KnownVariant { builder: slot as u32, variant });
        }
        // A later row of this variant can skip `locate` only if that has nothing to count, and if
        // exactly one locus takes the row.
        let is_simple = self.extents.len() == 1 && self.task.chain.is_none() && threshold.is_none();
        Ok(found.filter(|_| is_simple && !is_in_margin))
    }

    /// The columns that decide a row's [`KnownVariant`].
    pub fn identifying_columns(&self) -> impl Iterator<Item = usize> + use<'a> {
        let roles = [Role::Position].into_iter().chain(NAMING_ROLES);
        let columns = &self.task.layout.columns;
        roles.chain([Role::Chromosome, Role::FittedRegion]).filter_map(|role| columns.get(role))
    }

    /// Keeps rows of one feature, each of which equals in [`Self::identifying_columns`] the earlier
    /// row that its entry in `known` came from. An error comes with its row's number among them.
    #[inline]
    pub fn keep_known<R: Record>(
        &mut self,
        record: impl Fn(usize) -> R,
        known: &[KnownVariant],
    ) -> Result<(), (usize, BadValue)> {
        let first = record(0);
        let Some(feature) = self.task.wanted_feature(&first) else { return Ok(()) };
        let symbol = || field(&first, self.task.layout, Role::Symbol);
        let mut numbers = 0..;
        for known in known.chunk_by(|a, b| a.builder == b.builder) {
            let rows = self.builders[known[0].builder as usize].1.feature(feature, symbol);
            for (found, nth) in known.iter().zip(&mut numbers) {
                match self.task.read(&record(nth), &mut self.values).map_err(|bad| (nth, bad))? {
                    Some(reason) => {
                        rows.drop_row(reason, self.task.lost_row(&record(nth), reason.loss()))
                    }
                    None => rows.push(found.variant, &self.values),
                }
            }
        }
        Ok(())
    }

    /// Whether [`Self::keep`] would keep this row, count it or refuse it. Nothing is kept.
    pub(super) fn would_keep(&mut self, record: &impl Record) -> bool {
        if self.task.plan.ln_p_threshold.is_none() {
            return !self.extents.is_empty() && self.task.wanted_feature(record).is_some();
        }
        self.builder_of.clear();
        self.builders.clear();
        self.keep(record).is_err() || !self.builders.is_empty()
    }

    pub(super) fn counts(&self) -> RowCounts {
        RowCounts { unplaced: self.rows_read.unplaced, unlifted: self.rows_read.unlifted }
    }

    pub fn finish(mut self) -> RowsRead {
        for (extent, UnplacedRow { feature, row, .. }) in self.unplaced.with_extents() {
            let has_extent =
                |regions: &Regions| regions.overlapping([0, u32::MAX]).any(|it| it.value == extent);
            let is_on = |chromosome| self.task.selection.on(chromosome).is_some_and(has_extent);
            if let Some(&slot) = self.builder_of.get(&extent)
                && (!self.has_sites() || row.variant.chromosome.as_ref().is_none_or(is_on))
            {
                self.builders[slot].1.add_lost(feature, row);
            }
        }
        self.rows_read.batches =
            self.builders.into_iter().map(|(extent, builder)| (extent, builder.finish())).collect();
        self.rows_read
    }

    #[inline]
    fn has_sites(&self) -> bool {
        self.task.layout.has_sites_with(self.task.chromosome)
    }

    #[inline]
    fn builder_for(&mut self, extent: usize) -> usize {
        if self.builders.get(self.last_builder).is_none_or(|(own, _)| *own != extent) {
            self.last_builder = *self.builder_of.entry(extent).or_insert_with(|| {
                self.builders.push((extent, BatchBuilder::default()));
                self.builders.len() - 1
            });
        }
        self.last_builder
    }
}
