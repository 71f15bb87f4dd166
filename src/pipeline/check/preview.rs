//! What each pair has in common at each locus, for `check`. No posterior leaves this file,
//! so priors can still be chosen blind.

use compact_str::CompactString;

use crate::compare::PairAtLocus;
use crate::ids::{LocusId, PairId};
use crate::per_trait::PerTrait;
use crate::results::{Comparison, MatchedBy, Note, Outcome, Withholding};
use crate::source::{Dropped, LocusData};

/// Of the features of a source, and of the concerns about a pair, at one locus.
const MOST_NAMED: usize = 12;

/// One pair at one locus.
pub struct Preview {
    pub locus: LocusId,
    pub pair: PairId,
    pub sides: PerTrait<SidePreview>,
    pub matched_by: MatchedBy,
    pub paired: usize,
    pub comparisons: usize,
    pub unanswerable: usize,
    /// Clauses in lower case. The first few only.
    pub concerns: Vec<String>,
}

pub struct SidePreview {
    pub variants: usize,
    /// 0 for a source that is one trait.
    pub features: usize,
    pub first_features: Vec<CompactString>,
    pub dropped: Dropped,
}

impl Preview {
    /// Of some comparisons of a pair. Whether a trait has a signal depends on its prior, so without
    /// `has_priors` nothing is said that rests on that.
    pub fn new(pair: &PairAtLocus, comparisons: &[Comparison], has_priors: bool) -> Self {
        let mut preview = Self {
            locus: pair.locus,
            pair: pair.pair,
            sides: pair.data().map(side_preview),
            matched_by: pair.matching.by,
            paired: pair.matching.pairing.links.len(),
            comparisons: comparisons.len(),
            unanswerable: 0,
            concerns: pair.notes.iter().map(Note::to_string).collect(),
        };
        for comparison in comparisons {
            if let Outcome::Withheld(reason) = &comparison.outcome
                && (has_priors || !matches!(reason, Withholding::SignalLost { .. }))
            {
                preview.unanswerable += 1;
                preview.add_concern_about(comparison, || {
                    format!("no answer is possible, since {reason}; {}", reason.remedy())
                });
            }
            for note in &comparison.notes {
                if has_priors && !note.tells_of_posterior() && !pair.notes.contains(note) {
                    preview.add_concern_about(comparison, || note.to_string());
                }
            }
        }
        preview
    }

    /// Adds the next comparisons of the same pair at the same locus.
    pub fn absorb(&mut self, next: Self) {
        self.comparisons += next.comparisons;
        self.unanswerable += next.unanswerable;
        for concern in next.concerns {
            self.add_concern(concern);
        }
    }

    fn add_concern_about(&mut self, comparison: &Comparison, concern: impl FnOnce() -> String) {
        if self.concerns.len() >= MOST_NAMED {
            return;
        }
        let features = comparison.sides.iter().map(|side| side.feature.as_str());
        let features: Vec<&str> = features.filter(|name| !name.is_empty()).collect();
        let subject =
            if features.is_empty() { String::new() } else { features.join(" with ") + ": " };
        self.add_concern(subject + &concern());
    }

    fn add_concern(&mut self, concern: String) {
        if self.concerns.len() < MOST_NAMED && !self.concerns.contains(&concern) {
            self.concerns.push(concern);
        }
    }
}

fn side_preview(data: &LocusData) -> SidePreview {
    let named =
        || data.features.iter().map(|feature| &feature.name).filter(|name| !name.is_empty());
    let mut dropped = Dropped::default();
    data.features.iter().for_each(|feature| dropped.absorb(&feature.dropped));
    SidePreview {
        variants: data.inside.len(),
        features: named().count(),
        first_features: named().take(MOST_NAMED).cloned().collect(),
        dropped,
    }
}
