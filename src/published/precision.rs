//! The interval that each printed number stands for.
//!
//! Usually its own last digit tells. But R and spreadsheets drop zeros at the end, so in a table
//! rounded to two decimals `0.9` is 0.90 and `1` is 1.00. The rest of the column then tells.

use super::number::{PrintedCell, PrintedNumber, first_place};
use crate::sensitivity::PrintedProbability;

/// With fewer numbers than this, a column alone says too little about a number with few digits.
const FEWEST_FOR_A_HABIT: usize = 10;

/// How the five columns of posteriors were rounded.
pub struct PrintedPrecision {
    columns: [Option<Rounding>; 5],
    drops_zeros: bool,
}

#[derive(Clone, Copy)]
struct Rounding {
    /// The power of ten of the finest digit that is printed.
    last_place: i32,
    /// Absent for a fixed number of decimals.
    significant_digits: Option<i32>,
    numbers: usize,
}

impl PrintedPrecision {
    pub fn of(rows: &[[PrintedCell; 5]]) -> Self {
        let everywhere = Rounding::of(informative(rows.as_flattened()));
        let column = |k: usize| Rounding::of(informative(rows.iter().map(|row| &row[k])));
        Self {
            columns: std::array::from_fn(|k| column(k).or(everywhere)),
            drops_zeros: !informative(rows.as_flattened()).any(|number| number.is_padded),
        }
    }

    pub fn intervals(&self, row: &[PrintedCell; 5]) -> [PrintedProbability; 5] {
        std::array::from_fn(|k| match row[k] {
            PrintedCell::Number(number) => {
                let others = informative(row[..k].iter().chain(&row[k + 1..]));
                let finest = others.map(|other| other.last_place).min();
                let half = 0.5 * 10_f64.powi(self.last_place(number, k, finest));
                let value = number.value;
                let bounds = [(value - half).max(0.0), (value + half).min(1.0)];
                PrintedProbability::Rounded { value, bounds }
            }
            PrintedCell::Between(bounds) => PrintedProbability::Between(bounds),
            PrintedCell::Empty => PrintedProbability::Absent,
        })
    }

    /// A number is never given more decimals than the others in its row have.
    fn last_place(&self, number: PrintedNumber, column: usize, finest_in_row: Option<i32>) -> i32 {
        let Some(rounding) = self.columns[column] else { return number.last_place };
        let is_habit = finest_in_row.is_some() || rounding.numbers >= FEWEST_FOR_A_HABIT;
        if !(number.is_bare || (self.drops_zeros && is_habit)) {
            return number.last_place;
        }
        let mut place = rounding.last_place.max(finest_in_row.unwrap_or(i32::MIN));
        if let Some(digits) = rounding.significant_digits.filter(|_| number.value > 0.0) {
            // Whatever is printed as 1 was just below it, where the first digit is a 9.
            place = place.max(first_place(number.value).min(-1) - digits + 1);
        }
        place.min(number.last_place)
    }
}

impl Rounding {
    fn of<'a>(numbers: impl Iterator<Item = &'a PrintedNumber>) -> Option<Self> {
        let (places, mut digits): (Vec<i32>, Vec<i32>) =
            numbers.map(|it| (it.last_place, it.significant_digits)).unzip();
        let last_place = *places.iter().min()?;
        // Nine in ten numbers that were rounded to some place have a digit there.
        let is_fixed = 2 * places.iter().filter(|&&it| it == last_place).count() >= places.len();
        let median = *digits.select_nth_unstable((places.len() - 1) / 2).1;
        let significant_digits = (!is_fixed).then_some(median);
        Some(Self { last_place, significant_digits, numbers: places.len() })
    }
}

/// The numbers whose digits say how they were rounded.
fn informative<'a>(
    cells: impl IntoIterator<Item = &'a PrintedCell>,
) -> impl Iterator<Item = &'a PrintedNumber> {
    cells.into_iter().filter_map(|cell| match cell {
        PrintedCell::Number(number) if !number.is_bare => Some(number),
        _ => None,
    })
}
