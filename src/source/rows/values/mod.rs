//! The numbers that a plan wants of a row, each checked.

mod checks;
mod effects;
mod exclusion;
mod factors;
mod incomplete;
mod sample;
mod scores;

use super::plan::{Quantity, ReadPlan};
use super::record::{BadValue, Record};
use crate::source::data::Unusable;
use crate::source::format::{Layout, Route};
use crate::source::quality::RowCheck;
use crate::spec::Role;
use crate::text::CellValue;

/// Far past any real statistic, and small enough that its square is an ordinary number.
const LARGEST_Z: f64 = 1e7;

/// Why a row gave no values.
pub(super) enum Rejection {
    Unusable(Unusable),
    Impossible(BadValue),
}

impl From<BadValue> for Rejection {
    fn from(bad: BadValue) -> Self {
        Self::Impossible(bad)
    }
}

const MISSING: Rejection = Rejection::Unusable(Unusable::MissingValue);

/// What is kept of a usable row.
#[derive(Default)]
pub(super) struct RowValues {
    /// The plan's quantities.
    pub numbers: Vec<f64>,
    pub check: Option<RowCheck>,
}

/// One row's numbers. A missing one is `None`.
pub(super) struct Values<'a, R> {
    pub record: &'a R,
    pub layout: &'a Layout,
}

type Found = Result<Option<f64>, BadValue>;

impl<R: Record> Values<'_, R> {
    #[inline(always)]
    pub fn read(&self, plan: &ReadPlan, row: &mut RowValues) -> Result<(), Rejection> {
        let RowValues { numbers: out, check } = row;
        out.clear();
        *check = None;
        if let Some(reason) = self.exclusion() {
            return Err(Rejection::Unusable(reason));
        }
        let conventions = &plan.conventions;
        match (&self.layout.route, plan.quantities.first()) {
            (_, None | Some(Quantity::LnP)) => {}
            (Route::Estimates { se_from }, _) => {
                let has_small_p = self.has_small_p()?;
                let (z, se) = match self.weak_estimate(conventions) {
                    Some(weak) if !has_small_p => weak,
                    _ => self.checked_estimate(se_from, has_small_p, conventions, check)?,
                };
                out.push(z);
                out.push(se);
            }
            (Route::Scores, _) => {
                let mut z = self.score()?.ok_or(MISSING)?;
                self.has_small_p()?;
                if z.abs() > conventions.least_checked_z {
                    *check = Some(self.check_score(&mut z, conventions));
                }
                out.push(z);
            }
            (Route::BayesFactors(role), _) => {
                out.push(self.ln_bayes_factor(*role)?.ok_or(MISSING)?)
            }
            (Route::Signals(signals), _) => {
                for &(_, column) in signals {
                    out.push(self.ln_factor_in(column, 1.0)?.unwrap_or(f64::NAN));
                }
                // FinnGen pads with NA the effects that it did not fit.
                out.iter().find(|value| !value.is_nan()).ok_or(MISSING)?;
            }
        }
        for &quantity in &plan.quantities[out.len()..] {
            out.push(self.optional(quantity)?);
        }
        Ok(())
    }

    /// One of the quantities that are kept beside those that give the Bayes factor.
    fn optional(&self, quantity: Quantity) -> Result<f64, Rejection> {
        let found = match quantity {
            Quantity::Frequency => self.frequency()?,
            Quantity::N => self.sample_size()?,
            Quantity::Cases => self.count(Role::Cases)?,
            Quantity::Weight => {
                let is_weight = |weight| (0.0..f64::INFINITY).contains(&weight);
                let remedy = "weights are 0 or more";
                return self
                    .checked(Role::Weight, is_weight, "is not a weight", remedy)?
                    .ok_or(MISSING);
            }
            Quantity::LnP => return self.significance()?.ok_or(MISSING),
            _ => self.any_z()?,
        };
        Ok(found.unwrap_or(f64::NAN))
    }

    fn ln_of(&self, role: Role, number: f64) -> f64 {
        let in_text = || self.record.ln_of_tiny(self.layout.columns.get(role)?);
        if number.is_normal() { number.ln() } else { in_text().unwrap_or(number.ln()) }
    }

    #[inline(always)]
    fn checked(
        &self,
        role: Role,
        is_possible: impl Fn(f64) -> bool,
        which: &'static str,
        remedy: &'static str,
    ) -> Found {
        match self.number(role)? {
            Some(number) if !is_possible(number) => Err(self.bad(role, which, remedy)),
            number => Ok(number),
        }
    }

    #[inline(always)]
    fn number(&self, role: Role) -> Found {
        let Some(column) = self.layout.columns.get(role) else { return Ok(None) };
        self.number_in(column)
    }

    #[inline(always)]
    fn number_in(&self, column: usize) -> Found {
        match self.record.number(column) {
            CellValue::Number(number) => Ok(Some(number)),
            CellValue::Missing => Ok(None),
            CellValue::NotANumber => Err(BadValue::not_a_number(column)),
        }
    }

    fn bad(&self, role: Role, which: &'static str, remedy: &'static str) -> BadValue {
        BadValue { column: self.layout.columns.get(role).unwrap_or(0), which, remedy }
    }
}
