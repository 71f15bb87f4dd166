//! A mixture of zero-mean normal distributions on a grid of scales, fitted by maximum likelihood.
//!
//! Residuals have heavier tails than the model says, and a flip must stand out even from those.

use faer::{Col, Mat};

use crate::numeric::{largest_square, ln_sum_exp, solve_for};

const LEAST_SCALE: f64 = 0.8;
const SCALE_STEP: f64 = 1.05;
/// Added to every weight, as in susieR, so that no residual is impossible.
const LEAST_WEIGHT: f64 = 1e-15;
const MOST_STEPS: usize = 200;
/// A slope of the mean log likelihood that counts as flat.
const FLAT: f64 = 1e-10;

pub(super) struct ScaleMixture {
    /// Each scale with ln(weight / scale).
    components: Vec<(f64, f64)>,
}

impl ScaleMixture {
    pub fn fit(values: &[f64]) -> Self {
        let largest = 2.0 * largest_square(values).sqrt().max(1.0);
        let steps = (largest / LEAST_SCALE).log(SCALE_STEP).ceil() as i32;
        let scales: Vec<f64> = (-steps..=0).map(|step| largest * SCALE_STEP.powi(step)).collect();
        let densities = Mat::from_fn(values.len(), scales.len(), |row, column| {
            // The floor keeps products clear of subnormal numbers.
            (-0.5 * (values[row] / scales[column]).powi(2)).max(-200.0).exp() / scales[column]
        });
        let weights = likeliest_weights(&densities);
        let component =
            |(&scale, weight): (&f64, &f64)| (scale, ((weight + LEAST_WEIGHT) / scale).ln());
        Self { components: scales.iter().zip(weights.iter()).map(component).collect() }
    }

    /// Up to a constant.
    pub fn ln_density(&self, value: f64) -> f64 {
        let term = |(scale, ln_height): &(f64, f64)| ln_height - 0.5 * (value / scale).powi(2);
        ln_sum_exp(self.components.iter().map(term))
    }
}

/// Minimises Σw − mean ln(densities·w) over w ≥ 0, where the weights then sum to 1, by Newton steps.
/// EM would not do: it never brings a weight to zero, and the tails depend on which weights are.
fn likeliest_weights(densities: &Mat<f64>) -> Col<f64> {
    let (count, components) = (densities.nrows() as f64, densities.ncols());
    let loss = |weights: &Col<f64>| {
        weights.sum() - (densities * weights).iter().map(|mixed| mixed.ln()).sum::<f64>() / count
    };
    let mut weights = Col::full(components, 1.0 / components as f64);
    for _ in 0..MOST_STEPS {
        let mixed = densities * &weights;
        let relative = Mat::from_fn(densities.nrows(), components, |row, column| {
            densities[(row, column)] / mixed[row]
        });
        let pull =
            Col::from_fn(components, |column| 2.0 * relative.col(column).sum() / count - 1.0);
        let target = non_negative_minimum(&(relative.transpose() * &relative / count), &pull);
        let step = &target - &weights;
        // The quadratic model holds only while no value's density falls far.
        let fall = (&relative * &step).iter().fold(0.0, |fall: f64, change| fall.max(-change));
        let longest = (0.9 / fall).min(1.0);
        let before = loss(&weights);
        let mut trials =
            (0..30).map(|halvings| &weights + &step * (longest * 0.5_f64.powi(halvings)));
        match trials.find(|trial| loss(trial) < before) {
            Some(better) => weights = better,
            None => break,
        }
    }
    weights
}

/// Minimises ½x′·curvature·x − pull′x over x ≥ 0, by Lawson and Hanson's active set.
fn non_negative_minimum(curvature: &Mat<f64>, pull: &Col<f64>) -> Col<f64> {
    let size = pull.nrows();
    let mut x = Col::<f64>::zeros(size);
    let mut free: Vec<usize> = Vec::new();
    for _ in 0..MOST_STEPS {
        let slope = pull - curvature * &x;
        let held = (0..size).filter(|index| !free.contains(index) && slope[*index] > FLAT);
        let Some(steepest) = held.max_by(|&a, &b| slope[a].total_cmp(&slope[b])) else { break };
        free.push(steepest);
        while !free.is_empty() {
            let Some(best) = solve_for(&free, &|a, b| curvature[(a, b)], &|a| pull[a]) else {
                return x;
            };
            let crossings = free.iter().zip(best.iter()).filter(|(_, best)| **best < 0.0);
            let blocked = crossings
                .map(|(&index, best)| (x[index] / (x[index] - best), index))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let length = blocked.map_or(1.0, |(length, _)| length);
            for (&index, best) in free.iter().zip(best.iter()) {
                x[index] = (x[index] + length * (best - x[index])).max(0.0);
            }
            let Some((_, leaving)) = blocked else { break };
            x[leaving] = 0.0;
            free.retain(|&index| index != leaving);
        }
    }
    x
}
