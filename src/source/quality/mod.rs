//! What a feature's rows show about their own worth: which were lost, which could be mended from
//! their other columns, and whether the peak can be seen at all.

mod disagreement;
mod floor;
mod lost_row;
mod mend;
mod reporting;
mod row_check;

pub use floor::{is_machine_floor, may_be_floor};
pub use lost_row::{LostRow, Strength};
pub use reporting::Reporting;
pub use row_check::{Printed, RowCheck};

use crate::results::{HiddenPeak, Repair};

/// About p = 0.1. Nine in ten variants without an effect are weaker, so a complete file has some.
pub const WEAKEST_HIT: f64 = 1.6;

/// A row is counted among its feature's usable rows.
#[derive(Debug, Default)]
pub struct Quality {
    /// One for each variant that shows some strength but has no usable row.
    pub lost: Vec<LostRow>,
    pub repaired: Vec<(usize, Repair)>,
    /// The |z| of rows without a sign. The feature's own z is NaN there.
    pub unsigned: Vec<(usize, f64)>,
    pub hidden_peak: Option<HiddenPeak>,
    /// Whether rounding leaves the lead's Bayes factor in some doubt, though not enough to withhold.
    pub has_rounded_peak: bool,
    /// The smallest |z|, if even that is significant.
    pub weakest_hit: Option<f64>,
}

/// One feature's usable rows.
pub(super) struct UsableRows<'a> {
    pub z: &'a mut [f64],
    pub se: Option<&'a mut [f64]>,
    pub frequency: Option<&'a [f64]>,
    /// By rising row.
    pub checks: Vec<RowCheck>,
    pub name: &'a dyn Fn(usize) -> String,
}

impl Quality {
    /// Mends the rows where that is possible, and says what is still wrong.
    pub(super) fn of(
        mut rows: UsableRows<'_>,
        mut lost: Vec<LostRow>,
        reporting: Reporting,
    ) -> Self {
        let mut quality = Self::default();
        if let Some(se) = &mut rows.se {
            mend::mend(rows.z, se, &mut rows.checks, &mut lost, reporting);
            let rounding = disagreement::rounding_doubt(rows.z, &rows.checks, reporting);
            quality.has_rounded_peak = rounding.is_some();
            quality.hidden_peak = disagreement::find(rows.z, &rows.checks, reporting, rows.name)
                .or_else(|| rounding?.hidden_peak(rows.name));
        }
        // Only a row that was strong enough to be checked can be at a floor.
        if !rows.checks.is_empty() {
            let floor = floor::find(rows.z, rows.se.as_deref(), rows.frequency, reporting);
            quality.hidden_peak = floor.or(quality.hidden_peak);
        }
        if rows.z.iter().all(|z| z.abs() >= WEAKEST_HIT) {
            quality.weakest_hit = rows.z.iter().map(|z| z.abs()).reduce(f64::min);
        }
        for check in &rows.checks {
            if let Some(repair) = check.repair {
                quality.repaired.push((check.row, repair));
            }
            if !check.has_sign {
                quality.unsigned.push((check.row, rows.z[check.row].abs()));
                rows.z[check.row] = f64::NAN;
            }
        }
        Self { lost, ..quality }
    }
}
