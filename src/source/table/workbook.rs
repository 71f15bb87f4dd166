//! A worksheet as tab-separated text, so that it is read like any other table.

use std::io::{self, Cursor, Read, Write};

use calamine::{Data, Reader, Sheets};

use super::guard::guarded;
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::resource::Resource;
use crate::text::{MOST_TITLE_LINES, Separator, lines};

/// Twice a sheet that is full to its last row, with twenty columns.
const LARGEST_TEXT: usize = 512 << 20;
/// A workbook's XML is several times as long as its text.
const LARGEST_UNPACKED: u64 = 2 << 30;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// Line n of the text is row n of the sheet.
pub(super) fn sheet_as_text(
    path: &Resource,
    sheet: Option<&str>,
    is_column_name: &dyn Fn(&str) -> bool,
) -> Result<Vec<u8>> {
    let bytes = path.read().map_err(|error| Diagnostic::io("read", path, &error))?;
    let read = || {
        if bytes.starts_with(b"PK") {
            check_zip(&bytes)?;
        }
        let workbook = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..]));
        only_table(workbook.map_err(unreadable)?, sheet, is_column_name)
    };
    let outcome = guarded(|| Ok::<_, String>(read())).map_err(unreadable);
    outcome.flatten().map_err(|error| error.in_file(path))
}

/// A checksum is tested only at the end of its part of the zip, and calamine stops short of that.
fn check_zip(bytes: &[u8]) -> Result<()> {
    let damaged = |error: &dyn std::fmt::Display| {
        Diagnostic::new(format!("the workbook is truncated or damaged: {error}"))
            .remedy("download it or save it again")
    };
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let mut room = LARGEST_UNPACKED;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let length = io::copy(&mut part.take(room + 1), &mut io::sink());
        room = room.checked_sub(length.map_err(|error| damaged(&error))?).ok_or_else(|| {
            unreadable(format!("unpacked, it is over the limit of {} GiB", LARGEST_UNPACKED >> 30))
        })?;
    }
    Ok(())
}

fn unreadable(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot read this workbook: {error}")).remedy(
        "save the table alone, as .xlsx or as text; if this is a zip archive, unpack it first",
    )
}

fn only_table(
    mut workbook: Workbook<'_>,
    sheet: Option<&str>,
    is_column_name: &dyn Fn(&str) -> bool,
) -> Result<Vec<u8>> {
    let names = workbook.sheet_names();
    if let Some(name) = sheet {
        if !names.iter().any(|own| own == name) {
            let error = Diagnostic::new(format!("there is no sheet called `{name}`"));
            return Err(error.remedy(suggest(name, &names)));
        }
        return as_text(&mut workbook, name);
    }
    // Sheets with a known header outrank the rest. Only the first of the best is held as text.
    let (mut best, mut best_have_header, mut first_text) = (Vec::new(), false, Vec::new());
    for name in &names {
        let text = as_text(&mut workbook, name)?;
        let has_header = has_header(&text, is_column_name);
        if text.is_empty() || (best_have_header && !has_header) {
            continue;
        }
        if best.is_empty() || has_header != best_have_header {
            (best, best_have_header, first_text) = (Vec::new(), has_header, text);
        }
        best.push(name);
    }
    if let [first, second, ..] = best[..] {
        return Err(Diagnostic::new(format!(
            "the sheets `{first}` and `{second}` both hold a table"
        ))
        .remedy(format!("say which to read, as `sheet: {first}`, or save it by itself")));
    }
    Ok(first_text)
}

fn has_header(text: &[u8], is_column_name: &dyn Fn(&str) -> bool) -> bool {
    let known = |line| Separator::TAB.split(line).iter().filter(|it| is_column_name(it)).count();
    lines(text).take(MOST_TITLE_LINES).any(|line| known(line) >= 2)
}

fn as_text(workbook: &mut Workbook<'_>, name: &str) -> Result<Vec<u8>> {
    let mut text = SheetText::default();
    // A whole range is dense, so one stray cell far from the table would cost gigabytes.
    if let Sheets::Xlsx(workbook) = workbook {
        let mut cells = match workbook.worksheet_cells_reader(name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
            cells => cells.map_err(unreadable)?,
        };
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let (row, column) = cell.get_position();
            text.add(row as usize, column as usize, &cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, cell) in range.used_cells() {
            text.add(top as usize + row, left as usize + column, cell)?;
        }
    }
    text.padded()
}

/// Lines that end at their last cell, from cells in reading order.
#[derive(Default)]
struct SheetText {
    bytes: Vec<u8>,
    /// The cell that the text has reached.
    row: usize,
    column: usize,
    last_column: usize,
}

impl SheetText {
    fn add(&mut self, row: usize, column: usize, cell: &Data) -> Result<()> {
        if *cell == Data::Empty {
            return Ok(());
        }
        if (row, column) <= (self.row, self.column) && !self.bytes.is_empty() {
            return Err(unreadable("its cells are out of order"));
        }
        let tabs = if row == self.row { column - self.column } else { column };
        extend(&mut self.bytes, b'\n', row - self.row)?;
        extend(&mut self.bytes, b'\t', tabs)?;
        (self.row, self.column, self.last_column) = (row, column, self.last_column.max(column));
        // Writing to memory cannot fail.
        let _ = match cell {
            Data::String(words) => {
                write!(self.bytes, "{}", words.replace(['\t', '\r', '\n'], " ").replace('"', "'"))
            }
            Data::Float(number) if number.fract() != 0.0 => write!(self.bytes, "{number:e}"),
            // A date is what Excel makes of a gene called SEPT2, and must not pass for a number.
            Data::DateTime(_) => write!(self.bytes, "date {cell}"),
            _ => write!(self.bytes, "{cell}"),
        };
        Ok(())
    }

    /// With every row that has a cell as wide as the widest.
    fn padded(self) -> Result<Vec<u8>> {
        let missing = |line: &[u8]| match line {
            [] => 0,
            _ => self.last_column - memchr::memchr_iter(b'\t', line).count(),
        };
        check_size(lines(&self.bytes).map(missing).fold(self.bytes.len(), usize::saturating_add))?;
        let mut text = Vec::with_capacity(self.bytes.len());
        for line in lines(&self.bytes) {
            text.extend_from_slice(line);
            extend(&mut text, b'\t', missing(line))?;
            text.push(b'\n');
        }
        Ok(text)
    }
}

fn extend(bytes: &mut Vec<u8>, byte: u8, count: usize) -> Result<()> {
    let length = bytes.len().saturating_add(count);
    check_size(length).map(|()| bytes.resize(length, byte))
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes <= LARGEST_TEXT {
        return Ok(());
    }
    Err(unreadable(format!(
        "a sheet is larger than the limit of {} MiB as text",
        LARGEST_TEXT >> 20
    )))
}
