//! A row's test: z, chi-squared, p or -log10 p.

use std::f64::consts::LN_10;

use super::{Found, LARGEST_Z, Rejection, Values};
use crate::numeric::{ln_two_sided_p, z_from_ln_p};
use crate::source::format::Route;
use crate::source::quality::{is_machine_floor, may_be_floor};
use crate::source::rows::{BadValue, Record};
use crate::spec::Role;
use crate::text::CellValue;

/// In the order in which they are trusted.
pub(super) const TESTS: [Role; 4] = [Role::Z, Role::NegLog10P, Role::P, Role::ChiSquared];
/// A row with a p-value under this is checked, whatever its other statistics say.
const SMALL_P: f64 = 1e-4;

impl<R: Record> Values<'_, R> {
    /// z from the first column that gives one, signed by the effect if there is one.
    pub(super) fn score(&self) -> Found {
        for role in TESTS {
            let z = match self.z_from(role) {
                Ok(None) => continue,
                Ok(Some(z)) if z.abs() > 5.0 => self.uncapped(role, z),
                Ok(Some(z)) => z,
                Err(bad) if self.has_p_of_zero() => {
                    self.z_from(Role::ChiSquared)?.filter(|z| z.is_finite()).ok_or(bad)?
                }
                Err(bad) => return Err(bad),
            };
            let effect = if role == Role::Z { None } else { self.effect()? };
            return self.bounded(effect.map_or(z, |effect| z.copysign(effect)), role).map(Some);
        }
        Ok(None)
    }

    /// Where one column stops at a floor or a cap, another may go on.
    fn uncapped(&self, role: Role, z: f64) -> f64 {
        let mut others = TESTS.into_iter().filter(|&it| it != role && self.layout.columns.has(it));
        if others.clone().next().is_none()
            || !((2.0 * z).fract() == 0.0 || may_be_floor(ln_two_sided_p(z)))
        {
            return z;
        }
        let larger = |other: Role| {
            let size = self.z_from(other).ok()??.abs();
            (size.is_finite() && size > z.abs() + 0.05).then_some(size.copysign(z))
        };
        others.find_map(larger).unwrap_or(z)
    }

    /// For plots and directions, beside Bayes factors that are given.
    pub(super) fn any_z(&self) -> Found {
        let from_estimate =
            self.effect()?.zip(self.number(Role::Se)?).map(|(effect, se)| effect / se);
        Ok(from_estimate.or_else(|| self.score().ok()?).filter(|z| z.is_finite()))
    }

    pub(super) fn z_from(&self, role: Role) -> Found {
        match role {
            Role::Z => self.number(role),
            Role::ChiSquared => Ok(self
                .checked(
                    role,
                    |chi| chi >= 0.0,
                    "is negative",
                    "a chi-squared statistic is 0 or more",
                )?
                .map(f64::sqrt)),
            // FinnGen's p underflows where its mlogp does not.
            _ => match self
                .ln_p(role)?
                .map(|ln_p| self.ln_p(Role::NegLog10P).ok().flatten().unwrap_or(ln_p))
            {
                Some(f64::NEG_INFINITY) => Err(self.bad(
                    role,
                    "means p = 0, and the row has no standard error to tell how strong the signal \
                     is",
                    "use a file with beta and se, z, or -log10 p; a p-value may also be written \
                     as 1e-400",
                )),
                ln_p => Ok(ln_p.map(z_from_ln_p)),
            },
        }
    }

    /// ln p from the `p` or the `neg_log10_p` column.
    pub fn ln_p(&self, role: Role) -> Found {
        if role == Role::NegLog10P {
            let sign = self.layout.log10_p_sign;
            return Ok(self
                .checked(
                    role,
                    |log| log * sign <= 1e-9,
                    "means a p-value above 1",
                    "check that this column holds -log10 p",
                )?
                .map(|log| log * sign * LN_10));
        }
        let p = self.checked(
            role,
            |p| (0.0..=1.0).contains(&p),
            "is not a p-value",
            "a p-value lies from 0 to 1; if this is -log10 p, map the column as `neg_log10_p`",
        )?;
        Ok(p.map(|p| self.ln_of(role, p)))
    }

    /// The row's own ln p, where that is a number, and the column that gave it.
    pub fn stated_ln_p(&self) -> Option<(f64, Role)> {
        let stated = |role| Some((self.ln_p(role).ok()??, role)).filter(|it| it.0.is_finite());
        [Role::NegLog10P, Role::P].into_iter().find_map(stated)
    }

    pub(super) fn has_p_of_zero(&self) -> bool {
        let is_zero = |role| matches!(self.ln_p(role), Ok(Some(f64::NEG_INFINITY)));
        is_zero(Role::P) || is_zero(Role::NegLog10P)
    }

    /// This runs on every row, so an ordinary p-value is not even parsed. Beside another statistic
    /// `<1e-300` loses nothing, but 1.5 shows that the row is corrupt.
    #[inline(always)]
    pub(super) fn has_small_p(&self) -> Result<bool, BadValue> {
        let Some(column) = self.layout.columns.get(Role::P) else {
            let log = self.number(Role::NegLog10P).ok().flatten();
            return Ok(log.is_some_and(|log| log.abs() > -SMALL_P.log10()));
        };
        if self.record.is_plain_fraction(column) {
            return Ok(self.record.text(column).starts_with(b"0.0000"));
        }
        match self.record.number(column) {
            CellValue::Number(p) if !(0.0..=1.0).contains(&p) => self.ln_p(Role::P).map(|_| false),
            CellValue::Number(p) => Ok(p < SMALL_P),
            CellValue::Missing | CellValue::NotANumber => Ok(false),
        }
    }

    /// The file's own ln p where it has one that is not at a floor, and else that of z.
    pub fn significance(&self) -> Result<Option<f64>, Rejection> {
        let stated = self.stated_ln_p().map(|(ln_p, _)| ln_p);
        if stated.is_some_and(|ln_p| ln_p > -30.0 || !is_machine_floor(ln_p)) {
            return Ok(stated);
        }
        let z = match &self.layout.route {
            Route::Estimates { se_from } => self.estimate(se_from).map(|it| Some(it.z)),
            Route::Scores => self.score().map_err(Rejection::from),
            Route::BayesFactors(_) | Route::Signals(_) => self.any_z().map_err(Rejection::from),
        };
        match stated {
            Some(floor) => Ok(Some(z.ok().flatten().map_or(floor, ln_two_sided_p).min(floor))),
            None => Ok(z?.map(ln_two_sided_p)),
        }
    }

    #[inline]
    pub(super) fn bounded(&self, z: f64, role: Role) -> Result<f64, BadValue> {
        if z.abs() <= LARGEST_Z {
            Ok(z)
        } else {
            Err(self.bad(
                role,
                "gives a z-score beyond ten million",
                "correct the row, or write NA",
            ))
        }
    }
}
