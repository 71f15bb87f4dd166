//! What fine-mapping found for one feature at one locus.

use serde::{Deserialize, Serialize};

use super::Withholding;
use crate::bayes::susie::Residual;

/// A signal spread over more variants than this says little about any of them.
pub const DIFFUSE: usize = 100;

/// The variants that hold 95% of one signal's evidence.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CredibleSet {
    pub signal: u16,
    pub size: usize,
    pub lead: String,
    /// The probability that the lead is this signal's causal variant.
    pub lead_share: f64,
    /// Places among the trait's points, each with its probability, the likeliest first.
    pub members: Vec<(usize, f64)>,
}

impl CredibleSet {
    pub fn is_diffuse(&self) -> bool {
        self.size > DIFFUSE
    }
}

/// A SuSiE fit that was made here, and the check of its LD.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fit {
    pub sample_size: f64,
    /// Usable variants that took no part.
    pub without_ld: usize,
    /// Each signal's number, and the smallest |r| within its credible set.
    pub purities: Vec<(u16, f64)>,
    /// How many people the LD was taken to come from. `None` if they are the study's own.
    pub panel_size: Option<f64>,
    /// The standard deviation of the error in r that the fit allowed for.
    pub ld_error: f64,
    /// The variants, as indices of the locus's, that have more association than the signals explain.
    pub unexplained: Vec<u32>,
    pub inconsistency: f64,
    /// One for each variant that has LD, signed for its effect allele.
    pub residuals: Vec<Residual>,
    /// Those in a credible set first, then the most suspect.
    pub flipped: Vec<Flipped>,
    /// Why its signals cannot be believed.
    pub withheld: Option<Withholding>,
}

/// A variant whose z-score would fit the LD far better with the opposite sign.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flipped {
    pub name: String,
    pub residual: Residual,
    pub is_in_a_set: bool,
}
