//! Columns of allele frequencies that the common names do not cover, and whose allele each counts.

use super::assign::Assigner;
use super::names;
use crate::spec::Role::*;
use crate::text::CellValue;

/// A column from which the effect allele's frequency can be had.
#[derive(Clone, Copy, Debug)]
pub struct EffectFrequency {
    pub column: usize,
    is_of_other_allele: bool,
}

impl EffectFrequency {
    /// NaN where the cell holds no number.
    #[inline]
    pub fn of(self, cell: CellValue) -> f32 {
        match cell {
            CellValue::Number(frequency) if self.is_of_other_allele => 1.0 - frequency as f32,
            CellValue::Number(frequency) => frequency as f32,
            CellValue::Missing | CellValue::NotANumber => f32::NAN,
        }
    }
}

impl Assigner<'_> {
    /// Takes the PGC's `FRQ_A_1000` and `FRQ_U_2000`, and returns the cases and controls that they count.
    pub fn take_counted_frequencies(&mut self) -> Option<(f64, f64)> {
        let counted = |opening: &str| {
            self.names.iter().enumerate().find_map(|(column, name)| {
                Some((column, name.strip_prefix(opening)?.parse::<u32>().ok()?))
            })
        };
        let ((of_cases, cases), (of_controls, controls)) = (counted("frqa")?, counted("frqu")?);
        self.settle(CaseFrequency, Some(of_cases));
        self.settle(ControlFrequency, Some(of_controls));
        Some((cases.into(), controls.into()))
    }

    /// A reference panel's frequency serves where the study's own is not given.
    pub fn take_panel_frequency(&mut self) {
        let is_frequency = |column: &usize| {
            let mut openings = names::PANEL_FREQUENCIES.split(' ');
            openings.any(|opening| self.names[*column].starts_with(opening))
                && self.header.numbers(*column).all(|number| (0.0..=1.0).contains(&number))
        };
        if let [column] = self.free().filter(is_frequency).collect::<Vec<_>>()[..] {
            self.settle(Frequency, Some(column));
        }
    }

    /// A column that the spec maps, like a minor allele frequency, may be either allele's.
    pub fn effect_frequency(&self) -> Option<EffectFrequency> {
        let role = if self.columns.has(Frequency) { Frequency } else { ControlFrequency };
        let column = self.unmapped(role)?;
        let name = &self.names[column];
        let is_of_either = ["maf", "minor", "raf", "refallele"].iter().any(|it| name.contains(it))
            || (name.contains("alt") && self.columns.has(EffectAllele));
        let counts_second =
            self.columns.get(EffectAllele).is_some_and(|at| self.names[at].ends_with(['2', '0']));
        let of_other_allele = if counts_second {
            "a1freq freq1 freqa1 a1frq frqa1 af1"
        } else {
            names::SECOND_ALLELE_FREQUENCIES
        };
        let is_of_other_allele = names::is_in(of_other_allele, name);
        (!is_of_either).then_some(EffectFrequency { column, is_of_other_allele })
    }
}
