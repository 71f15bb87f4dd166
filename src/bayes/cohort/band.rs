//! Rotates a symmetric matrix until it is zero outside a band along the diagonal.
//!
//! Reaching the narrowest band, the tridiagonal form, reads the whole matrix once for each column.
//! That is quick only while the matrix fits in the processor's cache. A wider band is reached by
//! matrix products, which read it once for each `WIDE` columns. `benches/cohort.rs` times both.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::tridiag::{tridiag_in_place, tridiag_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure as Shape};
use faer::linalg::qr::no_pivoting::factor::{qr_in_place, qr_in_place_scratch};
use faer::prelude::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef, Par};

/// Diagonals below the main one, in a wide band.
pub const WIDE: usize = 48;
/// The largest matrix that is made tridiagonal.
const LARGEST_TRIDIAGONAL: usize = 2_048;
/// Columns of the symmetric matrix that are multiplied at once.
const STRIP: usize = 192;

/// The band's width that suits a matrix of this size.
pub fn width_for(size: usize) -> usize {
    if size <= LARGEST_TRIDIAGONAL { 1 } else { WIDE }
}

/// Leaves the band in the matrix's lower half, and the Householder vectors of the rotation below
/// the band. Returns their block factors, as faer keeps them.
pub fn reduce(mut matrix: MatMut<f64>, width: usize) -> Mat<f64> {
    let size = matrix.nrows();
    let mut factors = Mat::zeros(WIDE.min(size), size - width);
    if width == 1 {
        let scratch = tridiag_in_place_scratch::<f64>(size, Par::Seq, Default::default());
        let mut buffer = MemBuffer::new(scratch);
        let stack = MemStack::new(&mut buffer);
        tridiag_in_place(matrix, factors.as_mut(), Par::Seq, stack, Default::default());
        return factors;
    }
    let scratch = qr_in_place_scratch::<f64>(size, WIDE, WIDE, Par::Seq, Default::default());
    let mut buffer = MemBuffer::new(scratch);
    for first in (0..size - WIDE).step_by(WIDE) {
        let (mut panel, rest) =
            matrix.rb_mut().get_mut(first + WIDE.., first..).split_at_col_mut(WIDE);
        let count = WIDE.min(panel.nrows());
        let mut factor = factors.get_mut(..count, first..first + count);
        let stack = MemStack::new(&mut buffer);
        qr_in_place(panel.rb_mut(), factor.rb_mut(), Par::Seq, stack, Default::default());
        reflect_both_sides(rest, panel.rb().get(.., ..count), factor.rb());
    }
    factors
}

/// The lower half of A becomes that of Q′AQ, where Q = I − VT⁻¹V′ is one block of reflections. V is
/// the part of `vectors` below the diagonal, with ones on it, and T the upper half of `factor`.
pub fn reflect_both_sides(matrix: MatMut<f64>, vectors: MatRef<f64>, factor: MatRef<f64>) {
    let mut v = Mat::identity(vectors.nrows(), vectors.ncols());
    v.copy_from_strict_triangular_lower(vectors);
    let mut scaled = v.clone();
    factor.transpose().solve_lower_triangular_in_place(scaled.as_mut().transpose_mut());
    // With this W, Q′AQ = A − VW′ − WV′.
    let mut w = symmetric_product(matrix.rb(), scaled.as_ref());
    let overlap = scaled.transpose() * &w;
    matmul(&mut w, Accum::Add, &v, &overlap, -0.5, Par::Seq);
    let (left, right): (Mat<f64>, Mat<f64>) = (faer::concat![[v, w]], faer::concat![[w, v]]);
    add_lower_product(matrix, left.as_ref(), right.transpose(), -1.0);
}

/// Adds `scale`·left·right to the lower half of `sum`.
pub fn add_lower_product(sum: MatMut<f64>, left: MatRef<f64>, right: MatRef<f64>, scale: f64) {
    let (half, full) = (Shape::TriangularLower, Shape::Rectangular);
    triangular::matmul(sum, half, Accum::Add, left, full, right, full, scale, Par::Seq);
}

/// A·right, from the lower half of A.
fn symmetric_product(lower: MatRef<f64>, right: MatRef<f64>) -> Mat<f64> {
    let size = lower.nrows();
    let mut product = Mat::zeros(size, right.ncols());
    let mut add = |row: usize, part: MatRef<f64>, column: usize| {
        let (sum, right) =
            (product.subrows_mut(row, part.nrows()), right.subrows(column, part.ncols()));
        matmul(sum, Accum::Add, part, right, 1.0, Par::Seq);
    };
    for start in (0..size).step_by(STRIP) {
        let end = size.min(start + STRIP);
        let entry = |i: usize, j: usize| lower[(start + i.max(j), start + i.min(j))];
        add(start, Mat::from_fn(end - start, end - start, entry).as_ref(), start);
        let below = lower.get(end.., start..end);
        add(end, below, start);
        add(start, below.transpose(), end);
    }
    product
}
