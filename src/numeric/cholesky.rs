//! Small helpers around faer's Cholesky factorisation.

use faer::linalg::solvers::{Llt, Solve};
use faer::{Mat, Side};

/// Solves Ax = b for the `chosen` unknowns, with all others held at 0. Only A's lower half is read.
/// `None` unless the chosen part of A is positive definite.
pub fn solve_for(
    chosen: &[usize],
    a: &dyn Fn(usize, usize) -> f64,
    b: &dyn Fn(usize) -> f64,
) -> Option<Vec<f64>> {
    let part = Mat::from_fn(chosen.len(), chosen.len(), |i, j| a(chosen[i], chosen[j]));
    let right = Mat::from_fn(chosen.len(), 1, |i, _| b(chosen[i]));
    Some(part.llt(Side::Lower).ok()?.solve(right).col_as_slice(0).to_vec())
}

pub fn ln_determinant(factor: &Llt<f64>) -> f64 {
    2.0 * factor.L().diagonal().column_vector().iter().map(|pivot| pivot.ln()).sum::<f64>()
}
