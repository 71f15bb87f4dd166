use std::fmt;

use serde::{Deserialize, Serialize};

use crate::genome::Build;
use crate::phrases::phrase;

/// Something that was inferred about a source, and that its user did not declare.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SourceRemark {
    ConditionalStatistics,
    /// The names of two columns whose signs should agree.
    OppositeSigns {
        effect: String,
        witness: String,
    },
    EffectsAreSigns {
        column: String,
    },
    PlaceholderSe {
        column: String,
        se: f64,
    },
    EffectsAreZScores {
        column: String,
    },
    UnreadColumns {
        suggestion: String,
    },
    NoPositions,
    /// The effects were multiplied by `factor` to give log odds.
    LinearEffects {
        factor: f64,
    },
    TooPreciseForLogOdds,
    OtherTraitType,
    OtherBuild {
        stated: Build,
        declared: Build,
    },
    RecoveredSe {
        column: String,
    },
    UnplacedRows {
        rows: u64,
    },
    Lifted {
        chain: String,
        unmapped: u64,
    },
}

/// A whole sentence.
impl fmt::Display for SourceRemark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence: &str = match self {
            Self::ConditionalStatistics => phrase!("remark.conditional-statistics"),
            Self::OppositeSigns { effect, witness } => {
                &phrase!("remark.opposite-signs", effect, witness)
            }
            Self::EffectsAreSigns { column } => &phrase!("remark.effects-are-signs", column),
            Self::PlaceholderSe { column, se } => &phrase!("remark.placeholder-se", column, se),
            Self::EffectsAreZScores { column } => &phrase!("remark.effects-are-z-scores", column),
            Self::UnreadColumns { suggestion } => &phrase!("remark.unread-columns", suggestion),
            Self::NoPositions => phrase!("remark.no-positions"),
            Self::LinearEffects { factor } => {
                &phrase!("remark.linear-effects", factor = format!("{factor:.3}"))
            }
            Self::TooPreciseForLogOdds => phrase!("remark.too-precise-for-log-odds"),
            Self::OtherTraitType => phrase!("remark.other-trait-type"),
            Self::OtherBuild { stated, declared } => {
                &phrase!("remark.other-build", stated, declared)
            }
            Self::RecoveredSe { column } => &phrase!("remark.recovered-se", column),
            Self::UnplacedRows { rows } => &phrase!("remark.unplaced-rows", rows),
            Self::Lifted { chain, unmapped } => &phrase!("remark.lifted", chain, unmapped),
        };
        out.write_str(sentence)
    }
}
