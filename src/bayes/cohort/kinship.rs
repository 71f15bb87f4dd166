//! How alike every two individuals are across the genome.

use faer::MatRef;

use crate::numeric::{LowerHalf, Triangle, add_multiple, sum};
use crate::parallel;

/// Columns of the kinship that one task computes.
const PANEL: usize = 96;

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
    pub fn add_to_each(sums: Vec<&mut Self>, z: MatRef<f64>) {
        let mut columns: Vec<Vec<&mut [f64]>> = (0..z.nrows()).map(|_| Vec::new()).collect();
        for own in sums {
            own.markers += z.ncols();
            for (copies, column) in columns.iter_mut().zip(own.sum.columns_mut()) {
                copies.push(column);
            }
        }
        parallel::map(columns.chunks_mut(PANEL).enumerate(), |(panel, columns)| {
            let below = z.get(panel * PANEL.., ..);
            let product = below * below.get(..columns.len(), ..).transpose();
            for (j, copies) in columns.iter_mut().enumerate() {
                for column in copies {
                    add_multiple(column, 1.0, &product.col_as_slice(j)[j..]);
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
pub struct Kinship(pub LowerHalf);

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
            add_multiple(&mut means[j + 1..], 1.0, &column[1..]);
        }
        let grand_mean = sum(&means) / n as f64;
        for j in 0..n {
            let shift = means[j] - grand_mean;
            for (cell, mean) in matrix.column_mut(j).iter_mut().zip(&means[j..]) {
                *cell -= mean + shift;
            }
        }
        Self(matrix)
    }

    /// In half the room, for a model that holds many at once.
    pub fn pack(self) -> Triangle {
        let mut packed = Triangle::zeros(self.0.size());
        for (j, column) in packed.columns_mut().into_iter().enumerate() {
            column.copy_from_slice(self.0.column(j));
        }
        packed
    }
}
