//! Every statistic of a strong row, each with the digits that it was printed to.

use std::f64::consts::LN_10;

use super::Values;
use super::effects::{Estimate, is_for_odds};
use crate::numeric::Z_95;
use crate::results::Repair;
use crate::source::quality::{Printed, RowCheck};
use crate::source::rows::Record;
use crate::source::rows::conventions::Conventions;
use crate::spec::Role;

impl<R: Record> Values<'_, R> {
    #[inline(never)]
    pub fn check(&self, estimate: Option<&Estimate>, conventions: &Conventions) -> RowCheck {
        RowCheck {
            row: 0,
            estimate: estimate.map(|estimate| self.printed_estimate(estimate, conventions)),
            ln_p: self.printed_ln_p(conventions),
            statistic: self.printed_statistic(conventions),
            repair: None,
            has_sign: true,
        }
    }

    /// For a file without effects, whose z-scores may have one decimal beside a precise p-value.
    #[inline(never)]
    pub(super) fn check_score(&self, z: &mut f64, conventions: &Conventions) -> RowCheck {
        let mut check = self.check(None, conventions);
        if let Some(own) = check.statistic.filter(|own| own.value == z.abs())
            && own.value * own.error > 0.25
            && let Some(of_p) = check.z_of_p().filter(|of_p| of_p.error < own.error / 2.0)
            && (of_p.error.max(1e-4)..=own.error + of_p.error)
                .contains(&(of_p.value - own.value).abs())
        {
            *z = of_p.value.copysign(*z);
            check.repair = Some(Repair::Rounded);
        }
        check
    }

    fn printed(&self, role: Role, conventions: &Conventions) -> Option<Printed> {
        Some(conventions.precisions[role as usize].printed(self.number(role).ok()??))
    }

    fn printed_estimate(&self, estimate: &Estimate, conventions: &Conventions) -> [Printed; 2] {
        let Estimate { z, se, se_from } = *estimate;
        let error = |role| self.printed(role, conventions).map(|it| it.error);
        let of_odds = || self.printed(Role::OddsRatio, conventions).map(|it| it.error / it.value);
        let effect_error = error(Role::Beta).or_else(of_odds).unwrap_or(0.0);
        let errors = match se_from {
            Role::Se => [effect_error, error(Role::Se).unwrap_or(0.0)],
            Role::Variance => [effect_error, error(Role::Variance).unwrap_or(0.0) / (2.0 * se)],
            Role::CiLower => {
                [effect_error, self.error_of_width(z * se, conventions) / (2.0 * Z_95)]
            }
            // A standard error that came from the test gives the test's z back, whatever the effect.
            Role::Z | Role::ChiSquared => {
                [self.printed_statistic(conventions).map_or(0.0, |it| it.error * se), 0.0]
            }
            _ => [0.0; 2],
        };
        // An interval of one step in its last digit may have had almost any width.
        let se_error = errors[1].min(0.75 * se);
        [
            Printed { value: (z * se).abs(), error: errors[0] },
            Printed { value: se, error: se_error },
        ]
    }

    fn error_of_width(&self, effect: f64, conventions: &Conventions) -> f64 {
        let Ok(Some(ends)) = self.interval() else { return 0.0 };
        let error = |role: Role, end: f64| {
            let error = conventions.precisions[role as usize].printed(end).error;
            if is_for_odds(effect, ends) { error / end } else { error }
        };
        error(Role::CiLower, ends[0]) + error(Role::CiUpper, ends[1])
    }

    fn printed_ln_p(&self, conventions: &Conventions) -> Option<Printed> {
        let (value, role) = self.stated_ln_p()?;
        let own = self.printed(role, conventions)?;
        let error = match role {
            Role::NegLog10P => own.error * LN_10,
            _ if own.value.is_normal() => own.error / own.value,
            // The digits of a p-value such as 1.2e-400 are not counted, so it is taken to have two.
            _ => 0.05,
        };
        Some(Printed { value, error })
    }

    fn printed_statistic(&self, conventions: &Conventions) -> Option<Printed> {
        let of_z =
            self.printed(Role::Z, conventions).map(|z| Printed { value: z.value.abs(), ..z });
        let of_chi = || {
            let chi = self.printed(Role::ChiSquared, conventions)?;
            Some(Printed { value: chi.value.sqrt(), error: chi.error / (2.0 * chi.value.sqrt()) })
        };
        of_z.or_else(of_chi).filter(|z| z.value.is_finite())
    }
}
