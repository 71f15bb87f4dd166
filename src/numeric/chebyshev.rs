//! A smooth function on [−1, 1] as a sum of Chebyshev polynomials, from its values at a few nodes.
//! The terms shrink geometrically, so the last ones show how good the sum is.

use std::f64::consts::PI;
use std::sync::OnceLock;

use faer::Mat;

use super::vector::dot;

pub const MOST_NODES: usize = 48;

/// The polynomials at one point, then their first and their second derivatives.
pub type Polynomials = [[f64; MOST_NODES]; 3];

pub struct Nodes {
    /// Rising from −1 to 1. A single node stands for a function that is constant.
    pub points: Vec<f64>,
    /// Turns the values at the points into the polynomials' coefficients.
    pub transform: Mat<f64>,
}

impl Nodes {
    pub fn of(count: usize) -> &'static Self {
        static ALL: [OnceLock<Nodes>; MOST_NODES] = [const { OnceLock::new() }; MOST_NODES];
        ALL[count - 1].get_or_init(|| Self::new(count))
    }

    fn new(count: usize) -> Self {
        if count == 1 {
            return Self { points: vec![0.0], transform: Mat::ones(1, 1) };
        }
        let last = count - 1;
        let angle = |node: usize| PI * (last - node) as f64 / last as f64;
        let weight = |nth: usize| if nth == 0 || nth == last { 0.5 } else { 1.0 };
        let entry = |degree: usize, node: usize| {
            2.0 / last as f64 * weight(degree) * weight(node) * (degree as f64 * angle(node)).cos()
        };
        Self {
            points: (0..count).map(|node| angle(node).cos()).collect(),
            transform: Mat::from_fn(count, count, entry),
        }
    }

    pub fn coefficients(&self, values: &[f64]) -> Vec<f64> {
        let of_degree = |degree| {
            (0..values.len()).map(|node| self.transform[(degree, node)] * values[node]).sum()
        };
        (0..values.len()).map(of_degree).collect()
    }
}

/// About the largest error of a sum whose `count` terms, one or at least four, have these sizes.
/// Every other term may vanish by symmetry, so they are looked at in pairs.
pub fn truncation_error(count: usize, size_of_term: impl Fn(usize) -> f64) -> f64 {
    if count == 1 {
        return 0.0;
    }
    let [last, earlier] =
        [1, 3].map(|back| size_of_term(count - back) + size_of_term(count - back - 1) / 4.0);
    // Where the terms shrink slowly, many more of about this size have been left out.
    last * (0.5 + 5.0 * (last / earlier).min(1.0))
}

/// The first `count` polynomials at `x`.
pub fn polynomials(x: f64, count: usize) -> Polynomials {
    let [mut value, mut slope, mut bend] = [[0.0; MOST_NODES]; 3];
    (value[0], value[1], slope[1]) = (1.0, x, 1.0);
    for k in 2..count {
        value[k] = 2.0 * x * value[k - 1] - value[k - 2];
        slope[k] = 2.0 * x * slope[k - 1] - slope[k - 2] + 2.0 * value[k - 1];
        bend[k] = 2.0 * x * bend[k - 1] - bend[k - 2] + 4.0 * slope[k - 1];
    }
    [value, slope, bend]
}

/// A sum's value, first derivative and second derivative.
pub fn evaluate(coefficients: &[f64], polynomials: &Polynomials) -> [f64; 3] {
    polynomials.each_ref().map(|terms| dot(coefficients, &terms[..coefficients.len()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exponential_is_its_own_derivative() {
        let nodes = Nodes::of(16);
        let coefficients =
            nodes.coefficients(&Vec::from_iter(nodes.points.iter().map(|x| x.exp())));
        assert!(truncation_error(16, |k| coefficients[k].abs()) < 1e-14);
        for got in evaluate(&coefficients, &polynomials(0.3, 16)) {
            assert!((got - 0.3_f64.exp()).abs() < 1e-12);
        }
    }
}
