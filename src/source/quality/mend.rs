//! Takes z from a row's test where its effect and standard error are rounded or known to be wrong.

use std::f64::consts::{LN_10, SQRT_2};

use super::floor::may_be_floor;
use super::lost_row::{LostRow, Strength};
use super::reporting::Reporting;
use super::row_check::{Printed, RowCheck};
use crate::results::Repair;

/// Rounding matters once it can move a ln Bayes factor by this much.
const ROUNDING_THAT_MATTERS: f64 = 0.25;
/// Past this, even the p-value of another test orders the variants better than beta and se do.
pub(super) const ROUNDING_THAT_HIDES_A_PEAK: f64 = 5.0;
/// Four significant digits in both beta and se are always taken as they stand.
const ERROR_OF_FOUR_DIGITS: f64 = 1.1e-3;
/// This many of the strongest rows show how a feature's p-values relate to its beta and se.
const REFERENCE_ROWS: usize = 9;

pub(super) fn mend(
    z: &mut [f64],
    se: &mut [f64],
    checks: &mut [RowCheck],
    lost: &mut [LostRow],
    reporting: Reporting,
) {
    forget_floored_p(checks);
    let mut replace = |check: &RowCheck, size: f64| {
        z[check.row] = size.copysign(z[check.row]);
        if let Some([effect, own]) = check.estimate {
            let implied = effect.value / size;
            se[check.row] = match check.repair {
                Some(Repair::Rounded) => {
                    implied.clamp(own.value - own.error, own.value + own.error)
                }
                Some(Repair::MissingEffect) => own.value,
                _ => implied,
            };
        }
    };
    for check in checks.iter_mut().filter(|check| check.repair.is_none()) {
        if let Some((size, repair)) = z_from_statistic(check, reporting) {
            check.repair = Some(repair);
            replace(check, size);
        }
    }
    let has_work = |check: &RowCheck| check.is_recovered() || rounding_matters(check);
    if lost.is_empty() && !checks.iter().any(has_work) {
        return;
    }
    let relation = Relation::of(checks);
    let uses_p = (reporting.has_one_test && relation.is_same_test) || relation.is_very_rounded;
    for check in checks {
        let Some(mut test) = check.z_of_p() else { continue };
        test.value *= relation.z_per_z_of_p;
        if check.is_recovered() && check.statistic.is_none() && !relation.is_same_test {
            replace(check, test.value);
        } else if check.repair.is_none() && uses_p && improves_on_estimate(check, test, 0.05) {
            check.repair = Some(Repair::Rounded);
            replace(check, test.value);
        }
    }
    for row in lost {
        if let Strength::Test { z } = &mut row.strength {
            *z *= relation.z_per_z_of_p.max(1.0);
        }
    }
}

/// A p-value at the file's floor says nothing of the order of its rows.
fn forget_floored_p(checks: &mut [RowCheck]) {
    let ln_p = |check: &RowCheck| check.ln_p.map(|it| it.value);
    let Some(least) = checks.iter().filter_map(ln_p).reduce(f64::min) else { return };
    let is_least = |check: &RowCheck| ln_p(check) == Some(least);
    if may_be_floor(least) && checks.iter().filter(|check| is_least(check)).count() > 1 {
        for check in checks.iter_mut().filter(|check| is_least(check)) {
            check.ln_p = None;
        }
    }
}

/// A better |z| that needs no comparison with other rows.
fn z_from_statistic(check: &RowCheck, reporting: Reporting) -> Option<(f64, Repair)> {
    let own = check.z_of_estimate()?;
    if let Some(statistic) = check.statistic {
        if improves_on_estimate(check, statistic, 0.0) {
            return Some((statistic.value, Repair::Rounded));
        }
        // The statistic and p together outvote the standard error.
        if reporting.has_one_test && !check.agrees_with(statistic, 0.1 + 0.02 * own.value) {
            let is_confirmed = (check.z_of_p()?.value / statistic.value - 1.0).abs() < 0.01;
            return is_confirmed.then_some((statistic.value, Repair::WrongSe));
        }
    }
    // Where p is too small for a double, SAIGE writes a standard error that is √2 too large.
    if check.ln_p?.value < -300.0 * LN_10 {
        let of_p = check.z_of_p()?.value;
        if (of_p / own.value / SQRT_2 - 1.0).abs() < 0.005 {
            return Some((of_p, Repair::WrongSe));
        }
    }
    None
}

/// How far rounding can have moved the row's ln Bayes factor, which is about z²/2.
pub(super) fn rounding_error(check: &RowCheck) -> f64 {
    match check.z_of_estimate() {
        Some(z) if check.repair.is_none() && z.error > ERROR_OF_FOUR_DIGITS * z.value => {
            z.value * z.error
        }
        _ => 0.0,
    }
}

fn rounding_matters(check: &RowCheck) -> bool {
    rounding_error(check) > ROUNDING_THAT_MATTERS
}

/// `slack` is a share of z.
fn improves_on_estimate(check: &RowCheck, test: Printed, slack: f64) -> bool {
    let Some(own) = check.z_of_estimate().filter(|_| rounding_matters(check)) else { return false };
    // A handwritten 0.05 may be exact, and then the test has nothing to add.
    let differs = (test.value - own.value).abs() > test.error.max(1e-4 * own.value);
    differs && test.error < own.error / 2.0 && check.agrees_with(test, slack * own.value)
}

/// How the p-values of the strongest rows relate to their beta and se.
struct Relation {
    is_same_test: bool,
    /// Above 1 for a t-test, whose p-value is larger than the normal distribution's.
    z_per_z_of_p: f64,
    is_very_rounded: bool,
}

impl Relation {
    fn of(checks: &[RowCheck]) -> Self {
        let mut strongest: Vec<(f64, &RowCheck)> = Vec::new();
        for check in checks.iter().filter(|check| check.repair.is_none()) {
            if let Some(ln_p) = check.ln_p {
                strongest.push((ln_p.value, check));
            }
        }
        strongest.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut agreeing, mut ratios) = (0, Vec::new());
        for (_, check) in strongest.iter().take(REFERENCE_ROWS) {
            if let Some((own, test)) = check.z_of_estimate().zip(check.z_of_p()) {
                agreeing += usize::from(check.agrees_with(test, 1e-3 * own.value));
                ratios.push(own.value / test.value);
            }
        }
        let is_same_test = 3 * agreeing >= 2 * ratios.len();
        let is_very_rounded = strongest
            .first()
            .is_some_and(|(_, lead)| rounding_error(lead) > ROUNDING_THAT_HIDES_A_PEAK);
        // The ratio grows with z, so the strongest row's is best unless rounding has spoilt it.
        let ratio = if is_same_test {
            1.0
        } else if is_very_rounded {
            ratios.iter().sum::<f64>() / ratios.len() as f64
        } else {
            ratios[0]
        };
        let z_per_z_of_p = if (0.5..4.0).contains(&ratio) { ratio } else { 1.0 };
        Self { is_same_test, z_per_z_of_p, is_very_rounded }
    }
}
