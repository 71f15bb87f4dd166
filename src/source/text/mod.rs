//! Delimited text as people save it: any compression, separator, quoting and number style.

mod digits;
mod fields;
mod gzip;
mod head;
mod number;
mod small_table;
mod stream;

pub use digits::{is_plain_fraction, plain_fraction, plain_integer};
pub use fields::{Fields, Separator};
pub use gzip::{Members, Place};
pub use head::{Head, MOST_TITLE_LINES, is_blank, is_comment, too_many_columns};
pub use number::{Cell, DecimalMark, is_missing};
pub use small_table::{SmallRow, SmallTable};
pub use stream::{BGZF_BLOCK_BYTES, Chunk, Chunks, ends_like_bgzf, lines, open};
