use crate::numeric::falling_order;

const COVERAGE: f64 = 0.95;

/// The fewest variants that hold 95% of the probability, the likeliest first.
pub fn credible_set(probabilities: &[f64]) -> Vec<usize> {
    // The variants under this share hold under 1% together, so none of them is needed.
    let least = 0.01 * probabilities.iter().sum::<f64>() / probabilities.len() as f64;
    let candidates =
        Vec::from_iter((0..probabilities.len()).filter(|&it| probabilities[it] > least));
    let shares = Vec::from_iter(candidates.iter().map(|&variant| probabilities[variant]));
    let (mut members, mut coverage) = (Vec::new(), 0.0);
    for place in falling_order(&shares) {
        if coverage < COVERAGE {
            coverage += shares[place];
            members.push(candidates[place]);
        }
    }
    members
}
