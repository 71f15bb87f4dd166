//! Spreads the work over threads, in bounded memory, and hands it on in spec order.
//!
//! Loci are taken a few at a time. Pairs with few comparisons are compared side by side. A pair
//! with many is cut into bands of rows, which run one after another, each on all threads. Every
//! cut depends on the data alone, so the number of threads never changes a sum.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::batch::ComparisonBatch;
use super::options::RunOptions;
use super::published::run_published;
use super::selection::DetailPicker;
use super::sources_read::SourcesRead;
use crate::compare::{self, PairAtLocus};
use crate::diagnostic::Result;
use crate::ids::{LocusId, PairId};
use crate::parallel;
use crate::plan::{self, Plan, Reader};
use crate::results::Input;
use crate::source::Store;

/// Few enough that a batch's text is still in the cache when it is written.
const COMPARISONS_A_BATCH: usize = 1_000;
/// A band's evidence sums are in memory together, and its rows share each pass over trait 2.
const COMPARISONS_A_BAND: usize = 256_000;
const FEWEST_ROWS_A_BAND: usize = 32;
/// How many pairs at loci each thread may be ahead of the consumer.
const PAIRS_A_THREAD: usize = 16;
/// Progress is counted in this many steps for each pair at each locus.
const STEPS_A_PAIR: u64 = 1_000;

/// Every comparison, with the checksums of the inputs. Batches pass through `prepare` on any
/// thread, and then through `consume` in spec order. The first error ends the run.
pub fn run<T: Send>(
    plan: &Plan<'_>,
    options: &RunOptions<'_>,
    prepare: impl Fn(ComparisonBatch) -> Result<T> + Sync,
    mut consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<(SourcesRead, Vec<Input>)> {
    if let Some(published) = &plan.analysis.published {
        return run_published(plan, published, options, prepare, consume);
    }
    plan::with_checksums(plan, || {
        run_past_errors(plan, options, &|_, batch| prepare(batch), &mut |it| consume(it?))
    })
}

type Prepare<'a, T> = &'a (dyn Fn(&PairAtLocus, ComparisonBatch) -> Result<T> + Sync);
type Consume<'a, T> = &'a mut (dyn FnMut(Result<T>) -> Result<()> + Send);

/// As [`run`], but `consume` is given the error of a locus, and decides whether to go on.
pub fn run_past_errors<T: Send>(
    plan: &Plan<'_>,
    options: &RunOptions<'_>,
    prepare: Prepare<'_, T>,
    consume: Consume<'_, T>,
) -> Result<SourcesRead> {
    let pair_count = plan.analysis.pairs.len();
    let all = plan.loci.len() * pair_count;
    let part = options.shard.map_or(0..all, |shard| shard.part_of(all));
    if part.is_empty() {
        return Ok(SourcesRead::default());
    }
    let loci = part.start / pair_count..part.end.div_ceil(pair_count);
    let pairs = if loci.len() == 1 {
        pairs_at(loci.start, &part, pair_count)
    } else {
        PairId::all(pair_count).collect()
    };
    let store = Store::new(options.scratch.clone());
    let reader = Reader::open(plan, &store, loci.clone(), &pairs)?;
    let detailed = DetailPicker::new(plan.analysis);
    let driver = Driver {
        plan,
        reader: &reader,
        options,
        prepare,
        part,
        detailed,
        steps_done: AtomicU64::new(0),
    };
    let mut queue = Queue { finished: Vec::new(), consume };
    let mut read = SourcesRead::default();

    // Large pairs wait with their data in memory, so many loci are taken only after none had one.
    let threads = parallel::threads();
    let (mut next, mut loci_at_once) = (loci.start, threads.max(4));
    while next < loci.end {
        let taken = next..loci.end.min(next + loci_at_once);
        next = taken.end;
        loci_at_once = (PAIRS_A_THREAD * threads / pair_count).max(threads);
        let started = queue.consume_during(|| parallel::map(taken, |it| driver.start(it)))?;
        for (read_here, pairs) in started {
            read.absorb(read_here);
            for pair in pairs {
                match pair {
                    Started::Finished(prepared) => queue.finished.push(prepared),
                    Started::Large(pair) => {
                        driver.finish_large(&pair, &mut queue)?;
                        loci_at_once = threads;
                    }
                }
            }
        }
    }
    queue.consume_during(|| ())?;
    read.summaries = reader.summaries();
    Ok(read)
}

struct Driver<'a, T> {
    plan: &'a Plan<'a>,
    reader: &'a Reader<'a>,
    options: &'a RunOptions<'a>,
    prepare: Prepare<'a, T>,
    /// This run's part of the list of all pairs at the first locus, then at the second, and so on.
    part: Range<usize>,
    detailed: DetailPicker<'a>,
    steps_done: AtomicU64,
}

/// A pair at a locus, after the work that is done side by side with other loci.
enum Started<T> {
    Finished(Result<T>),
    Large(Box<PairAtLocus>),
}

/// Finished work, which is consumed while the next is computed.
struct Queue<'a, T> {
    finished: Vec<Result<T>>,
    consume: Consume<'a, T>,
}

impl<T: Send> Queue<'_, T> {
    fn consume_during<R: Send>(&mut self, work: impl FnOnce() -> R + Send) -> Result<R> {
        let (consumed, result) =
            parallel::join(|| self.finished.drain(..).try_for_each(&mut self.consume), work);
        consumed.map(|()| result)
    }
}

/// The pairs at one locus that belong to a `part` of the list of all pairs at all loci.
fn pairs_at(locus: usize, part: &Range<usize>, pair_count: usize) -> Vec<PairId> {
    let before = locus * pair_count;
    (part.start.saturating_sub(before)..(part.end - before).min(pair_count)).map(PairId).collect()
}

impl<T: Send> Driver<'_, T> {
    fn start(&self, locus: usize) -> (SourcesRead, Vec<Started<T>>) {
        let pairs = pairs_at(locus, &self.part, self.plan.analysis.pairs.len());
        let (mut read, mut started) = (SourcesRead::default(), Vec::new());
        for group in plan::groups_to_load(self.plan.analysis, &pairs) {
            let (read_here, started_here) = self.start_pairs(locus, group);
            read.absorb(read_here);
            started.extend(started_here);
        }
        (read, started)
    }

    fn start_pairs(&self, locus: usize, pairs: &[PairId]) -> (SourcesRead, Vec<Started<T>>) {
        let loaded = match compare::load(self.plan, self.reader, LocusId(locus), pairs) {
            Ok(loaded) => loaded,
            Err(error) => return (SourcesRead::default(), vec![Started::Finished(Err(error))]),
        };
        let start = |pair| {
            let pair = loaded.match_pair(self.plan, pair);
            if pair.row_count() * pair.column_count() > COMPARISONS_A_BATCH {
                return Started::Large(Box::new(pair));
            }
            let rows = 0..pair.row_count();
            let band = compare::Band::new(&pair, rows.clone(), self.options.earlier);
            Started::Finished(self.batch(&pair, &band, rows))
        };
        (SourcesRead::at(self.plan, &loaded), parallel::map(&loaded.pairs, start))
    }

    fn finish_large(&self, pair: &PairAtLocus, queue: &mut Queue<'_, T>) -> Result<()> {
        let rows_a_band = (COMPARISONS_A_BAND / pair.column_count()).max(FEWEST_ROWS_A_BAND);
        for rows in pair.split(0..pair.row_count(), rows_a_band) {
            let band = queue
                .consume_during(|| compare::Band::new(pair, rows.clone(), self.options.earlier))?;
            let batches = pair.split(rows, COMPARISONS_A_BATCH / pair.column_count());
            parallel::in_order(
                batches.into_iter(),
                |rows| Ok(self.batch(pair, &band, rows)),
                &mut queue.consume,
            )?;
        }
        Ok(())
    }

    fn batch(&self, pair: &PairAtLocus, band: &compare::Band, rows: Range<usize>) -> Result<T> {
        let profile_pairs = pair.profile_pairs(rows.clone());
        let margins = self.options.looks_past_edges.then_some(self.reader);
        let comparisons =
            compare::judge(margins, pair, &profile_pairs, band, self.options.earlier)?;
        let first_row = rows.start * pair.column_count();
        let mut findings = Vec::new();
        if self.options.makes_findings {
            findings = compare::findings(pair, &profile_pairs, &comparisons, &self.plan.genes);
        }
        let mut details = Vec::new();
        if self.options.makes_details {
            let detail = |at: usize, has_curves| {
                compare::detail(pair, profile_pairs[at], &comparisons[at], has_curves)
            };
            let locus = &self.plan.loci[pair.locus];
            details = self.detailed.admit(locus, first_row, &comparisons, &findings, detail);
        }
        self.report_progress(rows, pair.row_count());
        (self.prepare)(pair, ComparisonBatch { first_row, comparisons, findings, details })
    }

    fn report_progress(&self, rows: Range<usize>, row_count: usize) {
        let steps_before = |row: usize| STEPS_A_PAIR * row as u64 / row_count as u64;
        let steps = steps_before(rows.end) - steps_before(rows.start);
        let done = self.steps_done.fetch_add(steps, Ordering::Relaxed) + steps;
        (self.options.progress)(done, STEPS_A_PAIR * self.part.len() as u64);
    }
}
