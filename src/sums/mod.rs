//! L1 to L4 of one comparison.

mod derivatives;
mod factor_curves;
mod ln_sums;
mod scaled;
mod surface;

use serde::{Deserialize, Serialize};

pub use derivatives::Derivatives;
pub use factor_curves::{FactorCurves, NodeSpacing};
pub use ln_sums::{LANES, LnSums};
pub use scaled::{Scaled, ln_l3_and_l4, sums_of_one_pair};
pub use surface::{EvidenceSurface, SurfacePoint};

use crate::diagnostic::{Diagnostic, Result};

/// What the data say about one comparison, before any prior: M, and L1 to L4 in logs.
///
/// ```
/// use coloc_report::Evidence;
///
/// let evidence = Evidence::from_bayes_factors(&[20.0, 2.0, 1.0], &[15.0, 3.0, 1.0])?;
/// assert_eq!(evidence.ln_sums().map(|ln| ln.exp().round()), [23.0, 19.0, 130.0, 307.0]);
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    variants: u32,
    ln_sums: [f64; 4],
}

impl Evidence {
    /// From each trait's Bayes factors for the same variants in the same order.
    pub fn from_bayes_factors(trait1: &[f64], trait2: &[f64]) -> Result<Self> {
        let in_logs =
            |factors: &[f64]| factors.iter().map(|factor| factor.ln()).collect::<Vec<_>>();
        Self::from_ln_bayes_factors(&in_logs(trait1), &in_logs(trait2))
    }

    /// From natural logs of Bayes factors, which may be far too large for a double.
    pub fn from_ln_bayes_factors(trait1: &[f64], trait2: &[f64]) -> Result<Self> {
        if trait1.len() != trait2.len() || trait1.is_empty() {
            let cause = format!("{} Bayes factors cannot pair with {}", trait1.len(), trait2.len());
            return Err(
                Diagnostic::new(cause).remedy("give both traits the same variants, at least one")
            );
        }
        if !trait1.iter().chain(trait2).all(|&ln| ln < f64::INFINITY) {
            return Err(Diagnostic::new("a Bayes factor is negative, infinite or not a number")
                .remedy("leave that variant out of both traits"));
        }
        Ok(sums_of_one_pair([trait1, trait2].map(|ln| Scaled::new(ln.into())).each_ref()))
    }

    pub(crate) fn new(variants: usize, ln_sums: [f64; 4]) -> Self {
        Self { variants: variants as u32, ln_sums }
    }

    /// M, the number of matched variants.
    pub fn variants(&self) -> usize {
        self.variants as usize
    }

    /// ln L1, ln L2, ln L3 and ln L4. A sum of zero is −∞.
    pub fn ln_sums(&self) -> [f64; 4] {
        self.ln_sums
    }
}
