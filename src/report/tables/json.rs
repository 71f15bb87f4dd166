//! The results as JSON: the columns of `results.tsv`, one comparison a line, with their context.

use std::sync::LazyLock;

use serde_json::json;

use super::digits::Digits;
use super::row::{Cells, MIDDLE, NUMBERS, OPENING, is_plain};
use super::{COLUMNS, Cell};
use crate::ids::PairId;
use crate::results::Results;
use crate::spec::Analysis;

/// Everything before the first comparison.
pub fn json_opening(analysis: &Analysis) -> Vec<u8> {
    let mut pair_priors = Vec::new();
    for pair in PairId::all(analysis.pairs.len()) {
        let choice = &analysis.pairs[pair].choice;
        if *choice != analysis.choice {
            let traits = analysis.traits(pair).map(|source| &source.name);
            pair_priors.push(json!({"traits": traits, "priors": choice.priors()}));
        }
    }
    let opening = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "title": analysis.title,
        "rule": analysis.choice.rule().to_string(),
        "priors": analysis.choice.priors(),
        "pair_priors": pair_priors,
    });
    format!("{},\n  \"comparisons\": [", format!("{opening:#}").trim_end_matches(['}', '\n']))
        .into_bytes()
}

/// What stands before each value. A row starts with a comma, which the caller drops from the very first.
static KEYS: LazyLock<[String; COLUMNS.len()]> = LazyLock::new(|| {
    let before = |name| if name == COLUMNS[0] { ",\n    {" } else { "," };
    COLUMNS.map(|name| format!("{}\"{name}\":", before(name)))
});

pub(super) fn row_opening(cells: &[Cell<'_>]) -> Vec<u8> {
    let mut out = Vec::with_capacity(256);
    write_names(&mut out, &KEYS[..OPENING], cells);
    out
}

/// `digits` has formatted these cells' numbers.
#[inline]
pub(super) fn finish_row(out: &mut Vec<u8>, cells: &Cells<'_>, digits: &Digits) {
    let (of_middle, keys) = KEYS[OPENING..].split_at(MIDDLE);
    let (of_numbers, of_closing) = keys.split_at(NUMBERS);
    write_names(out, of_middle, &cells.middle);
    for ((key, &number), text) in of_numbers.iter().zip(&cells.numbers).zip(&digits.texts) {
        out.extend(key.as_bytes());
        if number.is_finite() {
            text.append_to(out)
        } else {
            out.extend(not_finite(number).as_bytes())
        }
    }
    for (key, &cell) in of_closing.iter().zip(&cells.closing) {
        out.extend(key.as_bytes());
        write_value(out, cell);
    }
    out.push(b'}');
}

/// A feature or signal that does not apply is null.
fn write_names(out: &mut Vec<u8>, keys: &[String], cells: &[Cell<'_>]) {
    for (key, &cell) in keys.iter().zip(cells) {
        out.extend(key.as_bytes());
        match cell {
            Cell::Text("") => out.extend(b"null"),
            cell => write_value(out, cell),
        }
    }
}

#[inline(always)]
fn write_value(out: &mut Vec<u8>, cell: Cell<'_>) {
    match cell {
        Cell::Text(words) if is_plain(words) => {
            out.push(b'"');
            out.extend(words.as_bytes());
            out.push(b'"');
        }
        Cell::Text(words) => out.extend(json!(words).to_string().as_bytes()),
        Cell::Count(count) => out.extend(itoa::Buffer::new().format(count).as_bytes()),
        Cell::Number(number) if number.is_finite() => {
            out.extend(zmij::Buffer::new().format(number).as_bytes());
        }
        Cell::Number(number) => out.extend(not_finite(number).as_bytes()),
    }
}

/// JSON has no infinity, so it is the text `Inf` or `-Inf`. `NA` is null.
fn not_finite(number: f64) -> &'static str {
    match number {
        f64::INFINITY => "\"Inf\"",
        f64::NEG_INFINITY => "\"-Inf\"",
        _ => "null",
    }
}

/// Everything after the last comparison.
pub fn json_closing(results: &Results) -> Vec<u8> {
    let mut loci = Vec::new();
    for locus in &results.loci {
        let region = locus.region.as_ref().map(ToString::to_string);
        loci.push(json!({"name": locus.name, "region": region}));
    }
    let closing =
        json!({"verdicts": results.tally.verdicts, "loci": loci, "inputs": results.inputs});
    format!("\n  ],{}\n", format!("{closing:#}").trim_start_matches('{')).into_bytes()
}
