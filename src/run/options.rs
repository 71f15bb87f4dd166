use std::path::PathBuf;

use super::shard::Shard;
use crate::compare::Assumptions;

/// Told how many of how many steps are done, from any thread.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

pub struct RunOptions<'a> {
    /// Whether the best findings keep their variants, for a report.
    pub makes_details: bool,
    pub makes_findings: bool,
    /// Whether a comparison is withheld for being the flank of a peak outside its locus.
    pub looks_past_edges: bool,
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
            makes_details: false,
            makes_findings: false,
            looks_past_edges: true,
            earlier: &[],
            shard: None,
            scratch: std::env::temp_dir(),
            progress: &|_, _| {},
        }
    }
}
