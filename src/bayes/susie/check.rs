//! Whether the z-scores could have come from this LD.

use serde::{Deserialize, Serialize};

/// Signals are not to be believed when the inconsistency is clearly above this.
pub const MOST_INCONSISTENCY: f64 = 0.2;

#[derive(Serialize, Deserialize)]
pub struct LdCheck {
    /// The share of the correlation in the LD that the z-scores fail to show, from 0 to 1.
    pub inconsistency: f64,
    /// Whether the inconsistency is too high, and the data suffice to say so.
    pub is_contradicted: bool,
    pub residuals: Vec<Residual>,
    /// The variants whose alleles look the wrong way round.
    pub flipped: Vec<usize>,
}

/// A variant's z-score beside what other variants predict for it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Residual {
    pub observed: f64,
    pub expected: f64,
    pub variance: f64,
    /// ln of how much likelier the z-score is with its sign reversed.
    pub ln_flip_ratio: f64,
}

impl Residual {
    pub fn standardised(&self) -> f64 {
        (self.observed - self.expected) / self.variance.sqrt()
    }

    /// The sign of a z-score near 0 says too little to flag it.
    pub(super) fn looks_flipped(&self, least_ln_ratio: f64) -> bool {
        self.ln_flip_ratio > least_ln_ratio && self.observed.abs() > 2.0
    }
}
