//! Linear regression with Gaussian priors on its coefficients.

use std::f64::consts::TAU;

use super::design::Design;
use crate::bayes::cohort::cross_products::CrossProducts;

/// The Bayes factor of a design's terms against its fixed effects alone, with the residual
/// variance integrated out. `prior_sd` is each term's, at the null model's residual variance.
pub fn ln_bayes_factor(design: &Design, prior_sd: f64) -> f64 {
    let (null, y) = (design.products(), design.response());
    let m = (design.rows() - design.removed_rank - null.rank()) as f64;
    let ridge = null.product(y, y) / m / (prior_sd * prior_sd);
    let full = null.clone().with_ridge(design.terms().map(|j| (j, ridge))).given(design.terms());
    let complexity =
        full.ln_determinant() - null.ln_determinant() - design.terms().len() as f64 * ridge.ln();
    // Adding zero turns the null model's −0 into 0.
    0.0 - 0.5 * (complexity + m * (full.product(y, y) / null.product(y, y)).ln())
}

/// The posterior of every coefficient, when the residual variance is known.
pub struct CoefficientPosterior {
    products: CrossProducts,
    noise_variance: f64,
    /// The marginal likelihood.
    pub ln_evidence: f64,
    size: usize,
}

impl CoefficientPosterior {
    /// Coefficients start at zero, with one prior SD for the fixed effects and one for the terms.
    pub fn new(design: &Design, [fixed_sd, term_sd]: [f64; 2], noise_variance: f64) -> Self {
        let size = design.response();
        let sd = |j| if design.fixed().contains(&j) { fixed_sd } else { term_sd };
        let ridges = (0..size).map(|j| (j, noise_variance / (sd(j) * sd(j))));
        let products =
            CrossProducts::of(design.columns.as_ref()).with_ridge(ridges.clone()).given(0..size);
        let deviance = design.rows() as f64 * (TAU * noise_variance).ln()
            + products.ln_determinant()
            - ridges.map(|(_, ridge)| ridge.ln()).sum::<f64>()
            + products.product(size, size) / noise_variance;
        Self { products, noise_variance, ln_evidence: -deviance / 2.0, size }
    }

    pub fn mean(&self, j: usize) -> f64 {
        self.products.coefficient(j, self.size)
    }

    pub fn covariance(&self, a: usize, b: usize) -> f64 {
        self.products.inverse(a, b).map_or(0.0, |inverse| inverse * self.noise_variance)
    }

    /// The mean and variance of a new observation that has this row of the design.
    pub fn predict(&self, row: &[f64]) -> (f64, f64) {
        let along = |entry: &dyn Fn(usize) -> f64| -> f64 {
            row.iter().enumerate().map(|(j, value)| value * entry(j)).sum()
        };
        let uncertainty = along(&|a| along(&|b| self.covariance(a, b)));
        (along(&|j| self.mean(j)), self.noise_variance + uncertainty)
    }
}
