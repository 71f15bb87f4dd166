use serde::{Deserialize, Serialize};

use crate::results::{Comparison, Detail, Finding};

/// Consecutive comparisons of one pair at one locus. A shard is a list of these.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ComparisonBatch {
    /// The place of the first among all of that pair's at that locus.
    pub first_row: usize,
    pub comparisons: Vec<Comparison>,
    /// What the comparisons add up to, where findings were asked for.
    pub findings: Vec<Finding>,
    /// For the comparisons, by index, that may turn out to be among the most interesting.
    pub details: Vec<(usize, Detail)>,
}
