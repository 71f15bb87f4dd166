//! The covariance (1 − s)R + sI by a band form of R, which is far quicker to find than its
//! eigenvalues. It serves only if R has full rank, since no eigenvalue can be set to zero.

use faer::Mat;

use super::covariance::{Covariance, InverseCovariance, LEAST_EIGENVALUE};
use crate::numeric::{LowerHalf, Rotation, column, dot};
use crate::parallel;

/// Diagonals below the main one.
const WIDTH: usize = 32;
/// Columns of an inverse that one task computes.
const TILE: usize = 128;

pub(super) struct BandedLd<'a> {
    ld: &'a Mat<f64>,
    rotation: Rotation,
}

pub(super) struct BandedScores<'a> {
    banded: &'a BandedLd<'a>,
    z: &'a [f64],
    /// The z-scores in the basis of the band form.
    rotated: Mat<f64>,
}

impl<'a> BandedLd<'a> {
    /// `None` unless every eigenvalue is above the least.
    pub fn new(ld: &'a Mat<f64>) -> Option<Self> {
        let width = if ld.nrows() > WIDTH { WIDTH } else { 1 };
        let rotation = Rotation::with_width(LowerHalf::of(ld), ld.get(.., ..0), width);
        rotation.factor(1.0, -LEAST_EIGENVALUE)?;
        Some(Self { ld, rotation })
    }

    pub fn rotate(&'a self, z: &'a [f64]) -> BandedScores<'a> {
        let mut rotated = column(z).to_owned();
        self.rotation.apply(&mut rotated);
        BandedScores { banded: self, z, rotated }
    }
}

impl Covariance for BandedScores<'_> {
    fn deviance(&self, s: f64) -> f64 {
        let Some(factor) = self.banded.rotation.factor(1.0 - s, s) else { return f64::MAX };
        let mut whitened = self.rotated.clone();
        factor.whiten(&mut whitened);
        factor.ln_determinant() + whitened.squared_norm_l2()
    }

    /// With covariance LL′, Ω is the inner products of the columns of L⁻¹.
    fn inverse(&self, s: f64) -> InverseCovariance {
        let factor = LowerHalf::of(self.banded.ld).cholesky(1.0 - s, s);
        let factor = factor.expect("the band form showed that the matrix is positive definite");
        let (factor, size) = (factor.matrix(), self.z.len());
        let mut whitened = column(self.z).to_owned();
        factor.solve_lower_triangular_in_place(whitened.as_mut());
        let tiles = parallel::map((0..size).step_by(TILE), |start| {
            let mut inverse = Mat::<f64>::identity(size - start, TILE.min(size - start));
            factor.get(start.., start..).solve_lower_triangular_in_place(inverse.as_mut());
            let whitened = &whitened.col_as_slice(0)[start..];
            let columns = (0..inverse.ncols()).map(|column| inverse.col_as_slice(column));
            columns.map(|column| (dot(column, column), dot(column, whitened))).collect::<Vec<_>>()
        });
        let (diagonal, times_z) = tiles.into_iter().flatten().unzip();
        InverseCovariance { diagonal, times_z }
    }
}
