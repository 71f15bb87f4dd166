//! The five weights and probabilities at one setting of the priors.

use std::f64::consts::LN_10;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::sums::Evidence;

/// ln p1, ln p2 and ln p12.
pub type LnPriors = [f64; 3];

/// The five explanations of a locus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hypothesis {
    /// Neither trait has a causal variant here.
    H0,
    /// Only trait 1 has.
    H1,
    /// Only trait 2 has.
    H2,
    /// Each has its own.
    H3,
    /// They share one.
    H4,
}

impl Hypothesis {
    /// H0 to H4.
    pub const ALL: [Self; 5] = [Self::H0, Self::H1, Self::H2, Self::H3, Self::H4];

    /// `H0` to `H4`.
    #[inline]
    pub fn symbol(self) -> &'static str {
        ["H0", "H1", "H2", "H3", "H4"][self as usize]
    }

    /// What it means, to stand beside a verdict.
    pub fn in_words(self) -> &'static str {
        [
            "no signal for either trait",
            "no signal for trait 2",
            "no signal for trait 1",
            "distinct variants",
            "shared variant",
        ][self as usize]
    }
}

impl fmt::Display for Hypothesis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.symbol())
    }
}

const FAR_FROM_UNDERFLOW: f64 = 1e-30;

/// The ln prior of each configuration of H0 to H4.
pub(super) fn ln_prior_weights([p1, p2, p12]: LnPriors) -> [f64; 5] {
    [0.0, p1, p2, p1 + p2, p12]
}

/// The posterior at one point. It stays inside the crate: users get a [`super::Sensitivity`].
#[derive(Clone, Copy, Debug)]
pub struct Posterior {
    ln_weights: [f64; 5],
    /// H0 to H3 given that H4 is false, which p12 does not change.
    given_not_shared: [f64; 4],
    ln_not_shared: f64,
}

impl Posterior {
    #[inline]
    pub fn new(evidence: &Evidence, ln_priors: LnPriors) -> Self {
        let mut ln_weights = ln_prior_weights(ln_priors);
        for (ln_weight, ln_sum) in ln_weights[1..].iter_mut().zip(evidence.ln_sums()) {
            *ln_weight += ln_sum;
        }
        let top = ln_weights[..4].iter().copied().fold(0.0, f64::max);
        let scaled: [f64; 4] = std::array::from_fn(|k| {
            if ln_weights[k] == top { 1.0 } else { (ln_weights[k] - top).exp() }
        });
        let total: f64 = scaled.iter().sum();
        Self {
            ln_weights,
            given_not_shared: scaled.map(|weight| weight / total),
            ln_not_shared: top + total.ln(),
        }
    }

    #[inline]
    pub(super) fn with_ln_p12(mut self, evidence: &Evidence, ln_p12: f64) -> Self {
        self.ln_weights[4] = ln_p12 + evidence.ln_sums()[3];
        self
    }

    pub fn ln_weights(&self) -> [f64; 5] {
        self.ln_weights
    }

    #[inline]
    pub fn probabilities(&self) -> [f64; 5] {
        let [not_shared, shared] = self.not_shared_and_shared();
        let [h0, h1, h2, h3] = self.given_not_shared.map(|share| share * not_shared);
        [h0, h1, h2, h3, shared]
    }

    #[inline]
    pub fn h4(&self) -> f64 {
        self.not_shared_and_shared()[1]
    }

    /// NaN when W3 and W4 are both zero.
    pub fn log10_odds(&self) -> f64 {
        (self.ln_weights[4] - self.ln_weights[3]) / LN_10
    }

    /// Σ cₖ·Wₖ over H0 to H3, as the ln of a scale and a multiple of it.
    #[inline]
    pub(super) fn sum_without_h4(&self, c: [f64; 5]) -> (f64, f64) {
        let terms = (0..4).filter(|&k| c[k] != 0.0 && self.ln_weights[k] > f64::NEG_INFINITY);
        if terms.clone().any(|k| self.given_not_shared[k] > FAR_FROM_UNDERFLOW) {
            return (self.ln_not_shared, terms.map(|k| c[k] * self.given_not_shared[k]).sum());
        }
        let top = terms.clone().map(|k| self.ln_weights[k]).fold(f64::NEG_INFINITY, f64::max);
        (top, terms.map(|k| c[k] * (self.ln_weights[k] - top).exp()).sum())
    }

    /// H3 + H4.
    pub(super) fn joint(&self) -> f64 {
        let [.., h3, h4] = self.probabilities();
        h3 + h4
    }

    #[inline]
    fn not_shared_and_shared(&self) -> [f64; 2] {
        from_logit(self.ln_weights[4] - self.ln_not_shared)
    }
}

/// 1 − p and p, each to full relative precision.
#[inline]
pub(super) fn from_logit(logit: f64) -> [f64; 2] {
    let ratio = (-logit.abs()).exp();
    let larger = 1.0 / (1.0 + ratio);
    if logit > 0.0 { [ratio * larger, larger] } else { [larger, ratio * larger] }
}
