//! A batch's columns as text or numbers, whatever their stored types.

use std::ops::Range;
use std::sync::OnceLock;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, RecordBatch, StringViewArray, downcast_integer_array};
use arrow_schema::DataType;

use crate::source::rows::Record;
use crate::source::text::{Cell, DecimalMark};

pub enum Column {
    Text(StringViewArray),
    /// NaN where null. Their text is made only if asked for, as for a numeric chromosome.
    Numbers(Vec<f64>, OnceLock<StringViewArray>),
    Unused,
}

impl Column {
    /// The batch's columns, each at its place in the whole file.
    pub fn all(batch: &RecordBatch, places: &[usize], width: usize) -> Vec<Self> {
        let mut columns: Vec<Self> = (0..width).map(|_| Self::Unused).collect();
        places
            .iter()
            .zip(batch.columns())
            .for_each(|(&place, array)| columns[place] = Self::new(array));
        columns
    }

    fn new(array: &ArrayRef) -> Self {
        let mut numbers: Vec<f64> = downcast_integer_array!(
            array => array.values().iter().map(|&number| number as f64).collect(),
            DataType::Float32 => array.as_primitive::<Float32Type>().values().iter().map(|&number| number.into()).collect(),
            DataType::Float64 => array.as_primitive::<Float64Type>().values().to_vec(),
            DataType::Utf8View => return Self::Text(array.as_string_view().clone()),
            _ => return Self::Unused,
        );
        for (number, is_valid) in numbers.iter_mut().zip(array.nulls().into_iter().flatten()) {
            *number = if is_valid { *number } else { f64::NAN };
        }
        Self::Numbers(numbers, OnceLock::new())
    }

    /// How many of these rows, from the first, are plainly the same as the row `lag` above.
    /// Long texts count only if they are one entry of a dictionary.
    #[inline]
    pub fn repeating(&self, rows: Range<usize>, lag: usize) -> usize {
        let above = rows.start - lag..rows.end - lag;
        match self {
            Self::Text(text) => {
                let pairs = text.views()[rows.clone()].iter().zip(&text.views()[above]);
                let same = pairs.take_while(|(own, above)| own == above).count();
                let is_same = |&row: &usize| text.is_null(row) == text.is_null(row - lag);
                if text.null_count() == 0 {
                    same
                } else {
                    rows.take(same).take_while(is_same).count()
                }
            }
            Self::Numbers(numbers, _) => {
                let pairs = numbers[rows].iter().zip(&numbers[above]);
                pairs.take_while(|(own, above)| own.to_bits() == above.to_bits()).count()
            }
            Self::Unused => rows.len(),
        }
    }
}

pub struct Row<'a> {
    pub columns: &'a [Column],
    pub row: usize,
}

impl Row<'_> {
    #[inline(never)]
    fn parsed(&self, column: usize) -> Cell {
        DecimalMark::Point.parse(self.text(column))
    }

    pub fn shown(&self, column: usize) -> String {
        String::from_utf8_lossy(self.text(column)).into_owned()
    }
}

impl Record for Row<'_> {
    #[inline]
    fn text(&self, column: usize) -> &[u8] {
        let text = match &self.columns[column] {
            Column::Text(text) => text,
            Column::Numbers(numbers, text) => text.get_or_init(|| spelled(numbers)),
            Column::Unused => return &[],
        };
        if text.is_null(self.row) { &[] } else { text.value(self.row).as_bytes() }
    }

    #[inline(always)]
    fn number(&self, column: usize) -> Cell {
        match &self.columns[column] {
            Column::Numbers(numbers, _) => numbers[self.row].into(),
            _ => self.parsed(column),
        }
    }

    #[inline]
    fn plain_digits(&self, column: usize) -> Option<u32> {
        let Column::Numbers(numbers, _) = &self.columns[column] else { return None };
        Some(numbers[self.row] as u32).filter(|&whole| f64::from(whole) == numbers[self.row])
    }

    fn ln_of_tiny(&self, column: usize) -> Option<f64> {
        DecimalMark::Point.parse_ln(self.text(column))
    }
}

#[cold]
fn spelled(numbers: &[f64]) -> StringViewArray {
    let mut buffer = zmij::Buffer::new();
    let mut text = arrow_array::builder::StringViewBuilder::with_capacity(numbers.len());
    for &number in numbers {
        let digits = buffer.format(number);
        text.append_value(digits.strip_suffix(".0").unwrap_or(digits));
    }
    text.finish()
}
