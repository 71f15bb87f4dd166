use serde::{Deserialize, Serialize};

use crate::phrases::phrase;

/// How a row's statistics were mended from its other columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Repair {
    /// The standard error was missing or 0.
    MissingSe,
    /// The effect was missing, so its size comes from the test and its sign may be unknown.
    MissingEffect,
    /// The effect or its standard error has too few digits.
    Rounded,
    /// The standard error is known to be wrong.
    WrongSe,
}

impl Repair {
    pub const ALL: [Self; 4] = [Self::MissingSe, Self::MissingEffect, Self::Rounded, Self::WrongSe];

    /// Why z was taken from the row's p-value or test statistic.
    pub fn reason(self) -> &'static str {
        match self {
            Self::MissingSe => phrase!("repair.missing-se"),
            Self::MissingEffect => phrase!("repair.missing-effect"),
            Self::Rounded => phrase!("repair.rounded"),
            Self::WrongSe => phrase!("repair.wrong-se"),
        }
    }
}
