//! Tasks run side by side, and their results are consumed in order.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::diagnostic::Result;

/// With more results than this waiting for each thread, threads wait for the consumer.
const BACKLOG_A_THREAD: usize = 4;

/// A result is consumed as soon as its turn has come, mostly by the thread that made it and so
/// still has it in its cache. The earliest error ends the work.
pub fn in_order<I: Send, T: Send>(
    tasks: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> Result<T> + Sync,
    consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let finished = Mutex::new(BTreeMap::new());
    let finished = || finished.lock().unwrap_or_else(PoisonError::into_inner);
    let consumer = Mutex::new((0, consume));
    let wait_for_consumer = || consumer.lock().unwrap_or_else(PoisonError::into_inner);
    let catch_up = |turn: &mut usize, consume: &mut dyn FnMut(T) -> Result<()>| loop {
        let Some(result) = finished().remove(turn) else { return Ok(()) };
        Result::and_then(result, &mut *consume)?;
        *turn += 1;
    };
    tasks.enumerate().par_bridge().try_for_each(|(number, task)| {
        let result = work(task);
        finished().insert(number, result);
        let is_far_ahead = finished().len() > BACKLOG_A_THREAD * rayon::current_num_threads();
        match consumer.try_lock().ok().or_else(|| is_far_ahead.then(wait_for_consumer)) {
            Some(mut consumer) => {
                let (turn, consume) = &mut *consumer;
                catch_up(turn, consume)
            }
            None => Ok(()),
        }
    })?;
    let (turn, consume) = &mut *wait_for_consumer();
    catch_up(turn, consume)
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
        }
    }
}
