use faer::Mat;

use super::vector::{add_multiple, dot};

/// The lower half of a symmetric matrix, column by column with no gaps.
#[derive(Clone)]
pub struct Triangle {
    size: usize,
    values: Vec<f64>,
}

impl Triangle {
    pub fn zeros(size: usize) -> Self {
        Self { size, values: vec![0.0; size * (size + 1) / 2] }
    }

    fn start(&self, column: usize) -> usize {
        column * (2 * self.size + 1 - column) / 2
    }

    pub fn get(&self, a: usize, b: usize) -> f64 {
        self.values[self.start(a.min(b)) + a.abs_diff(b)]
    }

    /// Each column from the diagonal down.
    pub fn columns(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.size).map(|j| &self.values[self.start(j)..][..self.size - j])
    }

    pub fn columns_mut(&mut self) -> Vec<&mut [f64]> {
        let mut rest = self.values.as_mut_slice();
        (1..=self.size).rev().filter_map(|length| rest.split_off_mut(..length)).collect()
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.size];
        for (j, column) in self.columns().enumerate() {
            product[j] += dot(column, &vector[j..]);
            add_multiple(&mut product[j + 1..], vector[j], &column[1..]);
        }
        product
    }

    pub fn mean_diagonal(&self) -> f64 {
        self.columns().map(|column| column[0]).sum::<f64>() / self.size as f64
    }

    /// The trace of this matrix times another symmetric one.
    pub fn trace_with(&self, other: &Mat<f64>) -> f64 {
        let term = |(j, own): (usize, &[f64])| {
            2.0 * dot(own, &other.col_as_slice(j)[j..]) - own[0] * other[(j, j)]
        };
        self.columns().enumerate().map(term).sum()
    }

    /// Adds `factor` times this to the lower half of `sum`.
    pub fn add_to(&self, sum: &mut Mat<f64>, factor: f64) {
        for (j, column) in self.columns().enumerate() {
            add_multiple(&mut sum.col_as_slice_mut(j)[j..], factor, column);
        }
    }
}
