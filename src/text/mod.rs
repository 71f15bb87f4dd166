//! Delimited text as people save it: any compression, separator, quoting and number style.

mod digits;
mod fields;
mod gzip;
mod head;
mod in_parallel;
mod number;
mod packed_rows;
mod seekable;
mod stream;
mod whole_table;

pub use digits::{is_plain_fraction, plain_integer};
pub use fields::{Fields, Separator};
pub use gzip::{BlockOffset, Members};
pub use head::{Head, MOST_TITLE_LINES, is_blank, is_comment, too_many_columns};
pub use in_parallel::parse_in_parallel;
pub use number::{CellValue, DecimalMark, is_missing};
pub use packed_rows::PackedRows;
pub use seekable::SeekableText;
pub use stream::{BGZF_BLOCK_BYTES, Chunk, Chunks, ends_like_bgzf, lines, open};
pub use whole_table::WholeTable;
