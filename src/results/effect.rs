use serde::{Deserialize, Serialize};

use crate::numeric::Z_95;

/// An estimate with its standard error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// For a case-control trait, a log odds ratio.
    pub beta: f64,
    /// The standard error of `beta`.
    pub se: f64,
}

impl Effect {
    /// The estimate in units of its standard error.
    pub fn z(self) -> f64 {
        self.beta / self.se
    }

    /// The 95% confidence interval.
    pub fn interval(self) -> [f64; 2] {
        [self.beta - Z_95 * self.se, self.beta + Z_95 * self.se]
    }

    /// The same effect in other units, or for the other allele when `factor` is negative.
    #[must_use]
    pub fn times(self, factor: f64) -> Self {
        Self { beta: self.beta * factor, se: self.se * factor.abs() }
    }

    /// The ratio of two independent estimates. Its standard error allows for the error of both.
    #[must_use]
    pub fn over(self, denominator: Self) -> Self {
        let beta = self.beta / denominator.beta;
        Self { beta, se: self.se.hypot(beta * denominator.se) / denominator.beta.abs() }
    }
}
