//! Reductions of slices, always in the same order so that results repeat to the last bit.

/// Σ aᵢ·bᵢ, in eight lanes that the compiler can vectorise.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    debug_assert_eq!(a.len(), b.len());
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn centred(values: &[f64]) -> Vec<f64> {
    // Starting from the first value makes a constant column exactly zero.
    let shifted: Vec<f64> = values.iter().map(|value| value - values[0]).collect();
    let mean = mean(&shifted);
    shifted.iter().map(|value| value - mean).collect()
}

/// The indices of the values, the largest first. Equal values stay in their order.
pub fn falling_order(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    order
}

/// The median of the values that are numbers, if there are any.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().filter(|value| !value.is_nan()).collect();
    values.sort_unstable_by(f64::total_cmp);
    let upper = *values.get(values.len() / 2)?;
    Some((values[(values.len() - 1) / 2] + upper) / 2.0)
}

/// Σ aᵢ, in the same eight lanes.
#[inline]
pub fn sum(values: &[f64]) -> f64 {
    let (blocks, rest) = values.as_chunks::<8>();
    let lanes = blocks
        .iter()
        .fold([0.0; 8], |lanes, block| std::array::from_fn(|lane| lanes[lane] + block[lane]));
    lanes.iter().chain(rest).sum()
}

/// Adds `factor` times `term` to `sum`.
pub fn add_multiple(sum: &mut [f64], factor: f64, term: &[f64]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += factor * term;
    }
}

/// The largest aᵢ², or 0 if there are none.
pub fn largest_square(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).fold(0.0, f64::max)
}
