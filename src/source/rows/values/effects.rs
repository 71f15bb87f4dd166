//! An effect and its standard error, which may come from a variance, an interval or a test.

use super::{Found, MISSING, Rejection, Values};
use crate::numeric::Z_95;
use crate::source::data::Unusable;
use crate::source::format::interval_ends;
use crate::source::quality::RowCheck;
use crate::source::rows::{BadValue, Conventions, Record};
use crate::spec::Role;

pub struct Estimate {
    pub z: f64,
    pub se: f64,
    /// The column that gave the standard error.
    pub se_from: Role,
}

impl<R: Record> Values<'_, R> {
    /// z and se of a row that needs no second look, as nearly every row is: it has an ordinary
    /// beta and se, and is too weak to be checked.
    #[inline(always)]
    pub(super) fn weak_estimate(&self, conventions: &Conventions) -> Option<(f64, f64)> {
        let (beta, se) = (self.number(Role::Beta).ok()??, self.number(Role::Se).ok()??);
        let z = beta / se;
        let is_weak = (1e-100..1e100).contains(&se) && z.abs() <= conventions.least_checked_z;
        is_weak.then_some((z, se))
    }

    /// z and se of any other row. If it is strong or incomplete, `check` gets its other statistics.
    #[inline(never)]
    pub(super) fn checked_estimate(
        &self,
        se_from: &[Role],
        has_small_p: bool,
        conventions: &Conventions,
        check: &mut Option<RowCheck>,
    ) -> Result<(f64, f64), Rejection> {
        let estimate = match self.estimate(se_from) {
            Err(unusable @ Rejection::Unusable(_)) => {
                let (estimate, own) = self.recover(conventions).ok_or(unusable)?;
                *check = Some(own);
                return Ok((estimate.z, estimate.se));
            }
            estimate => estimate?,
        };
        if has_small_p || estimate.z.abs() > conventions.least_checked_z {
            *check = Some(self.check(Some(&estimate), conventions));
        }
        Ok((estimate.z, estimate.se))
    }

    /// The standard error comes from the first of these columns that has a value.
    pub fn estimate(&self, se_from: &[Role]) -> Result<Estimate, Rejection> {
        let effect = self.effect()?;
        for &role in se_from {
            let Some(se) = self.se_from(role, effect)? else { continue };
            return match effect {
                Some(_) if se * se == 0.0 => Err(Rejection::Unusable(Unusable::ZeroSe)),
                Some(effect) if effect.is_finite() && se.is_finite() => {
                    Ok(Estimate { z: self.bounded(effect / se, role)?, se, se_from: role })
                }
                _ => Err(MISSING),
            };
        }
        Err(MISSING)
    }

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

    pub(super) fn se_from(&self, role: Role, effect: Option<f64>) -> Found {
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
            (Role::CiLower, Some(effect)) => Ok(self.interval()?.map(|ends| {
                let [low, high] = if is_for_odds(effect, ends) { ends.map(f64::ln) } else { ends };
                (high - low).abs() / (2.0 * Z_95)
            })),
            (_, Some(effect)) => Ok(self.z_from(role)?.map(|z| (effect / z).abs())),
        }
    }

    /// The ends of the 95% interval, which may share one column.
    pub(super) fn interval(&self) -> Result<Option<[f64; 2]>, BadValue> {
        let Some(column) = self.layout.joint_interval() else {
            return Ok(self
                .number(Role::CiLower)?
                .zip(self.number(Role::CiUpper)?)
                .map(Into::into));
        };
        let text = String::from_utf8_lossy(self.record.text(column));
        Ok(interval_ends(&self.layout.header, &text))
    }
}

/// An interval may be for the effect or for its odds ratio. It is centred on the right one.
pub(super) fn is_for_odds(effect: f64, ends: [f64; 2]) -> bool {
    let off_centre =
        |[low, high]: [f64; 2]| ((f64::midpoint(low, high) - effect) / (high - low)).abs();
    off_centre(ends.map(f64::ln)) < off_centre(ends)
}
