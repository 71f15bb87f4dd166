//! Work on every thread of the current `rayon` pool. Results keep the order of their inputs, and of
//! several errors the earliest is returned, so the number of threads never shows.
//!
//! Only the three functions at the end call `rayon`, and they take `dyn` closures. Otherwise its
//! large generic code would be compiled again for each caller.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::diagnostic::Result;

/// With more results than this waiting for each thread, threads wait for the consumer.
const BACKLOG_A_THREAD: usize = 4;

pub fn threads() -> usize {
    rayon::current_num_threads()
}

/// A lock that is taken even after a thread has panicked with it, since that panic is reported.
pub fn locked<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Each item is a task of its own, so one should take a microsecond or more.
pub fn map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let mut slots = Vec::new();
    for item in items {
        slots.push(Mutex::new((Some(item), None)));
    }
    run_numbered(slots.len(), &|number| {
        let (item, result) = &mut *locked(&slots[number]);
        *result = item.take().map(&work);
    });
    let mut results = Vec::with_capacity(slots.len());
    for slot in &slots {
        results.extend(locked(slot).1.take());
    }
    results
}

pub fn try_map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    map(items, work).into_iter().collect()
}

pub fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (mut of_first, mut of_second) = (None, None);
    run_both(Box::new(|| of_first = Some(first())), Box::new(|| of_second = Some(second())));
    of_first.zip(of_second).expect("both tasks have run")
}

/// For items that are slow to make or too large to hold together: one thread takes the next while
/// the others work. `work` is also given the item's number. No item is taken after an error.
pub fn try_for_each<I: Send>(
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(usize, I) -> Result<()> + Sync,
) -> Result<()> {
    let (has_failed, errors) = (AtomicBool::new(false), Mutex::new(Vec::new()));
    let run = |number, item| {
        if let Err(error) = work(number, item) {
            has_failed.store(true, Ordering::Relaxed);
            locked(&errors).push((number, error));
        }
    };
    let (run, mut items) = (&run, items.enumerate());
    run_as_made(&mut || {
        if has_failed.load(Ordering::Relaxed) {
            return None;
        }
        let (number, item) = items.next()?;
        Some(Box::new(move || run(number, item)))
    });
    let earliest = locked(&errors).drain(..).min_by_key(|(number, _)| *number);
    earliest.map_or(Ok(()), |(_, error)| Err(error))
}

/// As [`try_for_each`], and each result is consumed as soon as its turn has come. That is mostly
/// done by the thread that made the result, and so still has it in its cache.
pub fn in_order<I: Send, T: Send>(
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> Result<T> + Sync,
    consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let finished: Mutex<BTreeMap<usize, Result<T>>> = Mutex::default();
    let consumer = Mutex::new((0, consume));
    let catch_up = |turn: &mut usize, consume: &mut dyn FnMut(T) -> Result<()>| loop {
        let Some(result) = locked(&finished).remove(turn) else { return Ok(()) };
        consume(result?)?;
        *turn += 1;
    };
    try_for_each(items, |number, item| {
        let result = work(item);
        locked(&finished).insert(number, result);
        let is_far_ahead = locked(&finished).len() > BACKLOG_A_THREAD * threads();
        let held = if is_far_ahead { Some(locked(&consumer)) } else { consumer.try_lock().ok() };
        let Some(mut held) = held else { return Ok(()) };
        let (turn, consume) = &mut *held;
        catch_up(turn, consume)
    })?;
    let (turn, consume) = &mut *locked(&consumer);
    catch_up(turn, consume)
}

type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

fn run_numbered(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}

fn run_both(first: Job<'_>, second: Job<'_>) {
    rayon::join(first, second);
}

fn run_as_made<'a>(next: &mut (dyn FnMut() -> Option<Job<'a>> + Send)) {
    std::iter::from_fn(next).par_bridge().for_each(|job| job());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Diagnostic;

    #[test]
    fn results_keep_their_order_up_to_the_earliest_error() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
        for failing_from in [0, 1_234, 5_000] {
            let work = |task: usize| {
                (0..task % 7).for_each(|_| std::thread::yield_now());
                if task < failing_from { Ok(task) } else { Err(Diagnostic::new(task.to_string())) }
            };
            let mut seen = Vec::new();
            let note = |task| {
                seen.push(task);
                Ok(())
            };
            let error = pool.install(|| in_order(0..5_000, work, note)).err();
            assert_eq!(seen, Vec::from_iter(0..failing_from));
            assert_eq!(
                error.map(|error| error.cause().to_owned()),
                (failing_from < 5_000).then(|| failing_from.to_string())
            );
            let mapped = pool.install(|| try_map(0..5_000, work));
            let expected = (0..5_000).map(work).collect::<Result<Vec<_>>>();
            assert_eq!(mapped, expected);
        }
    }
}
