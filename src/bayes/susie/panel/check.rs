//! Whether the z-scores could have come from the population that a panel was drawn from.
//!
//! A panel of 500 people cannot say how thousands of variants vary together, but it can for a few
//! dozen. So each variant is set against its neighbours, and against the leads of the signals
//! with their closest proxies. The work grows in proportion to the number of variants.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, Side};

use crate::bayes::susie::{LdCheck, MOST_EFFECTS, MOST_INCONSISTENCY, Residual, Scores, Signal};
use crate::numeric::{Submatrix, add_multiple, dot, largest_square};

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
/// Two variants with at least this |r| should have nearly the same z-score.
const CLOSE: f64 = 0.7;
/// A pair whose z² is above this counts no more than one at it, so that no few pairs decide.
const STRONG_SQUARE: f64 = 16.0;
/// Fewer close pairs than this say too little to refuse the LD.
const FEWEST_CLOSE_PAIRS: usize = 10;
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
    let (mut inconsistency, error) = agreement.inconsistency();
    let mut is_contradicted = agreement.pairs.len() >= FEWEST_CLOSE_PAIRS
        && inconsistency - 2.0 * error > MOST_INCONSISTENCY;
    if let Some(share) = share_unlinked(ld, &scores.z) {
        (inconsistency, is_contradicted) = (inconsistency.max(share), true);
    }
    LdCheck { inconsistency, is_contradicted, residuals, flipped }
}

/// The share of the strongest associations that the LD links to none of the others, if those are
/// most of them and more than the fit has effects. Such LD lacks the correlations that the data have.
fn share_unlinked(ld: Submatrix<'_>, z: &[f64]) -> Option<f64> {
    // A weaker association may be the echo of the strongest, through a small r.
    let least = SIGNIFICANT.max(0.5 * largest_square(z).sqrt());
    let mut strongest: Vec<usize> = (0..z.len()).filter(|&at| z[at].abs() > least).collect();
    strongest.sort_by(|&a, &b| z[b].abs().total_cmp(&z[a].abs()));
    strongest.truncate(NEIGHBOURS);
    let r = ld.block(&strongest, &strongest);
    let links = |at: usize| r.col(at).iter().filter(|r| r.abs() > LINKED).count() - 1;
    let unlinked = (0..strongest.len()).filter(|&at| links(at) == 0).count();
    (unlinked > MOST_EFFECTS && 2 * unlinked > strongest.len())
        .then(|| unlinked as f64 / strongest.len() as f64)
}

fn proxies(ld: Submatrix<'_>, signals: &[Signal]) -> Vec<usize> {
    let mut proxies = Vec::new();
    for signal in signals {
        let r = ld.column(signal.members[0]);
        let mut order: Vec<usize> = (0..r.len()).collect();
        if order.len() > PROXIES {
            order.select_nth_unstable_by(PROXIES, |&a, &b| {
                r[b].abs().total_cmp(&r[a].abs()).then(a.cmp(&b))
            });
        }
        proxies.extend(order.into_iter().take(PROXIES).chain([signal.members[0]]));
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

/// How far the z-scores of closely linked variants agree, against how far the LD says they should.
#[derive(Default)]
struct Agreement {
    /// For each pair, the agreement that is seen and the agreement that the LD promises.
    pairs: Vec<(f64, f64)>,
}

impl Agreement {
    /// Pairs each of the `first` variants with its closest proxy.
    fn add_closest_pairs(&mut self, r: &Mat<f64>, z: &[f64], first: usize) {
        for a in 0..first {
            let r = r.col_as_slice(a);
            let others = (0..z.len()).filter(|&b| b != a && r[b].abs() >= CLOSE);
            let Some(b) = others.max_by(|&b, &c| r[b].abs().total_cmp(&r[c].abs())) else {
                continue;
            };
            let mean_square = (z[a] * z[a] + z[b] * z[b]) / 2.0;
            if mean_square > 0.0 {
                let seen = r[b].signum() * z[a] * z[b] / mean_square;
                // Its mean for two normal scores with this r, whatever their scale.
                let promised = (1.0 - (1.0 - r[b] * r[b]).max(0.0).sqrt()) / r[b].abs();
                let weight = mean_square.min(STRONG_SQUARE);
                self.pairs.push((weight * seen, weight * promised));
            }
        }
    }

    /// The share of the promised agreement that is not seen, and its standard error.
    fn inconsistency(&self) -> (f64, f64) {
        if self.pairs.is_empty() {
            return (0.0, 0.0);
        }
        let promised: f64 = self.pairs.iter().map(|pair| pair.1).sum();
        let ratio = self.pairs.iter().map(|pair| pair.0).sum::<f64>() / promised;
        let squares: f64 = self.pairs.iter().map(|pair| (pair.0 - ratio * pair.1).powi(2)).sum();
        // Most pairs are counted from both ends.
        ((1.0 - ratio).clamp(0.0, 1.0), (2.0 * squares).sqrt() / promised)
    }
}
