//! Least squares for many columns, some of which may repeat others.

use faer::prelude::{Reborrow, ReborrowMut};
use faer::{Mat, MatMut, MatRef};

use crate::numeric::{add_lower_product, add_product};

/// A column that keeps less of its sum of squares than this adds nothing to those before it.
pub const COLLINEAR: f64 = 1e-9;

/// Columns of unit length, at right angles to each other.
pub struct OrthonormalBasis {
    pub columns: Mat<f64>,
    /// The given columns that lie in the span of those before them.
    pub redundant: Vec<usize>,
}

impl OrthonormalBasis {
    /// By Gram and Schmidt's method, a block of columns at a time.
    pub fn of(given: MatRef<f64>) -> Self {
        const BLOCK: usize = 32;
        let (mut columns, mut redundant) = (Mat::zeros(given.nrows(), given.ncols()), Vec::new());
        // The second pass removes what rounding left of the first.
        let remove_twice = |basis: MatRef<f64>, mut values: MatMut<f64>| {
            regress_out(basis, values.rb_mut());
            regress_out(basis, values);
        };
        let mut rank = 0;
        for first in (0..given.ncols()).step_by(BLOCK) {
            let mut block = given.get(.., first..given.ncols().min(first + BLOCK)).to_owned();
            let earlier = rank;
            remove_twice(columns.get(.., ..earlier), block.as_mut());
            for j in 0..block.ncols() {
                remove_twice(columns.get(.., earlier..rank), block.subcols_mut(j, 1));
                let squares = block.col(j).squared_norm_l2();
                if squares > COLLINEAR * given.col(first + j).squared_norm_l2() {
                    columns.col_mut(rank).copy_from(block.col(j) / squares.sqrt());
                    rank += 1;
                } else {
                    redundant.push(first + j);
                }
            }
        }
        columns.truncate(given.nrows(), rank);
        Self { columns, redundant }
    }
}

/// Leaves in each column of `values` its residuals from a regression on an orthonormal `basis`.
pub fn regress_out(basis: MatRef<f64>, values: MatMut<f64>) {
    let slopes = basis.transpose() * values.rb();
    add_product(values, basis, slopes.as_ref(), -1.0);
}

/// The coefficients of each column of `responses` on `terms`, and the rank of the terms. A term that
/// repeats earlier ones gets 0, as it does in `CrossProducts`, which is far slower for hundreds of terms.
pub fn regress(terms: MatRef<f64>, responses: MatRef<f64>) -> (Mat<f64>, usize) {
    let count = terms.ncols();
    let (mut factor, mut rank) = (Mat::zeros(count, count), 0);
    add_lower_product(factor.as_mut(), terms.transpose(), terms, 1.0);
    let mut slopes = terms.transpose() * responses;
    // Cholesky's method, a column at a time.
    for j in 0..count {
        let column = factor.get(j.., j) - factor.get(j.., ..j) * factor.get(j, ..j).transpose();
        if column[0] > COLLINEAR * factor[(j, j)] {
            factor.get_mut(j.., j).copy_from(&column / column[0].sqrt());
            rank += 1;
        } else {
            factor.row_mut(j).fill(0.0);
            factor.col_mut(j).fill(0.0);
            factor[(j, j)] = 1.0;
            slopes.row_mut(j).fill(0.0);
        }
    }
    factor.solve_lower_triangular_in_place(slopes.as_mut());
    factor.transpose().solve_upper_triangular_in_place(slopes.as_mut());
    (slopes, rank)
}
