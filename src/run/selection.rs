//! Chooses the comparisons whose variants are kept for the report.

use serde::{Deserialize, Serialize};

use super::shortlist::{Rank, Shortlist, keep_best};
use crate::parallel;
use crate::per_trait::Trait;
use crate::results::{Comparison, Conclusion, Detail, Finding, Locus};
use crate::source::Feature;
use crate::spec::{Analysis, MOST_DETAILS, Selector};

/// Comparisons that get no section are kept only to fill up a small study's tables.
const MOST_SPARE: usize = 20;

/// Why a comparison is detailed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Reason {
    /// The spec's `details` names it.
    Named,
    /// It speaks for a finding that has a signal, or is a further shared signal of one.
    Finding,
    /// There is room for it.
    Spare,
}

/// A detail that may turn out to be among those that the report shows.
#[derive(Debug, Serialize, Deserialize)]
pub struct Candidate {
    reason: Reason,
    rank: Rank,
    detail: Detail,
}

/// The best comparisons that any thread has seen so far, for each reason.
pub(super) struct DetailPicker<'a> {
    analysis: &'a Analysis,
    named: Shortlist,
    findings: Shortlist,
    spare: Shortlist,
}

impl<'a> DetailPicker<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let count = analysis.details.count;
        Self {
            analysis,
            named: Shortlist::new(MOST_DETAILS),
            findings: Shortlist::new(count),
            spare: Shortlist::new(count.min(MOST_SPARE)),
        }
    }

    /// Details those of a batch's comparisons that are among the best so far. `detail` is given
    /// a place in `comparisons`, and whether the report may draw its curves over `effect_sd`.
    pub fn admit(
        &self,
        locus: &Locus,
        first_row: usize,
        comparisons: &[Comparison],
        findings: &[Finding],
        detail: impl Fn(usize, bool) -> Detail + Sync,
    ) -> Vec<Candidate> {
        let (mut named, mut with_signal, mut spare) = (Vec::new(), Vec::new(), Vec::new());
        let mut at = 0;
        for (index, comparison) in comparisons.iter().enumerate() {
            // A comparison nearly always belongs to the finding of the one before, or to the next.
            let mut places = (at..findings.len()).chain(0..at);
            let Some(place) = places.find(|&it| findings[it].includes(comparison)) else {
                continue;
            };
            at = place;
            let finding = &findings[place];
            let speaks = finding.comparison.is_same_row(comparison);
            let rank = |conclusion| Rank::new(conclusion, comparison, first_row + index);
            let mut selectors = self.analysis.details.named.iter();
            if selectors.any(|(it, _)| selects(it, self.analysis, locus, finding, comparison)) {
                named.push(rank(finding.conclusion));
            } else if speaks && finding.conclusion != Conclusion::NoSignal {
                with_signal.push(rank(finding.conclusion));
            } else if !speaks && finding.is_also_shared_in(comparison) {
                with_signal.push(rank(Conclusion::PriorDependent));
            } else {
                spare.push(rank(Conclusion::NoSignal));
            }
        }
        let mut admitted = Vec::new();
        admitted.extend(self.named.admit(named).into_iter().map(|it| (Reason::Named, it)));
        admitted
            .extend(self.findings.admit(with_signal).into_iter().map(|it| (Reason::Finding, it)));
        if !self.findings.is_full() {
            admitted.extend(self.spare.admit(spare).into_iter().map(|it| (Reason::Spare, it)));
        }
        let candidate = |(reason, rank): (Reason, Rank)| {
            let has_curves = reason == Reason::Named || rank.conclusion != Conclusion::Distinct;
            Candidate { reason, rank, detail: detail(rank.row() - first_row, has_curves) }
        };
        parallel::map(admitted, candidate)
    }
}

/// The candidates that are still in the running.
#[derive(Default)]
pub(super) struct Selected {
    named: Vec<(Rank, Detail)>,
    findings: Vec<(Rank, Detail)>,
    spare: Vec<(Rank, Detail)>,
}

impl Selected {
    pub fn add(&mut self, candidates: Vec<Candidate>, count: usize) {
        if candidates.is_empty() {
            return;
        }
        for Candidate { reason, rank, detail } in candidates {
            let list = match reason {
                Reason::Named => &mut self.named,
                Reason::Finding => &mut self.findings,
                Reason::Spare => &mut self.spare,
            };
            list.push((rank, detail));
        }
        keep_best(&mut self.named, MOST_DETAILS);
        keep_best(&mut self.findings, count);
        keep_best(&mut self.spare, (count - self.findings.len()).min(MOST_SPARE));
    }

    /// In spec order.
    pub fn into_details(self) -> Vec<Detail> {
        let mut all: Vec<_> =
            [self.named, self.findings, self.spare].into_iter().flatten().collect();
        keep_best(&mut all, usize::MAX);
        all.into_iter().map(|(_, detail)| detail).collect()
    }
}

/// Whether an entry of `details` names this comparison of this finding. An entry without signal
/// numbers names only the comparison that speaks for the finding.
pub fn selects(
    selector: &Selector,
    analysis: &Analysis,
    locus: &Locus,
    finding: &Finding,
    comparison: &Comparison,
) -> bool {
    let sources = analysis.traits(comparison.pair);
    let is_locus = |name: &str| locus.name == name;
    let is_source =
        |name: &str| sources.iter().any(|it| it.key == name || it.name == name || it.label == name);
    let is_tissue = |name: &str| {
        finding.tissues.iter().any(|it| it.as_deref() == Some(name))
            || sources.iter().any(|it| it.member() == Some(name))
    };
    let is_feature = |name: &str| {
        let ids =
            comparison.sides.iter().filter_map(|it| it.feature.split(Feature::TISSUE_MARK).next());
        let has_id = |id: &str| id == name || id.rsplit_once('.').is_some_and(|it| it.0 == name);
        finding.genes.iter().any(|it| it.as_deref() == Some(name)) || ids.into_iter().any(has_id)
    };
    let signals = [selector.signal1, selector.signal2];
    let has_signals = match signals {
        [None, None] => finding.comparison.is_same_row(comparison),
        _ => Trait::BOTH
            .into_iter()
            .all(|side| signals[side].is_none() || signals[side] == comparison.sides[side].signal),
    };
    let is_any =
        |name: &str| is_locus(name) || is_source(name) || is_tissue(name) || is_feature(name);
    has_signals
        && selector.name.as_deref().is_none_or(is_any)
        && selector.locus.as_deref().is_none_or(is_locus)
        && selector.source.as_deref().is_none_or(is_source)
        && selector.tissue.as_deref().is_none_or(is_tissue)
        && selector.feature.as_deref().is_none_or(is_feature)
}
