//! How many digits a column is printed with. One cell cannot tell, since `0.01` may be `0.010`
//! without its last zero, and Parquet and workbooks keep no text at all.

use crate::source::quality::Printed;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Precision {
    #[default]
    Full,
    Decimals(i32),
    SignificantDigits(i32),
}

/// A float holds about seven digits, and so many are never worth a second look.
const FULL_DIGITS: i32 = 7;

impl Precision {
    /// What nine in ten of these values fit.
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let (mut digits, mut decimals) = (Vec::new(), Vec::new());
        for value in values.filter(|value| value.is_normal()) {
            let own = significant_digits(value.abs(), 1);
            digits.push(own);
            decimals.push(own - 1 - exponent(value.abs()));
        }
        let [Some(usual_digits), Some(usual_decimals)] = [&mut digits, &mut decimals].map(|all| {
            all.sort_unstable();
            all.get(all.len() * 9 / 10).copied()
        }) else {
            return Self::Full;
        };
        let with_usual_decimals = decimals.iter().filter(|&&own| own == usual_decimals).count();
        if usual_digits >= FULL_DIGITS {
            Self::Full
        } else if 10 * with_usual_decimals >= 7 * decimals.len() {
            Self::Decimals(usual_decimals)
        } else {
            Self::SignificantDigits(usual_digits)
        }
    }

    /// A value of this column, which may have more digits than the column's first rows had.
    pub fn printed(self, value: f64) -> Printed {
        let size = value.abs();
        let last_place = match self {
            Self::Decimals(decimals) if size == 0.0 => -decimals,
            _ if !size.is_normal() => return Printed::exact(value),
            Self::Full => return Printed::exact(value),
            Self::Decimals(decimals) => {
                let exponent = exponent(size);
                exponent + 1 - significant_digits(size, (exponent + decimals + 1).max(1))
            }
            Self::SignificantDigits(digits) => {
                exponent(size) + 1 - significant_digits(size, digits)
            }
        };
        Printed { value, error: 0.5 * 10.0_f64.powi(last_place) }
    }
}

fn exponent(size: f64) -> i32 {
    (size.log10() + 1e-7).floor() as i32
}

/// The fewest digits, from `at_least`, that write this number as well as a float can.
fn significant_digits(size: f64, at_least: i32) -> i32 {
    let mantissa = size / 10.0_f64.powi(exponent(size));
    let fits = |digits: &i32| {
        let whole = mantissa * 10.0_f64.powi(digits - 1);
        (whole - whole.round()).abs() <= 6e-8 * whole
    };
    (at_least..FULL_DIGITS).find(fits).unwrap_or(FULL_DIGITS.max(at_least))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_lends_its_digits_to_a_value_that_ends_in_zero() {
        let error =
            |column: &[f64], value| Precision::of(column.iter().copied()).printed(value).error;
        let is_near = |got: f64, expected: f64| (got / expected - 1.0).abs() < 1e-9;
        assert!(is_near(error(&[0.001, -0.002, 0.004, 0.012], 0.02), 0.0005));
        assert!(is_near(error(&[1.23e-3, 4.56e-9, 0.789], 2e-20), 0.005e-20));
        assert!(is_near(error(&[0.3975, 0.4509, 0.1234], 1.126e-229), 0.0005e-229));
        assert!(is_near(
            error(&[0.003_f32, 0.002, 0.011].map(f64::from), 0.002_f32.into()),
            0.0005
        ));
        assert_eq!(error(&[0.123456789, 0.987654321], 0.5), 0.0);
    }
}
