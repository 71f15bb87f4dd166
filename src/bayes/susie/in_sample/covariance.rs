//! The covariance (1 − s)R + sI of z-scores, prepared so that trying another s is cheap.
//!
//! Eigenvalues of R below 1e-8 count as zero. Finding them takes a full eigendecomposition, but
//! most of that work can be skipped when there are none, and a band form of R proves as much.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Mat, Par};
use rayon::prelude::*;

use super::band::Band;
use crate::numeric::dot;

pub(super) const LEAST_EIGENVALUE: f64 = 1e-8;
/// Columns of an inverse that are computed at once.
const TILE: usize = 128;

/// The covariance of one trait's z-scores, for any s.
pub(super) trait Covariance {
    /// −2 ln likelihood of the z-scores, up to a constant.
    fn deviance(&self, s: f64) -> f64;
    fn precision(&self, s: f64) -> Precision;
}

/// What conditioning needs of Ω, the inverse of the covariance.
pub(super) struct Precision {
    pub diagonal: Vec<f64>,
    pub times_z: Vec<f64>,
}

/// The covariance by the band form of R, if that has full rank.
pub(super) struct Banded<'a> {
    pub ld: &'a Mat<f64>,
    pub band: &'a Band,
    pub z: &'a [f64],
    /// The z-scores in the basis of the band form.
    pub rotated: &'a [f64],
}

impl Covariance for Banded<'_> {
    fn deviance(&self, s: f64) -> f64 {
        self.band.deviance(1.0 - s, s, self.rotated).unwrap_or(f64::MAX)
    }

    fn precision(&self, s: f64) -> Precision {
        Precision::by_cholesky(self.ld, self.z, s)
    }
}

impl Precision {
    /// With covariance LL′, Ω is the inner products of the columns of L⁻¹.
    fn by_cholesky(ld: &Mat<f64>, z: &[f64], s: f64) -> Self {
        let size = z.len();
        let mut factor = Mat::from_fn(size, size, |row, column| {
            (1.0 - s) * ld[(row, column)] + if row == column { s } else { 0.0 }
        });
        let scratch = cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default());
        let mut scratch = MemBuffer::new(scratch);
        let stack = MemStack::new(&mut scratch);
        cholesky_in_place(factor.as_mut(), Default::default(), Par::Seq, stack, Default::default())
            .expect("the band form showed that the matrix is positive definite");
        let mut whitened = Mat::from_fn(size, 1, |row, _| z[row]);
        solve_lower_triangular_in_place(factor.as_ref(), whitened.as_mut(), Par::Seq);
        let tile = |start: usize| {
            let mut inverse = Mat::<f64>::identity(size - start, TILE.min(size - start));
            solve_lower_triangular_in_place(
                factor.get(start.., start..),
                inverse.as_mut(),
                Par::Seq,
            );
            let whitened = &whitened.col_as_slice(0)[start..];
            let columns = (0..inverse.ncols()).map(|column| inverse.col_as_slice(column));
            columns.map(|column| (dot(column, column), dot(column, whitened))).collect::<Vec<_>>()
        };
        let starts = (0..size).into_par_iter().step_by(TILE).with_max_len(1);
        let (diagonal, times_z) = starts.flat_map_iter(tile).unzip();
        Self { diagonal, times_z }
    }
}
