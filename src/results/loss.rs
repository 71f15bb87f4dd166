use std::fmt;

use serde::{Deserialize, Serialize};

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
            Self::NotInOtherTrait => {
                "use data for the other trait that cover this variant, such as a release imputed \
                 to a denser panel"
            }
            Self::AllelesDiffer => "check this variant's alleles in both files",
            Self::AmbiguousPartner => {
                "give both files reference and alternative alleles, so that the variant has one \
                 partner"
            }
            Self::NotLifted => {
                "remove `liftover` to match by rsID, or use a release that is on the other \
                 source's build"
            }
            Self::OutsideLocus => "widen the locus to cover the region that was fine-mapped",
            Self::ZeroSe | Self::MissingValue => {
                "restore that row's values from the original results, or delete the row if its \
                 test failed"
            }
            Self::NoVariation => "give that row its allele frequency with more digits",
            Self::ConflictingRepeat => "keep the right row for that variant, and delete the others",
            Self::NoPosition => "add that variant's chromosome and position to the file",
        }
    }
}

/// A clause that follows the variant's name.
impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::NotInOtherTrait => "for which the other trait has no usable row",
            Self::AllelesDiffer => "which has other alleles in the other trait",
            Self::AmbiguousPartner => "which could be more than one variant of the other trait",
            Self::NotLifted => "which the liftover chain does not map",
            Self::OutsideLocus => "which lies outside the locus",
            Self::ZeroSe => "whose row was dropped because its standard error is 0",
            Self::MissingValue => "whose row was dropped because a needed value is missing",
            Self::NoVariation => "whose row was dropped because its allele frequency is 0 or 1",
            Self::ConflictingRepeat => "whose rows were dropped because their values conflict",
            Self::NoPosition => "which has no position and may lie in the locus",
        })
    }
}
