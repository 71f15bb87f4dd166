//! Several variance components at once, by average-information REML.

use std::f64::consts::TAU;

use faer::linalg::solvers::{DenseSolveCore, Llt, Solve};
use faer::{Mat, Side};
use serde::{Deserialize, Serialize};

use super::Phenotype;
use super::cross_products::CrossProducts;
use crate::numeric::{Triangle, beside, column, dot, ln_determinant};
use crate::parallel;

const MOST_STEPS: usize = 100;
const MOST_HALVINGS: i32 = 20;
/// The search ends when a full step promises less gain in log likelihood than this.
const CONVERGED: f64 = 1e-9;
/// The residual variance stays above this share of the trait's, so that V can be inverted.
const LEAST_RESIDUAL: f64 = 1e-6;

/// A share of a trait's variance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub value: f64,
    /// `None` for an estimate at the edge of its range.
    pub se: Option<f64>,
}

/// The fit of Var(y) = Σ vₖKₖ + vₑI with every v ≥ 0. The residual comes last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Partition {
    pub variances: Vec<f64>,
    pub shares: Vec<Share>,
    pub ln_likelihood: f64,
}

impl Partition {
    /// `None` when the search does not converge.
    pub fn fit(phenotype: &Phenotype, kinships: &[Triangle]) -> Option<Self> {
        let taus: Vec<f64> = kinships.iter().map(Triangle::mean_diagonal).chain([1.0]).collect();
        let (half, residual) = (phenotype.sd * phenotype.sd / 2.0, kinships.len());
        let mut floors = vec![0.0; residual];
        floors.push(LEAST_RESIDUAL * half);
        let even = |tau: &f64| if *tau > 0.0 { half / tau / residual as f64 } else { 0.0 };
        let start = taus[..residual].iter().map(even).chain([half]).collect();
        let mut point = ModelAtVariances::new(phenotype, kinships, start)?;
        for _ in 0..MOST_STEPS {
            let slopes = point.slopes(kinships);
            let (step, information) = slopes.newton_step(&point.variances, &floors);
            if dot(&step, &slopes.gradient) < CONVERGED {
                return Some(point.into_partition(&taus, &information));
            }
            point = (0..MOST_HALVINGS).find_map(|halvings| {
                let moved = |k: usize| point.variances[k] + step[k] * 0.5_f64.powi(halvings);
                let variances = (0..=residual).map(|k| moved(k).max(floors[k])).collect();
                ModelAtVariances::new(phenotype, kinships, variances)
                    .filter(|next| next.ln_likelihood >= point.ln_likelihood - CONVERGED)
            })?;
        }
        None
    }
}

/// The model at one choice of variances.
struct ModelAtVariances {
    variances: Vec<f64>,
    ln_likelihood: f64,
    covariance: Llt<f64>,
    /// U, where P = V⁻¹ − UU′.
    correction: Mat<f64>,
    /// Py.
    weighted_residuals: Vec<f64>,
}

impl ModelAtVariances {
    fn new(phenotype: &Phenotype, kinships: &[Triangle], variances: Vec<f64>) -> Option<Self> {
        let (n, c) = (phenotype.individuals(), phenotype.fixed_effects());
        let covariance = covariance(n, kinships, &variances).llt(Side::Lower).ok()?;
        let solved = covariance.solve(phenotype.columns());
        let (w, y) = phenotype.columns().split_at_col(c);
        let fixed = (w.transpose() * solved.get(.., ..c)).llt(Side::Lower).ok()?;
        let mut correction = solved.get(.., ..c).to_owned();
        fixed.L().solve_lower_triangular_in_place(correction.as_mut().transpose_mut());
        let py = solved.get(.., c..) - &correction * (correction.transpose() * y);
        let deviance = (n - c) as f64 * TAU.ln()
            + ln_determinant(&covariance)
            + ln_determinant(&fixed)
            + (y.transpose() * &py)[(0, 0)];
        let weighted_residuals = py.col_as_slice(0).to_vec();
        let ln_likelihood = -deviance / 2.0;
        Some(Self { variances, ln_likelihood, covariance, correction, weighted_residuals })
    }

    fn slopes(&self, kinships: &[Triangle]) -> Slopes {
        let p = self.covariance.inverse() - &self.correction * self.correction.transpose();
        let py = &self.weighted_residuals;
        // KPy and tr(KP) for each component.
        let mut terms: Vec<(Vec<f64>, f64)> =
            parallel::map(kinships, |k| (k.times(py), k.trace_with(&p)));
        terms.push((py.clone(), p.diagonal().column_vector().sum()));
        let working = beside(&terms.iter().map(|(kpy, _)| column(kpy)).collect::<Vec<_>>());
        Slopes {
            gradient: terms.iter().map(|(kpy, trace)| (dot(py, kpy) - trace) / 2.0).collect(),
            information: working.transpose() * (&p * &working) * 0.5,
        }
    }

    /// The standard errors are the delta method's, over the components that are not at zero.
    fn into_partition(self, taus: &[f64], information: &CrossProducts) -> Partition {
        let total = dot(&self.variances, taus);
        let all = 0..taus.len();
        let share = |k: usize| {
            let value = self.variances[k] * taus[k] / total;
            let slope = |j: usize| taus[j] * (f64::from(j == k) - value) / total;
            let pairs = all.clone().flat_map(|a| all.clone().map(move |b| (a, b)));
            let variance: f64 = pairs
                .filter_map(|(a, b)| Some(slope(a) * information.inverse(a, b)? * slope(b)))
                .sum();
            Share { value, se: information.inverse(k, k).map(|_| variance.max(0.0).sqrt()) }
        };
        let shares = all.clone().map(share).collect();
        Partition { shares, variances: self.variances, ln_likelihood: self.ln_likelihood }
    }
}

/// The lower half of V.
fn covariance(individuals: usize, kinships: &[Triangle], variances: &[f64]) -> Mat<f64> {
    let mut matrix = Mat::zeros(individuals, individuals);
    matrix.diagonal_mut().fill(variances[kinships.len()]);
    for (kinship, &variance) in kinships.iter().zip(variances) {
        kinship.add_to(&mut matrix, variance);
    }
    matrix
}

struct Slopes {
    gradient: Vec<f64>,
    information: Mat<f64>,
}

impl Slopes {
    /// Newton's step with the inverse information behind it, holding still every component
    /// that is on its floor and would be pushed below it.
    fn newton_step(&self, variances: &[f64], floors: &[f64]) -> (Vec<f64>, CrossProducts) {
        let all = 0..variances.len();
        let is_stuck = |k: usize, push: &[f64]| variances[k] <= floors[k] && push[k] <= 0.0;
        let mut free: Vec<usize> = all.clone().filter(|&k| !is_stuck(k, &self.gradient)).collect();
        loop {
            let solved = CrossProducts::new(self.information.clone()).given(free.iter().copied());
            let entry = |a| -> f64 {
                all.clone().filter_map(|b| Some(solved.inverse(a, b)? * self.gradient[b])).sum()
            };
            let step: Vec<f64> = all.clone().map(entry).collect();
            if free.extract_if(.., |k| is_stuck(*k, &step)).count() == 0 {
                return (step, solved);
            }
        }
    }
}
