//! The top of a table, from which everything about it is learnt.

use super::names::normalised;
use crate::genome::Build;
use crate::spec::TraitType;
use crate::text::{CellValue, DecimalMark, PackedRows, is_missing};

/// Fewer rows than this could show a pattern, such as one value throughout, by chance.
pub const FEWEST_ROWS: usize = 10;

/// A table's column names and first rows as text, whatever holds it.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub names: Vec<String>,
    pub sample: PackedRows,
    /// The columns whose stored type is neither text nor a number, each with that type.
    pub unreadable: Vec<(usize, String)>,
    pub decimal_mark: DecimalMark,
    /// What the file says of itself, outside its rows.
    pub build: Option<Build>,
    pub kind: Option<TraitType>,
    pub n: Option<f64>,
    pub cases: Option<f64>,
}

impl Header {
    /// The sample's values in a column, without the missing ones.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.cells(column).filter(|value| !is_missing(value.as_bytes()))
    }

    pub fn has_values(&self, column: usize) -> bool {
        self.values(column).next().is_some()
    }

    /// Those of the sample's values that are numbers.
    pub fn numbers(&self, column: usize) -> impl Iterator<Item = f64> {
        self.cells(column).filter_map(|value| self.number(value))
    }

    /// The rows of the sample in which both columns hold a number.
    pub fn number_pairs(&self, first: usize, second: usize) -> impl Iterator<Item = (f64, f64)> {
        let rows = self.cells(first).zip(self.cells(second));
        rows.filter_map(|(first, second)| self.number(first).zip(self.number(second)))
    }

    /// The column with this normalised name.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| normalised(own) == name)
    }

    /// One value for each row of the sample.
    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        (0..self.sample.len()).map(move |row| self.sample.cell(row, column))
    }

    pub(super) fn number(&self, value: &str) -> Option<f64> {
        match self.decimal_mark.parse(value.as_bytes()) {
            CellValue::Number(number) => Some(number),
            CellValue::Missing | CellValue::NotANumber => None,
        }
    }

    pub(super) fn distinct_values(&self, column: usize) -> usize {
        self.values(column).collect::<foldhash::HashSet<_>>().len()
    }
}
