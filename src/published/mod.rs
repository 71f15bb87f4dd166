//! Tables of posteriors that somebody has already computed. Each row becomes one comparison, with
//! evidence but no variants, so that everything after `compare` treats it like any other.

mod header;
mod names;
mod number;
mod precision;
mod read;
mod results;

pub use read::{extract_worksheet, read_header, with_rows};
