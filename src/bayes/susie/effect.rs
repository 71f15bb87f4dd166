//! One causal variant of unknown place, on the scale of z-scores.

/// What a variant's z-score says of it, once the other effects are taken away.
#[derive(Clone, Default)]
pub(super) struct SingleEffect {
    /// The z-scores that the other effects leave unexplained.
    pub z: Vec<f64>,
    /// The variance of each of those, which is 1 under exact LD.
    pub variances: Vec<f64>,
    pub ln_bayes_factors: Vec<f64>,
    /// The probability that each variant is the causal one.
    pub shares: Vec<f64>,
    /// Each variant's posterior mean effect.
    pub means: Vec<f64>,
}

impl SingleEffect {
    /// The posterior when the causal variant's true z-score has the variance `prior`.
    pub fn new(z: Vec<f64>, variances: Vec<f64>, prior: f64) -> Self {
        let ln_bayes_factor = |(z, variance): (&f64, &f64)| {
            0.5 * (z * z / variance * prior / (prior + variance) - (prior / variance).ln_1p())
        };
        let ln_bayes_factors: Vec<f64> = z.iter().zip(&variances).map(ln_bayes_factor).collect();
        let top = ln_bayes_factors.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        // Zeros stand for what cannot matter, since subnormal numbers are slow.
        let relative = |ln: &f64| if ln - top < -100.0 { 0.0 } else { (ln - top).exp() };
        let mut shares: Vec<f64> = ln_bayes_factors.iter().map(relative).collect();
        let total: f64 = shares.iter().sum();
        for share in &mut shares {
            *share /= total;
        }
        let mean = |at: usize| shares[at] * z[at] * prior / (prior + variances[at]);
        let means = (0..z.len()).map(mean).collect();
        Self { z, variances, ln_bayes_factors, shares, means }
    }
}
