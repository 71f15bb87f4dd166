//! A matrix of correlations, held whole or as the observations that it is computed from.

use faer::linalg::matmul::matmul;
use faer::{Accum, ColMut, ColRef, Mat, Par};

use super::add_multiple;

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
    /// The matrix times a vector, which is given as its nonzero entries.
    pub fn times(&self, entries: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
        let (Self::Matrix(stored) | Self::Columns(stored)) = self;
        let mut sum = vec![0.0; stored.nrows()];
        for (index, weight) in entries {
            add_multiple(&mut sum, weight, stored.col_as_slice(index));
        }
        let Self::Columns(columns) = self else { return sum };
        let mut product = vec![0.0; columns.ncols()];
        let target = ColMut::from_slice_mut(&mut product);
        matmul(
            target,
            Accum::Replace,
            columns.transpose(),
            ColRef::from_slice(&sum),
            1.0,
            Par::Seq,
        );
        product
    }
}

impl Submatrix<'_> {
    pub fn size(&self) -> usize {
        self.chosen.len()
    }

    /// The submatrix times `vector`, of whose entries those up to `negligible` are skipped.
    pub fn times(&self, vector: &[f64], negligible: f64) -> Vec<f64> {
        let entries = || {
            let all = self.chosen.iter().copied().zip(vector.iter().copied());
            all.filter(|(_, weight)| weight.abs() > negligible)
        };
        if entries().next().is_none() {
            return vec![0.0; self.size()];
        }
        self.keep_chosen(&self.whole.times(entries()))
    }

    pub fn column(&self, index: usize) -> Vec<f64> {
        self.keep_chosen(&self.whole.times([(self.chosen[index], 1.0)].into_iter()))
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
