//! What stands beside a verdict. `templates/phrases/notes.txt` has the words.

use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::loss::share;
use super::{Loss, Repair};
use crate::genome::Region;
use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::sensitivity::Verdict;

/// Most comparisons of a large scan have one note, which this holds without allocating.
pub type Notes = smallvec::SmallVec<[Note; 1]>;

/// Something that a reader must know to take a verdict rightly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each one's text, from `Display`, explains it")]
pub enum Note {
    /// H3 + H4 is under a half throughout the range.
    NoJointSignal,
    /// The p12 range is narrower than tenfold.
    NarrowRange,
    /// The odds favour sharing, but H0, H1 or H2 keeps H4 modest.
    HighOddsModestH4,
    /// H4 is sizeable although this trait has no signal of its own.
    RestsOnPrior {
        side: Trait,
    },
    /// The matched variants hold from a tenth to a half of this trait's evidence.
    EvidenceLost {
        side: Trait,
        kept: f64,
        lost_lead: CompactString,
        loss: Loss,
    },
    /// In this many rows, some of which matter, z was taken from the p-value or a test statistic.
    Repaired {
        side: Trait,
        repair: Repair,
        rows: usize,
    },
    /// Rounding leaves the Bayes factor of the lead variant in doubt, and no p-value mends that.
    RoundedPeak {
        side: Trait,
    },
    BuildsDiffer,
    BorrowedFrequencies {
        side: Trait,
    },
    /// Only the other trait is fine-mapped.
    OnlyStrongestSignal {
        side: Trait,
    },
    /// No `lbf_variable` column has a signal, so the first stands in.
    NoFineMappedSignal {
        side: Trait,
    },
    DiffuseSignal {
        side: Trait,
        credible_set: usize,
    },
    /// The single-signal row's verdict is not that of the best row of the signals fitted for it.
    ModelsDisagree {
        single: Verdict,
        best: Verdict,
    },
    /// An earlier choice of priors, rule or settings gives a worse verdict on today's data.
    ImprovedByChange {
        earlier: Verdict,
    },
    /// The trait has more association at the other's lead `variant` than its own lead explains.
    SeveralSignals {
        side: Trait,
        variant: CompactString,
    },
    /// Fewer people were tested for this variant than for a lead, and it could be the shared one.
    UnevenSamples {
        variant: CompactString,
    },
    /// Every fine-mapped signal was withheld, so the finding rests on the single-signal model.
    SignalsWithheld,
    /// The lead is close to where the source's rows end, so the true peak may not be in the file.
    LeadAtEndOfData {
        side: Trait,
        lead: CompactString,
    },
    /// The lead is close to the edge of the locus, and a stronger `peak` lies beyond it.
    PeakPastEdge {
        side: Trait,
        peak: CompactString,
        wider: Box<Region>,
    },
    /// A remark from fine-mapping or from a cohort's model, as a clause in lower case.
    Remark(String),
}

impl Note {
    /// Whether the note gives away something of the posterior, which `check` must not show.
    pub(crate) fn tells_of_posterior(&self) -> bool {
        matches!(
            self,
            Self::NoJointSignal
                | Self::NarrowRange
                | Self::HighOddsModestH4
                | Self::RestsOnPrior { .. }
                | Self::OnlyStrongestSignal { .. }
                | Self::ModelsDisagree { .. }
                | Self::ImprovedByChange { .. }
        )
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clause: &str = match self {
            Self::NoJointSignal => phrase!("note.no-joint-signal"),
            Self::NarrowRange => phrase!("note.narrow-range"),
            Self::HighOddsModestH4 => phrase!("note.high-odds-modest-h4"),
            Self::RestsOnPrior { side } => &phrase!("note.rests-on-prior", side),
            Self::EvidenceLost { side, kept, lost_lead, loss } => {
                &phrase!("note.evidence-lost", side, share = share(*kept), lost_lead, loss)
            }
            Self::Repaired { side, repair, rows } => {
                &phrase!("note.repaired", side, rows, reason = repair.reason())
            }
            Self::RoundedPeak { side } => &phrase!("note.rounded-peak", side),
            Self::BuildsDiffer => phrase!("note.builds-differ"),
            Self::BorrowedFrequencies { side } => {
                &phrase!("note.borrowed-frequencies", side, other = side.other())
            }
            Self::OnlyStrongestSignal { side } => &phrase!("note.only-strongest-signal", side),
            Self::NoFineMappedSignal { side } => &phrase!("note.no-fine-mapped-signal", side),
            Self::DiffuseSignal { side, credible_set } => {
                &phrase!("note.diffuse-signal", side, credible_set)
            }
            Self::ModelsDisagree { single, best } => &phrase!("note.models-disagree", single, best),
            Self::ImprovedByChange { earlier } => &phrase!("note.improved-by-change", earlier),
            Self::SeveralSignals { side, variant } => {
                &phrase!("note.several-signals", side, variant)
            }
            Self::UnevenSamples { variant } => &phrase!("note.uneven-samples", variant),
            Self::SignalsWithheld => phrase!("note.signals-withheld"),
            Self::LeadAtEndOfData { side, lead } => {
                &phrase!("note.lead-at-end-of-data", side, lead)
            }
            Self::PeakPastEdge { side, peak, wider } => {
                &phrase!("note.peak-past-edge", side, peak, wider)
            }
            Self::Remark(clause) => clause,
        };
        out.write_str(clause)
    }
}
