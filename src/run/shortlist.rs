//! Keeps the best of many comparisons. The final list is the same in whatever order they come.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::ids::{LocusId, PairId};
use crate::parallel::locked;
use crate::results::{Comparison, Conclusion};

/// Greater is better: by conclusion, then by the evidence for sharing, then the earlier in the spec.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Rank {
    pub conclusion: Conclusion,
    interest: f64,
    /// The locus, the pair and the row.
    order: (LocusId, PairId, usize),
}

impl Rank {
    pub fn new(conclusion: Conclusion, comparison: &Comparison, row: usize) -> Self {
        let order = (comparison.locus, comparison.pair, row);
        Self { conclusion, interest: comparison.interest(), order }
    }

    pub fn row(self) -> usize {
        self.order.2
    }
}

impl Eq for Rank {}

impl Ord for Rank {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.conclusion.cmp(&self.conclusion))
            .then(self.interest.total_cmp(&other.interest))
            .then_with(|| other.order.cmp(&self.order))
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The best ranks that any thread has seen so far.
pub(super) struct Shortlist {
    capacity: usize,
    best: Mutex<BinaryHeap<Reverse<Rank>>>,
}

impl Shortlist {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, best: Mutex::default() }
    }

    /// Those of `ranks` that are among the best so far.
    pub fn admit(&self, mut ranks: Vec<Rank>) -> Vec<Rank> {
        let mut best = locked(&self.best);
        for &rank in &ranks {
            if best.len() < self.capacity {
                best.push(Reverse(rank));
            } else if let Some(mut worst) = best.peek_mut().filter(|worst| worst.0 < rank) {
                worst.0 = rank;
            }
        }
        ranks.retain(|rank| best.peek().is_some_and(|worst| worst.0 <= *rank));
        ranks
    }

    pub fn is_full(&self) -> bool {
        locked(&self.best).len() == self.capacity
    }
}

/// Drops all but the `capacity` best, and leaves them in spec order.
pub(super) fn keep_best<T>(ranked: &mut Vec<(Rank, T)>, capacity: usize) {
    if ranked.len() > capacity {
        ranked.select_nth_unstable_by_key(capacity, |(rank, _)| Reverse(*rank));
        ranked.truncate(capacity);
    }
    ranked.sort_by_key(|(rank, _)| rank.order);
}
