//! One printed probability, with the digits that it was printed to.

use std::borrow::Cow;

use crate::text::{CellValue, DecimalMark};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PrintedCell {
    Number(PrintedNumber),
    /// Such as `<0.001` or `>99%`.
    Between([f64; 2]),
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PrintedNumber {
    pub value: f64,
    /// The power of ten of its last digit: −2 for both `0.81` and `81%`.
    pub last_place: i32,
    pub significant_digits: i32,
    /// `0` or `1`, which programs print without their decimals; pandas prints `0.0` and `1.0`.
    pub is_bare: bool,
    /// Whether its decimals end in a zero, which shows that the table drops none.
    pub is_padded: bool,
}

/// Below the smallest double.
const UNDERFLOW: i32 = -330;

impl PrintedCell {
    /// `None` for anything but a probability. `is_percent` applies where the cell has no `%` itself.
    pub fn parse(cell: &str, is_percent: bool) -> Option<Self> {
        // A footnote's mark may follow the number.
        let text = as_a_program_writes(cell.trim_end_matches(['*', '†', '‡', ' ']));
        let digits = text.trim_start_matches(['<', '>', '=']);
        let is_percent = is_percent || digits.ends_with('%');
        let digits = digits.trim_end_matches('%');
        let shift = if is_percent { 2 } else { 0 };
        let value = match DecimalMark::Point.parse(digits.as_bytes()) {
            CellValue::Number(number) => number / 10_f64.powi(shift),
            CellValue::Missing => return Some(Self::Empty),
            CellValue::NotANumber => return None,
        };
        // A sum of doubles can pass 1 by a hair.
        if !(0.0..=1.0 + 1e-9).contains(&value) {
            return None;
        }
        let value = value.min(1.0);
        match text.chars().next() {
            Some('<') => return Some(Self::Between([0.0, value])),
            Some('>') => return Some(Self::Between([value, 1.0])),
            _ => {}
        }
        let mantissa = digits.split(['e', 'E', 'x', '×']).next().unwrap_or_default();
        let decimals = mantissa.split_once('.').map_or("", |(_, decimals)| decimals);
        let significant =
            mantissa.trim_start_matches(['0', '.']).bytes().filter(|&it| it != b'.').count() as i32;
        let is_scientific = mantissa.len() < digits.len();
        let last_place = if !is_scientific {
            -(decimals.len() as i32) - shift
        } else if value > 0.0 {
            first_place(value) - significant + 1
        } else {
            UNDERFLOW
        };
        let is_bare = !is_scientific && value.fract() == 0.0 && ["", "0"].contains(&decimals);
        Some(Self::Number(PrintedNumber {
            value,
            last_place,
            significant_digits: significant,
            is_bare,
            is_padded: !is_bare && decimals.ends_with('0'),
        }))
    }
}

/// The power of ten of a positive number's first digit.
pub fn first_place(value: f64) -> i32 {
    (value.log10() + 1e-14).floor() as i32
}

/// `1,2 × 10⁻³` becomes `1.2×10-3`.
fn as_a_program_writes(cell: &str) -> Cow<'_, str> {
    if cell.bytes().all(|byte| byte.is_ascii_graphic() && byte != b',') {
        return cell.into();
    }
    cell.chars().filter_map(plain).collect()
}

/// A whole number, whose thousands may be grouped as in `1,024`.
pub fn whole_number(cell: &str) -> Option<f64> {
    let number: f64 = cell.parse().or_else(|_| cell.replace(',', "").parse()).ok()?;
    (number.fract() == 0.0).then_some(number)
}

/// A character as a program would have written it, or `None` for a space.
fn plain(character: char) -> Option<char> {
    let raised = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|it| it == character);
    match character {
        ',' | '·' => Some('.'),
        '≤' => Some('<'),
        '≥' => Some('>'),
        '⁻' | '−' | '–' | '—' => Some('-'),
        _ if character.is_whitespace() => None,
        _ => Some(raised.map_or(character, |digit| char::from(b'0' + digit as u8))),
    }
}
