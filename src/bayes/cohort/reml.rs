//! One variance component beside the residual, by restricted maximum likelihood.

use std::f64::consts::TAU;

use faer::Mat;
use serde::{Deserialize, Serialize};

use super::cross_products::CrossProducts;
use super::{Phenotype, Share};
use crate::numeric::{Rotation, minimise};

/// ln(λτ) is searched this far to each side of 0, so h² runs from 0.00001 to 0.99999.
const WIDEST_LN_RATIO: f64 = 11.5;
/// The likelihood can have several peaks, so a grid chooses the one to climb.
const GRID_STEP: f64 = 0.5;
/// A gain in log likelihood below this is rounding.
const FLAT: f64 = 1e-7;
/// The log likelihood where λK + I is not positive definite. A search cannot work with −∞.
const IMPOSSIBLE: f64 = -1e300;

/// The variance components of a trait with no variant in the model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heritability {
    /// The genetic variance over the residual variance.
    pub lambda: f64,
    /// The kinship's mean diagonal.
    pub tau: f64,
    pub genetic_variance: f64,
    pub residual_variance: f64,
    pub h2: Share,
    pub ln_likelihood: f64,
    /// The likelihood-ratio statistic against no genetic variance.
    pub lrt: f64,
}

impl Heritability {
    pub fn fit(phenotype: &Phenotype, rotation: &Rotation) -> Self {
        let columns = phenotype.columns().get(.., rotation.absorbed()..).to_owned();
        RestrictedLikelihood::new(rotation, columns, phenotype.degrees_of_freedom())
            .maximise(rotation.mean_diagonal)
    }
}

/// The restricted likelihood as a function of λ alone.
pub struct RestrictedLikelihood<'a> {
    rotation: &'a Rotation,
    rotated: Mat<f64>,
    degrees_of_freedom: f64,
}

impl<'a> RestrictedLikelihood<'a> {
    /// `columns` holds the orthonormal fixed effects that are not absorbed, and then the trait.
    pub fn new(rotation: &'a Rotation, mut columns: Mat<f64>, degrees_of_freedom: usize) -> Self {
        rotation.apply(&mut columns);
        Self { rotation, rotated: columns, degrees_of_freedom: degrees_of_freedom as f64 }
    }

    /// The log likelihood and the residual variance.
    fn at(&self, lambda: f64) -> Option<(f64, f64)> {
        let (factor, y) = (self.rotation.factor(lambda, 1.0)?, self.rotated.ncols() - 1);
        let mut whitened = self.rotated.clone();
        factor.whiten(&mut whitened);
        let products = CrossProducts::of(whitened.as_ref()).given(0..y);
        let variance = products.product(y, y) / self.degrees_of_freedom;
        let deviance = self.degrees_of_freedom * ((TAU * variance).ln() + 1.0)
            + factor.ln_determinant()
            + products.ln_determinant();
        deviance.is_finite().then_some((-deviance / 2.0, variance))
    }

    fn ln_likelihood(&self, lambda: f64) -> f64 {
        self.at(lambda).map_or(IMPOSSIBLE, |(ln_likelihood, _)| ln_likelihood)
    }

    /// λ·`tau` is the component's variance, in units of all the other variance.
    pub fn maximise(&self, tau: f64) -> Heritability {
        let cost = |ln_ratio: f64| -self.ln_likelihood(ln_ratio.exp() / tau);
        let steps = (WIDEST_LN_RATIO / GRID_STEP) as i32;
        let (mut start, mut least_cost) = (0.0, f64::INFINITY);
        for ln_ratio in (-steps..=steps).map(|step| f64::from(step) * GRID_STEP) {
            let own_cost = cost(ln_ratio);
            if own_cost < least_cost {
                (start, least_cost) = (ln_ratio, own_cost);
            }
        }
        let peak = minimise(cost, [start - GRID_STEP, start + GRID_STEP], 1e-9);
        let at_zero = self.ln_likelihood(0.0);
        let lambda = if -peak.value > at_zero + FLAT { peak.at.exp() / tau } else { 0.0 };
        let (ln_likelihood, residual_variance) = self.at(lambda).unwrap_or((at_zero, f64::NAN));
        let total = lambda * tau + 1.0;
        Heritability {
            lambda,
            tau,
            genetic_variance: lambda * residual_variance,
            residual_variance,
            h2: Share {
                value: lambda * tau / total,
                se: self.se_of_lambda(lambda, total / tau).map(|se| se * tau / (total * total)),
            },
            ln_likelihood,
            lrt: 2.0 * (ln_likelihood - at_zero),
        }
    }

    /// `None` at either end of the range, where the curvature says nothing about the error.
    fn se_of_lambda(&self, lambda: f64, scale: f64) -> Option<f64> {
        let step = (1e-3 * lambda).max(1e-5 * scale);
        let [below, peak, above] = [-step, 0.0, step].map(|by| self.ln_likelihood(lambda + by));
        let is_peak = lambda > 0.0 && peak > below.max(above) && below.min(above) > IMPOSSIBLE;
        is_peak.then(|| step / (2.0 * peak - below - above).sqrt())
    }
}
