//! Tells p-values that tie at a floor from those that tie because their variants are in perfect LD.

use std::f64::consts::{LN_2, LN_10};

use super::reporting::Reporting;
use crate::numeric::ln_two_sided_p;
use crate::results::HiddenPeak;

/// Where arithmetic runs out, as a number and its power of ten: 1 − p in a double (also as R prints
/// it), a float, and a double. eQTLGen's floor is 3.27e-310.
const MACHINE_FLOORS: [(f64, f64); 13] = [
    (4.44, -16.0),
    (2.22, -16.0),
    (2.0, -16.0),
    (1.11, -16.0),
    (1.18, -38.0),
    (1.4, -45.0),
    (1.0, -300.0),
    (2.23, -308.0),
    (1.0, -308.0),
    (3.27, -310.0),
    (1.0, -320.0),
    (9.88, -324.0),
    (4.94, -324.0),
];
/// About p = 1e-4, the highest floor in use.
const LEAST_FLOORED_Z: f64 = 3.85;
/// This many ties between variants that are plainly not in perfect LD are a floor, whatever its value.
const TIES_AT_ANY_FLOOR: usize = 5;

/// Whether a p-value is one that programs write in place of any smaller one.
pub fn is_machine_floor(ln_p: f64) -> bool {
    // A z-score with two decimals fixes ln p only this well.
    let tolerance = if ln_p < -600.0 { 0.2 } else { 0.03 };
    MACHINE_FLOORS
        .iter()
        .any(|(digits, power)| (ln_p - digits.ln() - power * LN_10).abs() < tolerance)
}

/// As [`is_machine_floor`], or a round number such as 1e-50 or 5e-8 that a person may have chosen.
pub fn may_be_floor(ln_p: f64) -> bool {
    let is_power_of_ten = |ln: f64| (ln / LN_10 - (ln / LN_10).round()).abs() < 1e-4;
    is_machine_floor(ln_p) || is_power_of_ten(ln_p) || is_power_of_ten(ln_p + LN_2)
}

pub(super) fn find(
    z: &[f64],
    se: Option<&[f64]>,
    frequency: Option<&[f64]>,
    reporting: Reporting,
) -> Option<HiddenPeak> {
    let top = z.iter().fold(0.0, |top, z| z.abs().max(top));
    if top < LEAST_FLOORED_Z {
        return None;
    }
    // A standard error that was worked out from a floored p gives that p back, to its own digits.
    let tie = top * if reporting.has_own_se { 1.0 - 5e-5 } else { 1.0 - 1e-9 };
    let tied: Vec<usize> = (0..z.len()).filter(|&row| z[row].abs() >= tie).collect();
    if tied.len() < 2 {
        return None;
    }
    // Variants in perfect LD have the same standard error, and the same minor allele frequency.
    let precision = |row: usize| match (se, frequency) {
        (Some(se), _) => se[row].powi(-2),
        (None, Some(frequency)) => frequency[row] * (1.0 - frequency[row]),
        (None, None) => f64::NAN,
    };
    let among_tied = spread(tied.iter().map(|&row| precision(row)));
    if among_tied < 1.002 && spread((0..z.len()).map(precision)) > 1.1 {
        return None;
    }
    let ln_p = ln_two_sided_p(top);
    let is_floor = if reporting.has_own_se {
        among_tied >= 1.002 && !reporting.is_rounded && is_machine_floor(ln_p)
    } else {
        let is_round = may_be_floor(ln_p) || (reporting.has_stated_z && is_round_z(top));
        // Where p has one or two digits, a pair of strong rows may have a round one by chance.
        let is_chance = tied.len() == 2 && (top < 5.0 || next_is_round(z, tie));
        is_machine_floor(ln_p)
            || (is_round && !is_chance)
            || (tied.len() >= TIES_AT_ANY_FLOOR && among_tied > 1.2)
    };
    is_floor.then_some(HiddenPeak::Floored { tied: tied.len(), z: top })
}

/// The largest value over the smallest. NaN when none is a number.
fn spread(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().fold(f64::NAN, f64::max) / values.fold(f64::NAN, f64::min)
}

/// A cap on z, such as 8 or 37.5, or on chi-squared, such as 100.
fn is_round_z(z: f64) -> bool {
    let is_whole = |number: f64| (number - number.round()).abs() < 1e-6;
    z >= 8.0 && (is_whole(2.0 * z) || is_whole(z * z / 10.0))
}

/// Whether the strongest row under the tie has a p-value of one digit, or a round z.
fn next_is_round(z: &[f64], tie: f64) -> bool {
    let next = z.iter().map(|z| z.abs()).filter(|&z| z < tie).fold(0.0, f64::max);
    let digits = 10.0_f64.powf((ln_two_sided_p(next) / LN_10 + 1e-9).rem_euclid(1.0));
    is_round_z(next) || (digits - digits.round()).abs() < 1e-4
}
