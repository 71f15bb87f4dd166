//! Tab-separated values that R, pandas and a spreadsheet all read as they were meant.

use super::bytes::{RowBuffer, RowWriter, is_plain};
use super::digits::{Digits, format_number};
use super::row::{Cells, OPENING};
use super::syntax::Syntax;
use super::{COLUMNS, Cell};
use crate::report::Format;

pub fn tsv_header() -> Vec<u8> {
    (COLUMNS.join("\t") + "\n").into_bytes()
}

/// A table that is written a row at a time.
#[derive(Default)]
pub struct Tsv(RowBuffer);

impl Tsv {
    pub fn push<'a>(&mut self, cells: impl Iterator<Item = Cell<'a>>) {
        cells.for_each(|cell| self.0.write(cell.room(), |out| write_cell(out, cell)));
        self.0.write(0, |out| out.replace_last(b'\n'));
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_bytes()
    }
}

impl Syntax for Tsv {
    const FORMAT: Format = Format::Tsv;
    const ROW_BYTES: usize = 512;

    fn opening(out: &mut RowWriter<'_>, cells: &[Cell<'_>; OPENING]) {
        cells.iter().for_each(|&cell| write_cell(out, cell));
    }

    #[inline(always)]
    fn rest(out: &mut RowWriter<'_>, cells: &Cells<'_>, digits: &Digits) {
        for &cell in &cells.middle {
            write_cell(out, cell);
        }
        for (_, text) in &digits.columns {
            out.padded_then(text, b'\t');
        }
        for &cell in &cells.closing {
            write_cell(out, cell);
        }
        out.replace_last(b'\n');
    }
}

/// One field and its tab. A user's text cannot break the table, or run as a spreadsheet's formula.
#[inline(always)]
fn write_cell(out: &mut RowWriter<'_>, cell: Cell<'_>) {
    match cell {
        Cell::Text("") => {}
        Cell::Text(words) if is_plain(words) && !is_formula(words) => out.text(words),
        Cell::Text(words) => out.text(&escaped(words)),
        Cell::Count(count) => out.text(itoa::Buffer::new().format(count)),
        Cell::Number(number) => out.text(format_number(number, &mut zmij::Buffer::new())),
    }
    out.byte(b'\t');
}

#[inline]
fn is_formula(words: &str) -> bool {
    matches!(words.as_bytes().trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..])
}

#[cold]
fn escaped(words: &str) -> String {
    let mark = if is_formula(words) { "'" } else { "" };
    let field = format!("{mark}{}", words.replace(char::is_control, " "));
    if field.contains('"') { format!("\"{}\"", field.replace('"', "\"\"")) } else { field }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_one_harmless_field() {
        for (words, field) in [
            ("HLA-B*27", "HLA-B*27"),
            ("a\tb\nc", "a b c"),
            ("a\\b", "a\\b"),
            ("=1+1", "'=1+1"),
            ("\t@x", "' @x"),
            ("5\" end", "\"5\"\" end\""),
        ] {
            let mut table = Tsv::default();
            table.push([Cell::Text(words), Cell::Count(2)].into_iter());
            assert_eq!(String::from_utf8(table.into_bytes()).unwrap(), format!("{field}\t2\n"));
        }
    }
}
