//! A row that lacks a value: what its other columns can restore, and else how strong it looks.
//! These columns were not asked for, so a bad value in one is passed over.

use super::effects::Estimate;
use super::scores::TESTS;
use super::{LARGEST_Z, Values};
use crate::numeric::{ln_two_sided_p, z_from_ln_p};
use crate::results::Repair;
use crate::source::format::Route;
use crate::source::quality::{RowCheck, Strength, is_machine_floor};
use crate::source::rows::Record;
use crate::source::rows::conventions::Conventions;
use crate::spec::Role;

/// |z| at the smallest p-value that a double can hold. A program that writes 0 has passed it.
const Z_OF_UNDERFLOW: f64 = 38.5;
/// A row without a place is looked at more closely when its |z| is above this.
const STRONG_Z: f64 = 4.0;

impl<R: Record> Values<'_, R> {
    /// Any two of the effect, its standard error and its test give the third.
    #[cold]
    pub(super) fn recover(&self, conventions: &Conventions) -> Option<(Estimate, RowCheck)> {
        let effect = self.effect().ok()?.filter(|effect| effect.is_finite());
        let own_se = |role| Some((self.se_from(role, effect).ok()??, role));
        let mut own_ses = [Role::Se, Role::Variance, Role::CiLower].into_iter().filter_map(own_se);
        let own_se = own_ses.find(|(se, _)| se.is_normal());
        let (z, se, se_from) = match (effect, own_se, self.uncapped_test()) {
            (Some(effect), Some((se, role)), _) => (effect / se, se, role),
            (Some(effect), None, Some((z, role))) => (z.copysign(effect), (effect / z).abs(), role),
            (None, Some((se, _)), Some((z, role))) => (z, se, role),
            _ => return None,
        };
        let has_sign = effect.is_some() || se_from == Role::Z;
        if !(se * se).is_normal() || z.abs() > LARGEST_Z || (conventions.needs_signs && !has_sign) {
            return None;
        }
        let estimate = Estimate { z, se, se_from };
        let repair = match effect {
            None => Some(Repair::MissingEffect),
            Some(_) => TESTS.contains(&se_from).then_some(Repair::MissingSe),
        };
        let check = RowCheck { repair, has_sign, ..self.check(Some(&estimate), conventions) };
        Some((estimate, check))
    }

    /// z from the first test that is not at a floor.
    fn uncapped_test(&self) -> Option<(f64, Role)> {
        let is_exact = |z: &f64| z.is_finite() && !is_machine_floor(ln_two_sided_p(*z));
        TESTS.into_iter().find_map(|role| Some((self.z_from(role).ok()?.filter(is_exact)?, role)))
    }

    /// `None` for a row that says nothing of its strength.
    #[cold]
    pub fn strength(&self) -> Option<Strength> {
        match &self.layout.route {
            Route::Signals(_) => return None,
            Route::BayesFactors(role) => {
                let of_z = || Some(Strength::Test { z: self.any_z().ok()??.abs().min(LARGEST_Z) });
                return self
                    .ln_bayes_factor(*role)
                    .ok()?
                    .map(Strength::LnBayesFactor)
                    .or_else(of_z);
            }
            Route::Estimates { se_from } => {
                if let Ok(Estimate { z, se, .. }) = self.estimate(se_from) {
                    return Some(Strength::Estimate { z, se });
                }
            }
            Route::Scores => {}
        }
        if let Some((z, _)) = self.uncapped_test() {
            return Some(Strength::Test { z: z.abs().min(LARGEST_Z) });
        }
        let is_below_bound = self.layout.columns.get(Role::P).is_some_and(|column| {
            self.number_in(column).is_err() && self.record.text(column).starts_with(b"<")
        });
        let least_z = match self.stated_ln_p() {
            Some((floor, _)) => z_from_ln_p(floor),
            None if self.has_p_of_zero() || is_below_bound => Z_OF_UNDERFLOW,
            None => 0.0,
        };
        let has_no_information = matches!(self.number(Role::Se), Ok(Some(f64::INFINITY)));
        match self.effect().ok()?.filter(|effect| effect.is_finite()) {
            // Some programs fill the row of a variant that they did not test with zeros.
            Some(0.0) => None,
            _ if has_no_information => None,
            Some(effect) => {
                Some(Strength::Effect { effect, frequency: self.frequency().ok()?, least_z })
            }
            None => (least_z > 0.0).then_some(Strength::Test { z: least_z }),
        }
    }

    /// A quick first look, for the many rows that no locus wants.
    pub fn may_be_strong(&self) -> bool {
        let z = match &self.layout.route {
            Route::Signals(_) => None,
            Route::BayesFactors(role) => {
                self.ln_bayes_factor(*role).ok().flatten().map(|ln| (2.0 * ln).sqrt())
            }
            Route::Estimates { se_from } if se_from != &[Role::P] => {
                self.estimate(se_from).ok().map(|estimate| estimate.z)
            }
            _ => [Role::Z, Role::ChiSquared].into_iter().find_map(|it| self.z_from(it).ok()?),
        };
        (z.is_some_and(|z| z.abs() > STRONG_Z) || self.has_small_p().is_ok_and(|is_small| is_small))
            && self.exclusion().is_none()
    }
}
