//! Stepwise selection of effects when every r in the LD has an error.
//!
//! Taking an effect b away from the z-scores leaves b times the error in r behind. Around a strong
//! effect that remainder looks like further signals. So while one effect is fitted, variant j's
//! variance is 1 + c·b′Rb + λ·(b′Rb + 3(Rb)ⱼ²) in place of 1. Here b holds the other effects, c is
//! the sampling variance of r, and λ is the further variance that the residuals show, as they do
//! for a panel of another ancestry. susieR 0.16 has 1 + (c + λ)·(b′Rb + (Rb)ⱼ²), but the sampling
//! error of r does not grow with r, and allowing that it does hides signals in LD with a stronger one.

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
/// At a variant named in advance, one residual in 80 has this many standard deviations by chance.
const CLEAR_RESIDUAL: f64 = 2.5;
/// After this many sweeps λ may only rise. Otherwise λ and a doubtful effect can take turns at
/// explaining the same residuals, and never settle.
const FREE_SWEEPS: usize = 5;
const MOST_PRIOR_STEPS: usize = 30;

struct PanelEffect {
    posterior: SingleEffect,
    /// The z-scores that this effect accounts for.
    fitted: Vec<f64>,
}

pub(super) struct PanelFit {
    effects: Vec<PanelEffect>,
    /// c, and c + λ.
    sampling_variance: f64,
    pub r_variance: f64,
    pub converged: bool,
    /// The sums over `effects` of their means and of their fitted z-scores: b and Rb.
    means: Vec<f64>,
    fitted: Vec<f64>,
}

impl PanelFit {
    pub fn new(ld: Submatrix<'_>, scores: &Scores, sampling_variance: f64) -> Self {
        let zeros = vec![0.0; ld.size()];
        let mut fit = Self {
            effects: Vec::new(),
            sampling_variance,
            r_variance: sampling_variance,
            converged: false,
            means: zeros.clone(),
            fitted: zeros,
        };
        // Under LD that is not a correlation matrix, effects can grow without end.
        let runaway = 100.0 * largest_square(&scores.z);
        for sweep in 0..MOST_SWEEPS {
            let moved = fit.sweep(ld, scores);
            if !moved.is_finite() || largest_square(&fit.means) > runaway {
                break;
            }
            let before = fit.r_variance;
            fit.r_variance = fit.likeliest_r_variance(scores);
            if sweep >= FREE_SWEEPS {
                fit.r_variance = fit.r_variance.max(before);
            }
            if moved < LEAST_MOVE && (fit.r_variance / before - 1.0).abs() < LEAST_MOVE {
                fit.converged = true;
                break;
            }
        }
        fit
    }

    /// The effects, each with its number from 1.
    pub fn present(&self) -> Vec<(u16, &SingleEffect)> {
        (1..).zip(self.effects.iter().map(|effect| &effect.posterior)).collect()
    }

    /// The variants whose z-scores the effects with a credible set do not account for.
    pub fn unexplained_by(mut self, signals: &[Signal], scores: &Scores) -> Vec<usize> {
        for (number, effect) in (1..).zip(std::mem::take(&mut self.effects)) {
            if signals.iter().all(|signal| signal.number != number) {
                self.add_to_sums(&effect, -1.0);
            }
        }
        let residuals = self.residuals(scores).into_iter().zip(self.variances(self.r_variance));
        let is_clear = |(z, variance): (f64, f64)| z.abs() > CLEAR_RESIDUAL * variance.sqrt();
        residuals.enumerate().filter(|&(_, it)| is_clear(it)).map(|(at, _)| at).collect()
    }

    /// Refits each effect and adds new ones while any is found. Gives the largest move.
    fn sweep(&mut self, ld: Submatrix<'_>, scores: &Scores) -> f64 {
        let mut moved: f64 = 0.0;
        for old in std::mem::take(&mut self.effects) {
            self.add_to_sums(&old, -1.0);
            let Some(new) = self.next_effect(ld, scores) else {
                moved = moved.max(1.0);
                continue;
            };
            for (at, variance) in new.posterior.variances.iter().enumerate() {
                moved = moved.max((new.fitted[at] - old.fitted[at]).abs() / variance.sqrt());
            }
            self.add_to_sums(&new, 1.0);
            self.effects.push(new);
        }
        while self.effects.len() < MOST_EFFECTS
            && let Some(new) = self.next_effect(ld, scores)
        {
            moved = moved.max(1.0);
            self.add_to_sums(&new, 1.0);
            self.effects.push(new);
        }
        moved
    }

    fn add_to_sums(&mut self, effect: &PanelEffect, times: f64) {
        add_multiple(&mut self.means, times, &effect.posterior.means);
        add_multiple(&mut self.fitted, times, &effect.fitted);
    }

    /// The effect that best explains what those in the sums leave, if there is evidence for one.
    fn next_effect(&self, ld: Submatrix<'_>, scores: &Scores) -> Option<PanelEffect> {
        let z = self.residuals(scores);
        let variances = self.variances(self.r_variance).collect::<Vec<_>>();
        let prior = likeliest_prior(&z, &variances)?;
        let posterior = SingleEffect::new(z, variances, prior);
        // A variant that was measured in fewer people shows less of the same effect.
        let power = &scores.power;
        let sizes: Vec<f64> = posterior.means.iter().zip(power).map(|(b, it)| b / it).collect();
        let mut fitted = ld.times(&sizes, NEGLIGIBLE);
        for (z, power) in fitted.iter_mut().zip(power) {
            *z *= power;
        }
        Some(PanelEffect { posterior, fitted })
    }

    fn residuals(&self, scores: &Scores) -> Vec<f64> {
        scores.z.iter().zip(&self.fitted).map(|(z, fitted)| z - fitted).collect()
    }

    /// Each variant's variance, if c + λ is `r_variance`.
    fn variances(&self, r_variance: f64) -> impl Iterator<Item = f64> {
        let common = 1.0 + r_variance * dot(&self.means, &self.fitted).max(0.0);
        let linked = LINKED_WEIGHT * (r_variance - self.sampling_variance);
        self.fitted.iter().map(move |fitted| common + linked * fitted * fitted)
    }

    /// The c + λ that the residuals show.
    fn likeliest_r_variance(&self, scores: &Scores) -> f64 {
        let least = self.sampling_variance;
        if self.effects.is_empty() || least >= 1.0 {
            return least;
        }
        // The prior density of ln(c + λ) falls as 1/(c + λ), so that one block of variants in tight
        // LD cannot raise it by chance, or by holding a weak effect. The likelihood takes variants
        // for independent, so the prior is counted once for each copy that a variant has in others.
        let copies = dot(&self.fitted, &self.fitted) / dot(&self.means, &self.fitted);
        let residuals = self.residuals(scores);
        let deviance = |ln_r_variance: f64| {
            let term = |(z, variance): (&f64, f64)| variance.ln() + z * z / variance;
            let terms = residuals.iter().zip(self.variances(ln_r_variance.exp())).map(term);
            terms.sum::<f64>() + 2.0 * copies.max(1.0) * ln_r_variance
        };
        let best = minimise(deviance, [least.ln(), 0.0], 2e-3);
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
    let contenders: Vec<(f64, f64)> =
        all().filter(|&(square, variance)| square > (strongest - 60.0) * variance).collect();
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
