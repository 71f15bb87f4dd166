//! Statistics become ln Bayes factors.

pub mod approximate;
pub mod cohort;
pub mod susie;

/// Bayes factors that depend on the prior SD of a true effect, which may have a range.
pub trait EffectModel: std::fmt::Debug + Send + Sync {
    /// One for each variant. `effect_sd` is in trait SDs, or in log odds.
    fn ln_bayes_factors(&self, effect_sd: f64) -> Vec<f64>;

    /// Those, then their first and their second derivatives in ln `effect_sd`.
    fn ln_bayes_factors_with_slopes(&self, effect_sd: f64) -> [Vec<f64>; 3] {
        const STEP: f64 = 1e-3;
        let [below, own, above] =
            [-STEP, 0.0, STEP].map(|step| self.ln_bayes_factors(effect_sd * step.exp()));
        let slopes = (0..own.len()).map(|at| (above[at] - below[at]) / (2.0 * STEP));
        let curvatures =
            (0..own.len()).map(|at| (above[at] - 2.0 * own[at] + below[at]) / (STEP * STEP));
        let (slopes, curvatures) = (slopes.collect(), curvatures.collect());
        [own, slopes, curvatures]
    }

    /// The standard error of one variant's effect in the trait's own units, if the model has it.
    fn standard_error(&self, _variant: usize) -> Option<f64> {
        None
    }
}
