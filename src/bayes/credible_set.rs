use crate::numeric::falling_order;

const COVERAGE: f64 = 0.95;

/// The fewest variants that hold 95% of the probability, the likeliest first.
pub fn credible_set(probabilities: &[f64]) -> Vec<usize> {
    let (mut members, mut coverage) = (Vec::new(), 0.0);
    for variant in falling_order(probabilities) {
        if coverage < COVERAGE && probabilities[variant] > 0.0 {
            coverage += probabilities[variant];
            members.push(variant);
        }
    }
    members
}
