//! Whether the z-scores could have come from exact LD, as susieR's `estimate_s_rss` and
//! `kriging_rss` judge it.

use faer::Mat;
use rayon::prelude::*;

use super::ROOT_EPSILON;
use super::covariance::{Covariance, Precision};
use super::mixture::ScaleMixture;
use crate::bayes::susie::{LdCheck, MOST_INCONSISTENCY, Residual, Scores};
use crate::numeric::{Submatrix, minimise};

const LEAST_LN_FLIP_RATIO: f64 = 2.0;
/// How much better than the limit a higher s must fit: χ² with one degree of freedom at p = 0.001.
/// With few or unlinked variants every s fits about as well, and the estimate means nothing.
const LEAST_DEVIANCE_GAIN: f64 = 10.83;

pub(super) fn check_each(ld: Submatrix<'_>, traits: &[Scores]) -> Vec<LdCheck> {
    let z = Mat::from_fn(ld.size(), traits.len(), |row, column| traits[column].z[row]);
    let covariance = Covariance::new(ld, &z);
    (0..traits.len()).into_par_iter().map(|index| check(&covariance, &z, index)).collect()
}

/// The inconsistency is the s under which the z-scores are likeliest as a draw from
/// N(0, (1 − s)R + sI).
fn check(covariance: &Covariance, z: &Mat<f64>, index: usize) -> LdCheck {
    let deviance = |s| covariance.deviance(index, s);
    let best = minimise(deviance, [0.0, 1.0], ROOT_EPSILON);
    let is_contradicted = best.at > MOST_INCONSISTENCY
        && deviance(MOST_INCONSISTENCY) - best.value > LEAST_DEVIANCE_GAIN;
    let residuals = residuals(z.col_as_slice(index), &covariance.precision(index, best.at));
    let flipped = (0..z.nrows()).filter(|&at| residuals[at].looks_flipped(LEAST_LN_FLIP_RATIO));
    LdCheck { inconsistency: best.at, is_contradicted, flipped: flipped.collect(), residuals }
}

fn residuals(z: &[f64], precision: &Precision) -> Vec<Residual> {
    let residual = |(variant, &observed): (usize, &f64)| {
        let variance = 1.0 / precision.diagonal[variant];
        let expected = observed - precision.times_z[variant] * variance;
        Residual { observed, expected, variance, ln_flip_ratio: 0.0 }
    };
    let mut residuals: Vec<Residual> = z.iter().enumerate().map(residual).collect();
    let standardised: Vec<f64> = residuals.iter().map(Residual::standardised).collect();
    let mixture = ScaleMixture::fit(&standardised);
    for residual in &mut residuals {
        let reversed = Residual { observed: -residual.observed, ..*residual };
        residual.ln_flip_ratio = mixture.ln_density(reversed.standardised())
            - mixture.ln_density(residual.standardised());
    }
    residuals
}
