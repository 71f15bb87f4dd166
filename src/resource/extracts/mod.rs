//! Extracts: the parts of large files that an analysis uses, kept in `NAME.data/` beside
//! `NAME.yaml`. The spec still names the original files, and the extracts stand in for them.

mod coverage;
mod extract;
mod list;
mod purpose;

pub use coverage::Coverage;
pub use extract::{Extract, RowCounts, unwritable_extract, write_line};
pub use list::{Derived, ExtractKind, ExtractList, Original};
pub use purpose::Purpose;
