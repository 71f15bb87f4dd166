//! Batches become results. A whole build and a merge of shards go through this same fold.

use super::batch::ComparisonBatch;
use super::shortlist::{Rank, Shortlist, keep_best};
use crate::results::{Comparison, Detail, MOST_LISTED, Results, Tally};

/// The part of the fold that can be done for many batches at once.
pub struct Digester {
    listed: Shortlist,
    keeps_all: bool,
}

/// What the results need of one batch.
pub struct Digest {
    tally: Tally,
    listed: Vec<(Rank, Comparison)>,
    details: Vec<(Rank, Detail)>,
    all: Vec<Comparison>,
}

/// The part that must see the batches in spec order.
pub struct Fold {
    details: usize,
    keeps_all: bool,
    so_far: Digest,
}

impl Digester {
    pub fn digest(&self, batch: ComparisonBatch) -> Digest {
        let rank = |index: usize| Rank::new(&batch.comparisons[index], batch.first_row + index);
        let listed = self.listed.admit(&batch.comparisons, batch.first_row);
        Digest {
            tally: Tally::of(&batch.comparisons),
            listed: listed
                .into_iter()
                .map(|index| (rank(index), batch.comparisons[index].clone()))
                .collect(),
            details: batch
                .details
                .into_iter()
                .map(|(index, detail)| (rank(index), detail))
                .collect(),
            all: if self.keeps_all { batch.comparisons } else { Vec::new() },
        }
    }
}

impl Fold {
    /// With no `details` there is no report, and nothing is listed either.
    pub fn new(details: usize, keeps_all: bool) -> (Digester, Self) {
        let so_far = Digest {
            tally: Tally::default(),
            listed: Vec::new(),
            details: Vec::new(),
            all: Vec::new(),
        };
        (
            Digester {
                listed: Shortlist::new(if details > 0 { MOST_LISTED } else { 0 }),
                keeps_all,
            },
            Self { details, keeps_all, so_far },
        )
    }

    pub fn add(&mut self, next: Digest) {
        let so_far = &mut self.so_far;
        so_far.tally.add(next.tally);
        so_far.all.extend(next.all);
        so_far.listed.extend(next.listed);
        so_far.details.extend(next.details);
        if so_far.listed.len() > 2 * MOST_LISTED {
            keep_best(&mut so_far.listed, MOST_LISTED);
        }
        keep_best(&mut so_far.details, self.details);
    }

    /// How many comparisons have been added.
    pub fn count(&self) -> u64 {
        self.so_far.tally.verdicts.total()
    }

    /// Fills in what depends on the comparisons.
    pub fn finish(self, results: Results) -> Results {
        let Digest { tally, mut listed, details, all } = self.so_far;
        keep_best(&mut listed, MOST_LISTED);
        Results {
            tally,
            listed: listed.into_iter().map(|(_, comparison)| comparison).collect(),
            details: details.into_iter().map(|(_, detail)| detail).collect(),
            all: self.keeps_all.then_some(all),
            ..results
        }
    }
}
