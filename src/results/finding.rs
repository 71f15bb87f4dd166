//! The answer to a person's question: do these two traits share a signal at this locus?

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::conclusion::Conclusion;
use super::note::Note;
use super::shared_signal::SharedSignal;
use crate::per_trait::PerTrait;

/// One locus, pair and pair of features, however many signals they have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The comparison that speaks for it.
    pub comparison: Comparison,
    /// How many comparisons it stands for.
    pub comparisons: usize,
    /// Each feature's gene symbol, where it is known.
    pub genes: PerTrait<Option<CompactString>>,
    /// Each feature's tissue, where its source has a column for that.
    pub tissues: PerTrait<Option<CompactString>>,
    /// What the data and the priors allow one to say.
    pub conclusion: Conclusion,
    /// Present when the conclusion is `shared` or `prior-dependent`.
    pub shared: Option<Box<SharedSignal>>,
    /// What a reader must know, besides the notes of `comparison`.
    pub notes: Vec<Note>,
}

impl Finding {
    /// The finding that some comparisons make, with no use of their variants. `single` allows each
    /// trait one causal variant, and `signals` compare fine-mapped signals. One must be given.
    ///
    /// The signals speak where any has an answer: the best verdict, which covers every prior in
    /// the ranges, and among equals the strongest evidence for sharing, in which there is no prior.
    pub(crate) fn of(single: Option<&Comparison>, signals: &[&Comparison]) -> Option<Self> {
        let answered = signals.iter().copied().filter(|it| it.sensitivity().is_some());
        let best_signal = answered.rev().max_by(|a, b| a.cmp_as_finding(b));
        let withheld_signal = signals.iter().copied().find(|it| it.sensitivity().is_none());
        let mut speaker = best_signal.or(single).or(withheld_signal)?;
        let mut conclusion = Conclusion::of(speaker);
        let mut notes = Vec::new();
        let denies_sharing = matches!(conclusion, Conclusion::Distinct | Conclusion::Inconclusive);
        if best_signal.is_none() && single.is_some() && withheld_signal.is_some() {
            notes.push(Note::SignalsWithheld);
        } else if denies_sharing && let Some(withheld) = withheld_signal {
            // The pair of signals that has no answer may be the shared one.
            (speaker, conclusion) = (withheld, Conclusion::Withheld);
        } else if denies_sharing
            && single.is_some_and(|it| Conclusion::of(it) == Conclusion::Shared)
        {
            conclusion = Conclusion::Inconclusive;
        }
        Some(Self {
            comparison: speaker.clone(),
            comparisons: signals.len() + usize::from(single.is_some()),
            genes: [None, None],
            tissues: [None, None],
            conclusion,
            shared: None,
            notes,
        })
    }

    /// As [`Self::of`], from all of the comparisons of one pair of features.
    pub(crate) fn of_all(comparisons: &[Comparison]) -> Option<Self> {
        let signals = Vec::from_iter(comparisons.iter().filter(|it| !it.is_single_signal()));
        Self::of(comparisons.iter().find(|it| it.is_single_signal()), &signals)
    }

    /// Whether one of its comparisons is a pair of signals that is shared under some prior.
    pub(crate) fn is_also_shared_in(&self, comparison: &Comparison) -> bool {
        self.conclusion.claims_sharing()
            && !comparison.is_single_signal()
            && Conclusion::of(comparison).claims_sharing()
    }

    /// Whether a comparison is one of those that this finding stands for.
    pub fn includes(&self, comparison: &Comparison) -> bool {
        self.comparison.is_of_same_finding(comparison)
    }
}
