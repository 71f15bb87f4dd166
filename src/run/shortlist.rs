//! Keeps the most interesting comparisons. The final list is the same in whatever order they come.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::sync::{Mutex, PoisonError};

use crate::ids::{LocusId, PairId};
use crate::results::Comparison;

/// Greater is more interesting; of two equals, the earlier in spec order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rank {
    interest: f64,
    /// The locus, the pair and the row.
    pub order: (LocusId, PairId, usize),
}

impl Rank {
    pub fn new(comparison: &Comparison, row: usize) -> Self {
        Self { interest: comparison.interest(), order: (comparison.locus, comparison.pair, row) }
    }
}

impl Eq for Rank {}

impl Ord for Rank {
    fn cmp(&self, other: &Self) -> Ordering {
        self.interest.total_cmp(&other.interest).then_with(|| other.order.cmp(&self.order))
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

    /// The indices of the comparisons that are among the best so far.
    pub fn admit(&self, comparisons: &[Comparison], first_row: usize) -> Vec<usize> {
        if self.capacity == 0 {
            return Vec::new();
        }
        let ranks: Vec<Rank> = comparisons
            .iter()
            .zip(first_row..)
            .map(|(comparison, row)| Rank::new(comparison, row))
            .collect();
        let mut best = self.best.lock().unwrap_or_else(PoisonError::into_inner);
        for &rank in &ranks {
            if best.len() < self.capacity {
                best.push(Reverse(rank));
            } else if let Some(mut worst) = best.peek_mut().filter(|worst| worst.0 < rank) {
                worst.0 = rank;
            }
        }
        (0..ranks.len())
            .filter(|&index| best.peek().is_some_and(|worst| worst.0 <= ranks[index]))
            .collect()
    }
}

/// Drops all but the `capacity` best, and leaves them in spec order.
pub(super) fn keep_best<T>(ranked: &mut Vec<(Rank, T)>, capacity: usize) {
    ranked.sort_by_key(|(rank, _)| Reverse(*rank));
    ranked.truncate(capacity);
    ranked.sort_by_key(|(rank, _)| rank.order);
}
