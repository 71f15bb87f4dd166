use std::fmt;

use serde::{Deserialize, Serialize};

use crate::phrases::phrase;

/// Why a variant's evidence is not among the matched variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Loss {
    NotInOtherTrait,
    AllelesDiffer,
    AmbiguousPartner,
    NotLifted,
    /// A fine-mapped region may reach beyond the locus.
    OutsideLocus,
    ZeroSe,
    MissingValue,
    /// Its frequency is 0 or 1, and the file has no standard errors.
    NoVariation,
    ConflictingRepeat,
    /// Its row stands among the locus's rows, but nothing says where the variant is.
    NoPosition,
}

impl Loss {
    /// What would bring the variant back.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::NotInOtherTrait => phrase!("loss.not-in-other-trait.remedy"),
            Self::AllelesDiffer => phrase!("loss.alleles-differ.remedy"),
            Self::AmbiguousPartner => phrase!("loss.ambiguous-partner.remedy"),
            Self::NotLifted => phrase!("loss.not-lifted.remedy"),
            Self::OutsideLocus => phrase!("loss.outside-locus.remedy"),
            Self::ZeroSe | Self::MissingValue => phrase!("loss.missing-value.remedy"),
            Self::NoVariation => phrase!("loss.no-variation.remedy"),
            Self::ConflictingRepeat => phrase!("loss.conflicting-repeat.remedy"),
            Self::NoPosition => phrase!("loss.no-position.remedy"),
        }
    }
}

/// A clause that follows the variant's name.
impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::NotInOtherTrait => phrase!("loss.not-in-other-trait"),
            Self::AllelesDiffer => phrase!("loss.alleles-differ"),
            Self::AmbiguousPartner => phrase!("loss.ambiguous-partner"),
            Self::NotLifted => phrase!("loss.not-lifted"),
            Self::OutsideLocus => phrase!("loss.outside-locus"),
            Self::ZeroSe => phrase!("loss.zero-se"),
            Self::MissingValue => phrase!("loss.missing-value"),
            Self::NoVariation => phrase!("loss.no-variation"),
            Self::ConflictingRepeat => phrase!("loss.conflicting-repeat"),
            Self::NoPosition => phrase!("loss.no-position"),
        })
    }
}

/// How much of a trait's evidence is left after a loss.
pub(super) fn share(kept: f64) -> String {
    if kept < 0.001 {
        phrase!("note.tiny-share").to_owned()
    } else {
        format!("{:.1}%", 100.0 * kept)
    }
}
