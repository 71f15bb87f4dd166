//! `results.tsv` and `results.json`, which stream: batches are encoded in parallel and written in order.

mod associations;
mod digits;
mod findings;
mod json;
mod row;
mod stream;
mod tsv;

pub use associations::association_files;
pub use findings::{FINDING_COLUMNS, encode_findings, findings_header, with_finding_cells};
pub use json::{json_closing, json_opening};
pub use row::{COLUMNS, Cell, Row};
pub use stream::encode_rows;
pub use tsv::{Tsv, tsv_header};
