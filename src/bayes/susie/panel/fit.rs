//! Stepwise selection of effects when every r in the LD has an error.
//!
//! Taking an effect b away from the z-scores leaves b times the error in r behind. Around a strong
//! effect that remainder looks like further signals. So while one effect is fitted, variant j's
//! variance is 1 + c·(3·(Rb)ⱼ² + b′Rb) in place of 1, where b holds the other effects and c is the
//! variance of the error in r. With 1 in place of 3, this is the model of susieR 0.16.

use crate::bayes::susie::effect::SingleEffect;
use crate::bayes::susie::{MOST_EFFECTS, MOST_SWEEPS, Scores, Signal};
use crate::numeric::{Submatrix, add_multiple, dot, largest_square, minimise};

/// The fit ends when a sweep moves no fitted z-score by more than this many standard deviations.
const LEAST_MOVE: f64 = 0.01;
/// A mean effect too small to matter, even if every variant had one.
const NEGLIGIBLE: f64 = 1e-7;
/// An effect with a smaller ln Bayes factor is absent. It is too diffuse for a credible set, and
/// would only soak up the error that the residuals should show.
const LEAST_LN_EVIDENCE: f64 = 2.0;
/// Populations differ most in the r of variants that are linked, which is also where a false signal
/// does harm. With a weight of 1, a panel of another ancestry left more false signals and more
/// fits that did not converge.
const LINKED_WEIGHT: f64 = 3.0;
/// A residual of this many standard deviations, at a variant that was named in advance, is no chance.
const CLEAR_RESIDUAL: f64 = 3.0;
const MOST_PRIOR_STEPS: usize = 30;

struct PanelEffect {
    posterior: SingleEffect,
    /// The z-scores that this effect accounts for.
    fitted: Vec<f64>,
}

pub(super) struct PanelFit {
    effects: Vec<PanelEffect>,
    /// The variance of the error in r.
    pub r_variance: f64,
    pub converged: bool,
    /// The sums over `effects` of their means and of their fitted z-scores: b and Rb.
    means: Vec<f64>,
    fitted: Vec<f64>,
}

impl PanelFit {
    /// The variance of the error in r is estimated, but is never under `least_r_variance`.
    pub fn new(ld: Submatrix<'_>, scores: &Scores, least_r_variance: f64) -> Self {
        let zeros = vec![0.0; ld.size()];
        let mut fit = Self {
            effects: Vec::new(),
            r_variance: least_r_variance,
            converged: false,
            means: zeros.clone(),
            fitted: zeros,
        };
        // Under LD that is not a correlation matrix, effects can grow without end.
        let runaway = 100.0 * largest_square(&scores.z);
        for _ in 0..MOST_SWEEPS {
            let moved = fit.sweep(ld, scores);
            if !moved.is_finite() || largest_square(&fit.means) > runaway {
                break;
            }
            let before = fit.r_variance;
            fit.r_variance = fit.likeliest_r_variance(scores, least_r_variance);
            if moved < LEAST_MOVE && (fit.r_variance / before - 1.0).abs() < LEAST_MOVE {
                fit.converged = true;
                break;
            }
        }
        fit
    }

    /// The effects, each with its number from 1.
    pub fn present(&self) -> impl Iterator<Item = (u16, &SingleEffect)> {
        (1..).zip(self.effects.iter().map(|effect| &effect.posterior))
    }

    /// The variants whose z-scores the effects with a credible set do not account for.
    pub fn unexplained_by(mut self, signals: &[Signal], scores: &Scores) -> Vec<usize> {
        for (number, effect) in (1..).zip(std::mem::take(&mut self.effects)) {
            if signals.iter().all(|signal| signal.number != number) {
                self.count(&effect, -1.0);
            }
        }
        let (residuals, variances) = (self.residuals(scores), self.variances());
        let is_clear = |&at: &usize| residuals[at].abs() > CLEAR_RESIDUAL * variances[at].sqrt();
        (0..residuals.len()).filter(is_clear).collect()
    }

    /// Refits each effect and adds new ones while any is found. Gives the largest move.
    fn sweep(&mut self, ld: Submatrix<'_>, scores: &Scores) -> f64 {
        let mut moved: f64 = 0.0;
        for old in std::mem::take(&mut self.effects) {
            self.count(&old, -1.0);
            let Some(new) = self.next_effect(ld, scores) else {
                moved = moved.max(1.0);
                continue;
            };
            for (at, variance) in new.posterior.variances.iter().enumerate() {
                moved = moved.max((new.fitted[at] - old.fitted[at]).abs() / variance.sqrt());
            }
            self.count(&new, 1.0);
            self.effects.push(new);
        }
        while self.effects.len() < MOST_EFFECTS
            && let Some(new) = self.next_effect(ld, scores)
        {
            moved = moved.max(1.0);
            self.count(&new, 1.0);
            self.effects.push(new);
        }
        moved
    }

    fn count(&mut self, effect: &PanelEffect, times: f64) {
        add_multiple(&mut self.means, times, &effect.posterior.means);
        add_multiple(&mut self.fitted, times, &effect.fitted);
    }

    /// The effect that best explains what the counted ones leave, if there is evidence for one.
    fn next_effect(&self, ld: Submatrix<'_>, scores: &Scores) -> Option<PanelEffect> {
        let z = self.residuals(scores);
        let variances = self.variances();
        let prior = likeliest_prior(&z, &variances)?;
        let posterior = SingleEffect::new(z, variances, prior);
        // A variant that was measured in fewer people shows less of the same effect.
        let power = &scores.power;
        let sizes: Vec<f64> = posterior.means.iter().zip(power).map(|(b, it)| b / it).collect();
        let mut fitted = ld.times(&sizes, NEGLIGIBLE);
        fitted.iter_mut().zip(power).for_each(|(z, power)| *z *= power);
        Some(PanelEffect { posterior, fitted })
    }

    fn residuals(&self, scores: &Scores) -> Vec<f64> {
        scores.z.iter().zip(&self.fitted).map(|(z, fitted)| z - fitted).collect()
    }

    fn variances(&self) -> Vec<f64> {
        self.exposures().map(|exposure| 1.0 + self.r_variance * exposure).collect()
    }

    /// 3·(Rb)ⱼ² + b′Rb, by which the variance of the error in r adds to variant j's variance.
    fn exposures(&self) -> impl Iterator<Item = f64> {
        let strength = dot(&self.means, &self.fitted).max(0.0);
        self.fitted.iter().map(move |fitted| LINKED_WEIGHT * fitted * fitted + strength)
    }

    /// A panel of another ancestry has more error than its size accounts for, and the residuals
    /// show how much.
    fn likeliest_r_variance(&self, scores: &Scores, least: f64) -> f64 {
        let terms: Vec<(f64, f64)> =
            self.residuals(scores).iter().map(|z| z * z).zip(self.exposures()).collect();
        let slope = |&(square, exposure): &(f64, f64)| {
            let variance = 1.0 + least * exposure;
            exposure * (variance - square) / (variance * variance)
        };
        if least >= 1.0 || self.effects.is_empty() || terms.iter().map(slope).sum::<f64>() >= 0.0 {
            return least;
        }
        // The prior density of ln c falls as 1/c, so that one block of variants in tight LD cannot
        // raise c by chance or by holding a weak effect. The likelihood takes the variants for
        // independent, so the prior is counted as often as each is.
        // (Rb)′(Rb)/b′Rb is about the number of variants that repeat each other.
        let copies = dot(&self.fitted, &self.fitted) / dot(&self.means, &self.fitted);
        let penalty = 2.0 * copies.max(1.0);
        let deviance = |ln_r_variance: f64| {
            let r_variance = ln_r_variance.exp();
            let term = |&(square, exposure): &(f64, f64)| {
                let variance = 1.0 + r_variance * exposure;
                variance.ln() + square / variance
            };
            terms.iter().map(term).sum::<f64>() + penalty * ln_r_variance
        };
        let best = minimise(deviance, [least.ln(), 0.0], 1e-3);
        if best.value < deviance(least.ln()) { best.at.exp() } else { least }
    }
}

/// The variance of the causal variant's true z-score under which the z-scores are likeliest, or
/// `None` if no effect explains them about as well.
///
/// Each step solves the likelihood's equation for the present probabilities of the variants.
/// The steps start from the strongest variant's own estimate and descend.
fn likeliest_prior(z: &[f64], variances: &[f64]) -> Option<f64> {
    let all = || z.iter().zip(variances).map(|(z, &variance)| (z * z, variance));
    let (square, variance) = all().max_by(|a, b| (a.0 * b.1).total_cmp(&(b.0 * a.1)))?;
    let strongest = square / variance;
    // No other variant can have a share worth counting.
    let contenders: Vec<(f64, f64)> = all().filter(|it| it.0 > (strongest - 60.0) * it.1).collect();
    let mut prior = square - variance;
    let mut ln_evidence = 0.0;
    for _ in 0..MOST_PRIOR_STEPS {
        if prior.is_nan() || prior <= 0.0 {
            return None;
        }
        let top = 0.5 * strongest * prior / (prior + variance);
        let (mut total, mut excess, mut weights) = (0.0, 0.0, 0.0);
        for &(square, variance) in &contenders {
            let precision = 1.0 / (prior + variance);
            let exponent = 0.5 * square / variance * prior * precision - top;
            let factor = (variance * precision).sqrt() * exponent.exp();
            total += factor;
            weights += factor * precision * precision;
            excess += factor * precision * precision * (square - variance);
        }
        ln_evidence = top + (total / z.len() as f64).ln();
        let before = std::mem::replace(&mut prior, excess / weights);
        if (prior / before - 1.0).abs() < 0.01 || (prior < before && prior < 2.0 * variance) {
            break;
        }
    }
    (ln_evidence > LEAST_LN_EVIDENCE && prior > 0.0).then_some(prior)
}
