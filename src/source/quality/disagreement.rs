//! Whether beta and se can be trusted to name the lead variant.

use super::mend::{ROUNDING_THAT_HIDES_A_PEAK, rounding_error};
use super::reporting::Reporting;
use super::row_check::RowCheck;
use crate::results::HiddenPeak;

/// A peak with a smaller |z| seldom passes for a signal, whichever variant leads it.
const LEAST_PEAK: f64 = 4.5;
/// Rounding that can move the lead's ln Bayes factor by this much earns a note.
const ROUNDING_TO_NOTE: f64 = 1.0;

/// A t-test's p-values rank the variants as beta and se do, however much weaker they are, and a
/// second test ranks them nearly so. A disagreement is therefore a different lead by a wide margin,
/// or a signal by one statistic and none by the other.
pub(super) fn find(
    z: &[f64],
    checks: &[RowCheck],
    reporting: Reporting,
    name: &dyn Fn(usize) -> String,
) -> Option<HiddenPeak> {
    let ln_p = |check: &RowCheck| check.ln_p.map_or(0.0, |it| it.value);
    let by_estimate = lead(z, checks)?;
    let by_p = checks.iter().min_by(|a, b| ln_p(a).total_cmp(&ln_p(b)))?;
    let [first, second] = [by_estimate, by_p].map(|check| z[check.row].abs());
    let (first_of_p, second_of_p) = (by_estimate.z_of_p()?, by_p.z_of_p()?);
    let peak = first.max(second_of_p.value);
    let margin = if reporting.has_one_test { 0.5 + 0.04 * peak } else { 2.0 + 0.12 * peak };
    let rounding = |check: &RowCheck| rounding_error(check) / z[check.row].abs().max(1.0);
    let lead_of_p = second_of_p.value - first_of_p.value - second_of_p.error - first_of_p.error;
    let lead_of_estimate = first - second - rounding(by_estimate) - rounding(by_p);
    let leads_differ = lead_of_p > 0.1 && lead_of_p + lead_of_estimate > margin;
    let only_p_shows_it = first < LEAST_PEAK && second_of_p.value > first + margin;
    let only_estimate_shows_it = first > 6.0 && first_of_p.value < 3.0;
    if peak < LEAST_PEAK || !(leads_differ || only_p_shows_it || only_estimate_shows_it) {
        return None;
    }
    let (check, z, z_from_p) = if first - first_of_p.value > second_of_p.value - second {
        (by_estimate, first, first_of_p.value)
    } else {
        (by_p, second, second_of_p.value)
    };
    Some(HiddenPeak::StatisticsDisagree { variant: name(check.row).into(), z, z_from_p })
}

fn lead<'a>(z: &[f64], checks: &'a [RowCheck]) -> Option<&'a RowCheck> {
    checks.iter().max_by(|a, b| z[a.row].abs().total_cmp(&z[b.row].abs()))
}

/// How far another variant's ln Bayes factor could be above the lead's, but for rounding.
#[derive(Clone, Copy)]
pub(super) struct RoundingDoubt {
    lead: usize,
    swing: f64,
    /// The p-value of another test cannot mend the rounding, but it does vouch for the lead.
    has_p: bool,
}

impl RoundingDoubt {
    pub fn hidden_peak(self, name: &dyn Fn(usize) -> String) -> Option<HiddenPeak> {
        // The swing is the sum of two rows' errors.
        (self.swing > 2.0 * ROUNDING_THAT_HIDES_A_PEAK && !self.has_p)
            .then(|| HiddenPeak::TooFewDigits { lead: name(self.lead).into() })
    }
}

/// For a peak whose rounding no p-value or test statistic could mend or confirm.
pub(super) fn rounding_doubt(
    z: &[f64],
    checks: &[RowCheck],
    reporting: Reporting,
) -> Option<RoundingDoubt> {
    let lead = lead(z, checks).filter(|_| reporting.is_rounded)?;
    let is_confirmed = |test| reporting.has_one_test && lead.agrees_with(test, 0.0);
    if z[lead.row].abs() < LEAST_PEAK || lead.statistic.or(lead.z_of_p()).is_some_and(is_confirmed)
    {
        return None;
    }
    let ln_factor = |check: &RowCheck| z[check.row].powi(2) / 2.0;
    let rivals = checks.iter().filter(|check| check.row != lead.row);
    let best_rival = rivals.map(|it| ln_factor(it) + rounding_error(it)).reduce(f64::max)?;
    let swing = best_rival - (ln_factor(lead) - rounding_error(lead));
    (rounding_error(lead) > ROUNDING_TO_NOTE && swing > 0.0).then_some(RoundingDoubt {
        lead: lead.row,
        swing,
        has_p: lead.ln_p.is_some(),
    })
}
