//! Wakefield's approximate Bayes factor.

use super::{EffectModel, LnFactors};
use crate::numeric::simd;

/// z, and the variance V of each estimate in units of the trait's variance.
#[derive(Debug)]
pub struct Approximate {
    pub z: Vec<f64>,
    pub variance: Vec<f64>,
}

impl EffectModel for Approximate {
    fn ln_bayes_factors(&self, effect_sd: f64) -> Vec<f64> {
        let ln_factor = |(&z, &variance)| ln_bayes_factor(z, variance, effect_sd);
        self.z.iter().zip(&self.variance).map(ln_factor).collect()
    }

    fn subset(&self, variants: &[u32]) -> Box<dyn EffectModel> {
        let pick = |all: &[f64]| variants.iter().map(|&variant| all[variant as usize]).collect();
        Box::new(Self { z: pick(&self.z), variance: pick(&self.variance) })
    }

    fn with_derivatives(&self, effect_sd: f64) -> LnFactors {
        let prior_variance = effect_sd * effect_sd;
        let mut ln = LnFactors::flat(vec![0.0; self.z.len()]);
        let inputs = self.z.iter().zip(&self.variance);
        let outputs = ln.values.iter_mut().zip(&mut ln.slopes).zip(&mut ln.curvatures);
        simd::vectorised(
            #[inline(always)]
            || {
                for ((z, variance), ((value, slope), curvature)) in inputs.zip(outputs) {
                    let per_total = 1.0 / (prior_variance + variance);
                    let (r, one_less_r) = (prior_variance * per_total, variance * per_total);
                    *value = 0.5 * (simd::ln(one_less_r) + r * z * z);
                    *slope = r * (z * z * one_less_r - 1.0);
                    *curvature = 2.0 * r * one_less_r * (z * z * (one_less_r - r) - 1.0);
                }
            },
        );
        ln
    }
}

#[inline]
pub fn ln_bayes_factor(z: f64, variance: f64, effect_sd: f64) -> f64 {
    let prior_variance = effect_sd * effect_sd;
    // 1 − r is formed as a ratio, which keeps its digits when r is near 1.
    let per_total = 1.0 / (prior_variance + variance);
    0.5 * ((variance * per_total).ln() + prior_variance * per_total * z * z)
}

/// 2N·f(1−f): the information in a sample about an effect on a trait of variance 1.
pub fn information(n: f64, frequency: f64) -> f64 {
    2.0 * n * frequency * (1.0 - frequency)
}

/// The trait's SD, from the slope through the origin of each row's [`information`] on 1/se².
/// Rows whose information is NaN are left out.
pub fn estimate_sd(information_and_se: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let rows = information_and_se
        .filter(|(information, _)| !information.is_nan())
        .map(|(information, se)| (information, 1.0 / (se * se)));
    let (products, squares) =
        rows.fold((0.0, 0.0), |(products, squares), (y, x)| (products + x * y, squares + x * x));
    Some((products / squares).sqrt()).filter(|sd| sd.is_normal())
}
