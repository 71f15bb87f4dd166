//! Bayes factors that a file gives itself.

use std::f64::consts::LN_10;

use super::{Found, LARGEST_Z, Values};
use crate::source::rows::{BadValue, Record};
use crate::spec::Role;

impl<R: Record> Values<'_, R> {
    #[inline]
    pub(super) fn ln_bayes_factor(&self, role: Role) -> Found {
        let Some(column) = self.layout.columns.get(role) else { return Ok(None) };
        if role != Role::Bf {
            return self.ln_factor_in(column, if role == Role::Log10Bf { LN_10 } else { 1.0 });
        }
        let factor = self.checked(
            role,
            |factor| factor >= 0.0,
            "is not a Bayes factor",
            "if these are logarithms, map the column as `ln_bf` or `log10_bf`",
        )?;
        match factor.map(|factor| self.ln_of(role, factor)) {
            Some(f64::INFINITY) => Err(infinite_factor(column)),
            ln => Ok(ln),
        }
    }

    #[inline]
    pub(super) fn ln_factor_in(&self, column: usize, scale: f64) -> Found {
        match self.number_in(column)? {
            Some(log) if log > LARGEST_Z * LARGEST_Z => Err(infinite_factor(column)),
            log => Ok(log.map(|log| log * scale)),
        }
    }
}

fn infinite_factor(column: usize) -> BadValue {
    BadValue {
        column,
        which: "is an infinite Bayes factor",
        remedy: "give its logarithm, in an `ln_bf` column",
    }
}
