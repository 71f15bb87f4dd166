//! The reasons in words that stand beside a verdict.

use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{HiddenPeak, Loss, Repair};
use crate::genome::Region;
use crate::per_trait::Trait;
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
        match self {
            Self::NoJointSignal => out.write_str("no joint signal"),
            Self::NarrowRange => out.write_str("narrow p12 range (under tenfold)"),
            Self::HighOddsModestH4 => out.write_str("high H4/H3 odds but a modest H4"),
            Self::RestsOnPrior { side } => {
                write!(
                    out,
                    "H4 rests on the prior: trait {} has no signal of its own",
                    side.number()
                )
            }
            Self::Repaired { side, repair, rows } => write!(
                out,
                "in {rows} of trait {}'s rows {}, so z was taken from the p-value or test statistic",
                side.number(),
                repair.reason()
            ),
            Self::RoundedPeak { side } => write!(
                out,
                "trait {}'s effects and standard errors are rounded, so the order of its strongest \
                 variants is uncertain",
                side.number()
            ),
            Self::EvidenceLost { side, kept, lost_lead, loss } => {
                write!(
                    out,
                    "the matched variants hold {} of trait {}'s evidence, and lack {lost_lead}, {loss}",
                    share(*kept),
                    side.number()
                )
            }
            Self::BuildsDiffer => {
                out.write_str("the builds differ, so variants were matched by rsID")
            }
            Self::BorrowedFrequencies { side } => write!(
                out,
                "trait {}'s allele frequencies were taken from trait {}",
                side.number(),
                side.other().number()
            ),
            Self::OnlyStrongestSignal { side } => write!(
                out,
                "trait {} is not fine-mapped, so only its strongest signal was tested",
                side.number()
            ),
            Self::NoFineMappedSignal { side } => write!(
                out,
                "fine-mapping found no signal for trait {}, so its first effect stands in",
                side.number()
            ),
            Self::DiffuseSignal { side, credible_set } => write!(
                out,
                "trait {}'s signal is diffuse ({credible_set} variants in its credible set)",
                side.number()
            ),
            Self::ModelsDisagree { single, best } => write!(
                out,
                "the single-signal verdict ({single}) disagrees with the best signal's ({best})"
            ),
            Self::ImprovedByChange { earlier } => {
                write!(out, "an earlier choice in the audit trail gives the verdict {earlier}")
            }
            Self::SeveralSignals { side, variant } => write!(
                out,
                "trait {} is more strongly associated with {variant} than one causal variant for each trait can explain, \
                 so a shared variant may lie beneath its main signal; accurate LD would settle it",
                side.number()
            ),
            Self::UnevenSamples { variant } => write!(
                out,
                "{variant} was tested in fewer people than a lead variant was, and may be the shared \
                 variant for all that; statistics from the same people at every variant would settle it"
            ),
            Self::SignalsWithheld => out.write_str(
                "the fine-mapped signals were withheld, so this allows each trait only one causal variant",
            ),
            Self::LeadAtEndOfData { side, lead } => write!(
                out,
                "trait {}'s lead variant {lead} is at the edge of its data, so its peak may be missing",
                side.number()
            ),
            Self::PeakPastEdge { side, peak, wider } => write!(
                out,
                "trait {} has a stronger peak at {peak}, past the edge of the locus; {wider} would include it",
                side.number()
            ),
            Self::Remark(clause) => out.write_str(clause),
        }
    }
}

/// Why a comparison has no posterior.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each one's text, from `Display`, explains it")]
pub enum Withholding {
    NoData {
        side: Trait,
    },
    NoSharedVariants,
    /// Matching by position paired under 5% of the sparser source where the two overlap.
    ChanceMatches {
        paired: usize,
        of: usize,
    },
    /// The matched variants hold under a tenth of this trait's evidence.
    SignalLost {
        side: Trait,
        kept: f64,
        lost_lead: CompactString,
        loss: Loss,
    },
    /// The trait's file does not show which variant is strongest, or by how much.
    PeakHidden {
        side: Trait,
        cause: HiddenPeak,
    },
    /// The signal that would be called shared is the flank of this trait's stronger `peak`, which
    /// lies outside the locus and inside the `wider` region.
    Flank {
        side: Trait,
        peak: CompactString,
        wider: Box<Region>,
    },
    /// From fine-mapping or from a cohort's model, as clauses in lower case.
    Model {
        cause: String,
        remedy: String,
    },
}

impl Withholding {
    /// What would make an answer possible.
    pub fn remedy(&self) -> &str {
        match self {
            Self::NoData { .. } => "check that the source covers this region, on this build",
            Self::NoSharedVariants => {
                "check that both sources use one build or have rsIDs, or impute them to one panel"
            }
            Self::ChanceMatches { .. } => {
                "declare each source's build, and give one of them a liftover chain"
            }
            Self::SignalLost { loss, .. } => loss.remedy(),
            Self::PeakHidden { cause, .. } => cause.remedy(),
            Self::Flank { .. } => "widen the locus to that region",
            Self::Model { remedy, .. } => remedy,
        }
    }
}

impl fmt::Display for Withholding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoData { side } => {
                write!(out, "trait {} has no usable variant in the locus", side.number())
            }
            Self::NoSharedVariants => out.write_str("the two traits share no variant"),
            Self::ChanceMatches { paired, of } => write!(
                out,
                "only {paired} of {of} variants pair by position, so the builds probably differ"
            ),
            Self::PeakHidden { side, cause } => {
                write!(out, "trait {}'s peak cannot be seen: {cause}", side.number())
            }
            Self::SignalLost { side, kept, lost_lead, loss } => {
                write!(
                    out,
                    "the matched variants miss trait {}'s signal: they hold {} of its evidence, \
                     and lack {lost_lead}, {loss}",
                    side.number(),
                    share(*kept)
                )
            }
            Self::Flank { side, peak, wider } => write!(
                out,
                "the signal is only the flank of trait {}'s stronger peak at {peak}, which lies past \
                 the edge of the locus and inside {wider}",
                side.number()
            ),
            Self::Model { cause, .. } => out.write_str(cause),
        }
    }
}

fn share(fraction: f64) -> String {
    if fraction < 0.001 { "under 0.1%".to_owned() } else { format!("{:.1}%", 100.0 * fraction) }
}
