use serde::{Deserialize, Serialize};

use super::posterior::{LnPriors, Posterior};
use crate::prior::Priors;
use crate::sums::Evidence;

/// The declared ranges in logs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PriorBox {
    values: LnPriors,
    bounds: [[f64; 2]; 3],
}

impl PriorBox {
    pub fn new(priors: &Priors) -> Self {
        let all = [priors.p1(), priors.p2(), priors.p12()];
        Self {
            values: all.map(|prior| prior.value().ln()),
            bounds: all.map(|prior| prior.bounds().map(f64::ln)),
        }
    }

    pub fn values(&self) -> LnPriors {
        self.values
    }

    pub fn bounds(&self, prior: usize) -> [f64; 2] {
        self.bounds[prior]
    }

    pub fn has_only_p12_range(&self) -> bool {
        self.bounds[..2].iter().all(|[low, high]| low == high)
    }

    /// The corners that favour a hypothesis least and most. It gains from the priors in its own
    /// weight, and loses from the others.
    #[inline]
    pub fn least_and_most_for(&self, hypothesis: usize) -> [LnPriors; 2] {
        let best_ends = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1]][hypothesis];
        [1, 0].map(|flip| std::array::from_fn(|prior| self.bounds[prior][best_ends[prior] ^ flip]))
    }

    pub fn corners(&self) -> impl Iterator<Item = LnPriors> {
        let is_distinct = |corner: &usize| {
            (0..3).all(|k| corner >> k & 1 == 0 || self.bounds[k][0] < self.bounds[k][1])
        };
        (0..8)
            .filter(is_distinct)
            .map(|corner| std::array::from_fn(|k| self.bounds[k][corner >> k & 1]))
    }

    /// The least and greatest of a ratio of sums of weights. Each weight is linear in
    /// each prior, so the ratio is monotone along every edge and is extreme at corners.
    pub fn extremes(&self, evidence: &Evidence, ratio: impl Fn(&Posterior) -> f64) -> [f64; 2] {
        let values = self.corners().map(|corner| ratio(&Posterior::new(evidence, corner)));
        values.fold([f64::INFINITY, f64::NEG_INFINITY], |[min, max], value| {
            [min.min(value), max.max(value)]
        })
    }
}
