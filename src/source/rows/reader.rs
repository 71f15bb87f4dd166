//! Takes rows one at a time: first where a row is, and only if a locus wants it, the rest.
//!
//! Loci and their margins overlap. A row is kept once all the same: the rows that just the same
//! extents take form one batch, which those extents share.

use std::collections::BTreeSet;

use compact_str::CompactString;
use foldhash::HashMap;

use super::batch::{Batch, BatchBuilder};
use super::identity::{NAMING_ROLES, field, word};
use super::placer::RowPlacer;
use super::record::{BadValue, Record};
use super::task::Task;
use super::unplaced::UnplacedRow;
use super::values::{RowValues, Values};
use super::written_variants::NamingColumns;
use crate::genome::Variant;
use crate::resource::RowCounts;
use crate::source::data::Unusable;
use crate::spec::Role;

/// A variant that an earlier row named: the batch that took the row, and its index there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KnownVariant {
    builder: u32,
    variant: u32,
}

/// What one stretch of a file gave.
pub struct RowsRead {
    /// Each with the numbers of the extents that it is part of.
    pub batches: Vec<(Vec<usize>, Batch)>,
    pub counts: RowCounts,
}

pub struct RowReader<'a> {
    task: Task<'a>,
    placer: RowPlacer<'a>,
    naming: NamingColumns,
    /// Each with the extents that take its rows.
    builders: Vec<(Vec<usize>, BatchBuilder)>,
    builder_of: HashMap<Vec<usize>, usize>,
    last_builder: usize,
    values: RowValues,
}

/// What becomes of a row that an extent takes.
enum RowFate {
    Kept,
    Dropped(Unusable),
    /// It is not even counted.
    PassedOver,
}

impl<'a> RowReader<'a> {
    pub fn new(task: Task<'a>) -> Self {
        Self {
            task,
            placer: RowPlacer::new(task),
            naming: NamingColumns::of(task.layout),
            builders: Vec::new(),
            builder_of: HashMap::default(),
            last_builder: 0,
            values: RowValues::default(),
        }
    }

    /// How many leading fields [`Self::locate`] looks at.
    pub fn fields_to_locate(&self) -> usize {
        self.placer.fields_to_locate()
    }

    /// Whether [`Self::keep`] must see this row.
    #[inline(always)]
    pub fn locate(&mut self, record: &impl Record) -> Result<bool, BadValue> {
        self.placer.locate(record)
    }

    /// In place of [`Self::locate`], for a row that equals the last in [`Self::identifying_columns`].
    /// False if the row must be located all the same.
    #[inline(always)]
    pub fn stay(&mut self) -> bool {
        self.placer.stay()
    }

    /// Keeps the row that was last located. Its variant is looked up unless it is `known`.
    #[inline]
    pub fn keep(
        &mut self,
        record: &impl Record,
        known: Option<KnownVariant>,
    ) -> Result<Option<KnownVariant>, BadValue> {
        let Some(feature) = self.task.wanted_feature(record) else { return Ok(None) };
        if self.placer.lack_of_place.is_some() {
            self.note_if_strong(record, feature);
            if self.placer.extents.is_empty() {
                return Ok(None);
            }
        }
        let fate = self.read_values(record)?;
        if let RowFate::PassedOver = fate {
            return Ok(None);
        }
        if std::mem::take(&mut self.placer.has_moved) {
            self.choose_builder();
        }
        let builder = &mut self.builders[self.last_builder].1;
        let symbol = || field(record, self.task.layout, Role::Symbol);
        if let RowFate::Dropped(reason) = fate {
            let lost = self.task.lost_row(record, reason.loss());
            builder.feature(feature, symbol).drop_row(reason, lost);
            return Ok(None);
        }
        let variant = match known {
            Some(known) => known.variant,
            None => builder.variants.index_of(&self.placer, &self.naming, record),
        };
        builder.feature(feature, symbol).push(variant, &self.values);
        // Under a chain or a threshold, each later row of this variant must be looked at again.
        let is_settled = self.task.chain.is_none() && self.task.plan.ln_p_threshold.is_none();
        Ok(is_settled.then_some(KnownVariant { builder: self.last_builder as u32, variant }))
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
            let (extents, builder) = &mut self.builders[known[0].builder as usize];
            self.placer.pass_over(extents, known.len());
            let rows = builder.feature(feature, symbol);
            for (found, nth) in known.iter().zip(&mut numbers) {
                match self.task.read(&record(nth), &mut self.values) {
                    Ok(None) => rows.push(found.variant, &self.values),
                    Ok(Some(reason)) => {
                        rows.drop_row(reason, self.task.lost_row(&record(nth), reason.loss()));
                    }
                    Err(_) if self.task.selection.are_margins(extents) => {}
                    Err(bad) => return Err((nth, bad)),
                }
            }
        }
        Ok(())
    }

    /// Whether the row last located is strong, and could be in a locus that has not taken it.
    pub(super) fn may_be_lost_lead(&self, record: &impl Record) -> bool {
        self.placer.lack_of_place.is_some()
            && Values { record, layout: self.task.layout }.may_be_strong()
    }

    /// Whether [`Self::keep`] would keep this row, count it or refuse it. Nothing is kept.
    pub(super) fn would_keep(&mut self, record: &impl Record) -> bool {
        !self.placer.extents.is_empty()
            && self.task.wanted_feature(record).is_some()
            && (self.task.plan.ln_p_threshold.is_none()
                || !matches!(self.read_values(record), Ok(RowFate::PassedOver)))
    }

    pub(super) fn counts(&self) -> RowCounts {
        self.placer.counts
    }

    pub fn finish(mut self) -> RowsRead {
        let mut lost_leads = Vec::new();
        for (extent, lost) in self.placer.unplaced.with_extents() {
            let own = lost.row.variant.chromosome.as_ref().filter(|_| self.task.has_sites());
            if own.is_none_or(|chromosome| self.task.selection.is_on(extent, chromosome)) {
                lost_leads.push((vec![extent], self.batch_of_lost_lead(extent, lost)));
            }
        }
        self.builders.extend(lost_leads);
        let batches = self.builders.into_iter().map(|(extents, rows)| (extents, rows.finish()));
        RowsRead { batches: batches.collect(), counts: self.placer.counts }
    }

    /// Reads the row's numbers into `self.values`.
    #[inline(always)]
    fn read_values(&mut self, record: &impl Record) -> Result<RowFate, BadValue> {
        let mut unusable = match self.task.read(record, &mut self.values) {
            Err(_) if self.task.selection.are_margins(&self.placer.extents) => {
                return Ok(RowFate::PassedOver);
            }
            read => read?,
        };
        if unusable.is_none() && !self.has_identity(record) {
            unusable = Some(Unusable::NoIdentity);
        }
        if let Some(threshold) = self.task.plan.ln_p_threshold
            && (unusable.is_some() || self.values.numbers[0] >= threshold)
        {
            return Ok(RowFate::PassedOver);
        }
        Ok(unusable.map_or(RowFate::Kept, RowFate::Dropped))
    }

    #[inline(always)]
    fn has_identity(&self, record: &impl Record) -> bool {
        if self.placer.position.is_some() {
            return self.placer.chromosome.is_some() || !self.task.has_sites();
        }
        !self.task.has_sites()
            && !Variant::is_placeholder_id(&word(field(record, self.task.layout, Role::Id)))
    }

    #[inline(never)]
    fn choose_builder(&mut self) {
        let extents = &self.placer.extents;
        if let Some(&known) = self.builder_of.get(extents) {
            self.last_builder = known;
        } else {
            self.last_builder = self.builders.len();
            self.builder_of.insert(extents.clone(), self.last_builder);
            self.builders.push((extents.clone(), BatchBuilder::default()));
        }
    }

    #[inline(never)]
    fn note_if_strong(&mut self, record: &impl Record, [feature, tissue, _]: [&[u8]; 3]) {
        if self.may_be_lost_lead(record)
            && let Some(row) = self.task.lost_row(record, self.placer.lack_of_place)
        {
            self.placer.unplaced.add(UnplacedRow {
                after: self.placer.unplaced.count,
                taken_by: self.placer.extents.clone(),
                feature: CompactString::from_utf8_lossy(feature),
                tissue: CompactString::from_utf8_lossy(tissue),
                row,
            });
        }
    }

    /// A lost lead counts only against a feature that has rows in the extent.
    fn batch_of_lost_lead(&self, extent: usize, lost: &UnplacedRow) -> BatchBuilder {
        let mut fitted_regions = BTreeSet::new();
        for (_, builder) in self.builders.iter().filter(|(extents, _)| extents.contains(&extent)) {
            fitted_regions.extend(builder.fitted_regions_of(&lost.feature, &lost.tissue));
        }
        let mut builder = BatchBuilder::default();
        for fitted_region in fitted_regions {
            let names = [&*lost.feature, &*lost.tissue, fitted_region].map(str::as_bytes);
            builder.feature(names, || &[]).lost.push(lost.row.clone());
        }
        builder
    }
}
