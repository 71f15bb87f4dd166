//! Estimates p1, p2 and p12 from many comparisons, by maximum marginal likelihood.

mod calibration;
mod fit;
mod likelihood;
mod sample;
#[cfg(test)]
mod tests;

pub use calibration::Calibration;
pub use sample::{Sample, SelectedOn};

use crate::diagnostic::Result;
use crate::prior::Priors;
use fit::fit;

/// The samples are in order of locus.
pub fn estimate(
    mut samples: Vec<Sample>,
    declared: &Priors,
    selected_on: Option<SelectedOn>,
) -> Result<Calibration> {
    sample::condition(&mut samples, selected_on);
    Calibration::new(&fit(&samples, declared)?, declared)
}
