//! z, se and p by every route: an se may come from an interval, a test statistic or p.

use std::f64::consts::LN_10;

use super::{Found, LARGEST_Z, MISSING, Rejection, Values};
use crate::numeric::{ln_two_sided_p, z_from_ln_p};
use crate::source::data::Unusable;
use crate::source::format::Route;
use crate::source::rows::{BadValue, Record};
use crate::source::text::Cell;
use crate::spec::Role;

/// Half the width of a 95% interval, in standard errors.
const Z_95: f64 = 1.959963984540054;

impl<R: Record> Values<'_, R> {
    /// z and se.
    #[inline]
    pub fn estimate(&self, se_from: &[Role]) -> Result<[f64; 2], Rejection> {
        let effect = self.effect()?;
        if self
            .layout
            .columns
            .get(Role::P)
            .is_some_and(|column| !self.record.is_plain_fraction(column))
        {
            self.check_unused_p()?;
        }
        let mut se = None;
        for &role in se_from {
            se = se.map_or_else(|| self.se_from(role, effect), |se| Ok(Some(se)))?;
        }
        match effect.zip(se) {
            Some((_, se)) if se * se == 0.0 => Err(Rejection::Unusable(Unusable::ZeroSe)),
            Some((effect, se)) if effect.is_finite() && se.is_finite() => {
                Ok([self.bounded(effect / se, se_from[se_from.len() - 1])?, se])
            }
            _ => Err(MISSING),
        }
    }

    #[inline]
    pub fn effect(&self) -> Found {
        if let Some(beta) = self.number(Role::Beta)? {
            return Ok(Some(beta));
        }
        let remedy = "an odds ratio is inverted, not negated, when its alleles are swapped; if \
                      these are log odds, map the column as `beta`";
        Ok(self
            .checked(Role::OddsRatio, |ratio| ratio >= 0.0, "is not an odds ratio", remedy)?
            .map(f64::ln))
    }

    #[inline]
    fn se_from(&self, role: Role, effect: Option<f64>) -> Found {
        let non_negative = || {
            self.checked(
                role,
                |se| se >= 0.0,
                "is negative",
                "a standard error is 0 or more; check that the columns are not swapped",
            )
        };
        match (role, effect) {
            (Role::Se, _) => non_negative(),
            (Role::Variance, _) => Ok(non_negative()?.map(f64::sqrt)),
            (_, None) => Ok(None),
            (Role::CiLower, Some(effect)) => Ok(self
                .number(Role::CiLower)?
                .zip(self.number(Role::CiUpper)?)
                .map(|ends| se_from_interval(effect, ends.into()))),
            (_, Some(effect)) => Ok(self.z_from(role)?.map(|z| (effect / z).abs())),
        }
    }

    /// z from the first column that gives one, signed by the effect if there is one.
    pub(super) fn score(&self) -> Found {
        for role in [Role::Z, Role::NegLog10P, Role::P, Role::ChiSquared] {
            if let Some(z) = self.z_from(role)? {
                self.check_unused_p()?;
                let effect = if role == Role::Z { None } else { self.effect()? };
                return self.bounded(effect.map_or(z, |effect| z.copysign(effect)), role).map(Some);
            }
        }
        Ok(None)
    }

    /// For plots and directions, beside Bayes factors that are given.
    pub(super) fn any_z(&self) -> Found {
        let from_estimate =
            self.effect()?.zip(self.number(Role::Se)?).map(|(effect, se)| effect / se);
        Ok(from_estimate.or_else(|| self.score().ok()?).filter(|z| z.is_finite()))
    }

    fn z_from(&self, role: Role) -> Found {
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

    /// Beside an estimate, `<1e-300` loses nothing, but 1.5 shows that the row is corrupt.
    fn check_unused_p(&self) -> Result<(), BadValue> {
        match self.layout.columns.get(Role::P).map(|column| self.record.number(column)) {
            Some(Cell::Number(p)) if !(0.0..=1.0).contains(&p) => self.ln_p(Role::P).map(drop),
            _ => Ok(()),
        }
    }

    /// The file's own ln p where it has one, and else that of z.
    pub(super) fn significance(&self) -> Result<Option<f64>, Rejection> {
        let stated = [Role::NegLog10P, Role::P]
            .into_iter()
            .find_map(|role| self.ln_p(role).ok().flatten().filter(|ln_p| ln_p.is_finite()));
        Ok(match (stated, &self.layout.route) {
            (Some(ln_p), _) => Some(ln_p),
            (None, Route::Estimates { se_from }) => {
                Some(ln_two_sided_p(self.estimate(se_from)?[0]))
            }
            (None, Route::Scores) => self.score()?.map(ln_two_sided_p),
            (None, _) => self.any_z()?.map(ln_two_sided_p),
        })
    }

    #[inline]
    fn bounded(&self, z: f64, role: Role) -> Result<f64, BadValue> {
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

/// The interval may be for the effect or for its odds ratio; it is centred on the right one.
fn se_from_interval(effect: f64, ends: [f64; 2]) -> f64 {
    let off_centre =
        |[low, high]: [f64; 2]| ((f64::midpoint(low, high) - effect) / (high - low)).abs();
    let in_logs = ends.map(f64::ln);
    let [low, high] = if off_centre(in_logs) < off_centre(ends) { in_logs } else { ends };
    (high - low).abs() / (2.0 * Z_95)
}
