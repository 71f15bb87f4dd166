//! Least squares: on cross-products by the sweep operator, and on orthonormal columns.

use faer::prelude::{Reborrow, ReborrowMut};
use faer::{Mat, MatMut, MatRef};

use crate::numeric::{add_lower_product, add_multiple, add_product};

/// A column that keeps less of its sum of squares than this adds nothing to those before it.
pub const COLLINEAR: f64 = 1e-9;

/// The cross-products of some columns, a few of which may have been regressed out of the rest.
///
/// Between two free columns it holds the product of their residuals; between a swept and a
/// free one, the coefficient; between two swept ones, minus the inverse cross-product.
#[derive(Clone)]
pub struct CrossProducts {
    table: Mat<f64>,
    original_squares: Vec<f64>,
    swept: Vec<bool>,
    ln_determinant: f64,
}

impl CrossProducts {
    pub fn of(columns: MatRef<f64>) -> Self {
        Self::new(columns.transpose() * columns)
    }

    pub fn new(table: Mat<f64>) -> Self {
        let original_squares = table.diagonal().column_vector().iter().copied().collect();
        Self { swept: vec![false; table.nrows()], table, original_squares, ln_determinant: 0.0 }
    }

    /// Regresses these columns out of the others, passing over any that are redundant.
    #[must_use]
    pub fn given(mut self, columns: impl IntoIterator<Item = usize>) -> Self {
        for column in columns {
            if self.is_informative(column) {
                self.sweep(column);
            }
        }
        self
    }

    /// Adds a ridge to the diagonal, as a Gaussian prior on the coefficient does.
    #[must_use]
    pub fn with_ridge(mut self, ridges: impl IntoIterator<Item = (usize, f64)>) -> Self {
        for (column, ridge) in ridges {
            self.table[(column, column)] += ridge;
            // With a ridge no column is redundant.
            self.original_squares[column] = 0.0;
        }
        self
    }

    fn sweep(&mut self, k: usize) {
        let column = self.table.col_as_slice(k).to_vec();
        let pivot = column[k];
        for (j, &entry) in column.iter().enumerate() {
            add_multiple(self.table.col_as_slice_mut(j), -entry / pivot, &column);
        }
        for (j, &entry) in column.iter().enumerate() {
            (self.table[(j, k)], self.table[(k, j)]) = (entry / pivot, entry / pivot);
        }
        self.table[(k, k)] = -1.0 / pivot;
        self.swept[k] = true;
        self.ln_determinant += pivot.ln();
    }

    /// Whether a free column has anything left once the swept ones are accounted for.
    fn is_informative(&self, column: usize) -> bool {
        self.table[(column, column)] > COLLINEAR * self.original_squares[column]
    }

    /// The cross-product of two free columns' residuals.
    pub fn product(&self, a: usize, b: usize) -> f64 {
        self.table[(a, b)]
    }

    /// The coefficient of `term` in the regression of `response`; 0 for a redundant term.
    pub fn coefficient(&self, term: usize, response: usize) -> f64 {
        if self.swept[term] { self.table[(term, response)] } else { 0.0 }
    }

    /// An entry of the inverse of the swept columns' cross-products.
    pub fn inverse(&self, a: usize, b: usize) -> Option<f64> {
        (self.swept[a] && self.swept[b]).then(|| -self.table[(a, b)])
    }

    pub fn rank(&self) -> usize {
        self.swept.iter().filter(|&&swept| swept).count()
    }

    /// Of the swept columns' cross-products.
    pub fn ln_determinant(&self) -> f64 {
        self.ln_determinant
    }
}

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
/// repeats earlier ones gets 0, as in [`CrossProducts`], which is far slower for hundreds of terms.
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
