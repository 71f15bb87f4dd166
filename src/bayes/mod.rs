//! Statistics become ln Bayes factors.

pub mod approximate;
pub mod cohort;
pub mod susie;

/// Bayes factors that depend on the prior SD of a true effect, which may have a range.
pub trait EffectModel: std::fmt::Debug + Send + Sync {
    /// One for each variant. `effect_sd` is in trait SDs, or in log odds.
    fn ln_bayes_factors(&self, effect_sd: f64) -> Vec<f64>;

    /// The standard error of one variant's effect in the trait's own units, if the model has it.
    fn standard_error(&self, _variant: usize) -> Option<f64> {
        None
    }
}
