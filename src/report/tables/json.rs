//! The results as JSON: the columns of `results.tsv`, one comparison a line, with their context.

use std::sync::LazyLock;

use serde_json::json;

use super::bytes::{Padded, RowWriter, is_plain};
use super::digits::Digits;
use super::row::{Cells, MIDDLE, NUMBERS, OPENING};
use super::syntax::Syntax;
use super::{COLUMNS, Cell};
use crate::ids::PairId;
use crate::report::Format;
use crate::results::Results;
use crate::spec::Analysis;

/// Everything before the first comparison.
pub fn json_opening(analysis: &Analysis) -> Vec<u8> {
    let pair = |pair: PairId| json!({"traits": analysis.traits(pair).map(|source| &source.name), "priors": analysis.pairs[pair].choice.priors()});
    let with_own_priors = PairId::all(analysis.pairs.len())
        .filter(|&pair| analysis.pairs[pair].choice != analysis.choice);
    let opening = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "title": analysis.title,
        "rule": analysis.choice.rule().to_string(),
        "priors": analysis.choice.priors(),
        "pair_priors": with_own_priors.map(pair).collect::<Vec<_>>(),
    });
    format!("{},\n  \"comparisons\": [", format!("{opening:#}").trim_end_matches(['}', '\n']))
        .into_bytes()
}

/// What stands before each value. A row starts with a comma, which the caller drops from the very first.
static KEYS: LazyLock<[Padded; COLUMNS.len()]> = LazyLock::new(|| {
    let before = |name| if name == COLUMNS[0] { ",\n    {" } else { "," };
    COLUMNS.map(|name| Padded::new(&format!("{}\"{name}\":", before(name))))
});

pub(super) struct Json;

impl Syntax for Json {
    const FORMAT: Format = Format::Json;
    const ROW_BYTES: usize = 896;

    fn opening(out: &mut RowWriter<'_>, cells: &[Cell<'_>; OPENING]) {
        write_names(out, &KEYS[..OPENING], cells);
    }

    #[inline(always)]
    fn rest(out: &mut RowWriter<'_>, cells: &Cells<'_>, digits: &Digits) {
        let (of_middle, keys) = KEYS[OPENING..].split_at(MIDDLE);
        let (of_numbers, of_closing) = keys.split_at(NUMBERS);
        write_names(out, of_middle, &cells.middle);
        for (key, (number, text)) in of_numbers.iter().zip(&digits.columns) {
            out.padded(key);
            if number.is_finite() { out.padded(text) } else { out.text(not_finite(*number)) }
        }
        for (key, &cell) in of_closing.iter().zip(&cells.closing) {
            out.padded(key);
            write_value(out, cell);
        }
        out.byte(b'}');
    }
}

/// A feature or signal that does not apply is null.
#[inline(always)]
fn write_names(out: &mut RowWriter<'_>, keys: &[Padded], cells: &[Cell<'_>]) {
    for (key, &cell) in keys.iter().zip(cells) {
        out.padded(key);
        match cell {
            Cell::Text("") => out.text("null"),
            cell => write_value(out, cell),
        }
    }
}

#[inline(always)]
fn write_value(out: &mut RowWriter<'_>, cell: Cell<'_>) {
    match cell {
        Cell::Text(words) if is_plain(words) => {
            out.byte(b'"');
            out.text(words);
            out.byte(b'"');
        }
        Cell::Text(words) => out.text(&json!(words).to_string()),
        Cell::Count(count) => out.text(itoa::Buffer::new().format(count)),
        Cell::Number(number) if number.is_finite() => out.text(zmij::Buffer::new().format(number)),
        Cell::Number(number) => out.text(not_finite(number)),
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
    let loci = results.loci.iter().map(|locus| json!({"name": locus.name, "region": locus.region.as_ref().map(ToString::to_string)}));
    let closing = json!({"verdicts": results.tally.verdicts, "loci": loci.collect::<Vec<_>>(), "inputs": results.inputs});
    format!("\n  ],{}\n", format!("{closing:#}").trim_start_matches('{')).into_bytes()
}
