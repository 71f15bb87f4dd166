//! What a reader must know beside a verdict.

use super::pair_at_locus::{PairAtLocus, ProfilePair};
use super::withhold::{KEPT_WITHOUT_REMARK, lost_lead};
use crate::evidence::PairEvidence;
use crate::per_trait::Trait;
use crate::prior::Priors;
use crate::results::{Comparison, Note, Notes, Outcome};
use crate::sensitivity::Sensitivity;

/// Odds of 5 to 1 sound decisive, but are not while H0, H1 and H2 hold a fifth.
const HIGH_LOG10_ODDS: f64 = 0.699;
const MODEST_MARGIN: f64 = 0.2;
/// An H4 that reaches this much deserves a word when a trait shows nothing alone.
const SIZEABLE_H4: f64 = 0.25;

#[inline(always)]
pub(super) fn add(
    pair: &PairAtLocus,
    at: ProfilePair,
    cell: &PairEvidence,
    comparison: &mut Comparison,
) {
    let notes = &mut comparison.notes;
    if let Outcome::Answered(sensitivity) = &comparison.outcome {
        add_on_posterior(pair, at, cell, sensitivity, notes);
    }
    let profiles = pair.profiles(at);
    for side in Trait::BOTH {
        for note in &pair.compared[side][at[side]].notes {
            notes.push(note.clone());
        }
        if let Some(doubts) = &profiles[side].doubts {
            for &(repair, rows) in &doubts.repairs {
                notes.push(Note::Repaired { side, repair, rows });
            }
            if doubts.has_rounded_peak && doubts.hidden_peak.is_none() {
                notes.push(Note::RoundedPeak { side });
            }
        }
        // A trait in which the fit found nothing was fine-mapped all the same, and says so itself.
        let own = profiles[side];
        if own.signal.is_none() && own.fit.is_none() && profiles[side.other()].signal.is_some() {
            notes.push(Note::OnlyStrongestSignal { side });
        }
    }
    for note in &pair.notes {
        notes.push(note.clone());
    }
}

#[inline]
fn add_on_posterior(
    pair: &PairAtLocus,
    at: ProfilePair,
    cell: &PairEvidence,
    sensitivity: &Sensitivity,
    notes: &mut Notes,
) {
    add_on_priors(sensitivity, pair.assumptions.choice.priors(), notes);
    let has_signal = pair.has_signal(at);
    for side in Trait::BOTH {
        let kept = cell.kept[side];
        if !has_signal[side] && sensitivity.h4().max > SIZEABLE_H4 {
            notes.push(Note::RestsOnPrior { side });
        } else if has_signal[side] && kept < KEPT_WITHOUT_REMARK {
            let (lost_lead, loss) = lost_lead(pair, at, cell, side);
            notes.push(Note::EvidenceLost { side, kept, lost_lead, loss });
        }
    }
}

/// The cautions that need no variants.
#[inline]
pub(super) fn add_on_priors(sensitivity: &Sensitivity, priors: &Priors, notes: &mut Notes) {
    let [h0, h1, h2, ..] = sensitivity.declared();
    if !sensitivity.has_joint_signal() {
        notes.push(Note::NoJointSignal);
    }
    if priors.is_narrow() {
        notes.push(Note::NarrowRange);
    }
    if sensitivity.log10_odds().value > HIGH_LOG10_ODDS && h0 + h1 + h2 > MODEST_MARGIN {
        notes.push(Note::HighOddsModestH4);
    }
}
