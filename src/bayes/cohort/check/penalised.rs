//! Ridge and lasso paths. Both minimise RSS/(2n) plus a penalty on the terms alone.

use faer::Mat;

use super::design::Design;
use crate::numeric::{dot, solve_for};

const MOST_SWEEPS: usize = 2_000;
/// Descent alone is slow among correlated variants, so this often an exact step is taken.
const SWEEPS_BETWEEN_JUMPS: usize = 10;
/// Descent ends when no move changes the fit by this share of the response's variance.
const CONVERGED: f64 = 1e-20;

/// A regression reduced to its terms' cross-products, divided by n.
pub struct Penalised {
    gram: Mat<f64>,
    with_response: Vec<f64>,
    response_variance: f64,
}

impl Penalised {
    /// From a design whose fixed effects have been regressed out.
    pub fn new(design: &Design) -> Self {
        let products = design.columns.transpose() * &design.columns / design.rows() as f64;
        let y = design.response();
        Self {
            gram: products.get(..y, ..y).to_owned(),
            with_response: products.col_as_slice(y)[..y].to_vec(),
            response_variance: products[(y, y)],
        }
    }

    /// The smallest penalty at which the lasso keeps no term.
    pub fn emptying_penalty(&self) -> f64 {
        self.with_response.iter().fold(0.0, |top, product| product.abs().max(top))
    }

    /// Every coefficient under the penalty (λ/2)·Σθ², for each λ.
    pub fn ridge_path(&self, penalties: &[f64]) -> Vec<Vec<f64>> {
        let all: Vec<usize> = (0..self.gram.ncols()).collect();
        let fit = |&penalty: &f64| {
            let entry = |a: usize, b: usize| self.gram[(a, b)] + if a == b { penalty } else { 0.0 };
            solve_for(&all, &entry, &|j| self.with_response[j]).unwrap_or(vec![0.0; all.len()])
        };
        penalties.iter().map(fit).collect()
    }

    /// Every coefficient under the penalty λ·Σ|θ|, for each λ from the largest down.
    pub fn lasso_path(&self, penalties: &[f64]) -> Vec<Vec<f64>> {
        let tolerance = CONVERGED * self.response_variance;
        let mut slopes = vec![0.0; self.gram.ncols()];
        let fit = |&penalty: &f64| {
            for sweep in 1..=MOST_SWEEPS {
                if self.descend(&mut slopes, penalty) <= tolerance {
                    break;
                }
                if sweep % SWEEPS_BETWEEN_JUMPS == 0 {
                    self.jump(&mut slopes, penalty);
                }
            }
            slopes.clone()
        };
        penalties.iter().map(fit).collect()
    }

    /// One sweep of coordinate descent. Returns the largest squared change in the fit.
    fn descend(&self, slopes: &mut [f64], penalty: f64) -> f64 {
        let mut largest: f64 = 0.0;
        for j in (0..slopes.len()).filter(|&j| self.gram[(j, j)] > 0.0) {
            let (old, own) = (slopes[j], self.gram[(j, j)]);
            let fitted = dot(self.gram.col_as_slice(j), slopes);
            let pull = self.with_response[j] - fitted + own * old;
            slopes[j] = (pull - pull.clamp(-penalty, penalty)) / own;
            largest = largest.max(own * (slopes[j] - old).powi(2));
        }
        largest
    }

    /// Moves towards the exact solution for the present signs, until one of them would change.
    fn jump(&self, slopes: &mut [f64], penalty: f64) {
        let active: Vec<usize> = (0..slopes.len()).filter(|&j| slopes[j] != 0.0).collect();
        let pull = |j: usize| self.with_response[j] - penalty * slopes[j].signum();
        let Some(target) = solve_for(&active, &|a, b| self.gram[(a, b)], &pull) else { return };
        let crossing =
            |(&j, to): (&usize, &f64)| (slopes[j] * to < 0.0).then(|| slopes[j] / (slopes[j] - to));
        let reach = active.iter().zip(&target).filter_map(crossing).fold(1.0, f64::min);
        for (&j, to) in active.iter().zip(target) {
            slopes[j] += reach * (to - slopes[j]);
        }
    }
}
