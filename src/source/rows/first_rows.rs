//! Learns a file's conventions from its first rows.

use super::conventions::Conventions;
use super::identity::place;
use super::precision::Precision;
use super::record::{Record, TextRecord};
use super::values::Values;
use crate::numeric::{ln_two_sided_p, median};
use crate::source::format::{Layout, Route, interval_ends};
use crate::source::quality::{RowCheck, WEAKEST_HIT};
use crate::spec::Role;

const STATISTICS: [Role; 10] = [
    Role::Beta,
    Role::OddsRatio,
    Role::Se,
    Role::Variance,
    Role::CiLower,
    Role::CiUpper,
    Role::Z,
    Role::ChiSquared,
    Role::P,
    Role::NegLog10P,
];
/// A shorter table was probably typed by hand, and its round numbers are exact.
const FEWEST_ROUNDED_ROWS: usize = 30;
/// In a file whose z-scores are typically off by this much, weak rows are checked too.
const COARSE_Z: f64 = 0.05;

impl Conventions {
    pub fn of(layout: &Layout) -> Self {
        let mut conventions = Self::default();
        let se_from = match &layout.route {
            Route::Estimates { se_from } => &se_from[..],
            Route::Scores => &[],
            Route::BayesFactors(_) | Route::Signals(_) => return conventions,
        };
        for role in STATISTICS {
            if let Some(column) = layout.columns.get(role) {
                let header = &layout.header;
                conventions.precisions[role as usize] = if layout.joint_interval() == Some(column) {
                    let ends = header.values(column).filter_map(|text| interval_ends(header, text));
                    Precision::of(ends.flatten())
                } else {
                    Precision::of(header.numbers(column))
                };
            }
        }
        let mut checks: Vec<RowCheck> = Vec::new();
        for record in first_records(layout) {
            let values = Values { record: &record, layout };
            if values.exclusion().is_none()
                && let Ok(estimate) = values.estimate(se_from)
            {
                checks.push(values.check(Some(&estimate), &conventions));
            }
        }
        let z_errors = checks.iter().filter_map(|check| Some(check.z_of_estimate()?.error));
        let z_error = median(z_errors).unwrap_or(0.0);
        if z_error > COARSE_Z {
            conventions.least_checked_z = 1.0;
        }
        let is_test = |role: &Role| !matches!(role, Role::Se | Role::Variance | Role::CiLower);
        let has_z = layout.columns.has_any(&[Role::Z, Role::ChiSquared]);
        let reporting = &mut conventions.reporting;
        reporting.has_own_se = se_from.last().is_some_and(|role| !is_test(role));
        reporting.has_stated_z = has_z;
        reporting.has_one_test = has_one_test(&checks);
        reporting.is_rounded = z_error > 1e-3 && is_rounded_throughout(&checks);
        conventions.starts_with_hits = starts_with_hits(layout);
        conventions
    }
}

pub(super) fn first_records(layout: &Layout) -> impl Iterator<Item = impl Record> {
    let header = &layout.header;
    (0..header.sample.len()).map(move |row| TextRecord {
        field: move |column: usize| header.sample.cell(row, column).as_bytes(),
        decimal_mark: header.decimal_mark,
    })
}

/// Whether the first rows often step back along the genome, as in a file sorted by id or by p-value.
pub fn is_shuffled(layout: &Layout) -> bool {
    let position = |record| place(&record, layout).ok()?.1;
    let positions: Vec<u32> = first_records(layout).filter_map(position).collect();
    8 * positions.windows(2).filter(|pair| pair[1] < pair[0]).count() > positions.len()
}

/// Whether every one of the first rows that has a test is significant.
pub(super) fn starts_with_hits(layout: &Layout) -> bool {
    let ln_p = |record| Values { record: &record, layout }.significance().ok()?;
    let weakest = ln_two_sided_p(WEAKEST_HIT);
    let mut all = first_records(layout).filter_map(ln_p).peekable();
    all.peek().is_some() && all.all(|ln_p| ln_p <= weakest)
}

/// Nine in ten rows must agree. Strong rows are left out, since there a t-test's p would not.
fn has_one_test(checks: &[RowCheck]) -> bool {
    let (mut compared, mut agreeing) = (0, 0);
    for check in checks {
        if let Some(test) = check.z_of_p().filter(|z| z.value < 4.0) {
            compared += 1;
            agreeing += usize::from(check.agrees_with(test, 0.02 + 0.03 * test.value));
        }
    }
    10 * agreeing >= 9 * compared
}

/// A program that rounds does so to effects and standard errors alike. One standard error for every
/// row, beside effects with more digits, is how data are simulated.
fn is_rounded_throughout(checks: &[RowCheck]) -> bool {
    let estimates: Vec<_> = checks.iter().filter_map(|check| check.estimate).collect();
    let errors = [0, 1].map(|nth| median(estimates.iter().map(|it| it[nth].error)).unwrap_or(0.0));
    estimates.len() >= FEWEST_ROUNDED_ROWS
        && errors[0] >= 0.5 * errors[1]
        && estimates.iter().any(|[_, se]| se.value != estimates[0][1].value)
}

/// The frequency and the standard error of each of the first rows that has an estimate.
pub fn frequencies_and_ses(layout: &Layout, se_from: &[Role]) -> Vec<(Option<f64>, f64)> {
    let of_row = |record| {
        let values = Values { record: &record, layout };
        let estimate = values.estimate(se_from).ok().filter(|_| values.exclusion().is_none())?;
        Some((values.frequency().ok().flatten(), estimate.se))
    };
    first_records(layout).filter_map(of_row).collect()
}
