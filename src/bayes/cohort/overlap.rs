//! Two traits measured on the same individuals, whose errors L3 and L4 take to be independent.

use serde::{Deserialize, Serialize};

use crate::numeric::{centred, dot};

/// How far two traits' samples coincide, and how alike their noise is where they do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SampleOverlap {
    pub individuals: [usize; 2],
    pub shared: usize,
    /// Among the shared individuals.
    pub residual_correlation: f64,
}

impl SampleOverlap {
    /// The largest [`Self::error_correlation`], of either sign, at which a comparison is
    /// answered. `benches/overlap.py` measures it.
    pub const LIMIT: f64 = 0.4;

    /// From both traits' residuals for each shared individual. `None` when there are none.
    pub fn new(individuals: [usize; 2], residuals: &[(f64, f64)]) -> Option<Self> {
        let (first, second): (Vec<f64>, Vec<f64>) = residuals.iter().copied().unzip();
        let (first, second) = (centred(&first), centred(&second));
        let spread = dot(&first, &first).sqrt() * dot(&second, &second).sqrt();
        let residual_correlation = if spread > 0.0 { dot(&first, &second) / spread } else { 0.0 };
        let shared = residuals.len();
        (shared > 0).then_some(Self { individuals, shared, residual_correlation })
    }

    /// The correlation between the errors of the two traits' effects at one variant.
    pub fn error_correlation(&self) -> f64 {
        let [first, second] = self.individuals.map(|count| count as f64);
        self.residual_correlation * self.shared as f64 / (first * second).sqrt()
    }

    pub fn is_too_strong(&self) -> bool {
        self.error_correlation().abs() > Self::LIMIT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unshared_individuals_dilute_the_correlation() {
        let residuals = [(1.0, -2.0), (2.0, -4.0), (3.0, -6.0)];
        assert!(SampleOverlap::new([3, 3], &residuals).unwrap().is_too_strong());
        let diluted = SampleOverlap::new([9, 100], &residuals).unwrap();
        assert!((diluted.error_correlation() + 0.1).abs() < 1e-12 && !diluted.is_too_strong());
        assert_eq!(SampleOverlap::new([9, 100], &[]), None);
    }
}
