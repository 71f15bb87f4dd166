//! Whether the z-scores could have come from exact LD, as susieR's `estimate_s_rss` and
//! `kriging_rss` judge it.

use std::borrow::Cow;

use faer::Mat;
use rayon::prelude::*;

use super::band::Band;
use super::covariance::{Banded, Covariance, LEAST_EIGENVALUE, Precision};
use super::mixture::ScaleMixture;
use super::spectrum::Spectrum;
use super::{ROOT_EPSILON, TraitInLd};
use crate::bayes::susie::{LdCheck, MOST_INCONSISTENCY, Residual};
use crate::numeric::{Correlations, Submatrix, minimise};

/// The band form leaves a factorisation to each trait, so for more traits it is no saving.
const MOST_TRAITS_FOR_BAND: usize = 4;
const LEAST_LN_FLIP_RATIO: f64 = 2.0;
/// How much better than the limit a higher s must fit: χ² with one degree of freedom at p = 0.001.
/// With few or unlinked variants every s fits about as well, and the estimate means nothing.
const LEAST_DEVIANCE_GAIN: f64 = 10.83;

/// Each trait has all of the variants of `ld`, or some of them.
pub(super) fn check_each(ld: Submatrix<'_>, traits: &[TraitInLd<'_>]) -> Vec<LdCheck> {
    let all: Vec<usize> = (0..ld.size()).collect();
    let matrix = match ld.whole {
        Correlations::Columns(columns) if columns.nrows() < ld.size() => {
            return by_spectrum(&Spectrum::of_genotypes(&ld.gather(columns, &all)), ld, traits);
        }
        Correlations::Matrix(matrix) if matrix.nrows() == ld.size() => Cow::Borrowed(matrix),
        _ => Cow::Owned(ld.block(&all, &all)),
    };
    by_band(&matrix, traits)
        .unwrap_or_else(|| by_spectrum(&Spectrum::of_matrix(&matrix), ld, traits))
}

fn by_spectrum(spectrum: &Spectrum, ld: Submatrix<'_>, traits: &[TraitInLd<'_>]) -> Vec<LdCheck> {
    let check_one = |(rows, scores): &TraitInLd<'_>| {
        let place = |row: &usize| ld.chosen.partition_point(|other| other < row);
        let present: Vec<usize> = rows.iter().map(place).collect();
        check(&spectrum.rotate(&scores.z, &present), &scores.z)
    };
    traits.par_iter().map(check_one).collect()
}

/// `None` unless the traits are few and have every variant, and every eigenvalue is above the least.
pub(super) fn by_band(ld: &Mat<f64>, traits: &[TraitInLd<'_>]) -> Option<Vec<LdCheck>> {
    if traits.len() > MOST_TRAITS_FOR_BAND || traits.iter().any(|it| it.0.len() < ld.nrows()) {
        return None;
    }
    let mut rotated = Mat::from_fn(ld.nrows(), traits.len(), |row, index| traits[index].1.z[row]);
    let band = &Band::reduce(ld.clone(), &mut rotated);
    band.deviance(1.0, -LEAST_EIGENVALUE, rotated.col_as_slice(0))?;
    let check_one = |(index, (_, scores)): (usize, &TraitInLd<'_>)| {
        check(&Banded { ld, band, z: &scores.z, rotated: rotated.col_as_slice(index) }, &scores.z)
    };
    Some(traits.par_iter().enumerate().map(check_one).collect())
}

/// The inconsistency is the s under which the z-scores are likeliest as a draw from
/// N(0, (1 − s)R + sI).
fn check(covariance: &impl Covariance, z: &[f64]) -> LdCheck {
    let deviance = |s| covariance.deviance(s);
    let best = minimise(deviance, [0.0, 1.0], ROOT_EPSILON);
    let is_contradicted = best.at > MOST_INCONSISTENCY
        && deviance(MOST_INCONSISTENCY) - best.value > LEAST_DEVIANCE_GAIN;
    let residuals = residuals(z, &covariance.precision(best.at));
    let flipped = (0..z.len()).filter(|&at| residuals[at].looks_flipped(LEAST_LN_FLIP_RATIO));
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
