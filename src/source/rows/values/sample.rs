//! A row's allele frequency and sample size.

use super::{Found, Values};
use crate::source::rows::Record;
use crate::spec::Role;

impl<R: Record> Values<'_, R> {
    pub fn frequency(&self) -> Found {
        let frequency = |role| {
            self.checked(
                role,
                |f| (0.0..=1.0).contains(&f),
                "is not a frequency",
                "frequencies lie from 0 to 1; divide percentages by 100",
            )
        };
        if self.layout.columns.has(Role::Frequency) {
            return frequency(Role::Frequency);
        }
        let (cases, controls) =
            (frequency(Role::CaseFrequency)?, frequency(Role::ControlFrequency)?);
        Ok(controls.map(|controls| cases.map_or(controls, |cases| f64::midpoint(cases, controls))))
    }

    pub(super) fn sample_size(&self) -> Found {
        if let Some(n) = self.count(Role::N)? {
            return Ok(Some(n));
        }
        // Some eQTL Catalogue releases have `ac` and `an` swapped, and `an` is never the smaller.
        if let Some(alleles) = self.count(Role::AlleleNumber)? {
            return Ok(Some(alleles.max(self.count(Role::AlleleCount)?.unwrap_or(0.0)) / 2.0));
        }
        Ok(self
            .count(Role::Cases)?
            .zip(self.count(Role::Controls)?)
            .map(|(cases, controls)| cases + controls))
    }

    pub(super) fn count(&self, role: Role) -> Found {
        self.checked(
            role,
            |count| (0.0..1e12).contains(&count),
            "is not a count",
            "correct it, or write NA if it is missing",
        )
    }
}
