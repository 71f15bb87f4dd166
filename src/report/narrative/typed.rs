//! Finds posteriors that the authors typed by hand.
//!
//! One that equals a result would print that result without its range, so it is refused. One that
//! equals none may be another study's, or left from an earlier draft, so it gets a warning.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use super::file::NarrativeFile;
use crate::diagnostic::{Diagnostic, Result};
use crate::report::Request;
use crate::results::Comparison;
use crate::sensitivity::{Hypothesis, Ranged};

/// Each way to write each hypothesis, in lower case.
static SPELLINGS: LazyLock<Vec<(String, Hypothesis)>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (hypothesis, subscript) in Hypothesis::ALL.into_iter().zip("₀₁₂₃₄".chars()) {
        for form in ["h#", "h_#", "h_{#}", "h<sub>#", "pp#", "pp.#", "pp_#", "pp #"] {
            all.push((form.replace('#', &(hypothesis as usize).to_string()), hypothesis));
        }
        all.push((format!("h{subscript}"), hypothesis));
    }
    all
});
/// Words that make a number a posterior without saying whose.
const WORDS: [&str; 4] = ["probability", "probabilities", "posterior", "chance"];
/// How far before a number, in bytes, a symbol or a word is taken to be about it.
const REACH: usize = 120;
/// The same after it, as in "a 91% probability of H4".
const REACH_AFTER: usize = 30;
/// Between a symbol and a number, any of these means that the number is about something else.
const BARRIERS: [&str; 14] = [
    ". ",
    ".\n",
    "\n\n",
    ";",
    "p1",
    "p2",
    "p_",
    "p =",
    "r²",
    "r2",
    "prior ",
    "frequenc",
    "inclusion",
    "pip",
];
/// Before a round number, these state a threshold and not a result.
const COMPARING: [&str; 12] =
    [">", "<", "≥", "≤", ">=", "<=", "above", "below", "over", "under", "than", "least"];
const MOST_NAMED: usize = 20;
/// Of the posteriors that equal a number, this many are tried for a range typed beside it.
const MOST_TRIED: usize = 10_000;

/// A percentage or a decimal fraction in the prose.
struct TypedNumber {
    at: Range<usize>,
    value: f64,
    /// Half of its last digit.
    tolerance: f64,
    /// Whether it stands between double quotation marks in its paragraph.
    is_quoted: bool,
}

impl TypedNumber {
    fn is(&self, value: f64) -> bool {
        (self.value - value).abs() <= self.tolerance
    }
}

/// Whether [`Posteriors::check`] would compare any number of this prose with the results.
pub fn has_a_posterior(prose: &str) -> bool {
    let prose = prose.to_ascii_lowercase();
    probabilities(&prose).iter().any(|number| !hypotheses_meant(&prose, number).is_empty())
}

/// The value and both ends of the range of every posterior, sorted when a hypothesis is first needed.
pub struct Posteriors<'a> {
    request: &'a Request<'a>,
    sorted: [OnceCell<Vec<(f64, &'a Comparison)>>; 5],
}

impl<'a> Posteriors<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        Self { request, sorted: Default::default() }
    }

    /// Gives the warnings. `prose` is the file's text with its tags blanked.
    pub fn check(&self, file: &NarrativeFile, prose: &str) -> Result<Vec<Diagnostic>> {
        let prose = prose.to_ascii_lowercase();
        let numbers = probabilities(&prose);
        let rule = self.request.analysis.choice.rule().to_string();
        let thresholds: Vec<f64> = rule.split(' ').filter_map(|word| word.parse().ok()).collect();
        let (mut refusals, mut warnings) = (Vec::new(), Vec::new());
        for (index, number) in numbers.iter().enumerate() {
            if refusals.len() + warnings.len() == MOST_NAMED {
                break;
            }
            if thresholds.contains(&number.value) {
                continue;
            }
            let (text, meant) = (&file.text[number.at.clone()], hypotheses_meant(&prose, number));
            let mut equal = meant.iter().flat_map(|&it| self.equal_to(number, it)).peekable();
            if let Some(&(comparison, hypothesis)) = equal.peek() {
                // A value and the two ends of its range are at most two numbers apart.
                let neighbours = &numbers[index.saturating_sub(2)..numbers.len().min(index + 3)];
                if neighbours.len() > 1 && equal.any(|it| has_range_among(it, neighbours)) {
                    continue;
                }
                let cause = format!(
                    "{text} is a posterior of this analysis, typed by hand without its range"
                );
                let remedy = format!(
                    "write {}, which prints it with its range; if the number is another study's, \
                     put it in double quotation marks",
                    expression(self.request, comparison, hypothesis)
                );
                refusals
                    .push(file.locate(Diagnostic::new(cause).remedy(remedy), number.at.clone()));
            } else if let [hypothesis] = meant[..] {
                let cause = format!(
                    "{text} is typed beside {hypothesis}, but no comparison has that value"
                );
                let field = hypothesis.symbol().to_lowercase();
                let remedy = format!("it may be out of date; {{{{ result(…).{field} }}}} never is");
                let warning = Diagnostic::new(cause).remedy(remedy).into_warning();
                warnings.push(file.locate(warning, number.at.clone()));
            }
        }
        Diagnostic::refuse_any(refusals)?;
        Ok(warnings)
    }

    fn equal_to(
        &self,
        number: &TypedNumber,
        hypothesis: Hypothesis,
    ) -> impl Iterator<Item = (&'a Comparison, Hypothesis)> {
        let sorted = self.sorted[hypothesis as usize].get_or_init(|| self.sort(hypothesis));
        let first = sorted.partition_point(|(value, _)| *value < number.value - number.tolerance);
        let equal = sorted[first..].iter().take_while(|(value, _)| number.is(*value));
        equal.take(MOST_TRIED).map(move |&(_, comparison)| (comparison, hypothesis))
    }

    fn sort(&self, hypothesis: Hypothesis) -> Vec<(f64, &'a Comparison)> {
        let mut values = Vec::new();
        for comparison in &self.request.results.all {
            let Some(sensitivity) = comparison.sensitivity() else { continue };
            let Ranged { value, min, max } = sensitivity.posterior(hypothesis);
            let known = [value, min, max].into_iter().filter(|value| !value.is_nan());
            values.extend(known.map(|value| (value, comparison)));
        }
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        values
    }
}

/// Whether both ends of a posterior's range are among these numbers.
fn has_range_among(
    (comparison, hypothesis): (&Comparison, Hypothesis),
    typed: &[TypedNumber],
) -> bool {
    let is_typed = |value| typed.iter().any(|it| it.is(value));
    let posterior = comparison.sensitivity().map(|it| it.posterior(hypothesis));
    posterior.is_some_and(|it| is_typed(it.min) && is_typed(it.max))
}

/// Such as `{{ result(locus="2q24", feature2="RBMS1").h4 }}`.
fn expression(request: &Request<'_>, comparison: &Comparison, hypothesis: Hypothesis) -> String {
    let mut arguments = vec![format!("locus={:?}", request.results.loci[comparison.locus].name)];
    let sources = request.analysis.traits(comparison.pair);
    for ((side, source), number) in comparison.sides.iter().zip(sources).zip(1..) {
        if request.analysis.pairs.len() > 1 {
            arguments.push(format!("source{number}={:?}", source.name));
        }
        if !side.feature.is_empty() {
            arguments.push(format!("feature{number}={:?}", side.feature));
        }
        if let Some(signal) = side.signal {
            arguments.push(format!("signal{number}={signal}"));
        }
    }
    format!("{{{{ result({}).{} }}}}", arguments.join(", "), hypothesis.symbol().to_lowercase())
}

fn probabilities(prose: &str) -> Vec<TypedNumber> {
    let mut numbers = Vec::new();
    let (mut previous, mut is_quoted) = (' ', false);
    for (at, character) in prose.char_indices() {
        let is_in_word = previous.is_alphanumeric() || "._".contains(previous);
        match character {
            '"' | '“' | '”' => is_quoted = !is_quoted,
            '\n' if previous == '\n' => is_quoted = false,
            '0'..='9' if !is_in_word => numbers.extend(probability_at(prose, at, is_quoted)),
            _ => {}
        }
        previous = character;
    }
    numbers
}

fn probability_at(prose: &str, start: usize, is_quoted: bool) -> Option<TypedNumber> {
    let rest = &prose[start..];
    let length = rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len());
    let digits = rest[..length].trim_end_matches('.');
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let after = &rest[digits.len()..];
    let spaced = after.trim_start_matches([' ', '\u{a0}', '\u{202f}']);
    let units = ["%", "\\%", "percent", "per cent"];
    let after_unit = units.into_iter().find_map(|unit| spaced.strip_prefix(unit));
    let (after, scale) = after_unit.map_or((after, 1.0), |after| (after, 0.01));
    let value = digits.parse::<f64>().ok()? * scale;
    let nouns = [" credible", " set", " ci ", " confidence", " of ", " ×", " mb", " kb"];
    let is_other =
        after.starts_with(char::is_alphabetic) || nouns.iter().any(|it| after.starts_with(it));
    let is_probability = value <= 1.0 && (after_unit.is_some() || decimals > 0) && !is_other;
    is_probability.then(|| TypedNumber {
        at: start..prose.len() - after.len(),
        value,
        tolerance: 0.5001 * scale * 0.1_f64.powi(decimals as i32),
        is_quoted,
    })
}

/// The hypothesis that is named near a number. With only a word such as "probability" near it, the
/// number may be H4 or H3. A quoted number, a threshold and any other number mean none.
fn hypotheses_meant(prose: &str, number: &TypedNumber) -> Vec<Hypothesis> {
    if number.is_quoted || is_threshold(prose, number) {
        return Vec::new();
    }
    let at = &number.at;
    let before = &prose[prose.ceil_char_boundary(at.start.saturating_sub(REACH))..at.start];
    let after = &prose[at.end..prose.floor_char_boundary(at.end + REACH_AFTER)];
    let before = &before[BARRIERS.iter().filter_map(|it| before.rfind(it)).max().unwrap_or(0)..];
    let end = BARRIERS.iter().chain(&[",", " and "]).filter_map(|it| after.find(it)).min();
    let after = &after[..end.unwrap_or(after.len())];
    let nearest_before = symbols(before).max_by_key(|(place, _)| *place);
    if let Some((_, hypothesis)) = nearest_before.or(symbols(after).min_by_key(|it| it.0)) {
        return vec![hypothesis];
    }
    let before = before.replace("prior probabilit", "");
    if WORDS.iter().any(|word| before.contains(word) || after.contains(word)) {
        return vec![Hypothesis::H4, Hypothesis::H3];
    }
    Vec::new()
}

/// Each way in which a text names a hypothesis, with the last place where it does.
fn symbols(text: &str) -> impl Iterator<Item = (usize, Hypothesis)> {
    SPELLINGS.iter().filter_map(move |(symbol, hypothesis)| {
        // A gene such as CDH1 or H2AX names no hypothesis.
        let stands_alone = |&(at, _): &(usize, &str)| {
            !text[..at].trim_end_matches("pp").ends_with(char::is_alphanumeric)
                && !text[at + symbol.len()..].starts_with(char::is_alphanumeric)
        };
        Some((text.rmatch_indices(symbol).find(stands_alone)?.0, *hypothesis))
    })
}

fn is_threshold(prose: &str, number: &TypedNumber) -> bool {
    let before = prose[..number.at.start].trim_end();
    let is_round = number.is((number.value * 20.0).round() / 20.0)
        || [0.001, 0.01, 0.99, 0.999].iter().any(|&it| (number.value - it).abs() < 1e-9);
    is_round && COMPARING.iter().any(|word| before.ends_with(word))
}
