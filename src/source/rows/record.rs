//! One row, from text, a VCF or Parquet.

use crate::diagnostic::Diagnostic;
use crate::source::format::Layout;
use crate::text::{CellValue, DecimalMark, Fields, is_plain_fraction, plain_integer};

pub trait Record {
    /// A field without padding or quotes. Out of range, it is empty.
    fn text(&self, column: usize) -> &[u8];

    fn number(&self, column: usize) -> CellValue {
        self.decimal_mark().parse(self.text(column))
    }

    fn decimal_mark(&self) -> DecimalMark;

    /// The logarithm of a number that is too small for a double, where the file still has its digits.
    fn ln_of_tiny(&self, column: usize) -> Option<f64> {
        self.decimal_mark().parse_ln(self.text(column))
    }

    /// A position or a count, where it is plain digits and so needs no float.
    #[inline]
    fn plain_digits(&self, _column: usize) -> Option<u32> {
        None
    }

    /// A position or a count, however it is written.
    fn whole_number(&self, column: usize) -> CellValue {
        self.decimal_mark().parse_count(self.text(column))
    }

    /// True if the field is plainly below 1, which spares parsing a p-value only to check it.
    #[inline]
    fn is_plain_fraction(&self, _column: usize) -> bool {
        false
    }
}

/// A row whose fields are text, which `field` hands out.
pub struct TextRecord<'a, F: Fn(usize) -> &'a [u8]> {
    pub field: F,
    pub decimal_mark: DecimalMark,
}

impl<'a, F: Fn(usize) -> &'a [u8]> Record for TextRecord<'a, F> {
    fn text(&self, column: usize) -> &[u8] {
        (self.field)(column)
    }

    fn decimal_mark(&self) -> DecimalMark {
        self.decimal_mark
    }
}

/// A line of a delimited file, whose plain numbers are read the fast way.
pub struct LineRecord<'a> {
    pub fields: Fields<'a>,
    pub decimal_mark: DecimalMark,
}

impl Record for LineRecord<'_> {
    #[inline(always)]
    fn text(&self, column: usize) -> &[u8] {
        self.fields.get(column)
    }

    fn decimal_mark(&self) -> DecimalMark {
        self.decimal_mark
    }

    #[inline(always)]
    fn number(&self, column: usize) -> CellValue {
        self.fields.number(column, self.decimal_mark)
    }

    #[inline(always)]
    fn plain_digits(&self, column: usize) -> Option<u32> {
        let (text, length) = self.fields.onwards_from(column);
        plain_integer(text, length)
    }

    #[inline(always)]
    fn is_plain_fraction(&self, column: usize) -> bool {
        let (text, length) = self.fields.onwards_from(column);
        is_plain_fraction(text, length)
    }
}

/// A value that no row can have. The caller knows the file and the line.
#[derive(Clone, Copy, Debug)]
pub struct BadValue {
    pub column: usize,
    /// Completes "the column holds this value, which …".
    pub which: &'static str,
    pub remedy: &'static str,
}

impl BadValue {
    pub fn not_a_number(column: usize) -> Self {
        Self {
            column,
            which: "is not a number",
            remedy: "correct it, or write NA if it is missing",
        }
    }

    pub fn describe(self, layout: &Layout, value: &str) -> Diagnostic {
        let value: String = value.chars().take(60).collect();
        let name = layout.name(self.column);
        Diagnostic::new(format!(
            "column {} (`{name}`) holds `{value}`, which {}",
            self.column + 1,
            self.which
        ))
        .remedy(self.remedy)
    }
}
