//! A batch's columns as text or numbers, whatever their stored types.

use std::ops::Range;
use std::sync::OnceLock;

use arrow_array::cast::AsArray;
use arrow_array::types::{
    ArrowPrimitiveType, Decimal32Type, Decimal64Type, Decimal128Type, Decimal256Type, Float16Type,
    Float32Type, Float64Type,
};
use arrow_array::{
    AnyDictionaryArray, Array, ArrayRef, RecordBatch, StringViewArray, downcast_integer_array,
};
use arrow_schema::DataType;

use crate::source::rows::Record;
use crate::text::{CellValue, DecimalMark};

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
        for (&place, array) in places.iter().zip(batch.columns()) {
            columns[place] = Self::new(array);
        }
        columns
    }

    /// Whether a stored type holds text or numbers.
    pub fn can_read(stored_as: &DataType) -> bool {
        use DataType::*;
        match stored_as {
            Null | Boolean | Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => true,
            Dictionary(_, values) => Self::can_read(values),
            List(item) | LargeList(item) => Self::can_read(item.data_type()),
            _ => stored_as.is_numeric() || stored_as.is_string(),
        }
    }

    fn new(array: &ArrayRef) -> Self {
        fn floats<T: ArrowPrimitiveType>(
            array: &ArrayRef,
            convert: impl Fn(T::Native) -> f64,
        ) -> Vec<f64> {
            array.as_primitive::<T>().values().iter().map(|&number| convert(number)).collect()
        }
        let unit = |scale: &i8| 10_f64.powi((*scale).into());
        let mut numbers: Vec<f64> = downcast_integer_array!(
            array => array.values().iter().map(|&number| number as f64).collect(),
            DataType::Float16 => floats::<Float16Type>(array, f64::from),
            DataType::Float32 => floats::<Float32Type>(array, f64::from),
            DataType::Float64 => floats::<Float64Type>(array, f64::from),
            DataType::Decimal32(_, scale) => floats::<Decimal32Type>(array, |it| f64::from(it) / unit(scale)),
            DataType::Decimal64(_, scale) => floats::<Decimal64Type>(array, |it| it as f64 / unit(scale)),
            DataType::Decimal128(_, scale) => floats::<Decimal128Type>(array, |it| it as f64 / unit(scale)),
            DataType::Decimal256(_, scale) => {
                floats::<Decimal256Type>(array, |it| it.to_string().parse().unwrap_or(f64::NAN) / unit(scale))
            }
            _ => return Self::of_other_types(array),
        );
        for (number, is_valid) in numbers.iter_mut().zip(array.nulls().into_iter().flatten()) {
            *number = if is_valid { *number } else { f64::NAN };
        }
        Self::Numbers(numbers, OnceLock::new())
    }

    fn of_other_types(array: &ArrayRef) -> Self {
        fn lossy<'a>(cells: impl Iterator<Item = Option<&'a [u8]>>) -> StringViewArray {
            cells.map(|cell| cell.map(String::from_utf8_lossy)).collect()
        }
        // Several rsIDs of one variant may be stored as a list.
        fn joined(cells: impl Iterator<Item = Option<ArrayRef>>) -> StringViewArray {
            let join = |items: ArrayRef| {
                let column = Column::new(&items);
                (0..items.len()).map(|item| column.shown(item)).collect::<Vec<_>>().join(",")
            };
            cells.map(|cell| cell.map(join)).collect()
        }
        let logical = |is_true: bool| if is_true { "TRUE" } else { "FALSE" };
        Self::Text(match array.data_type() {
            DataType::Utf8View => array.as_string_view().clone(),
            DataType::Utf8 => array.as_string::<i32>().into(),
            DataType::LargeUtf8 => array.as_string::<i64>().into(),
            DataType::Binary => lossy(array.as_binary::<i32>().iter()),
            DataType::LargeBinary => lossy(array.as_binary::<i64>().iter()),
            DataType::BinaryView => lossy(array.as_binary_view().iter()),
            DataType::FixedSizeBinary(_) => lossy(array.as_fixed_size_binary().iter()),
            DataType::Boolean => array.as_boolean().iter().map(|it| it.map(logical)).collect(),
            DataType::List(_) => joined(array.as_list::<i32>().iter()),
            DataType::LargeList(_) => joined(array.as_list::<i64>().iter()),
            DataType::Dictionary(..) => return Self::of_categories(array.as_any_dictionary()),
            _ => return Self::Unused,
        })
    }

    /// R's factors and pandas's categories.
    fn of_categories(array: &dyn AnyDictionaryArray) -> Self {
        if array.values().is_empty() {
            return Self::Unused;
        }
        let keys = array.normalized_keys().into_iter().enumerate();
        let keys = keys.map(|(row, key)| array.is_valid(row).then_some(key));
        match Self::new(array.values()) {
            Self::Text(text) => {
                let value = |key: usize| text.is_valid(key).then(|| text.value(key));
                Self::Text(keys.map(|key| value(key?)).collect())
            }
            Self::Numbers(numbers, text) => Self::Numbers(
                keys.map(|key| key.map_or(f64::NAN, |key| numbers[key])).collect(),
                text,
            ),
            Self::Unused => Self::Unused,
        }
    }

    #[inline]
    fn text(&self, row: usize) -> &[u8] {
        let text = match self {
            Self::Text(text) => text,
            Self::Numbers(numbers, text) => text.get_or_init(|| as_text(numbers)),
            Self::Unused => return &[],
        };
        if text.is_null(row) { &[] } else { text.value(row).as_bytes().trim_ascii() }
    }

    pub fn shown(&self, row: usize) -> String {
        String::from_utf8_lossy(self.text(row)).into_owned()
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

#[derive(Clone, Copy)]
pub struct BatchRow<'a> {
    pub columns: &'a [Column],
    pub row: usize,
    /// For numbers that are stored as text.
    pub decimal_mark: DecimalMark,
}

impl BatchRow<'_> {
    #[inline(never)]
    fn parsed(&self, column: usize) -> CellValue {
        self.decimal_mark.parse(self.text(column))
    }
}

impl Record for BatchRow<'_> {
    #[inline]
    fn text(&self, column: usize) -> &[u8] {
        self.columns[column].text(self.row)
    }

    #[inline(always)]
    fn number(&self, column: usize) -> CellValue {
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

    fn whole_number(&self, column: usize) -> CellValue {
        self.number(column)
    }

    fn decimal_mark(&self) -> DecimalMark {
        self.decimal_mark
    }
}

#[cold]
fn as_text(numbers: &[f64]) -> StringViewArray {
    let mut buffer = zmij::Buffer::new();
    let mut text = arrow_array::builder::StringViewBuilder::with_capacity(numbers.len());
    for &number in numbers {
        let digits = buffer.format(number);
        text.append_value(digits.strip_suffix(".0").unwrap_or(digits));
    }
    text.finish()
}
