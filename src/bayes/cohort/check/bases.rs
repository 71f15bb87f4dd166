//! The ways in which a trait may depend on the lead variant's genotype.

use faer::Mat;
use serde::{Deserialize, Serialize};

use super::bayesian::ln_bayes_factor;
use super::design::Design;
use super::folds::{Folds, HeldOutError};
use crate::bayes::cohort::impute;

/// What follows the intercept and covariates, for an allele count x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    Null,
    Additive,
    Heterozygote,
    AdditiveHeterozygote,
    Quadratic,
    Cubic,
}

impl Basis {
    pub const ALL: [Self; 6] = [
        Self::Null,
        Self::Additive,
        Self::Heterozygote,
        Self::AdditiveHeterozygote,
        Self::Quadratic,
        Self::Cubic,
    ];

    /// Which of the [`features`] it takes.
    pub(in crate::bayes::cohort) fn terms(self) -> &'static [usize] {
        match self {
            Self::Null => &[],
            Self::Additive => &[0],
            Self::Heterozygote => &[1],
            Self::AdditiveHeterozygote => &[0, 1],
            Self::Quadratic => &[0, 2],
            Self::Cubic => &[0, 2, 3],
        }
    }
}

/// x, whether it is a heterozygote's, x² and x³.
pub fn features(x: f64) -> [f64; 4] {
    [x, 1.0 - (x - 1.0).abs(), x * x, x * x * x]
}

/// Everyone's centred [`features`], and the means that were taken off.
pub fn centred_features(dosages: &[f64]) -> (Mat<f64>, [f64; 4]) {
    let mut columns = Mat::from_fn(dosages.len(), 4, |i, j| features(dosages[i])[j]);
    let means = std::array::from_fn(|j| impute(columns.col_as_slice_mut(j)).0);
    (columns, means)
}

/// How well one basis does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BasisFit {
    pub basis: Basis,
    /// Against the null basis.
    pub ln_bayes_factor: f64,
    pub rank: usize,
    pub rss: f64,
    pub ln_likelihood: f64,
    pub held_out: HeldOutError,
}

impl BasisFit {
    /// Every basis. `design` has the four [`features`] as its terms, and `adjusted` is `design`
    /// with the fixed effects regressed out.
    pub(super) fn all(
        design: &Design,
        adjusted: &Design,
        prior_sd: f64,
        folds: &Folds,
    ) -> [Self; 6] {
        let losses = folds.validate(design, &|training| {
            let slopes = |basis: Basis| {
                let fit = training.with_terms(basis.terms()).least_squares();
                training.among_all_terms(basis.terms(), &fit.estimates)
            };
            Basis::ALL.map(slopes).into()
        });
        Basis::ALL.map(|basis| {
            let design = adjusted.with_terms(basis.terms());
            let fit = design.least_squares();
            Self {
                basis,
                ln_bayes_factor: ln_bayes_factor(&design, prior_sd),
                rank: fit.rank,
                rss: fit.rss,
                ln_likelihood: fit.ln_likelihood,
                held_out: losses[basis as usize].summary(),
            }
        })
    }
}
