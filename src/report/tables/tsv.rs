//! Tab-separated values that R, pandas and a spreadsheet all read as they were meant.

use super::digits::{Digits, format_number};
use super::row::{Cells, is_plain};
use super::{COLUMNS, Cell};

pub fn tsv_header() -> Vec<u8> {
    (COLUMNS.join("\t") + "\n").into_bytes()
}

/// A table that is written a row at a time.
#[derive(Default)]
pub struct Tsv(Vec<u8>);

impl Tsv {
    pub fn push<'a>(&mut self, cells: impl Iterator<Item = Cell<'a>>) {
        for cell in cells {
            write_cell(&mut self.0, cell);
        }
        end_line(&mut self.0);
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

pub(super) fn row_opening(cells: &[Cell<'_>]) -> Vec<u8> {
    let mut out = Vec::with_capacity(128);
    for &cell in cells {
        write_cell(&mut out, cell);
    }
    out
}

/// `digits` has formatted these cells' numbers.
#[inline]
pub(super) fn finish_row(out: &mut Vec<u8>, cells: &Cells<'_>, digits: &Digits) {
    for &cell in &cells.middle {
        write_cell(out, cell);
    }
    for text in &digits.texts {
        text.append_to(out);
        out.push(b'\t');
    }
    for &cell in &cells.closing {
        write_cell(out, cell);
    }
    end_line(out);
}

/// Takes the place of the last field's tab.
fn end_line(out: &mut Vec<u8>) {
    out.pop();
    out.push(b'\n');
}

/// One field and its tab. A user's text cannot break the table, or run as a spreadsheet's formula.
#[inline(always)]
fn write_cell(out: &mut Vec<u8>, cell: Cell<'_>) {
    match cell {
        Cell::Text("") => {}
        Cell::Text(words) if is_plain(words) && !is_formula(words) => out.extend(words.as_bytes()),
        Cell::Text(words) => out.extend(escaped(words).as_bytes()),
        Cell::Count(count) => out.extend(itoa::Buffer::new().format(count).as_bytes()),
        Cell::Number(number) => {
            out.extend(format_number(number, &mut zmij::Buffer::new()).as_bytes())
        }
    }
    out.push(b'\t');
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
