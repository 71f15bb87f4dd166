//! Bayes factors as plain doubles, so that their sums are dot products and stay exact.

use std::sync::{Arc, OnceLock};

use super::Evidence;
use crate::numeric::{dot, ln_add_exp, ln_sum_exp};

/// The largest factor is scaled to 2⁴⁹⁰ and not to 1. That uses the upper half of a
/// double's range, and a product of two still fits.
const PEAK: f64 = f64::from_bits((1023 + 490) << 52);
/// Factors further below the peak become zero, so that no product is subnormal and slow.
const LN_SPAN: f64 = 690.0;
/// Next to a sum this large, the terms that became zero are beyond the last digit.
const LEAST_EXACT_SUM: f64 = 1e-270;
/// Up to this share of L1·L2, taking L4 away loses at most one digit.
const SAFE_TO_SUBTRACT: f64 = 0.9;

/// One trait's Bayes factors over a list of variants.
#[derive(Clone, Debug)]
pub struct Scaled {
    ln: Arc<[f64]>,
    ln_peak: f64,
    values: Vec<f64>,
    /// As a multiple of the peak.
    sum: f64,
    ln_sum: f64,
    /// For each variant, the sum of all the others.
    others: OnceLock<Vec<f64>>,
}

impl Scaled {
    pub fn new(ln: Arc<[f64]>) -> Self {
        let ln_peak = ln.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let scale =
            |&ln: &f64| if ln - ln_peak > -LN_SPAN { (ln - ln_peak).exp() * PEAK } else { 0.0 };
        let values = ln.iter().map(scale).collect();
        Self::from_parts(ln, ln_peak, values)
    }

    fn from_parts(ln: Arc<[f64]>, ln_peak: f64, values: Vec<f64>) -> Self {
        let sum = crate::numeric::sum(&values) / PEAK;
        Self { ln_sum: ln_peak + sum.ln(), ln, ln_peak, values, sum, others: OnceLock::new() }
    }

    /// The factors at these indices, with no new exponential unless the peak is left far behind.
    pub fn subset(&self, indices: &[u32]) -> Self {
        let ln = indices.iter().map(|&index| self.ln[index as usize]).collect();
        let values = indices.iter().map(|&index| self.values[index as usize]).collect();
        let subset = Self::from_parts(ln, self.ln_peak, values);
        if subset.sum > 1e-3 { subset } else { Self::new(subset.ln) }
    }

    pub fn ln(&self) -> &[f64] {
        &self.ln
    }

    pub fn ln_sum(&self) -> f64 {
        self.ln_sum
    }

    /// The index of the first largest factor among those that are `eligible`.
    pub fn strongest(&self, eligible: impl Fn(usize) -> bool) -> Option<usize> {
        (0..self.ln.len())
            .filter(|&index| eligible(index))
            .reduce(|best, index| if self.ln[index] > self.ln[best] { index } else { best })
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    fn others(&self) -> &[f64] {
        self.others.get_or_init(|| sums_of_others(&self.values, 0.0, |a, b| a + b))
    }
}

pub fn sums_of_one_pair([a, b]: [&Scaled; 2]) -> Evidence {
    let [ln_l3, ln_l4] = ln_l3_and_l4([a, b], dot(&a.values, &b.values));
    Evidence::new(a.ln.len(), [a.ln_sum, b.ln_sum, ln_l3, ln_l4])
}

/// `product` is the dot product of the two traits' values.
#[inline]
pub fn ln_l3_and_l4([a, b]: [&Scaled; 2], product: f64) -> [f64; 2] {
    let as_multiple_of_peaks = |product: f64| product * (1.0 / PEAK / PEAK);
    let (same, all) = (as_multiple_of_peaks(product), a.sum * b.sum);
    let distinct = if same <= SAFE_TO_SUBTRACT * all {
        all - same
    } else {
        as_multiple_of_peaks(dot(&a.values, b.others()))
    };
    let in_logs = |theirs: &[f64]| ln_sum_exp(a.ln.iter().zip(theirs).map(|(a, b)| a + b));
    let ln_peaks = a.ln_peak + b.ln_peak;
    let ln_l3 = if distinct > LEAST_EXACT_SUM {
        ln_peaks + distinct.ln()
    } else {
        in_logs(&sums_of_others(&b.ln, f64::NEG_INFINITY, ln_add_exp))
    };
    let ln_l4 = if same > LEAST_EXACT_SUM { ln_peaks + same.ln() } else { in_logs(&b.ln) };
    [ln_l3, ln_l4]
}

/// Prefix plus suffix sums, which need no subtraction and so cannot cancel.
fn sums_of_others(terms: &[f64], zero: f64, add: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    let mut before = zero;
    let mut sums: Vec<f64> = terms
        .iter()
        .map(|&term| {
            let next = add(before, term);
            std::mem::replace(&mut before, next)
        })
        .collect();
    let mut after = zero;
    for (sum, &term) in sums.iter_mut().zip(terms).rev() {
        *sum = add(*sum, after);
        after = add(after, term);
    }
    sums
}
