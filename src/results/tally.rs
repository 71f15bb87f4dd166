//! Counts over all comparisons and findings, however many there are.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Comparison, Conclusion, Finding};
use crate::ids::LocusId;
use crate::sensitivity::{Ranged, Sensitivity, Verdict};

/// Places along each pair's p12 range, evenly spaced in logs from end to end.
pub const SWEEP_STEPS: usize = 9;

/// Comparisons by verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// The rule is true for every prior in the ranges.
    pub holds: u64,
    /// True for some, false for others.
    pub prior_sensitive: u64,
    /// False for all.
    pub fails: u64,
    /// No honest answer exists.
    pub withheld: u64,
}

impl Counts {
    /// All of the comparisons.
    pub fn total(&self) -> u64 {
        self.holds + self.prior_sensitive + self.fails + self.withheld
    }

    fn count(&mut self, verdict: Option<Verdict>) {
        match verdict {
            Some(Verdict::Holds) => self.holds += 1,
            Some(Verdict::PriorSensitive) => self.prior_sensitive += 1,
            Some(Verdict::Fails) => self.fails += 1,
            None => self.withheld += 1,
        }
    }

    fn add(&mut self, other: &Self) {
        self.holds += other.holds;
        self.prior_sensitive += other.prior_sensitive;
        self.fails += other.fails;
        self.withheld += other.withheld;
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub verdicts: Counts,
    /// Those of `verdicts` that have no joint signal, and so are never colocalizations.
    pub no_joint_signal: Counts,
    /// How many findings have each conclusion. Findings are made only for a report.
    pub conclusions: BTreeMap<Conclusion, u64>,
    /// At each step of the range, how many findings that claim a shared variant meet the rule.
    pub passing: [u64; SWEEP_STEPS],
    /// At each step, Σ (1 − H4) over those that pass.
    expected_false: [f64; SWEEP_STEPS],
    /// The verdicts under each earlier choice that the scan was given.
    pub earlier: Vec<Counts>,
    /// One for each locus with a finding, in order.
    pub loci: Vec<LocusTally>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LocusTally {
    pub locus: LocusId,
    pub findings: u64,
    /// H4, and the verdict, of the finding with the highest H4. Without a joint signal
    /// it counts as failing, so that noise is never drawn as a finding.
    pub best: Option<(Ranged, Verdict)>,
}

impl Tally {
    /// Counts a run of comparisons at one locus, and the findings that they make.
    pub fn of(comparisons: &[Comparison], findings: &[Finding]) -> Self {
        let Some(first) = comparisons.first() else { return Self::default() };
        let mut tally =
            Self { earlier: vec![Counts::default(); first.earlier.len()], ..Self::default() };
        for comparison in comparisons {
            let verdict = comparison.verdict();
            tally.verdicts.count(verdict);
            if comparison.sensitivity().is_some_and(|it| !it.has_joint_signal()) {
                tally.no_joint_signal.count(verdict);
            }
            for (counts, verdict) in tally.earlier.iter_mut().zip(&comparison.earlier) {
                counts.count(*verdict);
            }
        }
        let mut best = None;
        for finding in findings {
            *tally.conclusions.entry(finding.conclusion).or_default() += 1;
            let Some(sensitivity) = finding.comparison.sensitivity() else { continue };
            best = higher(best, Some((sensitivity.h4(), sensitivity.verdict_as_finding())));
            if finding.conclusion.claims_sharing() {
                tally.count_along_the_range(sensitivity);
            }
        }
        if !findings.is_empty() {
            tally.loci.push(LocusTally {
                locus: first.locus,
                findings: findings.len() as u64,
                best,
            });
        }
        tally
    }

    fn count_along_the_range(&mut self, sensitivity: &Sensitivity) {
        for step in 0..SWEEP_STEPS {
            let ln_p12 = sensitivity.ln_p12_along_range(step as f64 / (SWEEP_STEPS - 1) as f64);
            let (posterior, passes) = sensitivity.at_ln_p12(ln_p12);
            if passes {
                self.passing[step] += 1;
                self.expected_false[step] += posterior.probabilities()[..4].iter().sum::<f64>();
            }
        }
    }

    /// Adds the tally of the run that comes next.
    pub fn add(&mut self, next: Self) {
        self.verdicts.add(&next.verdicts);
        self.no_joint_signal.add(&next.no_joint_signal);
        for step in 0..SWEEP_STEPS {
            self.passing[step] += next.passing[step];
            self.expected_false[step] += next.expected_false[step];
        }
        self.earlier.resize(next.earlier.len().max(self.earlier.len()), Counts::default());
        for (sum, counts) in self.earlier.iter_mut().zip(&next.earlier) {
            sum.add(counts);
        }
        for (conclusion, count) in next.conclusions {
            *self.conclusions.entry(conclusion).or_default() += count;
        }
        for locus in next.loci {
            // The rows of a published table may return to an earlier locus.
            match self.loci.binary_search_by_key(&locus.locus, |it| it.locus) {
                Ok(place) => {
                    let known = &mut self.loci[place];
                    known.findings += locus.findings;
                    known.best = higher(known.best, locus.best);
                }
                Err(place) => self.loci.insert(place, locus),
            }
        }
    }

    /// How many findings a locus has.
    pub fn findings_at(&self, locus: LocusId) -> u64 {
        self.loci.binary_search_by_key(&locus, |it| it.locus).map_or(0, |at| self.loci[at].findings)
    }

    /// The expected share of false discoveries among those that pass at a step, if any do.
    pub fn false_discovery_rate(&self, step: usize) -> Option<f64> {
        (self.passing[step] > 0).then(|| self.expected_false[step] / self.passing[step] as f64)
    }
}

fn higher(a: Option<(Ranged, Verdict)>, b: Option<(Ranged, Verdict)>) -> Option<(Ranged, Verdict)> {
    match (a, b) {
        (Some(held), Some(new)) if new.0.value > held.0.value => b,
        _ => a.or(b),
    }
}
