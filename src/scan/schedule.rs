//! Spreads the work over threads, in bounded memory, and hands it on in spec order.
//! Small loci run side by side; a large one is cut into bands, which run one after another.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::shortlist::Shortlist;
use super::staging::{Staged, StagedPair, stage};
use super::unit::Unit;
use super::views::Views;
use super::{Coverage, Run, ScanOptions, Study, fine_mapping, in_order};
use crate::diagnostic::Result;
use crate::evidence::Grid;
use crate::source::Store;

/// Few enough that a run's text is still in the cache when it is written.
const CELLS_A_RUN: usize = 1_000;
/// How far the threads may get ahead of the writer.
const TASKS_A_THREAD: usize = 8;
/// Progress is counted in these parts of a pair at a locus.
const STEPS_A_UNIT: u64 = 1_000;

enum Step<T> {
    Done(T),
    Large(Box<Unit>),
}

struct Scheduler<'a, T> {
    study: &'a Study<'a>,
    options: &'a ScanOptions<'a>,
    prepare: &'a (dyn Fn(Run) -> Result<T> + Sync),
    /// This scan's part of all pairs at all loci.
    units: Range<usize>,
    detailed: Shortlist,
    steps_done: AtomicU64,
}

/// Consumes finished work while the next is computed.
struct Outbox<T, C> {
    finished: Vec<T>,
    consume: C,
}

impl<T: Send, C: FnMut(T) -> Result<()> + Send> Outbox<T, C> {
    fn while_emptying<R: Send>(&mut self, work: impl FnOnce() -> R + Send) -> Result<R> {
        let (emptied, result) =
            rayon::join(|| self.finished.drain(..).try_for_each(&mut self.consume), work);
        emptied.map(|()| result)
    }
}

pub(super) fn run<T: Send>(
    study: &Study<'_>,
    options: &ScanOptions<'_>,
    prepare: &(dyn Fn(Run) -> Result<T> + Sync),
    consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<Coverage> {
    let pairs = study.analysis.pairs.len();
    let all = study.loci.len() * pairs;
    let units = options.shard.map_or(0..all, |shard| shard.part_of(all));
    if units.is_empty() {
        return Ok(Coverage::default());
    }
    let loci = units.start / pairs..units.end.div_ceil(pairs);
    let scheduler = Scheduler {
        study,
        options,
        prepare,
        units,
        detailed: Shortlist::new(options.details),
        steps_done: AtomicU64::new(0),
    };
    let store = Store::new(options.scratch.clone());
    let mut views = Views::open(
        study,
        &store,
        loci.clone(),
        if loci.len() == 1 { scheduler.pairs_at(loci.start) } else { 0..pairs },
    )?;
    let mut outbox = Outbox { finished: Vec::new(), consume };
    let mut coverage = Coverage::default();
    let threads = rayon::current_num_threads();
    // Large units wait with their data in memory, so a wave is long only after one without any.
    let (mut next, mut wave_length) = (loci.start, threads.max(4));
    while next < loci.end {
        let wave = next..loci.end.min(next + wave_length);
        next = wave.end;
        wave_length = (2 * TASKS_A_THREAD * threads / pairs).max(threads);
        for (staged, steps) in scheduler.wave(wave, &mut views, &mut outbox)? {
            coverage.absorb(staged.coverage);
            for step in steps {
                match step {
                    Step::Done(finished) => outbox.finished.push(finished),
                    Step::Large(unit) => {
                        scheduler.large(&unit, &mut outbox)?;
                        wave_length = threads;
                    }
                }
            }
        }
    }
    outbox.while_emptying(|| ())?;
    coverage.summaries = views.summaries();
    Ok(coverage)
}

impl<T: Send> Scheduler<'_, T> {
    fn pairs_at(&self, locus: usize) -> Range<usize> {
        let pairs = self.study.analysis.pairs.len();
        self.units.start.saturating_sub(locus * pairs)..(self.units.end - locus * pairs).min(pairs)
    }

    /// Stages some loci, again after any look-up by rsID that they turn out to need.
    fn wave(
        &self,
        loci: Range<usize>,
        views: &mut Views<'_>,
        outbox: &mut Outbox<T, impl FnMut(T) -> Result<()> + Send>,
    ) -> Result<Vec<(Staged, Vec<Step<T>>)>> {
        let mut done: Vec<Option<(Staged, Vec<Step<T>>)>> = loci.clone().map(|_| None).collect();
        while done.iter().any(Option::is_none) {
            let open: Vec<usize> =
                loci.clone().filter(|locus| done[locus - loci.start].is_none()).collect();
            let attempts: Vec<Result<_>> = outbox.while_emptying(|| {
                open.par_iter().with_max_len(1).map(|&locus| self.locus(views, locus)).collect()
            })?;
            let attempts = attempts.into_iter().collect::<Result<Vec<_>>>()?;
            attempts
                .iter()
                .filter(|(staged, _)| staged.unsettled.is_empty())
                .flat_map(|(staged, _)| &staged.confirmed)
                .for_each(|&pair| views.confirm(pair));
            for (locus, attempt) in open.into_iter().zip(attempts) {
                attempt
                    .0
                    .unsettled
                    .iter()
                    .try_for_each(|&(pair, is_certain)| views.look_up_by_rsid(pair, is_certain))?;
                done[locus - loci.start] = attempt.0.unsettled.is_empty().then_some(attempt);
            }
        }
        Ok(done.into_iter().flatten().collect())
    }

    fn locus(&self, views: &Views<'_>, locus: usize) -> Result<(Staged, Vec<Step<T>>)> {
        let mut staged = stage(self.study, views, locus, self.pairs_at(locus))?;
        let step = |pair: StagedPair| {
            let unit = pair.into_unit(self.study);
            if unit.cells() > CELLS_A_RUN {
                return Ok(Step::Large(Box::new(unit)));
            }
            let rows = 0..unit.entrants[0].len();
            self.run(&unit, &unit.grid(rows.clone()), 0, rows).map(Step::Done)
        };
        let steps: Vec<Result<Step<T>>> =
            std::mem::take(&mut staged.pairs).into_par_iter().map(step).collect();
        Ok((staged, steps.into_iter().collect::<Result<_>>()?))
    }

    fn large(
        &self,
        unit: &Unit,
        outbox: &mut Outbox<T, impl FnMut(T) -> Result<()> + Send>,
    ) -> Result<()> {
        for band in unit.bands() {
            let grid = outbox.while_emptying(|| unit.grid(band.clone()))?;
            let runs = unit.split(band.clone(), CELLS_A_RUN / unit.entrants[1].len());
            let run = |rows| self.run(unit, &grid, band.start, rows);
            in_order(runs.into_iter(), run, &mut outbox.consume)?;
        }
        Ok(())
    }

    fn run(&self, unit: &Unit, grid: &Grid, band_start: usize, rows: Range<usize>) -> Result<T> {
        let meetings: Vec<[usize; 2]> = unit.meetings(rows.clone()).collect();
        let mut comparisons = unit.compare(&meetings, grid, band_start, self.options.earlier);
        fine_mapping::remark_on(unit, &meetings, &mut comparisons);
        let first_row = rows.start * unit.entrants[1].len();
        let detail = |index: usize| Ok((index, unit.detail(meetings[index], &comparisons[index])));
        let details: Vec<Result<_>> =
            self.detailed.admit(&comparisons, first_row).into_par_iter().map(detail).collect();
        let share = |row: usize| STEPS_A_UNIT * row as u64 / unit.entrants[0].len() as u64;
        let steps = share(rows.end) - share(rows.start);
        (self.options.progress)(
            self.steps_done.fetch_add(steps, Ordering::Relaxed) + steps,
            STEPS_A_UNIT * self.units.len() as u64,
        );
        (self.prepare)(Run {
            first_row,
            details: details.into_iter().collect::<Result<_>>()?,
            comparisons,
        })
    }
}
