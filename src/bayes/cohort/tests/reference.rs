//! Reads the reference tables.

use std::path::PathBuf;

use crate::source::text::SmallTable;

pub fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var("COLOC_REPORT_TEST_DATA").unwrap()).join("models").join(name)
}

pub struct Table(SmallTable);

impl Table {
    pub fn read(name: &str) -> Self {
        Self(SmallTable::with_header(&path(name).into(), |_| false).unwrap())
    }

    pub fn names(&self) -> &[String] {
        &self.0.names
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.0.rows.iter().map(|row| Row { names: &self.0.names, fields: &row.fields })
    }

    pub fn numbers(&self, name: &str) -> Vec<f64> {
        self.rows().map(|row| row.number(name)).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    names: &'a [String],
    fields: &'a [String],
}

impl<'a> Row<'a> {
    pub fn text(&self, name: &str) -> &'a str {
        &self.fields[self.names.iter().position(|own| own == name).expect(name)]
    }

    pub fn number(&self, name: &str) -> f64 {
        self.text(name).parse().unwrap_or(f64::NAN)
    }

    #[track_caller]
    pub fn expect(&self, name: &str, got: f64, tolerance: f64) {
        let expected = self.number(name);
        let row = &self.fields[..self.fields.len().min(6)];
        assert!(is_close(got, expected, tolerance), "{name} is {got}, not {expected}, in {row:?}");
    }
}

pub fn is_close(got: f64, expected: f64, tolerance: f64) -> bool {
    (got - expected).abs() <= tolerance * expected.abs().max(1.0)
}
