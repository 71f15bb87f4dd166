//! Fine-mapping from summary statistics by the sum of single effects (SuSiE), and a check that the
//! z-scores and the LD can both be true.
//!
//! LD from the study's own people is exact, and is treated as susieR 0.14.2 treats it. LD from any
//! other people has error, for which the fit and the check in `panel` allow.

mod check;
mod effect;
mod in_sample;
mod panel;
mod scores;
mod sets;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use check::{LdCheck, MOST_INCONSISTENCY, Residual};
pub use in_sample::fine_map_in_sample;
pub use panel::{USUAL_PANEL_SIZE, fine_map_with_panel};
pub use scores::Scores;
pub use sets::Signal;

const MOST_EFFECTS: usize = 10;
const MOST_SWEEPS: usize = 100;

/// What fine-mapping found for one trait. Variants are counted in the order of the LD.
#[derive(Serialize, Deserialize)]
pub struct FineMapping {
    /// The effects that have a credible set.
    pub signals: Vec<Signal>,
    pub converged: bool,
    /// The standard deviation of the error in r that the fit allowed for. It is 0 for exact LD.
    pub ld_error: f64,
    /// The variants with clearly more association than the signals account for, even with that
    /// error. They are looked for only with a panel, whose error may hide a signal.
    pub unexplained: Vec<usize>,
    pub check: LdCheck,
}
