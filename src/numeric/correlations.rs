//! A matrix of correlations, held whole or as the observations that it is computed from.

use faer::{Mat, MatMut};

use super::products::{add_product, column};
use super::vector::add_multiple;

pub enum Correlations {
    Matrix(Mat<f64>),
    /// Centred columns of length 1, whose inner products are the correlations.
    /// Time and memory then grow with the number of columns, and not with its square.
    Columns(Mat<f64>),
}

/// The correlations among some of the variables. Indices count within `chosen`.
#[derive(Clone, Copy)]
pub struct Submatrix<'a> {
    pub whole: &'a Correlations,
    pub chosen: &'a [usize],
}

impl Correlations {
    pub fn column(&self, index: usize) -> Vec<f64> {
        self.sum_of_columns(&[(index, 1.0)])
    }

    /// Each of `terms` is a column's index and its weight.
    fn sum_of_columns(&self, terms: &[(usize, f64)]) -> Vec<f64> {
        let (Self::Matrix(stored) | Self::Columns(stored)) = self;
        let mut sum = vec![0.0; stored.nrows()];
        for &(index, weight) in terms {
            add_multiple(&mut sum, weight, stored.col_as_slice(index));
        }
        let Self::Columns(columns) = self else { return sum };
        let mut product = vec![0.0; columns.ncols()];
        let target = MatMut::from_column_major_slice_mut(&mut product, columns.ncols(), 1);
        add_product(target, columns.transpose(), column(&sum), 1.0);
        product
    }
}

impl Submatrix<'_> {
    pub fn size(&self) -> usize {
        self.chosen.len()
    }

    /// The submatrix times `vector`, of whose entries those up to `negligible` are skipped.
    pub fn times(&self, vector: &[f64], negligible: f64) -> Vec<f64> {
        let all = self.chosen.iter().copied().zip(vector.iter().copied());
        let entries: Vec<_> = all.filter(|(_, weight)| weight.abs() > negligible).collect();
        if entries.is_empty() {
            vec![0.0; self.size()]
        } else {
            self.keep_chosen(&self.whole.sum_of_columns(&entries))
        }
    }

    pub fn column(&self, index: usize) -> Vec<f64> {
        self.keep_chosen(&self.whole.column(self.chosen[index]))
    }

    pub fn block(&self, rows: &[usize], columns: &[usize]) -> Mat<f64> {
        match self.whole {
            Correlations::Matrix(matrix) => {
                Mat::from_fn(rows.len(), columns.len(), |row, column| {
                    matrix[(self.chosen[rows[row]], self.chosen[columns[column]])]
                })
            }
            Correlations::Columns(all) => {
                let left = self.gather(all, rows);
                if rows == columns {
                    return left.transpose() * &left;
                }
                left.transpose() * self.gather(all, columns)
            }
        }
    }

    /// A copy of some of the stored columns.
    pub fn gather(&self, stored: &Mat<f64>, indices: &[usize]) -> Mat<f64> {
        let mut copy = Mat::zeros(stored.nrows(), indices.len());
        for (place, &index) in indices.iter().enumerate() {
            copy.col_as_slice_mut(place).copy_from_slice(stored.col_as_slice(self.chosen[index]));
        }
        copy
    }

    fn keep_chosen(&self, values: &[f64]) -> Vec<f64> {
        self.chosen.iter().map(|&index| values[index]).collect()
    }
}
