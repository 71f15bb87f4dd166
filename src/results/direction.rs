use serde::{Deserialize, Serialize};

use crate::phrases::phrase;

/// Whether the allele that raises one trait raises the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    /// It raises both.
    Same,
    /// It raises one and lowers the other.
    Opposite,
    /// The alleles are A/T or C/G, and nothing tells which strand each source used.
    UnknownPalindromic,
    /// A source gives no sign or no alleles.
    UnknownUnsigned,
    /// The allele frequencies or the LD show that one source has its effect allele wrong.
    UnknownContradicted,
    /// A trait's effect at the variant cannot be told from zero.
    UnknownNoEffect,
}

impl Direction {
    /// `same`, `opposite` or `unknown`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Opposite => "opposite",
            _ => "unknown",
        }
    }

    /// As a report's tables print it.
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Same => phrase!("direction.same"),
            Self::Opposite => phrase!("direction.opposite"),
            _ => phrase!("direction.unknown"),
        }
    }
}
