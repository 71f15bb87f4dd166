//! Prior choices. None can be built without its reason, and `p12` not without a range.

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Result};

/// A number that somebody chose, the range that they would also accept, and why.
///
/// ```
/// use coloc_report::Prior;
///
/// let p12 = Prior::new(5e-6, "Between 1% and 9% of eQTLs should affect the trait.")?;
/// assert_eq!(p12.with_range(1e-6, 1e-5)?.bounds(), [1e-6, 1e-5]);
/// assert!(Prior::new(5e-6, "TODO").is_err());
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Prior {
    value: f64,
    range: Option<[f64; 2]>,
    justification: String,
    #[serde(skip)]
    ceiling: f64,
}

/// An effect of this many standard deviations, or log odds, is past all biology.
const LARGEST_EFFECT_SD: f64 = 1e6;

impl Prior {
    /// A per-variant prior weight, strictly between 0 and 1.
    pub fn new(value: f64, justification: &str) -> Result<Self> {
        Self::below(1.0, value, justification)
    }

    /// The prior standard deviation of a true effect, which may exceed 1.
    pub(crate) fn effect_sd(value: f64, justification: &str) -> Result<Self> {
        Self::below(LARGEST_EFFECT_SD, value, justification)
    }

    fn below(ceiling: f64, value: f64, justification: &str) -> Result<Self> {
        check_number("value", value, ceiling)?;
        if is_placeholder(justification) {
            return Err(Diagnostic::new("the justification is blank or a placeholder")
                .remedy("say in a sentence where the number comes from; the report prints it"));
        }
        Ok(Self { value, range: None, justification: justification.trim().to_owned(), ceiling })
    }

    /// Adds the range, which must increase and contain the value.
    pub fn with_range(self, low: f64, high: f64) -> Result<Self> {
        check_number("range end", low, self.ceiling)?;
        check_number("range end", high, self.ceiling)?;
        if low >= high {
            return Err(Diagnostic::new(format!(
                "the range [{low:e}, {high:e}] does not increase"
            ))
            .remedy("give two different numbers, the lower first"));
        }
        if !(low..=high).contains(&self.value) {
            let cause = format!(
                "the range [{low:e}, {high:e}] does not contain the value {:e}",
                self.value
            );
            return Err(
                Diagnostic::new(cause).remedy("widen the range, or choose a value inside it")
            );
        }
        Ok(Self { range: Some([low, high]), ..self })
    }

    /// The declared value.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The declared range, if there is one.
    pub fn range(&self) -> Option<[f64; 2]> {
        self.range
    }

    /// The range, or else the value twice.
    pub fn bounds(&self) -> [f64; 2] {
        self.range.unwrap_or([self.value; 2])
    }

    /// Why these numbers were chosen.
    pub fn justification(&self) -> &str {
        &self.justification
    }
}

fn check_number(what: &str, number: f64, ceiling: f64) -> Result<()> {
    if number > 0.0 && number < ceiling {
        return Ok(());
    }
    Err(Diagnostic::new(format!("the {what} {number} is not strictly between 0 and {ceiling}"))
        .remedy("write the number itself, not its logarithm or a percentage"))
}

/// Whether a text stands in for a reason that has yet to be written.
pub(crate) fn is_placeholder(text: &str) -> bool {
    const ALONE: &str = "na nan none null nil tba tbc todo fillin fillmein justification \
                         placeholder unknown notapplicable later";
    const OPENINGS: [&str; 5] = ["todo", "tbd", "fixme", "xxx", "lorem"];
    let lower = text.to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let letters = words.concat();
    // "Todo" also opens ordinary sentences in Spanish and Portuguese.
    let is_spanish = text.trim_start().starts_with("Todo ") && words.len() > 4;
    ALONE.split(' ').any(|word| word == letters)
        || letters.len() < 2
        || (OPENINGS.contains(&words[0]) && !is_spanish)
}

/// The three per-configuration weights of the five-hypothesis model.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Priors {
    p1: Prior,
    p2: Prior,
    p12: Prior,
}

impl Priors {
    /// Refuses a `p12` without a range.
    pub fn new(p1: Prior, p2: Prior, p12: Prior) -> Result<Self> {
        if p12.range.is_none() {
            return Err(Diagnostic::new("p12 has no range").remedy(
                "add the lowest and highest p12 that you would defend, as `range: [low, high]`",
            ));
        }
        Ok(Self { p1, p2, p12 })
    }

    /// The weight of a variant that affects trait 1 only.
    pub fn p1(&self) -> &Prior {
        &self.p1
    }

    /// The weight of a variant that affects trait 2 only.
    pub fn p2(&self) -> &Prior {
        &self.p2
    }

    /// The weight of a variant that affects both.
    pub fn p12(&self) -> &Prior {
        &self.p12
    }

    /// Whether the p12 range spans less than a factor of ten.
    pub(crate) fn is_narrow(&self) -> bool {
        let [low, high] = self.p12.bounds();
        high / low < 10.0 * (1.0 - ROUNDING)
    }

    /// Whether some p12 lies below p1·p2, and whether some lies above min(p1, p2).
    pub(crate) fn p12_is_unusual(&self) -> [bool; 2] {
        let ([low, high], p1, p2) = (self.p12.bounds(), self.p1.value, self.p2.value);
        [low < p1 * p2 * (1.0 - ROUNDING), high > p1.min(p2) * (1.0 + ROUNDING)]
    }
}

/// 1e-3 × 1e-4 is not exactly 1e-7.
const ROUNDING: f64 = 1e-9;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_not_reasons() {
        for text in [
            "",
            " ",
            "~",
            "n/a",
            "N.A.",
            "TODO",
            "TODO: ask",
            "to do",
            "...",
            "1e-4",
            "x",
            "<fill in>",
        ] {
            assert!(is_placeholder(text), "{text}");
        }
        for text in ["None of the earlier scans found more.", "Wallace 2020", "先行研究による"]
        {
            assert!(!is_placeholder(text), "{text}");
        }
    }
}
