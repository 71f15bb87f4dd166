//! rule = condition ("and" condition)* ; condition = sum ("/" sum)? comparison number

use std::str::FromStr;

use super::rule::{Condition, Rule, Sum};
use crate::diagnostic::{Diagnostic, Result};

const MOST_CONDITIONS: usize = 16;
const EXAMPLES: &str =
    "write a rule such as `H4 > 0.8`, `H4/H3 > 9` or `H3+H4 > 0.8 and H4/(H3+H4) >= 0.9`";

impl FromStr for Rule {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let mut parser = Parser { rest: &lower };
        let mut conditions = vec![parser.condition()?];
        while parser.take(&["and", "&&", "&"]) {
            if conditions.len() == MOST_CONDITIONS {
                return Err(refusal(format!(
                    "the rule has more than {MOST_CONDITIONS} conditions"
                )));
            }
            conditions.push(parser.condition()?);
        }
        match parser.rest.trim() {
            "" => Ok(Self { conditions }),
            _ => Err(parser.expected("`and` or nothing more")),
        }
    }
}

fn refusal(cause: impl Into<String>) -> Diagnostic {
    Diagnostic::new(cause).remedy(EXAMPLES)
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn condition(&mut self) -> Result<Condition> {
        let (numerator, mut is_ambiguous) = self.sum()?;
        let mut denominator = None;
        if self.take(&["/"]) {
            let (sum, is_bare) = self.sum()?;
            is_ambiguous |= is_bare;
            denominator = Some(sum);
        }
        if is_ambiguous && denominator.is_some() {
            return Err(refusal("a sum in the rule's ratio needs parentheses"));
        }
        let is_greater = self.rest.trim_start().starts_with(['>', '≥']);
        let allows_equal = self.take(&[">=", "≥", "<=", "≤"]);
        if !allows_equal && !self.take(&[">", "<"]) {
            return Err(self.expected("`>`, `>=`, `<` or `<=`"));
        }
        let threshold = self.number()?;
        let is_share =
            denominator.is_none_or(|denominator| (0..5).all(|k| denominator[k] || !numerator[k]));
        if is_share && threshold > 1.0 {
            return Err(refusal(format!(
                "the rule compares a probability with {threshold}, which is more than 1"
            )));
        }
        Ok(Condition { numerator, denominator, is_greater, allows_equal, threshold })
    }

    /// The sum, and whether it has several terms with no parentheses around them.
    fn sum(&mut self) -> Result<(Sum, bool)> {
        let is_enclosed = self.take(&["("]);
        let mut sum = [false; 5];
        loop {
            let k = self.hypothesis()?;
            if std::mem::replace(&mut sum[k], true) {
                return Err(refusal(format!("the rule adds H{k} twice")));
            }
            if !self.take(&["+"]) {
                break;
            }
        }
        if is_enclosed && !self.take(&[")"]) {
            return Err(self.expected("`)`"));
        }
        Ok((sum, !is_enclosed && sum.iter().filter(|&&is_in| is_in).count() > 1))
    }

    /// R's coloc writes `PP.H4.abf`, and papers write `PP4`.
    fn hypothesis(&mut self) -> Result<usize> {
        let before = self.rest;
        if self.take(&["pp.h", "pph", "pp", "h"])
            && let Some(k) = ["0", "1", "2", "3", "4"].iter().position(|digit| self.take(&[digit]))
        {
            self.take(&[".abf"]);
            return Ok(k);
        }
        self.rest = before;
        Err(self.expected("one of H0 to H4"))
    }

    fn number(&mut self) -> Result<f64> {
        let parsed = fast_float2::parse_partial::<f64, _>(self.rest.trim_start()).ok();
        let (number, length) = parsed
            .filter(|(number, _)| (0.0..1e300).contains(number))
            .ok_or_else(|| self.expected("a number of 0 or more"))?;
        self.rest = &self.rest.trim_start()[length..];
        Ok(if self.take(&["%"]) { number / 100.0 } else { number.abs() })
    }

    fn take(&mut self, spellings: &[&str]) -> bool {
        let after =
            spellings.iter().find_map(|spelling| self.rest.trim_start().strip_prefix(spelling));
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn expected(&self, what: &str) -> Diagnostic {
        refusal(match self.rest.trim().chars().take(30).collect::<String>() {
            rest if rest.is_empty() => format!("the rule ends where it needs {what}"),
            rest => format!("the rule has `{rest}` where it needs {what}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn malformed_rules_are_refused_whole() {
        for text in [
            "",
            "H4",
            "H5 > 0.1",
            "H4 > 80",
            "H4 > 0.8 and",
            "H4 > 0.8 or H3 > 0.8",
            "H4/H3+H4 > 0.9",
            "H4 > 3*H3",
            "H4 > 0,8",
            "H4+H4 > 0.5",
            "H4 > nan",
        ] {
            assert!(text.parse::<Rule>().is_err(), "{text}");
        }
    }

    #[test]
    fn spellings_from_r_and_from_papers() {
        assert_eq!(
            "PP.H4.abf ≥ .75 && PP3 < 1e-1".parse::<Rule>().unwrap().to_string(),
            "H4 >= 0.75 and H3 < 0.1"
        );
    }
}
