//! Least squares for a few columns, by the sweep operator.

use faer::{Mat, MatRef};

use super::least_squares::COLLINEAR;
use crate::numeric::add_multiple;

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
