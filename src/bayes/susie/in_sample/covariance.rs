//! The covariance (1 − s)R + sI of z-scores, prepared so that trying another s is cheap.
//!
//! Eigenvalues of R below 1e-8 count as zero. Finding them takes a full eigendecomposition, but
//! most of that work can be skipped when there are none, and a band form of R proves as much.

use std::borrow::Cow;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Mat, Par, Side};
use rayon::prelude::*;

use super::band::Band;
use crate::numeric::{Correlations, Submatrix, add_multiple, dot};

const LEAST_EIGENVALUE: f64 = 1e-8;
/// The band form leaves a factorisation to each trait, so for more traits it is no saving.
const MOST_TRAITS_FOR_BAND: usize = 4;
/// Columns of an inverse that are computed at once.
const TILE: usize = 128;

/// `rotated` holds each trait's z-scores in the basis in which R has the simple form.
pub(super) enum Covariance<'a> {
    Banded {
        ld: Cow<'a, Mat<f64>>,
        z: &'a Mat<f64>,
        band: Band,
        rotated: Mat<f64>,
    },
    /// With fewer people than variants, `vectors` lack the null space. `rest` is z's part in it.
    Spectral {
        values: Vec<f64>,
        vectors: Mat<f64>,
        rotated: Mat<f64>,
        rest: Option<Mat<f64>>,
    },
}

/// What conditioning needs of Ω, the inverse of the covariance.
pub(super) struct Precision {
    pub diagonal: Vec<f64>,
    pub times_z: Vec<f64>,
}

impl<'a> Covariance<'a> {
    /// `z` has a column for each trait.
    pub fn new(ld: Submatrix<'a>, z: &'a Mat<f64>) -> Self {
        let all: Vec<usize> = (0..ld.size()).collect();
        let matrix = match ld.whole {
            Correlations::Columns(columns) if columns.nrows() < ld.size() => {
                return Self::of_few_people(&ld.gather(columns, &all), z);
            }
            Correlations::Matrix(matrix) if matrix.nrows() == ld.size() => Cow::Borrowed(matrix),
            _ => Cow::Owned(ld.block(&all, &all)),
        };
        if z.ncols() <= MOST_TRAITS_FOR_BAND {
            let mut rotated = z.clone();
            let band = Band::reduce(Mat::clone(&matrix), &mut rotated);
            let has_full_rank =
                band.deviance(1.0, -LEAST_EIGENVALUE, rotated.col_as_slice(0)).is_some();
            if has_full_rank {
                return Self::Banded { ld: matrix, z, band, rotated };
            }
        }
        Self::spectral(&matrix, z)
    }

    pub fn spectral(ld: &Mat<f64>, z: &Mat<f64>) -> Self {
        let eigen = ld.self_adjoint_eigen(Side::Lower).expect("correlations are finite");
        let clip = |&value: &f64| if value < LEAST_EIGENVALUE { 0.0 } else { value };
        let values = eigen.S().column_vector().iter().map(clip).collect();
        let vectors = eigen.U().to_owned();
        Self::Spectral { values, rotated: rotate(&vectors, z), vectors, rest: None }
    }

    /// R = X′X has the nonzero eigenvalues of the smaller XX′.
    fn of_few_people(genotypes: &Mat<f64>, z: &Mat<f64>) -> Self {
        let among_people = genotypes * genotypes.transpose();
        let eigen = among_people.self_adjoint_eigen(Side::Lower).expect("genotypes are finite");
        let mut values: Vec<f64> = eigen.S().column_vector().iter().copied().collect();
        let zeros = values.partition_point(|&value| value < LEAST_EIGENVALUE);
        values.drain(..zeros);
        let mut vectors = genotypes.transpose() * eigen.U().get(.., zeros..);
        for (axis, value) in values.iter().enumerate() {
            let length = value.sqrt();
            vectors.col_as_slice_mut(axis).iter_mut().for_each(|entry| *entry /= length);
        }
        let (rotated, mut rest) = (rotate(&vectors, z), z.clone());
        for index in 0..z.ncols() {
            for (axis, along) in rotated.col_as_slice(index).iter().enumerate() {
                add_multiple(rest.col_as_slice_mut(index), -along, vectors.col_as_slice(axis));
            }
        }
        Self::Spectral { values, vectors, rotated, rest: Some(rest) }
    }

    /// −2 ln likelihood of one trait's z-scores, up to a constant.
    pub fn deviance(&self, index: usize, s: f64) -> f64 {
        match self {
            Self::Banded { band, rotated, .. } => {
                band.deviance(1.0 - s, s, rotated.col_as_slice(index)).unwrap_or(f64::MAX)
            }
            Self::Spectral { values, rotated, rest, .. } => {
                let variances = values.iter().map(|value| (1.0 - s) * value + s);
                let term = |(variance, z): (f64, &f64)| variance.ln() + z * z / variance;
                let in_null_space = rest.as_ref().map_or(0.0, |rest| {
                    let rest = rest.col_as_slice(index);
                    (rest.len() - values.len()) as f64 * s.ln() + dot(rest, rest) / s
                });
                variances.zip(rotated.col_as_slice(index)).map(term).sum::<f64>() + in_null_space
            }
        }
    }

    pub fn precision(&self, index: usize, s: f64) -> Precision {
        match self {
            Self::Banded { ld, z, .. } => Precision::by_cholesky(ld, z.col_as_slice(index), s),
            Self::Spectral { values, vectors, rotated, rest } => {
                let size = vectors.nrows();
                let (null_weight, mut times_z) = match rest {
                    Some(rest) => (1.0 / s, rest.col(index).iter().map(|z| z / s).collect()),
                    None => (0.0, vec![0.0; size]),
                };
                let mut diagonal = vec![null_weight; size];
                for (axis, value) in values.iter().enumerate() {
                    let (vector, weight) =
                        (vectors.col_as_slice(axis), 1.0 / ((1.0 - s) * value + s));
                    for (sum, u) in diagonal.iter_mut().zip(vector) {
                        *sum += (weight - null_weight) * u * u;
                    }
                    add_multiple(&mut times_z, weight * rotated[(axis, index)], vector);
                }
                Precision { diagonal, times_z }
            }
        }
    }
}

/// One trait at a time, so that no trait's digits depend on how many others there are.
fn rotate(vectors: &Mat<f64>, z: &Mat<f64>) -> Mat<f64> {
    Mat::from_fn(vectors.ncols(), z.ncols(), |axis, index| {
        dot(vectors.col_as_slice(axis), z.col_as_slice(index))
    })
}

impl Precision {
    /// With covariance LL′, Ω is the inner products of the columns of L⁻¹.
    fn by_cholesky(ld: &Mat<f64>, z: &[f64], s: f64) -> Self {
        let size = z.len();
        let mut factor = Mat::from_fn(size, size, |row, column| {
            (1.0 - s) * ld[(row, column)] + if row == column { s } else { 0.0 }
        });
        let scratch = cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default());
        let mut scratch = MemBuffer::new(scratch);
        let stack = MemStack::new(&mut scratch);
        cholesky_in_place(factor.as_mut(), Default::default(), Par::Seq, stack, Default::default())
            .expect("the band form showed that the matrix is positive definite");
        let mut whitened = Mat::from_fn(size, 1, |row, _| z[row]);
        solve_lower_triangular_in_place(factor.as_ref(), whitened.as_mut(), Par::Seq);
        let tile = |start: usize| {
            let mut inverse = Mat::<f64>::identity(size - start, TILE.min(size - start));
            solve_lower_triangular_in_place(
                factor.get(start.., start..),
                inverse.as_mut(),
                Par::Seq,
            );
            let whitened = &whitened.col_as_slice(0)[start..];
            let columns = (0..inverse.ncols()).map(|column| inverse.col_as_slice(column));
            columns.map(|column| (dot(column, column), dot(column, whitened))).collect::<Vec<_>>()
        };
        let starts = (0..size).into_par_iter().step_by(TILE).with_max_len(1);
        let (diagonal, times_z) = starts.flat_map_iter(tile).unzip();
        Self { diagonal, times_z }
    }
}
