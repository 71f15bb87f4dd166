//! A symmetric matrix as K = QTQ′, where Q is a rotation and T is a band matrix.
//!
//! That is the first stage of an eigendecomposition. The rest is not needed to fit a covariance
//! aK + bI, because aT + bI factors in linear time for any a and b.
//!
//! Q can also absorb a model's fixed effects. Its first coordinates then span them, and the others
//! are REML's error contrasts, so that no later step has to fit the fixed effects again.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::householder::{
    apply_block_householder_sequence_transpose_on_the_left_in_place_scratch as reflect_scratch,
    apply_block_householder_sequence_transpose_on_the_left_in_place_with_conj as reflect_in_place,
};
use faer::linalg::solvers::Qr;
use faer::{Conj, Mat, MatMut, MatRef, Par};

use super::band;
use super::lower_half::LowerHalf;
use super::vector::dot;

/// The largest matrix that is made tridiagonal.
const LARGEST_TRIDIAGONAL: usize = 2_048;
/// Diagonals below the main one, for a larger matrix.
const WIDE: usize = 48;

/// A change of coordinates that makes a symmetric matrix a band matrix.
pub struct Rotation {
    absorbed: Option<Qr<f64>>,
    /// Past the absorbed rows and columns: T in a band, and Q's Householder vectors below it.
    reduced: LowerHalf,
    factors: Mat<f64>,
    width: usize,
    /// The mean eigenvalue of K.
    pub mean_diagonal: f64,
}

impl Rotation {
    /// `absorbed` holds independent columns, or none.
    pub fn new(matrix: LowerHalf, absorbed: MatRef<f64>) -> Self {
        let is_small = absorbed.nrows() - absorbed.ncols() <= LARGEST_TRIDIAGONAL;
        Self::with_width(matrix, absorbed, if is_small { 1 } else { WIDE })
    }

    /// `width` is the number of diagonals below the main one.
    pub fn with_width(mut reduced: LowerHalf, absorbed: MatRef<f64>, width: usize) -> Self {
        let (mean_diagonal, count) = (reduced.mean_diagonal(), absorbed.ncols());
        let absorbed = if count > 0 { Some(absorbed.qr()) } else { None };
        if let Some(qr) = &absorbed {
            let block = qr.Q_coeff().nrows();
            for first in (0..count).step_by(block) {
                let columns = first..count.min(first + block);
                band::reflect_both_sides(
                    reduced.matrix_mut().get_mut(first.., first..),
                    qr.Q_basis().get(first.., columns.clone()),
                    qr.Q_coeff().get(..columns.len(), columns),
                );
            }
        }
        let factors = band::reduce(reduced.matrix_mut().get_mut(count.., count..), width);
        Self { absorbed, reduced, factors, width, mean_diagonal }
    }

    /// How many fixed effects are absorbed.
    pub fn absorbed(&self) -> usize {
        self.absorbed.as_ref().map_or(0, |qr| qr.Q_coeff().ncols())
    }

    /// Replaces each column v by Q′v.
    pub fn apply(&self, columns: &mut Mat<f64>) {
        if let Some(qr) = &self.absorbed {
            reflect(qr.Q_basis(), qr.Q_coeff(), columns.as_mut());
        }
        let (first, top) = (self.absorbed(), self.absorbed() + self.width);
        let vectors = self.reduced.matrix().get(top.., first..first + self.factors.ncols());
        reflect(vectors, self.factors.as_ref(), columns.get_mut(top.., ..));
    }

    /// The Cholesky factor of `scale`·T + `shift`·I, if that is positive definite.
    pub fn factor(&self, scale: f64, shift: f64) -> Option<BandFactor> {
        let (first, width) = (self.absorbed(), self.width);
        let band = self.reduced.matrix().get(first.., first..);
        let mut rows = vec![0.0; band.nrows() * (width + 1)];
        for i in 0..band.nrows() {
            let (above, row) = rows[..(i + 1) * (width + 1)].split_at_mut(i * (width + 1));
            for place in width.saturating_sub(i)..width {
                let j = i + place - width;
                let other = &above[j * (width + 1)..][..=width];
                let known = dot(&row[..place], &other[width - place..width]);
                row[place] = (scale * band[(i, j)] - known) * other[width];
            }
            let pivot = scale * band[(i, i)] + shift - dot(&row[..width], &row[..width]);
            if pivot.is_nan() || pivot <= 0.0 {
                return None;
            }
            row[width] = pivot.sqrt().recip();
        }
        Some(BandFactor { rows, width, absorbed: first })
    }
}

fn reflect(vectors: MatRef<f64>, factors: MatRef<f64>, columns: MatMut<f64>) {
    let scratch = reflect_scratch::<f64>(vectors.nrows(), factors.nrows(), columns.ncols());
    let mut buffer = MemBuffer::new(scratch);
    reflect_in_place(vectors, factors, Conj::No, columns, Par::Seq, MemStack::new(&mut buffer));
}

/// L, where LL′ is a band matrix.
pub struct BandFactor {
    /// For each row, the `width` entries left of the diagonal, and then one over the diagonal.
    rows: Vec<f64>,
    width: usize,
    absorbed: usize,
}

impl BandFactor {
    /// Replaces each rotated column v by L⁻¹v, after which the errors are independent. What the
    /// absorbed fixed effects explain of it is removed.
    pub fn whiten(&self, columns: &mut Mat<f64>) {
        for j in 0..columns.ncols() {
            let (absorbed, values) = columns.col_as_slice_mut(j).split_at_mut(self.absorbed);
            absorbed.fill(0.0);
            if self.width == 1 {
                let mut previous = 0.0;
                for (value, [left, scale]) in values.iter_mut().zip(self.rows.as_chunks().0) {
                    previous = (*value - left * previous) * scale;
                    *value = previous;
                }
                continue;
            }
            for (i, row) in self.rows.chunks_exact(self.width + 1).enumerate() {
                let reach = self.width.min(i);
                let known = dot(&row[self.width - reach..self.width], &values[i - reach..i]);
                values[i] = (values[i] - known) * row[self.width];
            }
        }
    }

    /// ln|LL′|.
    pub fn ln_determinant(&self) -> f64 {
        let scales = self.rows.chunks_exact(self.width + 1).map(|row| row[self.width]);
        -2.0 * scales.map(f64::ln).sum::<f64>()
    }
}
