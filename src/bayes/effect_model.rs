/// Bayes factors that depend on the prior SD of a true effect, which may have a range.
pub trait EffectModel: std::fmt::Debug + Send + Sync {
    /// One for each variant. `effect_sd` is in trait SDs, or in log odds.
    fn ln_bayes_factors(&self, effect_sd: f64) -> Vec<f64>;

    /// The model of some of the variants.
    fn subset(&self, variants: &[u32]) -> Box<dyn EffectModel>;

    /// By finite differences, unless the model has a formula.
    fn with_derivatives(&self, effect_sd: f64) -> LnFactors {
        const STEP: f64 = 1e-3;
        let [below, values, above] =
            [-STEP, 0.0, STEP].map(|step| self.ln_bayes_factors(effect_sd * step.exp()));
        let slope = |at: usize| (above[at] - below[at]) / (2.0 * STEP);
        let curvature = |at: usize| (above[at] - 2.0 * values[at] + below[at]) / (STEP * STEP);
        LnFactors {
            slopes: (0..values.len()).map(slope).collect(),
            curvatures: (0..values.len()).map(curvature).collect(),
            values,
        }
    }

    /// The standard error of one variant's effect in the trait's own units, if the model has it.
    fn standard_error(&self, _variant: usize) -> Option<f64> {
        None
    }
}

/// Each variant's ln Bayes factor, with its first and second derivative in ln `effect_sd`.
pub struct LnFactors {
    pub values: Vec<f64>,
    pub slopes: Vec<f64>,
    pub curvatures: Vec<f64>,
}

impl LnFactors {
    pub fn flat(values: Vec<f64>) -> Self {
        Self { slopes: vec![0.0; values.len()], curvatures: vec![0.0; values.len()], values }
    }
}
