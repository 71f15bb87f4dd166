//! Batches become results. A whole build and a merge of shards go through this same fold.

use super::batch::ComparisonBatch;
use super::selection::{Candidate, Selected};
use super::shortlist::{Rank, Shortlist, keep_best};
use crate::results::{
    Comparison, Conclusion, Finding, KeptRows, MOST_LISTED, Results, Symbols, Tally,
};

/// The part of the fold that can be done for many batches at once.
pub struct Digester {
    comparisons: Shortlist,
    findings: Shortlist,
    has_report: bool,
    kept: KeptRows,
}

/// What the results need of one batch.
#[derive(Default)]
pub struct Digest {
    tally: Tally,
    listed: Vec<(Rank, Comparison)>,
    findings: Vec<(Rank, Finding)>,
    details: Vec<Candidate>,
    all: Vec<Comparison>,
    all_findings: Vec<Finding>,
    symbols: Symbols,
}

/// The part that must see the batches in spec order.
pub struct Fold {
    details: usize,
    so_far: Digest,
    selected: Selected,
}

impl Digester {
    pub fn digest(&self, batch: ComparisonBatch) -> Digest {
        let ComparisonBatch { first_row, comparisons, findings, details } = batch;
        let mut digest =
            Digest { tally: Tally::of(&comparisons, &findings), details, ..Digest::default() };
        if self.has_report {
            // Comparisons are listed by their evidence alone, so all are given one conclusion.
            digest.listed = best_so_far(&self.comparisons, &comparisons, first_row, |it, row| {
                Rank::new(Conclusion::Shared, it, row)
            });
            digest.findings = best_so_far(&self.findings, &findings, first_row, |it, row| {
                Rank::new(it.conclusion, &it.comparison, row)
            });
        }
        if self.kept.comparisons || self.kept.findings {
            for finding in &findings {
                for (gene, side) in finding.genes.iter().zip(&finding.comparison.sides) {
                    if let Some(symbol) = gene {
                        digest.symbols.insert(side.feature.clone(), symbol.clone());
                    }
                }
            }
        }
        if self.kept.comparisons {
            digest.all = comparisons;
        }
        if self.kept.findings {
            digest.all_findings = findings;
        }
        digest
    }
}

fn best_so_far<T: Clone>(
    shortlist: &Shortlist,
    items: &[T],
    first_row: usize,
    rank: impl Fn(&T, usize) -> Rank,
) -> Vec<(Rank, T)> {
    let ranks = items.iter().zip(first_row..).map(|(item, row)| rank(item, row)).collect();
    let admitted = shortlist.admit(ranks).into_iter();
    admitted.map(|rank| (rank, items[rank.row() - first_row].clone())).collect()
}

impl Fold {
    /// `details` is how many findings get a section, and `None` when there is no report.
    pub fn new(details: Option<usize>, kept: KeptRows) -> (Digester, Self) {
        let [comparisons, findings] = [MOST_LISTED; 2].map(Shortlist::new);
        let (so_far, selected) = Default::default();
        (
            Digester { comparisons, findings, has_report: details.is_some(), kept },
            Self { details: details.unwrap_or(0), so_far, selected },
        )
    }

    pub fn add(&mut self, next: Digest) {
        let so_far = &mut self.so_far;
        so_far.tally.add(next.tally);
        so_far.all.extend(next.all);
        so_far.all_findings.extend(next.all_findings);
        so_far.symbols.extend(next.symbols);
        so_far.listed.extend(next.listed);
        so_far.findings.extend(next.findings);
        if so_far.listed.len() + so_far.findings.len() > 4 * MOST_LISTED {
            keep_best(&mut so_far.listed, MOST_LISTED);
            keep_best(&mut so_far.findings, MOST_LISTED);
        }
        self.selected.add(next.details, self.details);
    }

    /// How many comparisons have been added.
    pub fn count(&self) -> u64 {
        self.so_far.tally.verdicts.total()
    }

    /// Fills in what depends on the comparisons.
    pub fn finish(self, results: Results) -> Results {
        let Digest { tally, mut listed, mut findings, all, all_findings, symbols, .. } =
            self.so_far;
        keep_best(&mut listed, MOST_LISTED);
        keep_best(&mut findings, MOST_LISTED);
        Results {
            tally,
            findings: findings.into_iter().map(|(_, finding)| finding).collect(),
            all_findings,
            listed: listed.into_iter().map(|(_, comparison)| comparison).collect(),
            details: self.selected.into_details(),
            all,
            symbols,
            ..results
        }
    }
}
