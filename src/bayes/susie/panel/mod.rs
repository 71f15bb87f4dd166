//! Fine-mapping with LD from people other than the study's own.

mod agreement;
mod check;
mod fit;

use super::{FineMapping, Scores, sets};
use crate::numeric::Submatrix;
use fit::PanelFit;

/// The size that a panel of unknown size is taken to have: one continent of 1000 Genomes.
pub const USUAL_PANEL_SIZE: f64 = 500.0;

/// Fine-maps one trait with the LD of `panel_size` other people.
pub fn fine_map_with_panel(ld: Submatrix<'_>, panel_size: f64, scores: &Scores) -> FineMapping {
    // The panel and the study are two samples, and the r of each strays from the population's.
    let sampling_variance = 1.0 / panel_size + 1.0 / scores.sample_size;
    let fit = PanelFit::new(ld, scores, sampling_variance);
    let signals = sets::signals(&fit.present(), ld, scores);
    let check = check::check(ld, scores, &signals, panel_size, fit.r_variance);
    let (converged, ld_error) = (fit.converged, fit.r_variance.sqrt());
    let unexplained = fit.unexplained_by(&signals, scores);
    FineMapping { signals, converged, ld_error, unexplained, check }
}
