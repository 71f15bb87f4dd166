//! Batches become results. A whole build and a merge of shards go through this same fold.

use std::collections::BTreeMap;

use super::batch::ComparisonBatch;
use super::shortlist::{Rank, Shortlist, keep_best};
use crate::results::{Comparison, Conclusion, Detail, Finding, MOST_LISTED, Results, Tally};

/// The part of the fold that can be done for many batches at once.
pub struct Digester {
    listed: Shortlist,
    keeps_all: bool,
}

/// What the results need of one batch.
#[derive(Default)]
pub struct Digest {
    tally: Tally,
    listed: Vec<(Rank, Comparison)>,
    details: Vec<(Rank, Detail)>,
    all: Vec<Comparison>,
    conclusions: BTreeMap<Conclusion, u64>,
    findings: Vec<Finding>,
    all_findings: Vec<Finding>,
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
        let mut conclusions = BTreeMap::new();
        for finding in &batch.findings {
            *conclusions.entry(finding.conclusion).or_default() += 1;
        }
        Digest {
            conclusions,
            all_findings: if self.keeps_all { batch.findings.clone() } else { Vec::new() },
            findings: batch.findings,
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
        let so_far = Digest::default();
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
        so_far.all_findings.extend(next.all_findings);
        for (conclusion, count) in next.conclusions {
            *so_far.conclusions.entry(conclusion).or_default() += count;
        }
        so_far.findings.extend(next.findings);
        if so_far.findings.len() > 4 * MOST_LISTED {
            keep_first_findings(&mut so_far.findings);
        }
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
        let Digest { tally, mut listed, details, all, conclusions, mut findings, all_findings } =
            self.so_far;
        keep_first_findings(&mut findings);
        keep_best(&mut listed, MOST_LISTED);
        Results {
            tally,
            conclusions,
            findings,
            all_findings: self.keeps_all.then_some(all_findings),
            listed: listed.into_iter().map(|(_, comparison)| comparison).collect(),
            details: details.into_iter().map(|(_, detail)| detail).collect(),
            all: self.keeps_all.then_some(all),
            ..results
        }
    }
}

/// Keeps the [`MOST_LISTED`] that a report shows first, in their order.
fn keep_first_findings(findings: &mut Vec<Finding>) {
    let mut ranks: Vec<_> =
        findings.iter().map(|it| (it.conclusion, it.comparison.interest())).zip(0..).collect();
    ranks.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let mut is_kept = vec![false; findings.len()];
    ranks.iter().take(MOST_LISTED).for_each(|&(_, place): &(_, usize)| is_kept[place] = true);
    let mut is_kept = is_kept.into_iter();
    findings.retain(|_| is_kept.next() == Some(true));
}
