//! A symmetric matrix rotated until it is zero away from the diagonal.
//!
//! Unlike the tridiagonal form, the band form is reached almost wholly by matrix products, which
//! run several times faster. It has the same determinant, also after adding a multiple of I.
//! `benches/fine_mapping.py` sets it against the eigendecomposition.

use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::prelude::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::numeric::{add_multiple, dot};

/// Diagonals kept below the main one.
const WIDTH: usize = 32;
/// Columns of one task. Only the lower triangle and the tiles on the diagonal are kept current.
const TILE: usize = 128;

pub(super) struct Band {
    /// Each row's entries up to the diagonal, with zeros before the first column.
    rows: Vec<[f64; WIDTH + 1]>,
}

impl Band {
    /// Q′·matrix·Q for an orthogonal Q. `vectors` become Q′·vectors.
    pub fn reduce(mut matrix: Mat<f64>, vectors: &mut Mat<f64>) -> Self {
        let size = matrix.nrows();
        for start in (WIDTH..size).step_by(WIDTH) {
            let reflectors = Reflectors::clearing(&mut matrix, start);
            reflectors.rotate_both_sides(matrix.get_mut(start.., start..));
            let mut vectors = vectors.get_mut(start.., ..);
            vectors -= &reflectors.directions * (reflectors.scaled.transpose() * vectors.rb());
        }
        let entry = |row: usize, place: usize| {
            (row + place).checked_sub(WIDTH).map_or(0.0, |column| matrix[(row, column)])
        };
        Self { rows: (0..size).map(|row| std::array::from_fn(|place| entry(row, place))).collect() }
    }

    /// ln det C + z′C⁻¹z for C = scale·self + shift·I, if that is positive definite.
    pub fn deviance(&self, scale: f64, shift: f64, z: &[f64]) -> Option<f64> {
        // Rows of the Cholesky factor with the diagonal inverted, after rows that stand for nothing.
        let mut factor = vec![[0.0; WIDTH + 1]; WIDTH];
        let mut whitened = vec![0.0; WIDTH];
        let mut deviance = 0.0;
        for (index, (entries, z)) in self.rows.iter().zip(z).enumerate() {
            let mut row = [0.0; WIDTH + 1];
            for (place, above) in factor[index..].iter().enumerate() {
                let known = dot(&row[..place], &above[WIDTH - place..WIDTH]);
                row[place] = (scale * entries[place] - known) * above[WIDTH];
            }
            let pivot = scale * entries[WIDTH] + shift - dot(&row, &row);
            if pivot.is_nan() || pivot <= 0.0 {
                return None;
            }
            row[WIDTH] = 1.0 / pivot.sqrt();
            let white = (z - dot(&row[..WIDTH], &whitened[index..])) * row[WIDTH];
            deviance += pivot.ln() + white * white;
            whitened.push(white);
            factor.push(row);
        }
        Some(deviance)
    }
}

/// A product of Householder reflections, Q = I − scaled·directions′.
struct Reflectors {
    directions: Mat<f64>,
    scaled: Mat<f64>,
}

impl Reflectors {
    /// Clears what lies outside the band in the columns just before `start`.
    fn clearing(matrix: &mut Mat<f64>, start: usize) -> Self {
        let height = matrix.nrows() - start;
        let mut directions = Mat::zeros(height, WIDTH.min(height));
        for step in 0..directions.ncols() {
            let (column, top) = (start - WIDTH + step, start + step);
            let direction = &mut directions.col_as_slice_mut(step)[step..];
            if !aim(direction, &matrix.col_as_slice(column)[top..]) {
                continue;
            }
            for later in column..start {
                let later = &mut matrix.col_as_slice_mut(later)[top..];
                add_multiple(later, -dot(direction, later), direction);
            }
        }
        // Q = I − V·T⁻¹·V′, where T is the upper triangle of V′V with ones on its diagonal.
        let mut triangle = directions.transpose() * &directions;
        triangle.diagonal_mut().fill(1.0);
        let mut scaled = directions.clone();
        solve_lower_triangular_in_place(
            triangle.as_ref(),
            scaled.as_mut().transpose_mut(),
            Par::Seq,
        );
        Self { directions, scaled }
    }

    /// A becomes Q′AQ, which is A − VW′ − WV′.
    fn rotate_both_sides(&self, mut matrix: MatMut<f64>) {
        let (v, size) = (&self.directions, matrix.nrows());
        // Tiles are counted from the last column, so they stay in place as the matrix shrinks.
        let first = (size - 1) % TILE + 1;
        let mut w = symmetric_product(matrix.rb(), self.scaled.as_ref(), first);
        let overlap = self.scaled.transpose() * &w;
        matmul(&mut w, Accum::Add, v, &overlap, -0.5, Par::Seq);
        let (left, right): (Mat<f64>, Mat<f64>) = (faer::concat![[v, w]], faer::concat![[w, v]]);
        strips(matrix.rb_mut(), first).for_each(|(start, strip)| {
            let right = right.subrows(start, strip.ncols()).transpose();
            matmul(
                strip.get_mut(start.., ..),
                Accum::Add,
                left.get(start.., ..),
                right,
                -1.0,
                Par::Seq,
            );
        });
    }
}

/// Sets `direction` to the v, of squared length 2, for which I − vv′ turns `column` onto its first
/// axis. False if the column is zero already.
fn aim(direction: &mut [f64], column: &[f64]) -> bool {
    let length = dot(column, column).sqrt();
    if length < 1e-100 {
        return false;
    }
    let scale = 1.0 / (length * (length + column[0].abs())).sqrt();
    add_multiple(direction, scale, column);
    direction[0] += scale * length.copysign(column[0]);
    true
}

fn symmetric_product(lower: MatRef<f64>, right: MatRef<f64>, first: usize) -> Mat<f64> {
    let mut product = Mat::zeros(right.nrows(), right.ncols());
    strips(product.as_mut().transpose_mut(), first).for_each(|(start, strip)| {
        let mut rows = strip.transpose_mut();
        let tile = start..start + rows.nrows();
        let (before, after) = (lower.get(tile.clone(), ..start), lower.get(start.., tile));
        matmul(rows.rb_mut(), Accum::Add, before, right.get(..start, ..), 1.0, Par::Seq);
        matmul(rows, Accum::Add, after.transpose(), right.get(start.., ..), 1.0, Par::Seq);
    });
    product
}

/// The `first` columns and then a tile at a time, each with the index of its first column.
fn strips(
    mut matrix: MatMut<'_, f64>,
    first: usize,
) -> impl ParallelIterator<Item = (usize, MatMut<'_, f64>)> {
    let (mut strips, mut start) = (Vec::new(), 0);
    while matrix.ncols() > 0 {
        let width = if start == 0 { first } else { TILE };
        let (strip, rest) = matrix.split_at_col_mut(width);
        strips.push((start, strip));
        (matrix, start) = (rest, start + width);
    }
    strips.into_par_iter().with_max_len(1)
}
