//! `results.tsv` and `results.json`, which stream: runs are encoded in parallel and written in order.

mod associations;
mod bytes;
mod digits;
mod json;
mod row;
mod tsv;

pub use associations::association_files;
pub use json::{json_closing, json_opening};
pub use row::{COLUMNS, Cell, Row};
pub use tsv::{Tsv, tsv_header};

use self::bytes::Page;
use super::Format;
use crate::findings::Comparison;

/// A little over the usual row, so that a run's text is seldom moved.
const TSV_ROW_BYTES: usize = 512;
const JSON_ROW_BYTES: usize = 896;

/// The rows of `results.tsv` and of `results.json`. A format that is not wanted has none.
pub fn encode_rows(
    mut row: Row<'_>,
    comparisons: &[Comparison],
    formats: &[Format],
) -> [Vec<u8>; 2] {
    let page = |format, row_bytes| {
        formats.contains(&format).then(|| Page::with_capacity(row_bytes * comparisons.len()))
    };
    let (mut tsv, mut json) =
        (page(Format::Tsv, TSV_ROW_BYTES).map(Tsv), page(Format::Json, JSON_ROW_BYTES));
    if tsv.is_some() || json.is_some() {
        let mut digits = digits::Digits::new();
        for comparison in comparisons {
            let cells = row.cells(comparison);
            digits.spell(&cells.numbers);
            if let Some(table) = &mut tsv {
                table.push_result(&cells, &digits);
            }
            if let Some(page) = &mut json {
                json::push_result(page, &cells, &digits);
            }
        }
    }
    [tsv.map(Tsv::into_bytes), json.map(Page::into_bytes)].map(Option::unwrap_or_default)
}
