use super::bytes::RowWriter;
use super::digits::Digits;
use super::row::{Cell, Cells, OPENING};
use crate::report::Format;

/// How one format writes a row.
pub(super) trait Syntax {
    const FORMAT: Format;
    /// A little over the usual row, so that a batch's text is seldom moved.
    const ROW_BYTES: usize;

    fn opening(out: &mut RowWriter<'_>, cells: &[Cell<'_>; OPENING]);

    /// `digits` has formatted these cells' numbers.
    fn rest(out: &mut RowWriter<'_>, cells: &Cells<'_>, digits: &Digits);
}
