use super::rows::TestedTrait;
use crate::results::CohortResults;
use crate::source::Extent;

/// One trait of a cohort, with the model check of each locus once that has been run.
pub struct CheckedTrait {
    pub tested: TestedTrait,
    pub results: CohortResults,
    /// For each locus, the variants that the model check took.
    pub(super) extents: Vec<Extent>,
}
