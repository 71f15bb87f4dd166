//! LD computed from reference genotypes.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par};

use super::align::AlignedRows;
use super::list::{Signs, VariantList};
use super::{LocusLd, MOST_IN_A_FILE, MOST_IN_A_MATRIX};
use crate::diagnostic::Result;
use crate::genome::Variant;
use crate::numeric::Correlations;
use crate::parallel;
use crate::resource::Resource;
use crate::source::genotypes::{Dosages, Panels};

/// Samples decoded at once, so that a biobank needs no more memory than a small panel.
const SAMPLES_AT_ONCE: usize = 1024;
/// Columns of the matrix in one task.
const TILE: usize = 128;

pub(super) fn read(path: &Resource, traits: &[&[Variant]], panels: &Panels) -> Result<LocusLd> {
    let (people, markers) = panels.read(path, traits)?;
    let (variants, dosages): (_, Vec<Dosages>) =
        markers.into_iter().map(|marker| (marker.variant, marker.dosages)).unzip();
    let list = VariantList {
        path: path.to_path_buf(),
        variants,
        signs: Signs::OwnAlleles,
        lines: Vec::new(),
    };
    // The genotypes may take as much memory as the largest matrix.
    let most = (MOST_IN_A_MATRIX.pow(2) / people.max(1)).clamp(MOST_IN_A_MATRIX, MOST_IN_A_FILE);
    let AlignedRows { rows, mut traits } = AlignedRows::new(&list, traits, most)?;
    let markers = parallel::map(&rows, |&row| Standardised::new(&dosages[row]));
    for variants in &mut traits {
        variants.retain(|aligned| markers[aligned.row].varies());
    }
    // Whichever is smaller is kept.
    let correlations = if people < markers.len() {
        Correlations::Columns(columns(&markers, 0..people))
    } else {
        Correlations::Matrix(matrix(&markers, people))
    };
    Ok(LocusLd { correlations, people: Some(people), has_two_readings: false, traits })
}

/// A marker's dosages, centred and scaled so that their squares sum to 1.
/// A missing call counts as the mean, which keeps the matrix positive semidefinite.
struct Standardised<'a> {
    dosages: &'a Dosages,
    mean: f64,
    /// 0 for a marker that does not vary.
    scale: f64,
}

impl<'a> Standardised<'a> {
    fn new(dosages: &'a Dosages) -> Self {
        let (mean, sum_of_squares) = dosages.mean_and_sum_of_squares();
        // A constant dosage such as 0.1 leaves a sum of squares that is only rounding.
        let scale = if sum_of_squares > 1e-12 { 1.0 / sum_of_squares.sqrt() } else { 0.0 };
        Self { dosages, mean, scale }
    }

    fn varies(&self) -> bool {
        self.scale > 0.0
    }

    fn value(&self, dosage: f64) -> f64 {
        if dosage.is_nan() { 0.0 } else { (dosage - self.mean) * self.scale }
    }
}

fn columns(markers: &[Standardised<'_>], people: Range<usize>) -> Mat<f64> {
    let mut columns = Mat::zeros(people.len(), markers.len());
    for (index, marker) in markers.iter().enumerate() {
        let column = columns.col_as_slice_mut(index);
        marker.dosages.fill(column, people.start, |dosage| marker.value(dosage));
    }
    columns
}

fn matrix(markers: &[Standardised<'_>], people: usize) -> Mat<f64> {
    let size = markers.len();
    let mut sums = Mat::<f64>::zeros(size, size);
    for first in (0..people).step_by(SAMPLES_AT_ONCE) {
        let part = columns(markers, first..people.min(first + SAMPLES_AT_ONCE));
        let (mut rest, mut strips) = (sums.as_mut(), Vec::new());
        for start in (0..size).step_by(TILE) {
            let strip;
            (strip, rest) = rest.split_at_col_mut(TILE.min(size - start));
            strips.push((start, strip.get_mut(start.., ..)));
        }
        parallel::map(strips, |(start, strip)| {
            let (below, own) = (part.get(.., start..), part.subcols(start, strip.ncols()));
            matmul(strip, Accum::Add, below.transpose(), own, 1.0, Par::Seq);
        });
    }
    for column in 0..size {
        for row in 0..column {
            sums[(row, column)] = sums[(column, row)];
        }
    }
    sums
}
