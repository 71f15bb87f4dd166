//! Finds posteriors that the authors typed by hand.
//!
//! One that equals a result would print that result without its range, so it is refused. One that
//! equals none may be another study's, or left from an earlier draft, so it gets a warning.

use std::cell::OnceCell;
use std::ops::Range;

use super::file::File;
use crate::diagnostic::{Diagnostic, Result};
use crate::report::Request;
use crate::results::Comparison;
use crate::sensitivity::Hypothesis;

/// In lower case, with `#` for the number of the hypothesis.
const SYMBOLS: [&str; 8] = ["h#", "h_#", "h_{#}", "h<sub>#", "pp#", "pp.#", "pp_#", "pp #"];
const SUBSCRIPTS: [char; 5] = ['₀', '₁', '₂', '₃', '₄'];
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
}

impl TypedNumber {
    fn is(&self, value: f64) -> bool {
        (self.value - value).abs() <= self.tolerance
    }
}

/// Gives the warnings. `prose` is the file's text with its tags blanked.
pub fn check(file: &File, prose: &str, request: &Request<'_>) -> Result<Vec<Diagnostic>> {
    let prose = prose.to_ascii_lowercase();
    let numbers: Vec<TypedNumber> = probabilities(&prose).collect();
    let rule = request.analysis.choice.rule().to_string();
    let thresholds: Vec<f64> = rule.split(' ').filter_map(|word| word.parse().ok()).collect();
    let computed = Posteriors { all: request.every_comparison(), sorted: Default::default() };
    let (mut refusals, mut warnings) = (Vec::new(), Vec::new());
    let posteriors = numbers.iter().enumerate().filter_map(|(index, number)| {
        let is_exempt = thresholds.contains(&number.value)
            || is_threshold(&prose, number)
            || is_quoted(&prose, number);
        Some((index, number, subject_of(&prose, &number.at).filter(|_| !is_exempt)?))
    });
    for (index, number, named) in posteriors {
        if refusals.len() + warnings.len() == MOST_NAMED {
            break;
        }
        let text = &file.text[number.at.clone()];
        // A value and the two ends of its range are at most two numbers apart.
        let neighbours = &numbers[index.saturating_sub(2)..numbers.len().min(index + 3)];
        let is_typed = |value| neighbours.iter().any(|it| it.is(value));
        let mut found = computed.equal_to(number, named).peekable();
        if let Some(&(comparison, hypothesis, _)) = found.peek() {
            if neighbours.len() > 1 && found.any(|(.., [min, max])| is_typed(min) && is_typed(max))
            {
                continue;
            }
            let error = Diagnostic::new(format!(
                "{text} is a posterior of this analysis, typed by hand without its range"
            ));
            let remedy = format!(
                "write {}, which prints it with its range; if the number is another study's, put \
                 it in double quotation marks",
                expression(request, comparison, hypothesis)
            );
            refusals.push(Err::<(), _>(file.locate(error.remedy(remedy), number.at.clone())));
        } else if let Some(hypothesis) = named {
            let warning = Diagnostic::new(format!(
                "{text} is typed beside {hypothesis}, but no comparison has that value"
            ));
            let field = hypothesis.symbol().to_lowercase();
            let remedy = format!("it may be out of date; {{{{ result(…).{field} }}}} never is");
            warnings.push(file.locate(warning.remedy(remedy).into_warning(), number.at.clone()));
        }
    }
    Diagnostic::gather(refusals).map(|_| warnings)
}

/// The value and both ends of the range of every posterior, sorted when a hypothesis is first needed.
struct Posteriors<'a> {
    all: &'a [Comparison],
    sorted: [OnceCell<Vec<(f64, &'a Comparison)>>; 5],
}

impl<'a> Posteriors<'a> {
    /// Those that a number equals, each with its range. One that names no hypothesis may be H4 or H3.
    fn equal_to(
        &self,
        number: &TypedNumber,
        named: Option<Hypothesis>,
    ) -> impl Iterator<Item = (&'a Comparison, Hypothesis, [f64; 2])> {
        let hypotheses = named.map_or(vec![Hypothesis::H4, Hypothesis::H3], |it| vec![it]);
        hypotheses.into_iter().flat_map(move |hypothesis| {
            let sorted = self.sorted[hypothesis as usize].get_or_init(|| self.sort(hypothesis));
            let first =
                sorted.partition_point(|(value, _)| *value < number.value - number.tolerance);
            let equal = sorted[first..].iter().take_while(|(value, _)| number.is(*value));
            equal.take(MOST_TRIED).filter_map(move |&(_, comparison)| {
                let ranged = comparison.sensitivity()?.posterior(hypothesis);
                Some((comparison, hypothesis, [ranged.min, ranged.max]))
            })
        })
    }

    fn sort(&self, hypothesis: Hypothesis) -> Vec<(f64, &'a Comparison)> {
        let mut values = Vec::new();
        for comparison in self.all {
            let Some(it) = comparison.sensitivity().map(|it| it.posterior(hypothesis)) else {
                continue;
            };
            let known = [it.value, it.min, it.max].into_iter().filter(|value| !value.is_nan());
            values.extend(known.map(|value| (value, comparison)));
        }
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        values
    }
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

fn probabilities(prose: &str) -> impl Iterator<Item = TypedNumber> {
    let is_in_word = |c: char| c.is_alphanumeric() || "._".contains(c);
    let starts = prose.match_indices(|c: char| c.is_ascii_digit()).map(|(start, _)| start);
    starts.filter(move |&start| !prose[..start].ends_with(is_in_word)).filter_map(|start| {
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
        })
    })
}

/// `None` if nothing near the number calls it a posterior; otherwise the hypothesis, if one is named.
fn subject_of(prose: &str, at: &Range<usize>) -> Option<Option<Hypothesis>> {
    let before = &prose[prose.ceil_char_boundary(at.start.saturating_sub(REACH))..at.start];
    let after = &prose[at.end..prose.floor_char_boundary(at.end + REACH_AFTER)];
    let before = &before[BARRIERS.iter().filter_map(|it| before.rfind(it)).max().unwrap_or(0)..];
    let end = BARRIERS.iter().chain(&[",", " and "]).filter_map(|it| after.find(it)).min();
    let after = &after[..end.unwrap_or(after.len())];
    let nearest_before = symbols(before).max_by_key(|(place, _)| *place);
    if let Some((_, hypothesis)) = nearest_before.or(symbols(after).min_by_key(|it| it.0)) {
        return Some(Some(hypothesis));
    }
    let before = before.replace("prior probabilit", "");
    WORDS.iter().any(|word| before.contains(word) || after.contains(word)).then_some(None)
}

/// Each hypothesis that a text names, with its place.
fn symbols(text: &str) -> impl Iterator<Item = (usize, Hypothesis)> {
    Hypothesis::ALL.into_iter().flat_map(move |hypothesis| {
        let number = hypothesis as usize;
        let spellings = SYMBOLS.iter().map(move |it| it.replace('#', &number.to_string()));
        spellings.chain([format!("h{}", SUBSCRIPTS[number])]).filter_map(move |symbol| {
            // A gene such as CDH1 or H2AX names no hypothesis.
            let stands_alone = |&(at, _): &(usize, &str)| {
                !text[..at].trim_end_matches("pp").ends_with(char::is_alphanumeric)
                    && !text[at + symbol.len()..].starts_with(char::is_alphanumeric)
            };
            Some((text.rmatch_indices(&symbol).find(stands_alone)?.0, hypothesis))
        })
    })
}

fn is_threshold(prose: &str, number: &TypedNumber) -> bool {
    let before = prose[..number.at.start].trim_end();
    let is_round = number.is((number.value * 20.0).round() / 20.0)
        || [0.001, 0.01, 0.99, 0.999].iter().any(|&it| (number.value - it).abs() < 1e-9);
    is_round && COMPARING.iter().any(|word| before.ends_with(word))
}

/// Whether it stands between double quotation marks in its paragraph.
fn is_quoted(prose: &str, number: &TypedNumber) -> bool {
    let paragraph = prose[..number.at.start].rsplit("\n\n").next().unwrap_or_default();
    paragraph.matches(['"', '“', '”']).count() % 2 == 1
}
