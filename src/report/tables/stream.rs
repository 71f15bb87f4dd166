//! A batch of comparisons as rows of `results.tsv` and of `results.json`.

use super::digits::Digits;
use super::row::{Row, open_alike};
use super::{json, tsv};
use crate::report::Format;
use crate::results::Comparison;

/// A little over the usual row, so that a batch's text is seldom moved.
const TSV_ROW_BYTES: usize = 512;
const JSON_ROW_BYTES: usize = 896;

/// The rows of each file. A format that is not wanted has none.
pub fn encode_rows(
    mut row: Row<'_>,
    comparisons: &[Comparison],
    formats: &[Format],
) -> [Vec<u8>; 2] {
    let (has_tsv, has_json) = (formats.contains(&Format::Tsv), formats.contains(&Format::Json));
    if !has_tsv && !has_json {
        return Default::default();
    }
    let mut tsv = Vec::with_capacity(if has_tsv { TSV_ROW_BYTES * comparisons.len() } else { 0 });
    let mut json =
        Vec::with_capacity(if has_json { JSON_ROW_BYTES * comparisons.len() } else { 0 });
    let mut digits = Digits::new();
    for alike in comparisons.chunk_by(open_alike) {
        let opening = row.cells(&alike[0]).opening;
        let tsv_opening = if has_tsv { tsv::row_opening(&opening) } else { Vec::new() };
        let json_opening = if has_json { json::row_opening(&opening) } else { Vec::new() };
        for comparison in alike {
            let cells = row.cells(comparison);
            digits.update(&cells.numbers);
            if has_tsv {
                tsv.extend_from_slice(&tsv_opening);
                tsv::finish_row(&mut tsv, &cells, &digits);
            }
            if has_json {
                json.extend_from_slice(&json_opening);
                json::finish_row(&mut json, &cells, &digits);
            }
        }
    }
    [tsv, json]
}
