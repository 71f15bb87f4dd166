//! Finds where a row is and which extents take it, from as few of its fields as possible.

use std::ops::Range;

use super::identity::{self, field, word};
use super::interner::same_bytes;
use super::record::{BadValue, Record};
use super::selection::Regions;
use super::task::Task;
use super::unplaced::UnplacedRows;
use crate::genome::{Chromosome, Variant};
use crate::resource::RowCounts;
use crate::results::Loss;
use crate::source::format::Route;
use crate::spec::Role;
use crate::text::is_missing;

/// Is shown the rows of one stretch of a file, in order. Its fields describe the last row.
pub(super) struct RowPlacer<'a> {
    task: Task<'a>,
    pub chromosome: Option<Chromosome>,
    /// Differs from one run of rows on a chromosome to the next.
    pub chromosome_run: u32,
    pub position: Option<u32>,
    /// The numbers of the extents that take the row.
    pub extents: Vec<usize>,
    /// Set whenever `extents` may have changed. The caller clears it.
    pub has_moved: bool,
    /// Why the row might be in a locus that has not taken it.
    pub lack_of_place: Option<Loss>,
    pub counts: RowCounts,
    pub unplaced: UnplacedRows,
    /// Rows come in runs of one chromosome, so its name is parsed and looked up once a run.
    written_chromosome: Vec<u8>,
    regions: Option<&'a Regions>,
    /// The positions that belong to the same extents as the last row.
    unchanged_over: Range<u32>,
}

impl<'a> RowPlacer<'a> {
    pub fn new(task: Task<'a>) -> Self {
        let chromosome = task.chromosome.map(|written| task.chromosome_meant_by(written.clone()));
        Self {
            task,
            regions: chromosome.as_ref().and_then(|own| task.selection.on(own)),
            chromosome,
            chromosome_run: 0,
            position: None,
            extents: Vec::new(),
            has_moved: true,
            lack_of_place: None,
            counts: RowCounts::default(),
            unplaced: UnplacedRows::default(),
            written_chromosome: Vec::new(),
            unchanged_over: 0..0,
        }
    }

    /// How many leading fields [`Self::locate`] looks at.
    pub fn fields_to_locate(&self) -> usize {
        let columns = &self.task.layout.columns;
        let mut roles = vec![Role::Chromosome, Role::Position, Role::FittedRegion];
        if !(columns.has(Role::Chromosome) && columns.has(Role::Position)) {
            roles.push(Role::Locator);
        }
        if self.task.selection.uses_ids() {
            roles.push(Role::Id);
        }
        roles.into_iter().filter_map(|role| columns.get(role)).max().map_or(1, |last| last + 1)
    }

    /// Whether any extent takes this row, or would if the row had a place.
    #[inline(always)]
    pub fn locate(&mut self, record: &impl Record) -> Result<bool, BadValue> {
        let (written, position) = identity::place(record, self.task.layout)?;
        if let Some(written) = written
            && !same_bytes(written, &self.written_chromosome)
        {
            self.enter_chromosome(written);
        }
        self.position = position;
        if position.is_some_and(|position| self.unchanged_over.contains(&position)) {
            self.unplaced.count += 1;
            return Ok(!self.extents.is_empty());
        }
        let field = |role| field(record, self.task.layout, role);
        let id = if self.task.selection.uses_ids() { field(Role::Id) } else { &[] };
        self.find_extents(id, field(Role::FittedRegion));
        Ok(!self.extents.is_empty() || self.lack_of_place.is_some())
    }

    /// Takes a row with the same place and ids as the last. False if it must be located all the same.
    #[inline(always)]
    pub fn stay(&mut self) -> bool {
        let stays = !self.unchanged_over.is_empty();
        self.unplaced.count += usize::from(stays);
        stays
    }

    /// Counts rows that are known to belong to these extents without being located.
    pub fn pass_over(&mut self, extents: &[usize], rows: usize) {
        self.unplaced.count_rows_in(extents, rows);
        self.unchanged_over = 0..0;
    }

    #[inline(never)]
    fn enter_chromosome(&mut self, written: &[u8]) {
        self.chromosome = Chromosome::parse(&String::from_utf8_lossy(written))
            .filter(|_| !is_missing(written))
            .map(|written| self.task.chromosome_meant_by(written));
        self.regions = self.chromosome.as_ref().and_then(|own| self.task.selection.on(own));
        written.clone_into(&mut self.written_chromosome);
        self.chromosome_run = self.chromosome_run.wrapping_add(1);
        self.unchanged_over = 0..0;
    }

    #[inline(never)]
    fn find_extents(&mut self, id: &[u8], fitted_region: &[u8]) {
        let Task { layout, selection, chain, plan, .. } = self.task;
        self.has_moved = true;
        self.unchanged_over = 0..0;
        self.lack_of_place = None;
        self.extents.clear();
        self.extents.extend_from_slice(selection.everything());
        match (&self.chromosome, self.position, chain) {
            (Some(_), Some(position), None) => {
                self.add_regions_at(self.regions, position, fitted_region);
                if !selection.uses_ids() && !matches!(layout.route, Route::Signals(_)) {
                    self.unchanged_over =
                        self.regions.map_or(0..u32::MAX, |all| all.unchanged_from(position));
                }
            }
            (Some(chromosome), Some(position), Some(chain)) => {
                let lifted = chain.lift(chromosome, position);
                self.counts.unlifted += u64::from(!lifted.is_some_and(|lifted| lifted.is_exact));
                match lifted {
                    Some(to) => self.add_regions_at(selection.on(to.chromosome), to.position, &[]),
                    None => self.lack_of_place = Some(Loss::NotLifted),
                }
            }
            _ => {
                self.counts.unplaced += u64::from(self.task.has_sites());
                if self.task.has_sites() || selection.uses_ids() {
                    self.lack_of_place = Some(Loss::NoPosition);
                }
            }
        }
        if selection.uses_ids() {
            let extents = &mut self.extents;
            Variant::for_each_id(&word(id), |id| extents.extend_from_slice(selection.with_id(id)));
            extents.sort_unstable();
            extents.dedup();
        }
        if self.lack_of_place.is_none() || !self.task.has_sites() {
            self.unplaced.count_rows_in(&self.extents, 1);
        }
        if !plan.weighs_evidence() {
            self.lack_of_place = None;
        }
    }

    /// A SuSiE column is judged over its whole fitted region, so all of that is read.
    fn add_regions_at(&mut self, regions: Option<&Regions>, position: u32, fitted_region: &[u8]) {
        let Some(regions) = regions else { return };
        let mut span = [position; 2];
        if matches!(self.task.layout.route, Route::Signals(_)) {
            let [start, end] = identity::fitted_span(fitted_region).unwrap_or([0, u32::MAX]);
            span = [start.min(position), end.max(position)];
        }
        self.extents.extend(regions.overlapping(span).map(|region| region.value));
    }
}
