//! Makes a mixed model's errors independent, with a row still standing for an individual.

use faer::{Mat, MatMut};

use crate::bayes::cohort::{Heritability, Kinship};
use crate::numeric::LowerHalf;

/// L⁻¹, where LL′ = λK + I. Row i of L⁻¹y is what the individuals before i do not predict of it,
/// so unlike a rotated row it can be held out with its family.
pub struct Whitener {
    factor: Option<LowerHalf>,
    /// One individual's variance over the residual variance.
    pub(super) inflation: f64,
}

impl Whitener {
    /// For the linear model.
    pub const NONE: Self = Self { factor: None, inflation: 1.0 };

    /// `None` when λK + I is not positive definite.
    pub fn new(Kinship(kinship): Kinship, fit: &Heritability) -> Option<Self> {
        let factor = kinship.cholesky(fit.lambda, 1.0)?;
        Some(Self { factor: Some(factor), inflation: 1.0 + fit.lambda * fit.tau })
    }

    pub(super) fn whiten(&self, mut columns: Mat<f64>) -> Mat<f64> {
        self.whiten_in_place(columns.as_mut());
        columns
    }

    pub(super) fn whiten_in_place(&self, columns: MatMut<f64>) {
        if let Some(factor) = &self.factor {
            factor.matrix().solve_lower_triangular_in_place(columns);
        }
    }

    /// From whitened residuals, each individual's residual after what its relatives predict of it.
    pub(super) fn to_individuals(&self, mut residuals: Vec<f64>) -> Vec<f64> {
        if let Some(factor) = &self.factor {
            let column = MatMut::from_column_major_slice_mut(&mut residuals, factor.size(), 1);
            factor.matrix().transpose().solve_upper_triangular_in_place(column);
        }
        residuals
    }
}
