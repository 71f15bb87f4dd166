use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};

/// One of several equal parts of an analysis, written `I/N` with I from 1.
///
/// ```
/// assert!("2/8".parse::<coloc_report::Shard>().is_ok());
/// assert!("0/8".parse::<coloc_report::Shard>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl Shard {
    /// This part of a list of that length.
    pub(super) fn part_of(self, length: usize) -> std::ops::Range<usize> {
        let edge =
            |index: u32| (length as u128 * u128::from(index) / u128::from(self.count)) as usize;
        edge(self.index - 1)..edge(self.index)
    }
}

impl FromStr for Shard {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or_else(|| Diagnostic::new("a shard is written I/N, with I from 1 to N"))
    }
}
