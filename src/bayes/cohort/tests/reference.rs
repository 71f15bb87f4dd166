//! Reads the reference tables.

use std::path::PathBuf;

use crate::source::read_whole;
use crate::text::WholeTable;

pub fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var("COLOC_REPORT_TEST_DATA").unwrap()).join("models").join(name)
}

pub struct ReferenceTable(WholeTable);

impl ReferenceTable {
    pub fn read(name: &str) -> Self {
        Self(read_whole(&path(name).into(), None, &|_| false).unwrap())
    }

    pub fn names(&self) -> &[String] {
        &self.0.names
    }

    pub fn rows(&self) -> impl Iterator<Item = ReferenceRow<'_>> {
        (0..self.0.row_count()).map(|row| ReferenceRow { table: &self.0, row })
    }

    pub fn numbers(&self, name: &str) -> Vec<f64> {
        self.rows().map(|row| row.number(name)).collect()
    }
}

#[derive(Clone, Copy)]
pub struct ReferenceRow<'a> {
    table: &'a WholeTable,
    row: usize,
}

impl<'a> ReferenceRow<'a> {
    pub fn text(&self, name: &str) -> &'a str {
        self.table.text(self.row, self.table.place_of(name).expect(name))
    }

    pub fn number(&self, name: &str) -> f64 {
        self.text(name).parse().unwrap_or(f64::NAN)
    }

    #[track_caller]
    pub fn expect(&self, name: &str, got: f64, tolerance: f64) {
        let expected = self.number(name);
        let row = Vec::from_iter((0..6).map(|column| self.table.text(self.row, column)));
        assert!(is_close(got, expected, tolerance), "{name} is {got}, not {expected}, in {row:?}");
    }
}

pub fn is_close(got: f64, expected: f64, tolerance: f64) -> bool {
    (got - expected).abs() <= tolerance * expected.abs().max(1.0)
}
