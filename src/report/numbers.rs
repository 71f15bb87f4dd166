//! How a reader sees numbers.

use crate::prior::Prior;
use crate::results::Effect;
use crate::sensitivity::Ranged;

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// A probability to three significant digits, never rounded to 0% or 100%.
pub fn percent(probability: f64) -> String {
    match 100.0 * probability {
        share if share.is_nan() => "undefined".to_owned(),
        share if share > 99.9 => "> 99.9%".to_owned(),
        share if share < 0.001 => "< 0.001%".to_owned(),
        share => {
            let (_, exponent) = split(share, 3);
            format!("{share:.*}%", (2 - exponent).max(0) as usize)
        }
    }
}

/// A share to one decimal place, such as `12.5%`.
pub fn share(fraction: f64) -> String {
    format!("{:.1}%", 100.0 * fraction)
}

/// With a true minus sign.
pub fn two_decimals(number: f64) -> String {
    format!("{number:.2}").replace('-', "−")
}

/// At most `digits` significant digits, with a power of ten when very large or small.
pub fn significant(number: f64, digits: usize) -> String {
    if number.is_nan() {
        return "undefined".to_owned();
    }
    if number < 0.0 {
        return format!("−{}", significant(-number, digits));
    }
    if number.is_infinite() {
        return "infinite".to_owned();
    }
    let (mantissa, exponent) = split(number, digits);
    match exponent {
        3..6 => count(format!("{mantissa}e{exponent}").parse::<f64>().unwrap_or(number) as u64),
        -4..3 => {
            let decimals = (digits as i64 - 1 - exponent).max(0) as usize;
            without_trailing_zeros(&format!("{number:.decimals$}")).to_owned()
        }
        _ => format!("{mantissa} × {}", power_of_ten(exponent)),
    }
}

/// How the numbers of one column, or the two ends of one range, are all written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    Decimal,
    /// With a power of ten.
    Scientific,
}

impl Notation {
    /// Scientific if any of the numbers needs to be.
    pub fn of(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::of_log10(numbers.into_iter().map(|number| number.abs().log10()))
    }

    pub fn of_log10(logs: impl IntoIterator<Item = f64>) -> Self {
        // Just under a million may be rounded up to it.
        let is_extreme = |log10: f64| log10.is_finite() && !(-4.000_000_1..5.999).contains(&log10);
        if logs.into_iter().any(is_extreme) { Self::Scientific } else { Self::Decimal }
    }

    /// A power of ten has exactly `digits` digits before it, so that a column lines up.
    pub fn print(self, number: f64, digits: usize) -> String {
        if self == Self::Decimal || number == 0.0 || !number.is_finite() {
            return significant(number, digits);
        }
        let (mantissa, exponent) = split(number, digits);
        let padded = format!("{:.*}", digits - 1, mantissa.parse::<f64>().unwrap_or_default());
        format!("{} × {}", padded.replace('-', "−"), power_of_ten(exponent))
    }

    /// A number that somebody typed, with all the digits that they are likely to have given.
    pub fn typed(self, number: f64) -> String {
        let printed = self.print(number, 8);
        match printed.split_once(" × ") {
            Some((mantissa, power)) => format!("{} × {power}", without_trailing_zeros(mantissa)),
            None => printed,
        }
    }

    /// A number given by its log₁₀, which may lie far beyond a double.
    pub fn print_log10(self, log10: f64) -> String {
        if log10.abs() < 300.0 || !log10.is_finite() {
            return self.print(10f64.powf(log10), 4);
        }
        let (mantissa, carry) = split(10f64.powf(log10 - log10.floor()), 4);
        format!("{mantissa} × {}", power_of_ten((log10.floor() as i64).saturating_add(carry)))
    }

    /// `0.001 to 0.01`.
    pub fn span(self, [low, high]: [f64; 2]) -> String {
        format!("{} to {}", self.typed(low), self.typed(high))
    }
}

/// A number that somebody typed, such as a prior, with all the digits that they are likely to have given.
pub fn typed(number: f64) -> String {
    Notation::Decimal.typed(number)
}

/// A number given by its log₁₀, which may lie far beyond a double.
pub fn from_log10(log10: f64) -> String {
    Notation::Decimal.print_log10(log10)
}

/// A whole number with commas.
pub fn count(number: impl TryInto<u64>) -> String {
    let mut digits = number.try_into().unwrap_or_default().to_string();
    for at in (1..digits.len().saturating_sub(2)).rev().step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 variant` or `2,000 variants`, for a noun whose plural adds an s.
pub fn counted(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or_default();
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

pub fn power_of_ten(exponent: i64) -> String {
    let raise =
        |digit: char| digit.to_digit(10).map_or('⁻', |digit| SUPERSCRIPTS[digit as usize]);
    format!("10{}", exponent.to_string().chars().map(raise).collect::<String>())
}

/// Rewrites each run of superscript digits between two tags, since many fonts lack some of them.
pub fn tag_superscripts(text: &str, [open, close]: [&str; 2], out: &mut String) {
    let mut is_raised = false;
    for character in text.chars() {
        let digit = SUPERSCRIPTS.iter().position(|&raised| raised == character);
        let lowered = digit.map(|digit| (b'0' + digit as u8) as char);
        let lowered = lowered.or((character == '⁻').then_some('−'));
        if lowered.is_some() != is_raised {
            is_raised = !is_raised;
            out.push_str(if is_raised { open } else { close });
        }
        out.push(lowered.unwrap_or(character));
    }
    if is_raised {
        out.push_str(close);
    }
}

/// The extremes alone, for a column beside the value.
pub fn extremes(ranged: Ranged, print: fn(f64) -> String) -> String {
    let [min, max] = [ranged.min, ranged.max].map(print);
    if min == max { format!("{min} throughout") } else { format!("{min} to {max}") }
}

/// A value with its range: the only way that prose gets a posterior.
pub fn with_range(ranged: Ranged, print: fn(f64) -> String) -> String {
    let [value, min, max] = [ranged.value, ranged.min, ranged.max].map(print);
    if min == max {
        return format!("{value} (throughout the range)");
    }
    format!("{value} (range {min} to {max})")
}

/// `0.001 to 0.01`.
pub fn span(ends: [f64; 2]) -> String {
    Notation::of(ends).span(ends)
}

/// A prior's value, with its range if it has one.
pub fn prior(prior: &Prior) -> String {
    let notation = Notation::of(prior.bounds());
    let value = notation.typed(prior.value());
    match prior.range() {
        Some(range) => format!("{value} (range {})", span(range)),
        None => value,
    }
}

/// The estimate and the ends of its 95% interval, as odds ratios for a case-control trait.
pub fn on_its_scale(effect: Effect, is_odds: bool) -> [f64; 3] {
    let [low, high] = effect.interval();
    [effect.beta, low, high].map(|it| if is_odds { it.exp() } else { it })
}

/// An odds ratio near 1 needs more digits to differ from the ends of its interval.
pub fn effect_digits(effect: Effect, is_odds: bool) -> usize {
    if is_odds && effect.se < 0.02 { 4 } else { 3 }
}

/// `1.12 (95% CI 1.08 to 1.16)`, as an odds ratio for a case-control trait.
pub fn estimate(effect: Effect, is_odds: bool) -> String {
    let [value, low, high] =
        on_its_scale(effect, is_odds).map(|it| significant(it, effect_digits(effect, is_odds)));
    format!("{value} (95% CI {low} to {high})")
}

/// The rounded mantissa and its exponent.
fn split(number: f64, digits: usize) -> (String, i64) {
    let text = format!("{number:.*e}", digits - 1);
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (without_trailing_zeros(mantissa).to_owned(), exponent.parse().unwrap_or_default())
}

fn without_trailing_zeros(text: &str) -> &str {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_keep_three_digits_and_never_reach_the_ends() {
        let printed =
            [0.0, 9e-6, 1.0416e-5, 0.01842, 0.09996, 0.158, 0.999, 0.9994, 1.0].map(percent);
        let expected = [
            "< 0.001%", "< 0.001%", "0.00104%", "1.84%", "10.0%", "15.8%", "99.9%", "> 99.9%",
            "> 99.9%",
        ];
        assert_eq!(printed, expected);
    }

    #[test]
    fn numbers_of_any_size_are_readable() {
        let printed = [0.0, 7.6221e-4, 5e-6, 11.8077, 130.0, 999.97, 12_346.0, 2.5e7, -0.5]
            .map(|number| significant(number, 4));
        let expected =
            ["0", "0.0007622", "5 × 10⁻⁶", "11.81", "130", "1,000", "12,350", "2.5 × 10⁷", "−0.5"];
        assert_eq!(printed, expected);
        let in_logs =
            [400.0 + 2f64.log10(), 400.999_999, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        assert_eq!(
            in_logs.map(from_log10),
            ["2 × 10⁴⁰⁰", "1 × 10⁴⁰¹", "infinite", "0", "undefined"]
        );
        assert_eq!(
            [0, 999, 1_000, 123_456, 1_234_567].map(count),
            ["0", "999", "1,000", "123,456", "1,234,567"]
        );
    }
}
