//! Rotates a symmetric matrix until it is zero outside a band along the diagonal.
//!
//! Reaching the narrowest band, the tridiagonal form, reads the whole matrix once for each column.
//! That is quick only while the matrix fits in the processor's cache. A wider band is reached by
//! matrix products, which run several times faster. `benches/cohort.rs` times both forms, and
//! `benches/fine_mapping.py` sets the wide one against faer's eigendecomposition.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::tridiag::{tridiag_in_place, tridiag_in_place_scratch};
use faer::linalg::qr::no_pivoting::factor::{qr_in_place, qr_in_place_scratch};
use faer::prelude::{Reborrow, ReborrowMut};
use faer::{Mat, MatMut, MatRef, Par};

use super::products::{add_product, beside};
use crate::parallel;

/// Reflections that are applied together to reach the tridiagonal form.
const BLOCK: usize = 48;
/// Columns of the symmetric matrix that one task takes.
const STRIP: usize = 128;

/// Leaves `width` diagonals below the main one, and under them the Householder vectors of the
/// rotation. Returns their block factors, as faer keeps them.
pub fn reduce(mut matrix: MatMut<f64>, width: usize) -> Mat<f64> {
    let size = matrix.nrows();
    if width == 1 {
        let mut factors = Mat::zeros(BLOCK.min(size), size - 1);
        let scratch = tridiag_in_place_scratch::<f64>(size, Par::Seq, Default::default());
        let mut buffer = MemBuffer::new(scratch);
        let stack = MemStack::new(&mut buffer);
        tridiag_in_place(matrix, factors.as_mut(), Par::Seq, stack, Default::default());
        return factors;
    }
    let mut factors = Mat::zeros(width, size - width);
    let scratch = qr_in_place_scratch::<f64>(size, width, width, Par::Seq, Default::default());
    let mut buffer = MemBuffer::new(scratch);
    for first in (0..size - width).step_by(width) {
        let (mut panel, rest) =
            matrix.rb_mut().get_mut(first + width.., first..).split_at_col_mut(width);
        let count = width.min(panel.nrows());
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
    add_product(w.as_mut(), v.as_ref(), overlap.as_ref(), -0.5);
    let (left, right) = (beside(&[v.as_ref(), w.as_ref()]), beside(&[w.as_ref(), v.as_ref()]));
    parallel::map(strips(matrix), |(start, strip)| {
        let right = right.subrows(start, strip.ncols()).transpose();
        add_product(strip.get_mut(start.., ..), left.get(start.., ..), right, -1.0);
    });
}

/// A·right, from the lower half of A.
fn symmetric_product(lower: MatRef<f64>, right: MatRef<f64>) -> Mat<f64> {
    let mut product = Mat::zeros(lower.nrows(), right.ncols());
    parallel::map(strips(product.as_mut().transpose_mut()), |(start, strip)| {
        let mut rows = strip.transpose_mut();
        let (size, end) = (rows.nrows(), start + rows.nrows());
        let on_diagonal =
            Mat::from_fn(size, size, |i, j| lower[(start + i.max(j), start + i.min(j))]);
        add_product(rows.rb_mut(), lower.get(start..end, ..start), right.get(..start, ..), 1.0);
        add_product(rows.rb_mut(), on_diagonal.as_ref(), right.get(start..end, ..), 1.0);
        add_product(rows, lower.get(end.., start..end).transpose(), right.get(end.., ..), 1.0);
    });
    product
}

/// Each strip of columns, after the index of its first.
fn strips(mut matrix: MatMut<'_, f64>) -> Vec<(usize, MatMut<'_, f64>)> {
    let mut strips = Vec::new();
    while matrix.ncols() > 0 {
        let width = STRIP.min(matrix.ncols());
        let (strip, rest) = matrix.split_at_col_mut(width);
        strips.push((STRIP * strips.len(), strip));
        matrix = rest;
    }
    strips
}
