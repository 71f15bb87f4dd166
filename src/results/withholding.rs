use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::loss::share;
use super::{HiddenPeak, Loss};
use crate::genome::Region;
use crate::per_trait::Trait;
use crate::phrases::phrase;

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
            Self::NoData { .. } => phrase!("withheld.no-data.remedy"),
            Self::NoSharedVariants => phrase!("withheld.no-shared-variants.remedy"),
            Self::ChanceMatches { .. } => phrase!("withheld.chance-matches.remedy"),
            Self::SignalLost { loss, .. } => loss.remedy(),
            Self::PeakHidden { cause, .. } => cause.remedy(),
            Self::Flank { .. } => phrase!("withheld.flank.remedy"),
            Self::Model { remedy, .. } => remedy,
        }
    }

    /// The cause and its remedy, as one clause.
    pub(crate) fn with_remedy(&self) -> String {
        phrase!("withheld.with-remedy", cause = self, remedy = self.remedy())
    }
}

impl fmt::Display for Withholding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clause: &str = match self {
            Self::NoData { side } => &phrase!("withheld.no-data", side),
            Self::NoSharedVariants => phrase!("withheld.no-shared-variants"),
            Self::ChanceMatches { paired, of } => &phrase!("withheld.chance-matches", paired, of),
            Self::SignalLost { side, kept, lost_lead, loss } => {
                &phrase!("withheld.signal-lost", side, share = share(*kept), lost_lead, loss)
            }
            Self::PeakHidden { side, cause } => &phrase!("withheld.peak-hidden", side, cause),
            Self::Flank { side, peak, wider } => &phrase!("withheld.flank", side, peak, wider),
            Self::Model { cause, .. } => cause,
        };
        out.write_str(clause)
    }
}
