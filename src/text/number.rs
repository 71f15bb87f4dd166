//! Numbers as R, pandas and Excel write them.

use std::f64::consts::LN_10;

/// What a field holds where a number is expected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellValue {
    /// Never NaN, but perhaps infinite.
    Number(f64),
    Missing,
    NotANumber,
}

impl From<f64> for CellValue {
    fn from(value: f64) -> Self {
        if value.is_nan() { Self::Missing } else { Self::Number(value) }
    }
}

/// Whether a field is one of the spellings of "no value".
#[inline]
pub fn is_missing(field: &[u8]) -> bool {
    const WORDS: [&[u8]; 12] = [
        b"NA", b"NaN", b"-NaN", b"N/A", b"#NA", b"#N/A", b"<NA>", b"NULL", b"None", b"#NUM!",
        b"#DIV/0!", b"#VALUE!",
    ];
    match field {
        [] | [b'.'] => true,
        [b'N' | b'n' | b'-' | b'#' | b'<', _, ..] => {
            WORDS.iter().any(|word| word.eq_ignore_ascii_case(field))
        }
        _ => false,
    }
}

/// The mark before a number's decimals. The other of the two may group its thousands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DecimalMark {
    #[default]
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark that most of these fields prove: `0,25` does, and `1,234` does not.
    pub fn of<'a>(fields: impl IntoIterator<Item = &'a str>) -> Self {
        let fields = Vec::from_iter(fields);
        if !fields.iter().any(|field| field.contains(',')) {
            return Self::Point;
        }
        let proves = |mark: Self, rival: Self, field: &str| {
            field.contains(mark.characters().0)
                && mark.tidied(field).is_some()
                && rival.tidied(field).is_none()
        };
        let vote = |field| {
            i64::from(proves(Self::Comma, Self::Point, field))
                - i64::from(proves(Self::Point, Self::Comma, field))
        };
        if fields.into_iter().map(vote).sum::<i64>() > 0 { Self::Comma } else { Self::Point }
    }

    pub fn parse(self, field: &[u8]) -> CellValue {
        // No number that groups its thousands by points starts with a zero.
        let has_point =
            self == Self::Point || matches!(field, [b'0', b'.', ..] | [b'-', b'0', b'.', ..]);
        if has_point && let Ok(value) = fast_float2::parse::<f64, _>(field) {
            return value.into();
        }
        self.parse_unusual(field)
    }

    /// As [`Self::parse`], for a position or a count, which pandas writes as `123.0` under any mark.
    pub fn parse_count(self, field: &[u8]) -> CellValue {
        let mut readings =
            [self, Self::Point, Self::Comma].into_iter().map(|mark| mark.parse(field));
        let is_whole =
            |cell: &CellValue| matches!(cell, CellValue::Number(number) if number.fract() == 0.0);
        readings.find(is_whole).unwrap_or_else(|| self.parse(field))
    }

    #[cold]
    fn parse_unusual(self, field: &[u8]) -> CellValue {
        if is_missing(field) || field == b"-" {
            return CellValue::Missing;
        }
        let text = String::from_utf8_lossy(field);
        let (digits, scale) =
            text.strip_suffix('%').map_or((&*text, 1.0), |digits| (digits, 100.0));
        self.tidied(digits)
            .map_or(CellValue::NotANumber, |(_, value)| CellValue::from(value / scale))
    }

    /// The logarithm of a positive number, even of one such as `1e-400` that a double cannot hold.
    pub fn parse_ln(self, field: &[u8]) -> Option<f64> {
        let (text, _) = self.tidied(&String::from_utf8_lossy(field))?;
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let (mantissa, zeros) = match mantissa.strip_prefix("0.") {
            Some(decimals) => {
                let digits = decimals.trim_start_matches('0');
                (format!("0.{digits}"), decimals.len() - digits.len())
            }
            None => (mantissa.to_owned(), 0),
        };
        let ln = mantissa.parse::<f64>().ok()?.ln()
            + (exponent.parse::<f64>().ok()? - zeros as f64) * LN_10;
        ln.is_finite().then_some(ln)
    }

    /// The decimal mark and the grouping mark.
    fn characters(self) -> (char, char) {
        match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        }
    }

    /// The number as Rust spells it, and its value.
    fn tidied(self, field: &str) -> Option<(String, f64)> {
        let (decimal, grouping) = self.characters();
        // Tables in papers write 1.2 × 10−8.
        let written = match field.split_once(['×', 'x', 'X', '*']) {
            Some((digits, power)) => {
                let power: String = power.chars().map(lowered).collect();
                let exponent = power.trim_start().strip_prefix("10")?.trim_start_matches('^');
                format!(
                    "{}e{}",
                    digits.trim_end(),
                    exponent.strip_prefix(DASHES).map(|digits| format!("-{digits}"))?
                )
            }
            None => field.to_owned(),
        };
        let text = written
            .trim()
            .replace(DASHES, "-")
            .replace('·', &decimal.to_string())
            .replace([' ', '\u{a0}', '\u{202f}', '\'', '’'], &grouping.to_string());
        let text = text.to_ascii_lowercase().replace('d', "e");
        let (whole, decimals) = text
            .split_once(decimal)
            .map_or((&*text, None), |(whole, decimals)| (whole, Some(decimals)));
        if let Some((first, groups)) = whole.trim_start_matches(['-', '+']).split_once(grouping) {
            let is_three_digits =
                |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
            if !(1..=3).contains(&first.len())
                || first.starts_with('0')
                || !groups.split(grouping).all(is_three_digits)
            {
                return None;
            }
        }
        let whole = whole.replace(grouping, "");
        let tidy = decimals.map_or_else(|| whole.clone(), |decimals| format!("{whole}.{decimals}"));
        let value = tidy.parse().ok()?;
        Some((tidy, value))
    }
}

/// What journals print for a minus sign.
const DASHES: [char; 6] = ['-', '−', '–', '‐', '‑', '⁻'];

/// The digit for a superscript.
fn lowered(printed: char) -> char {
    let mut digits = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip('0'..='9');
    digits.find(|(raised, _)| *raised == printed).map_or(printed, |(_, digit)| digit)
}

#[cfg(test)]
mod tests {
    use super::{CellValue::*, DecimalMark::*, *};

    #[test]
    fn spellings_of_numbers() {
        for (mark, text, cell) in [
            (Point, "1.5E-08", Number(1.5e-8)),
            (Point, "−0.25", Number(-0.25)),
            (Point, "160,000,123", Number(160_000_123.0)),
            (Point, "1.5 × 10−8", Number(1.5e-8)),
            (Point, "1.5x10^-8", Number(1.5e-8)),
            (Point, "1·5 × 10⁻⁸", Number(1.5e-8)),
            (Point, "1.5*10^-8", Number(1.5e-8)),
            (Point, "10⁻⁸", NotANumber),
            (Point, "0.5²", NotANumber),
            (Point, "0,25", NotANumber),
            (Point, "12%", Number(0.12)),
            (Point, "-nan", Missing),
            (Point, "#N/A", Missing),
            (Comma, "-1,5E-08", Number(-1.5e-8)),
            (Comma, "1.234,5", Number(1234.5)),
            (Comma, "1.25", NotANumber),
        ] {
            assert_eq!(mark.parse(text.as_bytes()), cell, "{text}");
        }
    }

    #[test]
    fn only_an_unambiguous_comma_is_a_decimal_mark() {
        assert_eq!(DecimalMark::of(["rs1", "1,234", "0,25"]), Comma);
        assert_eq!(DecimalMark::of(["rs1", "1,234", "0.25"]), Point);
    }

    #[test]
    fn tiny_numbers_keep_their_logarithm() {
        let expected = 2.5_f64.ln() - 400.0 * LN_10;
        assert!((Point.parse_ln(b"2.5E-400").unwrap() - expected).abs() < 1e-12);
        assert!(
            (Point.parse_ln(format!("0.{}25", "0".repeat(399)).as_bytes()).unwrap() - expected)
                .abs()
                < 1e-12
        );
        assert_eq!(Point.parse_ln(b"0.0"), None);
    }
}
