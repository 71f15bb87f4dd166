//! How alike every two individuals are across the genome.

use faer::{Mat, MatRef};
use rayon::prelude::*;

use super::lower_half::LowerHalf;
use crate::numeric::{dot, sum};

/// Columns of the kinship that one task computes.
const PANEL: usize = 96;

/// The lower half of a symmetric matrix, column by column.
#[derive(Clone)]
struct Triangle {
    size: usize,
    values: Vec<f64>,
}

impl Triangle {
    fn zeros(size: usize) -> Self {
        Self { size, values: vec![0.0; size * (size + 1) / 2] }
    }

    fn start(&self, column: usize) -> usize {
        column * (2 * self.size + 1 - column) / 2
    }

    fn get(&self, a: usize, b: usize) -> f64 {
        self.values[self.start(a.min(b)) + a.abs_diff(b)]
    }

    /// Each column from the diagonal down.
    fn columns(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.size).map(|j| &self.values[self.start(j)..][..self.size - j])
    }

    fn columns_mut(&mut self) -> Vec<&mut [f64]> {
        let mut rest = self.values.as_mut_slice();
        (1..=self.size).rev().filter_map(|length| rest.split_off_mut(..length)).collect()
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.size];
        for (j, column) in self.columns().enumerate() {
            product[j] += dot(column, &vector[j..]);
            let along = vector[j];
            product[j + 1..].iter_mut().zip(&column[1..]).for_each(|(sum, k)| *sum += k * along);
        }
        product
    }
}

/// ZZ′ over some markers, where Z holds their centred dosages.
#[derive(Clone)]
pub struct KinshipSum {
    sum: Triangle,
    markers: usize,
}

impl KinshipSum {
    pub fn empty(individuals: usize) -> Self {
        Self { sum: Triangle::zeros(individuals), markers: 0 }
    }

    /// Adds the same markers to each of `sums`. `z` has a row for each individual and a column for
    /// each marker.
    pub fn add_to_each<'a>(sums: impl IntoIterator<Item = &'a mut Self>, z: MatRef<f64>) {
        let mut columns: Vec<Vec<&mut [f64]>> = (0..z.nrows()).map(|_| Vec::new()).collect();
        for own in sums {
            own.markers += z.ncols();
            for (copies, column) in columns.iter_mut().zip(own.sum.columns_mut()) {
                copies.push(column);
            }
        }
        columns.par_chunks_mut(PANEL).enumerate().for_each(|(panel, columns)| {
            let below = z.get(panel * PANEL.., ..);
            let product = below * below.get(..columns.len(), ..).transpose();
            for (j, copies) in columns.iter_mut().enumerate() {
                for column in copies {
                    let added = &product.col_as_slice(j)[j..];
                    column.iter_mut().zip(added).for_each(|(cell, more)| *cell += more);
                }
            }
        });
    }

    pub fn markers(&self) -> usize {
        self.markers
    }

    /// The kinship of these individuals, from all markers but those of `left_out`.
    /// `None` when no marker is left.
    pub fn kinship(&self, left_out: Option<&Self>, individuals: &[usize]) -> Option<Kinship> {
        let markers = self.markers - left_out.map_or(0, Self::markers);
        (markers > 0).then(|| {
            Kinship::from_fn(individuals, |a, b| {
                let own = left_out.map_or(0.0, |part| part.sum.get(a, b));
                (self.sum.get(a, b) - own) / markers as f64
            })
        })
    }
}

/// The kinship matrix K of the analysed individuals, centred by rows and columns.
pub struct Kinship(pub(super) LowerHalf);

impl Kinship {
    pub fn from_fn(individuals: &[usize], entry: impl Fn(usize, usize) -> f64) -> Self {
        let n = individuals.len();
        let (mut matrix, mut means) = (LowerHalf::zeros(n), vec![0.0; n]);
        for j in 0..n {
            let column = matrix.column_mut(j);
            for (cell, &individual) in column.iter_mut().zip(&individuals[j..]) {
                *cell = entry(individual, individuals[j]);
            }
            means[j] = (means[j] + sum(column)) / n as f64;
            means[j + 1..].iter_mut().zip(&column[1..]).for_each(|(total, cell)| *total += cell);
        }
        let grand_mean = sum(&means) / n as f64;
        for j in 0..n {
            let shift = means[j] - grand_mean;
            let cells = matrix.column_mut(j).iter_mut();
            cells.zip(&means[j..]).for_each(|(cell, mean)| *cell -= mean + shift);
        }
        Self(matrix)
    }

    pub fn pack(self) -> PackedKinship {
        let mut packed = Triangle::zeros(self.0.size());
        for (j, column) in packed.columns_mut().into_iter().enumerate() {
            column.copy_from_slice(self.0.column(j));
        }
        PackedKinship(packed)
    }
}

/// A kinship in half the room, for a model that holds many at once.
pub struct PackedKinship(Triangle);

impl PackedKinship {
    /// τ, which turns a variance component into a variance of the trait.
    pub fn mean_diagonal(&self) -> f64 {
        self.0.columns().map(|column| column[0]).sum::<f64>() / self.0.size as f64
    }

    pub(super) fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.0.times(vector)
    }

    /// tr(KA), from the lower half of a symmetric A.
    pub(super) fn trace_with(&self, other: &Mat<f64>) -> f64 {
        let term = |(j, own): (usize, &[f64])| {
            2.0 * dot(own, &other.col_as_slice(j)[j..]) - own[0] * other[(j, j)]
        };
        self.0.columns().enumerate().map(term).sum()
    }

    /// The lower half of `identity`·I + Σ weight·K.
    pub(super) fn combine<'a>(
        size: usize,
        identity: f64,
        terms: impl IntoIterator<Item = (f64, &'a Self)>,
    ) -> Mat<f64> {
        let mut matrix = Mat::zeros(size, size);
        matrix.diagonal_mut().fill(identity);
        for (weight, kinship) in terms {
            for (j, column) in kinship.0.columns().enumerate() {
                let cells = &mut matrix.col_as_slice_mut(j)[j..];
                cells.iter_mut().zip(column).for_each(|(cell, k)| *cell += weight * k);
            }
        }
        matrix
    }
}
