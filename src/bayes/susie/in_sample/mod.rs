//! Fine-mapping with LD that is exact. Every number is that of susieR 0.14.2.

mod band;
mod check;
mod covariance;
mod fit;
mod mixture;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use super::{FineMapping, LdCheck, Scores, sets};
use crate::numeric::Submatrix;
use fit::ExactFit;

/// √ε, which is both the tolerance of R's `optim` and what susieR adds to each prior weight.
const ROOT_EPSILON: f64 = 1.0 / (1 << 26) as f64;

/// Fine-maps every trait that has this LD, which is decomposed once for all.
pub fn fine_map_in_sample(ld: Submatrix<'_>, traits: &[Scores]) -> Vec<FineMapping> {
    let (checks, fits): (_, Vec<ExactFit>) = rayon::join(
        || check::check_each(ld, traits),
        || traits.par_iter().map(|scores| ExactFit::new(ld, scores)).collect(),
    );
    let describe = |((fit, check), scores): ((ExactFit, LdCheck), &Scores)| FineMapping {
        signals: sets::signals(fit.present(), ld, scores),
        converged: fit.converged,
        ld_error: 0.0,
        check,
    };
    fits.into_iter().zip(checks).zip(traits).map(describe).collect()
}
