use std::path::PathBuf;

use super::shard::Shard;
use crate::compare::Assumptions;

/// Told how many of how many steps are done, from any thread.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

pub struct RunOptions<'a> {
    /// How many comparisons need their details.
    pub details: usize,
    pub makes_findings: bool,
    /// For each earlier choice, what it would be for each of today's pairs.
    pub earlier: &'a [Vec<Assumptions>],
    pub shard: Option<Shard>,
    /// Where rows go that do not fit in memory.
    pub scratch: PathBuf,
    pub progress: Progress<'a>,
}

impl Default for RunOptions<'_> {
    fn default() -> Self {
        Self {
            details: 0,
            makes_findings: false,
            earlier: &[],
            shard: None,
            scratch: std::env::temp_dir(),
            progress: &|_, _| {},
        }
    }
}
