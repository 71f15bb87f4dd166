use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{Note, Notes, Withholding};
use crate::ids::{LocusId, PairId};
use crate::per_trait::PerTrait;
use crate::sensitivity::{Sensitivity, Verdict};

/// One row of the results: a locus, a pair, and a feature and signal on each side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Where it was made.
    pub locus: LocusId,
    /// The two sources.
    pub pair: PairId,
    /// Which feature and signal of each source.
    pub sides: PerTrait<Side>,
    /// M, the number of matched variants.
    pub variants: usize,
    /// The posteriors with their ranges, or why there are none.
    pub outcome: Outcome,
    /// What a reader must know beside the verdict.
    pub notes: Notes,
    /// The verdict under each earlier choice that the scan was given; `None` if withheld.
    pub earlier: Vec<Option<Verdict>>,
}

/// One trait of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// Empty where the source has no features.
    pub feature: CompactString,
    /// Counted from 1.
    pub signal: Option<u16>,
    /// The share of this trait's L that the matched variants hold; NaN when L is zero.
    pub kept: f64,
}

/// Whether a comparison has an answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    /// Its posteriors and verdict.
    Answered(Sensitivity),
    /// No honest answer exists, so there is no posterior to print.
    Withheld(Withholding),
}

impl Comparison {
    /// `None` when it is withheld.
    pub fn sensitivity(&self) -> Option<&Sensitivity> {
        match &self.outcome {
            Outcome::Answered(sensitivity) => Some(sensitivity),
            Outcome::Withheld(_) => None,
        }
    }

    /// `None` when it is withheld.
    pub fn verdict(&self) -> Option<Verdict> {
        self.sensitivity().map(Sensitivity::verdict)
    }

    /// `holds`, `prior-sensitive`, `fails` or `withheld`.
    pub fn verdict_word(&self) -> &'static str {
        self.verdict().map_or("withheld", Verdict::as_str)
    }

    /// What earns a comparison a place in the report, with no prior in it: the ln Bayes factor
    /// of H4 against its closest rival, each averaged over its configurations. Withheld ones come last.
    pub fn interest(&self) -> f64 {
        let Some(sensitivity) = self.sensitivity() else { return f64::NEG_INFINITY };
        let [l1, l2, l3, l4] = sensitivity.evidence().ln_sums();
        let m = self.variants as f64;
        let distinct = if m > 1.0 { l3 - (m - 1.0).ln() } else { l3 };
        (l4 - m.ln().max(l1).max(l2).max(distinct)).max(f64::MIN)
    }

    /// Orders by the verdict, where noise counts as failing, and then by [`Self::interest`].
    pub(crate) fn cmp_as_finding(&self, other: &Self) -> std::cmp::Ordering {
        let by_verdict = self.verdict_as_finding().cmp(&other.verdict_as_finding());
        by_verdict.then(self.interest().total_cmp(&other.interest()))
    }

    /// The verdict, where passing with no joint signal counts as failing.
    pub(crate) fn verdict_as_finding(&self) -> Option<Verdict> {
        self.sensitivity().map(Sensitivity::verdict_as_finding)
    }

    /// Records the verdict under each earlier choice, with a note if one was worse than today's.
    pub(crate) fn set_earlier(&mut self, earlier: Vec<Option<Verdict>>) {
        if let Some(worst) = earlier.iter().copied().flatten().min()
            && Some(worst) < self.verdict()
        {
            self.notes.push(Note::ImprovedByChange { earlier: worst });
        }
        self.earlier = earlier;
    }

    /// Whether two records are the same row of the results.
    pub fn is_same_row(&self, other: &Self) -> bool {
        self.is_of_same_finding(other) && self.signals() == other.signals()
    }

    /// Whether the two differ at most in their signals.
    pub(crate) fn is_of_same_finding(&self, other: &Self) -> bool {
        (self.locus, self.pair) == (other.locus, other.pair)
            && self.sides.iter().zip(&other.sides).all(|(a, b)| a.feature == b.feature)
    }

    /// Whether it allows each trait one causal variant, and compares no fine-mapped signal.
    pub(crate) fn is_single_signal(&self) -> bool {
        self.signals() == [None, None]
    }

    fn signals(&self) -> PerTrait<Option<u16>> {
        self.sides.each_ref().map(|side| side.signal)
    }
}
