//! Runs an analysis: each locus's data are read, paired and weighed, and come out in spec order.

mod builds;
mod cohorts;
mod coverage;
mod detail;
mod fine_mapping;
mod fold;
mod in_order;
mod inputs;
mod judge;
mod loci;
mod preview;
mod requirements;
mod schedule;
mod shortlist;
mod staging;
mod stance;
mod study;
mod unit;
mod views;
mod weights;

use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub use coverage::Coverage;
pub use fold::{Digest, Digester, Fold};
pub use in_order::in_order;
pub use preview::{Preview, SidePreview};
pub use stance::Stance;
pub use study::Study;
pub use weights::weight_column;

use crate::diagnostic::{Diagnostic, Result};
use crate::findings::{Comparison, Detail};

/// Consecutive comparisons of one pair at one locus. A shard is a list of these.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Run {
    /// The place of the first among all of that pair's at that locus.
    pub first_row: usize,
    pub comparisons: Vec<Comparison>,
    /// For the comparisons, by index, that may turn out to be among the most interesting.
    pub details: Vec<(usize, Detail)>,
}

/// Told how many of how many steps are done, from any thread.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

pub struct ScanOptions<'a> {
    /// How many comparisons need a [`Detail`].
    pub details: usize,
    /// For each earlier choice, what it would be for each of today's pairs.
    pub earlier: &'a [Vec<Stance>],
    pub shard: Option<Shard>,
    /// Where rows go that do not fit in memory.
    pub scratch: PathBuf,
    pub progress: Progress<'a>,
}

impl Default for ScanOptions<'_> {
    fn default() -> Self {
        Self {
            details: 0,
            earlier: &[],
            shard: None,
            scratch: std::env::temp_dir(),
            progress: &|_, _| {},
        }
    }
}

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
    fn part_of(self, length: usize) -> std::ops::Range<usize> {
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
