//! Whether the z-scores could have come from exact LD, as susieR's `estimate_s_rss` and
//! `kriging_rss` judge it.

use std::borrow::Cow;

use faer::Mat;

use super::banded::BandedLd;
use super::covariance::{Covariance, InverseCovariance};
use super::mixture::ScaleMixture;
use super::spectrum::Spectrum;
use super::{ROOT_EPSILON, TraitInLd};
use crate::bayes::susie::{LdCheck, MOST_INCONSISTENCY, Residual};
use crate::numeric::{Correlations, Submatrix, minimise};
use crate::parallel;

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
            let spectrum = if columns.ncols() == ld.size() {
                Spectrum::of_genotypes(columns)
            } else {
                Spectrum::of_genotypes(&ld.gather(columns, &all))
            };
            return by_spectrum(&spectrum, ld, traits);
        }
        Correlations::Matrix(matrix) if matrix.nrows() == ld.size() => Cow::Borrowed(matrix),
        _ => Cow::Owned(ld.block(&all, &all)),
    };
    by_band(&matrix, traits)
        .unwrap_or_else(|| by_spectrum(&Spectrum::of_matrix(&matrix), ld, traits))
}

fn by_spectrum(spectrum: &Spectrum, ld: Submatrix<'_>, traits: &[TraitInLd<'_>]) -> Vec<LdCheck> {
    parallel::map(traits, |(rows, scores)| {
        let place = |row: &usize| ld.chosen.partition_point(|other| other < row);
        let present: Vec<usize> = rows.iter().map(place).collect();
        check(&spectrum.rotate(&scores.z, &present), &scores.z)
    })
}

/// `None` unless the traits are few and have every variant, and every eigenvalue is above the least.
pub(super) fn by_band(ld: &Mat<f64>, traits: &[TraitInLd<'_>]) -> Option<Vec<LdCheck>> {
    if traits.len() > MOST_TRAITS_FOR_BAND || traits.iter().any(|it| it.0.len() < ld.nrows()) {
        return None;
    }
    let banded = BandedLd::new(ld)?;
    Some(parallel::map(traits, |(_, scores)| check(&banded.rotate(&scores.z), &scores.z)))
}

/// The inconsistency is the s under which the z-scores are likeliest as a draw from
/// N(0, (1 − s)R + sI).
fn check(covariance: &dyn Covariance, z: &[f64]) -> LdCheck {
    let deviance = |s| covariance.deviance(s);
    let best = minimise(deviance, [0.0, 1.0], ROOT_EPSILON);
    let is_contradicted = best.at > MOST_INCONSISTENCY
        && deviance(MOST_INCONSISTENCY) - best.value > LEAST_DEVIANCE_GAIN;
    let residuals = residuals(z, &covariance.inverse(best.at));
    let flipped = (0..z.len()).filter(|&at| residuals[at].looks_flipped(LEAST_LN_FLIP_RATIO));
    LdCheck { inconsistency: best.at, is_contradicted, flipped: flipped.collect(), residuals }
}

fn residuals(z: &[f64], inverse: &InverseCovariance) -> Vec<Residual> {
    let residual = |(variant, &observed): (usize, &f64)| {
        let variance = 1.0 / inverse.diagonal[variant];
        let expected = observed - inverse.times_z[variant] * variance;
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
