//! Whether the z-scores could have come from the population that a panel was drawn from.
//!
//! A panel of 500 people cannot say how thousands of variants vary together, but it can for a few
//! dozen. So each variant is set against its neighbours, and against the leads of the signals
//! with their closest proxies. The work grows in proportion to the number of variants.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, Side};

use super::agreement::Agreement;
use crate::bayes::susie::{LdCheck, MOST_EFFECTS, MOST_INCONSISTENCY, Residual, Scores, Signal};
use crate::numeric::{Submatrix, add_multiple, dot, falling_order, largest_square};

/// Consecutive variants that are checked together.
const NEIGHBOURS: usize = 40;
/// Of each signal, the variants closest to the lead that join every group of neighbours.
const PROXIES: usize = 6;
/// The share of a variant's variance that no other variant predicts, however large the panel is.
const LEAST_OWN_SHARE: f64 = 0.02;
/// Residuals follow Student's t with these degrees of freedom, since real ones have heavy tails.
const DEGREES_OF_FREEDOM: f64 = 4.0;
/// Hundreds of variants are tested, so a flip must be about 150 times as likely as none.
const LEAST_LN_FLIP_RATIO: f64 = 5.0;
/// The leads are few, and a flipped one does the most harm, so 20 times is enough for those.
const LEAST_LN_FLIP_RATIO_OF_A_LEAD: f64 = 3.0;
/// The z-score of p = 5e-8.
const SIGNIFICANT: f64 = 5.45;
/// An |r| that chance does not give, even in a small panel.
const LINKED: f64 = 0.3;

pub(super) fn check(
    ld: Submatrix<'_>,
    scores: &Scores,
    signals: &[Signal],
    panel_size: f64,
    r_variance: f64,
) -> LdCheck {
    let proxies = proxies(ld, signals);
    let noise = 1.0 + r_variance * largest_square(&scores.z);
    let mut least_ratios = vec![LEAST_LN_FLIP_RATIO; ld.size()];
    for signal in signals {
        least_ratios[signal.members[0]] = LEAST_LN_FLIP_RATIO_OF_A_LEAD;
    }
    let all: Vec<usize> = (0..ld.size()).collect();
    let (mut residuals, mut agreement) = (Vec::new(), Agreement::default());
    for neighbours in all.chunks(ld.size().div_ceil(ld.size().div_ceil(NEIGHBOURS))) {
        let mut group = neighbours.to_vec();
        group.extend(proxies.iter().filter(|proxy| !neighbours.contains(proxy)));
        let z: Vec<f64> = group.iter().map(|&variant| scores.z[variant]).collect();
        let mut r = ld.block(&group, &group);
        // Of two variants, the one measured in fewer people is taken to have some of the other's.
        for (b, column) in r.col_iter_mut().enumerate() {
            for (r, &a) in column.iter_mut().zip(&group) {
                let ratio = scores.power[a] / scores.power[group[b]];
                *r *= ratio.min(1.0 / ratio);
            }
        }
        agreement.add_closest_pairs(&r, &z, neighbours.len());
        // In B people, k variants seem to predict up to k/B of anything. Neighbours are so
        // alike that about one in four counts.
        let own_share = (LEAST_OWN_SHARE + 0.25 * group.len() as f64 / panel_size).min(0.5);
        let least: Vec<f64> = group.iter().map(|&variant| least_ratios[variant]).collect();
        let predicted = predict_each(&precision(&r, own_share), z, noise, &least);
        residuals.extend_from_slice(&predicted[..neighbours.len()]);
    }
    let flipped =
        all.into_iter().filter(|&at| residuals[at].looks_flipped(least_ratios[at])).collect();
    let unlinked = share_unlinked(ld, &scores.z);
    let inconsistency = agreement.inconsistency().max(unlinked.unwrap_or(0.0));
    let is_contradicted = unlinked.is_some() || agreement.is_clearly_above(MOST_INCONSISTENCY);
    LdCheck { inconsistency, is_contradicted, residuals, flipped }
}

/// The share of the strongest associations that the LD links to none of the others, if those are
/// most of them and more than the fit has effects. Such LD lacks the correlations that the data have.
fn share_unlinked(ld: Submatrix<'_>, z: &[f64]) -> Option<f64> {
    // A weaker association may be the echo of the strongest, through a small r.
    let least = SIGNIFICANT.max(0.5 * largest_square(z).sqrt());
    let sizes: Vec<f64> = z.iter().map(|z| z.abs()).collect();
    let strongest: Vec<usize> = falling_order(&sizes)
        .into_iter()
        .take(NEIGHBOURS)
        .filter(|&at| sizes[at] > least)
        .collect();
    let r = ld.block(&strongest, &strongest);
    let links = |at: usize| r.col(at).iter().filter(|r| r.abs() > LINKED).count() - 1;
    let unlinked = (0..strongest.len()).filter(|&at| links(at) == 0).count();
    (unlinked > MOST_EFFECTS && 2 * unlinked > strongest.len())
        .then(|| unlinked as f64 / strongest.len() as f64)
}

fn proxies(ld: Submatrix<'_>, signals: &[Signal]) -> Vec<usize> {
    let mut proxies = Vec::new();
    for signal in signals {
        let closeness: Vec<f64> = ld.column(signal.members[0]).iter().map(|r| r.abs()).collect();
        proxies.extend(falling_order(&closeness).into_iter().take(PROXIES));
        proxies.push(signal.members[0]);
    }
    proxies.sort_unstable();
    proxies.dedup();
    proxies
}

/// The inverse of (1 − s)R + sI, for the least s from `own_share` up at which there is one.
/// A matrix that was rounded, or computed pair by pair, may need more.
fn precision(r: &Mat<f64>, mut own_share: f64) -> Mat<f64> {
    loop {
        let covariance = Mat::from_fn(r.nrows(), r.ncols(), |a, b| {
            if a == b { 1.0 } else { (1.0 - own_share) * r[(a, b)] }
        });
        if let Ok(factor) = covariance.llt(Side::Lower) {
            return factor.inverse();
        }
        own_share = (2.0 * own_share).min(1.0);
    }
}

/// Sets each z-score against the others. A flipped variant would make its proxies look flipped
/// too, so the likeliest flip is undone before the rest are judged.
fn predict_each(
    precision: &Mat<f64>,
    z: Vec<f64>,
    noise: f64,
    least_ratios: &[f64],
) -> Vec<Residual> {
    let size = z.len();
    let mut times_z: Vec<f64> = (0..size).map(|at| dot(precision.col_as_slice(at), &z)).collect();
    let mut flipped: Vec<Option<Residual>> = vec![None; size];
    loop {
        let judge = |at: usize| {
            let unpredicted = 1.0 / precision[(at, at)];
            residual(z[at], z[at] - times_z[at] * unpredicted, unpredicted, noise)
        };
        let residuals: Vec<Residual> =
            (0..size).map(|at| flipped[at].unwrap_or_else(|| judge(at))).collect();
        let suspects = (0..size)
            .filter(|&at| flipped[at].is_none() && residuals[at].looks_flipped(least_ratios[at]));
        // Reversing z changes z′Ωz by 4·z·expected·Ω.
        let gain = |at: usize| -z[at] * residuals[at].expected * precision[(at, at)];
        let Some(worst) = suspects.max_by(|&a, &b| gain(a).total_cmp(&gain(b))) else {
            return residuals;
        };
        flipped[worst] = Some(residuals[worst]);
        add_multiple(&mut times_z, -2.0 * z[worst], precision.col_as_slice(worst));
    }
}

/// `unpredicted` is the share of the variant's variance that the others leave.
fn residual(observed: f64, expected: f64, unpredicted: f64, noise: f64) -> Residual {
    // The variant may be causal. The others then miss that share of its effect.
    let own_effect = observed * observed + expected * expected;
    let variance = unpredicted * noise + unpredicted * unpredicted * own_effect;
    let spread = |z: f64| DEGREES_OF_FREEDOM + (z - expected).powi(2) / variance;
    let ln_flip_ratio =
        0.5 * (DEGREES_OF_FREEDOM + 1.0) * (spread(observed) / spread(-observed)).ln();
    Residual { observed, expected, variance, ln_flip_ratio }
}
