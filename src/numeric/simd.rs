//! Loops that work on several numbers at a time. The system's `exp` and `ln` take one number a
//! call, so these two are written out as plain arithmetic, which the compiler can vectorise.
//! They are good to about 1e-13, and give the same bits on every processor.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{Level, dispatch};

/// Adding this to a small number leaves the nearest integer in the last bits of the sum.
const ROUNDER: f64 = (3_u64 << 51) as f64;
const MANTISSA_BITS: u32 = 52;

/// Runs `work` with the processor's widest instructions. Mark the closure `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(Level::new(), _ => work())
}

/// eˣ, for x from −700 to 700.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    // x = k·ln 2 + rest, and Taylor's series gives e to the rest.
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    let factorials = [1., 1., 2., 6., 24., 120., 720., 5040., 40320., 362880., 3628800., 39916800.];
    let series = inverse_series(rest, &factorials);
    f64::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << MANTISSA_BITS))
}

/// ln x, for a positive and finite x. Anything under 2e-308 counts as about that much.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    // x = 2ᵏ·m with m near 1, and ln m = 2·atanh((m − 1)/(m + 1)).
    let k = (x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i64 >> MANTISSA_BITS) as u64;
    let m = f64::from_bits(x.to_bits().wrapping_sub(k << MANTISSA_BITS));
    let ratio = (m - 1.0) / (m + 1.0);
    let series = 2.0 * inverse_series(ratio * ratio, &[1., 3., 5., 7., 9., 11., 13., 15.]);
    (f64::from_bits(ROUNDER.to_bits().wrapping_add(k)) - ROUNDER) * LN_2 + ratio * series
}

/// Σ xᵏ/divisorₖ. Terms go four at a time, so that few multiplications wait for one another.
#[inline(always)]
fn inverse_series(x: f64, divisors: &[f64]) -> f64 {
    let (square, mut total) = (x * x, 0.0);
    for [a, b, c, d] in divisors.as_chunks().0.iter().rev() {
        let four = (a.recip() + x * b.recip()) + square * (c.recip() + x * d.recip());
        total = four + total * (square * square);
    }
    total
}

/// The largest of the values that are numbers, or −∞.
#[inline(always)]
pub fn largest(values: &[f64]) -> f64 {
    let higher = |top: f64, &value: &f64| if value > top { value } else { top };
    let (blocks, rest) = values.as_chunks::<8>();
    let mut lanes = [f64::NEG_INFINITY; 8];
    for block in blocks {
        lanes = std::array::from_fn(|lane| higher(lanes[lane], &block[lane]));
    }
    lanes.iter().chain(rest).fold(f64::NEG_INFINITY, higher)
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_and_ln_agree_with_the_system() {
        for step in -7000..=7000 {
            let x = f64::from(step) * 0.1;
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 2e-14 + 2e-16 * x.abs(), "{x}");
            assert!((super::ln(x.exp()) - x).abs() < 5e-14 + 1e-15 * x.abs(), "{x}");
        }
    }
}
