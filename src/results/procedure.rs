use serde::{Deserialize, Serialize};

use super::detail::{MatchedBy, Method};

/// A step that some comparison went through, and that the Methods section must therefore describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Procedure {
    Matching(MatchedBy),
    GivenFactors,
    GivenSignals,
    /// Wakefield's approximation from beta and se.
    Estimates,
    /// A quantitative trait's standard deviation was estimated from frequencies and sample sizes.
    EstimatedSd,
    /// Wakefield's approximation from p or z, frequency and n.
    Scores,
    BorrowedFrequencies,
    FineMapping,
    LinearModel,
    MixedModel,
    Weights,
}

impl Procedure {
    /// The steps behind Bayes factors that were obtained in this way.
    pub(crate) fn behind(method: Method) -> &'static [Self] {
        match method {
            Method::Given => &[Self::GivenFactors],
            Method::GivenSignal => &[Self::GivenSignals],
            Method::Estimates { sd_is_estimated: true, .. } => {
                &[Self::Estimates, Self::EstimatedSd]
            }
            Method::Estimates { .. } => &[Self::Estimates],
            Method::Scores { .. } => &[Self::Scores],
            Method::FineMapped => &[Self::FineMapping],
            Method::Regression { is_mixed: true, .. } => &[Self::MixedModel],
            Method::Regression { .. } => &[Self::LinearModel],
        }
    }
}
