use serde::{Deserialize, Serialize};

use super::selection::Candidate;
use crate::results::{Comparison, Finding};

/// Consecutive comparisons of one pair at one locus, or consecutive rows of a published table.
/// A shard is a list of these.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ComparisonBatch {
    /// The place of the first among all of that pair's at that locus.
    pub first_row: usize,
    pub comparisons: Vec<Comparison>,
    /// What the comparisons add up to, where findings were asked for.
    pub findings: Vec<Finding>,
    /// The variants of those comparisons that may turn out to get a section.
    pub details: Vec<Candidate>,
}
