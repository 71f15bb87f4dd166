//! Iterative Bayesian stepwise selection: each effect in turn is refitted to what the others leave.
//!
//! Effects are held on the scale of z-scores, where the sampling variance is 1.

use std::f64::consts::TAU;

use super::ROOT_EPSILON;
use crate::bayes::susie::effect::SingleEffect;
use crate::bayes::susie::{MOST_EFFECTS, MOST_SWEEPS, Scores};
use crate::numeric::{Submatrix, add_multiple, dot, largest_square, minimise};

/// The fit ends when a sweep raises the evidence lower bound by less than this.
const LEAST_GAIN: f64 = 1e-3;
const FIRST_PRIOR_VARIANCE: f64 = 0.2;
const LN_PRIOR_VARIANCES: [f64; 2] = [-30.0, 15.0];
/// An effect with a smaller prior variance is absent.
const LEAST_PRIOR_VARIANCE: f64 = 1e-9;
/// A mean effect that changes no digit of any z-score.
const NEGLIGIBLE: f64 = 1e-30;

#[derive(Clone)]
struct ExactEffect {
    /// In units of the trait's variance.
    prior_variance: f64,
    posterior: SingleEffect,
    /// The z-scores that this effect accounts for.
    fitted: Vec<f64>,
    /// The terms of the lower bound that involve no other effect.
    own_bound: f64,
}

pub(super) struct ExactFit {
    effects: Vec<ExactEffect>,
    /// The evidence lower bound after each sweep.
    pub bounds: Vec<f64>,
    pub converged: bool,
}

impl ExactFit {
    pub fn new(ld: Submatrix<'_>, scores: &Scores) -> Self {
        let unfitted = ExactEffect {
            prior_variance: FIRST_PRIOR_VARIANCE,
            posterior: SingleEffect::default(),
            fitted: vec![0.0; ld.size()],
            own_bound: 0.0,
        };
        let effects = vec![unfitted; MOST_EFFECTS];
        let mut fit = Self { effects, bounds: Vec::new(), converged: false };
        let mut residual = scores.z.clone();
        // Under LD that is not a correlation matrix, effects can grow without end.
        let runaway = 100.0 * largest_square(&scores.z);
        while !fit.converged && fit.bounds.len() < MOST_SWEEPS {
            for effect in &mut fit.effects {
                add_multiple(&mut residual, 1.0, &effect.fitted);
                *effect = effect.refitted(&residual, ld, scores.sample_size);
                add_multiple(&mut residual, -1.0, &effect.fitted);
            }
            let bound = fit.lower_bound(scores, &residual);
            if !bound.is_finite() || fit.effects.iter().any(|one| one.prior_variance > runaway) {
                break;
            }
            fit.converged = fit.bounds.last().is_some_and(|last| bound - last < LEAST_GAIN);
            fit.bounds.push(bound);
        }
        fit
    }

    /// The effects that are present, each with its number from 1.
    pub fn present(&self) -> Vec<(u16, &SingleEffect)> {
        let numbered = (1..).zip(&self.effects);
        let present = numbered.filter(|(_, effect)| effect.prior_variance > LEAST_PRIOR_VARIANCE);
        present.map(|(number, effect)| (number, &effect.posterior)).collect()
    }

    fn lower_bound(&self, scores: &Scores, residual: &[f64]) -> f64 {
        let n = scores.sample_size;
        let gain = |effect: &ExactEffect| {
            let means = &effect.posterior.means;
            effect.own_bound + 0.5 * (dot(means, &scores.z) + dot(means, residual))
        };
        -0.5 * (n * TAU.ln() + n - 1.0) + self.effects.iter().map(gain).sum::<f64>()
    }
}

impl ExactEffect {
    fn refitted(&self, z: &[f64], ld: Submatrix<'_>, sample_size: f64) -> Self {
        let likelihood = PriorLikelihood::new(z, sample_size);
        let prior_variance = likelihood.best_prior_variance(self.prior_variance);
        let prior = prior_variance * (sample_size - 1.0);
        let posterior = SingleEffect::new(z.to_vec(), vec![1.0; z.len()], prior);
        let means = &posterior.means;
        let fitted = ld.times(means, NEGLIGIBLE);
        let own_bound =
            likelihood.ln_evidence(prior_variance) - dot(means, z) + 0.5 * dot(means, &fitted);
        Self { prior_variance, posterior, fitted, own_bound }
    }
}

/// The likelihood of the prior variance, if exactly one variant lies behind these z-scores.
struct PriorLikelihood<'a> {
    z: &'a [f64],
    largest_square: f64,
    sample_size: f64,
    ln_weight: f64,
}

impl<'a> PriorLikelihood<'a> {
    fn new(z: &'a [f64], sample_size: f64) -> Self {
        let ln_weight = (1.0 / z.len() as f64 + ROOT_EPSILON).ln();
        Self { z, largest_square: largest_square(z), sample_size, ln_weight }
    }

    fn ln_evidence(&self, prior_variance: f64) -> f64 {
        let ratio = prior_variance * (self.sample_size - 1.0);
        let (ln_penalty, shrinkage) = (-0.5 * ratio.ln_1p(), ratio / (1.0 + ratio));
        let relative = |z: &f64| (0.5 * shrinkage * (z * z - self.largest_square)).exp();
        let sum: f64 = self.z.iter().map(relative).sum();
        self.ln_weight + sum.ln() + (ln_penalty + 0.5 * shrinkage * self.largest_square)
    }

    fn best_prior_variance(&self, previous: f64) -> f64 {
        let loss = |ln_variance: f64| -self.ln_evidence(ln_variance.exp());
        let found = minimise(loss, LN_PRIOR_VARIANCES, ROOT_EPSILON);
        let best =
            if self.ln_evidence(previous) > -found.value { previous } else { found.at.exp() };
        if self.ln_evidence(0.0) >= self.ln_evidence(best) { 0.0 } else { best }
    }
}
