//! A table that is held in memory as text: phenotypes, published posteriors, a BED file, the
//! variants of an LD matrix, or the names of a source's files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::{CellValue, Chunk, Chunks, DecimalMark, Fields, Head, PackedRows, Separator};
use super::{is_blank, is_comment, is_missing};
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::Resource;

/// Room for a table of phenotypes with a column for each transcript.
const MOST_COLUMNS: usize = 500_000;
const LARGEST_TEXT: usize = 2 << 30;

/// Rows and columns are counted from 0. Blank lines and comments are not rows.
#[derive(Default)]
pub struct WholeTable {
    pub path: PathBuf,
    /// Empty for a table without a header.
    pub names: Vec<String>,
    /// The line that each row is on. Parquet and Arrow have no lines.
    pub lines: Vec<u64>,
    header_line: Option<u64>,
    rows: PackedRows,
    decimal_mark: DecimalMark,
}

impl WholeTable {
    /// A table of results with a million rows has about 35 million cells.
    pub const MOST_CELLS: usize = 100_000_000;

    pub fn of_rows(path: &Path, names: Vec<String>, rows: Vec<Vec<String>>) -> Result<Self> {
        let mut table = Self { path: path.to_owned(), names, ..Self::default() };
        for row in rows {
            table.rows.push(row);
            table.check_size()?;
        }
        table.with_some_rows()
    }

    /// The header is the line with the most names for which `is_known` holds. A title above it
    /// and a repeat of it are passed over.
    pub fn with_header(path: &Resource, is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        Self::read(Chunks::open(path)?, path, is_known, false)
    }

    /// As [`Self::with_header`], and a sentence between or under the rows is passed over too.
    pub fn with_footnotes(
        chunks: Chunks,
        path: &Path,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        Self::read(chunks, path, is_known, true)
    }

    fn read(
        chunks: Chunks,
        path: &Path,
        is_known: &dyn Fn(&str) -> bool,
        has_footnotes: bool,
    ) -> Result<Self> {
        let mut table = Self { path: path.to_owned(), ..Self::default() };
        let mut chunks = chunks.map(|chunk| within_column_limit(chunk?, path));
        let first = chunks.next().transpose()?;
        let Some(head) = first.as_ref().and_then(|chunk| Head::find(&chunk.bytes, is_known)) else {
            return table.with_some_rows();
        };
        table.names = head.names.clone();
        table.header_line = Some(head.line);
        table.decimal_mark = head.decimal_mark;
        for chunk in first.map(Ok).into_iter().chain(chunks) {
            let chunk = chunk?;
            let mut fields = Fields::new(head.separator, &chunk.bytes);
            for (line, text) in rows_of(&chunk).filter(|(line, _)| *line > head.line) {
                fields.split(text, usize::MAX);
                let fits = head.check_width(fields.iter());
                let is_footnote = has_footnotes && is_sentence(&fields, fits.is_ok());
                if !is_footnote && !is_header(&fields, &head.names) {
                    fits.map_err(|error| error.in_file(path).at_line(line))?;
                    table.push(line, &fields)?;
                }
            }
        }
        table.with_some_rows()
    }

    /// Reads a text with no header, under the first separator that gives its last row `width`
    /// fields. The rows may be of any width.
    pub fn without_header(path: &Resource, width: usize) -> Result<Self> {
        let chunks = Chunks::open(path)?.map(|chunk| within_column_limit(chunk?, path));
        let chunks = chunks.collect::<Result<Vec<Chunk>>>()?;
        let (_, last_row) = chunks.iter().flat_map(rows_of).last().unwrap_or_default();
        let separator = Separator::ALL.into_iter().find(|it| it.split(last_row).len() >= width);
        let mut table = Self { path: path.to_path_buf(), ..Self::default() };
        for chunk in &chunks {
            let mut fields = Fields::new(separator.unwrap_or(Separator::Whitespace), &chunk.bytes);
            for (line, text) in rows_of(chunk) {
                fields.split(text, usize::MAX);
                table.push(line, &fields)?;
            }
        }
        Ok(table)
    }

    fn push(&mut self, line: u64, fields: &Fields<'_>) -> Result<()> {
        self.rows.push(fields.iter().map(unescaped));
        self.lines.push(line);
        self.check_size()
    }

    fn check_size(&self) -> Result<()> {
        if !self.rows.is_larger_than(Self::MOST_CELLS, LARGEST_TEXT) {
            return Ok(());
        }
        let (millions, gibibytes) = (Self::MOST_CELLS / 1_000_000, LARGEST_TEXT >> 30);
        let cause =
            format!("the table is past the limit of {millions} million cells or {gibibytes} GiB");
        Err(Diagnostic::new(cause).in_file(&self.path).remedy("keep fewer rows or columns"))
    }

    fn with_some_rows(self) -> Result<Self> {
        if self.row_count() > 0 {
            return Ok(self);
        }
        let error = Diagnostic::new("the file has no rows under a header").in_file(&self.path);
        Err(error.remedy("give a table with a header line, and its rows under that line"))
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The number of cells in a row.
    pub fn width(&self, row: usize) -> usize {
        self.rows.width(row)
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    /// As [`Self::place_of`], or failing that in any letter case.
    pub fn place_in_any_case(&self, name: &str) -> Option<usize> {
        self.place_of(name)
            .or_else(|| self.names.iter().position(|it| it.eq_ignore_ascii_case(name)))
    }

    /// A cell as it is written. One past the end of its row is empty.
    pub fn text(&self, row: usize, place: usize) -> &str {
        self.rows.cell(row, place).trim()
    }

    /// `None` for an empty cell, and for `NA` in any of its spellings.
    pub fn cell(&self, row: usize, place: usize) -> Option<&str> {
        Some(self.text(row, place)).filter(|text| !is_missing(text.as_bytes()))
    }

    /// A cell as a number, in this file's style.
    pub fn number(&self, row: usize, place: usize) -> CellValue {
        self.decimal_mark.parse(self.text(row, place).as_bytes())
    }

    pub fn column(&self, place: usize) -> impl Iterator<Item = Option<&str>> {
        (0..self.row_count()).map(move |row| self.cell(row, place))
    }

    pub fn header_error(&self, cause: String) -> Diagnostic {
        let error = Diagnostic::new(cause).in_file(&self.path);
        match self.header_line {
            Some(line) => error.at_line(line),
            None => error,
        }
    }

    pub fn row_error(&self, row: usize, cause: impl Into<String>) -> Diagnostic {
        self.locate(row, Diagnostic::new(cause))
    }

    /// Points an error at a row.
    pub fn locate(&self, row: usize, error: Diagnostic) -> Diagnostic {
        match self.lines.get(row) {
            Some(&line) => error.in_file(&self.path).at_line(line),
            None => error.in_file(&self.path).about(&format!("row {}", row + 1)),
        }
    }

    /// Says that a cell is not what was `expected`.
    pub fn cell_error(&self, row: usize, place: usize, expected: &str) -> Diagnostic {
        let (name, cell) = (&self.names[place], self.cell(row, place).unwrap_or_default());
        self.row_error(row, format!("the column `{name}` has `{cell}`, which is not {expected}"))
    }
}

fn within_column_limit(chunk: Chunk, path: &Path) -> Result<Chunk> {
    Head::check_column_count(&chunk.bytes, MOST_COLUMNS).map_err(|error| {
        let line = chunk.first_line - 1 + error.line().unwrap_or(1);
        error.in_file(path).at_line(line)
    })?;
    Ok(chunk)
}

fn rows_of(chunk: &Chunk) -> impl Iterator<Item = (u64, &[u8])> {
    chunk.lines().filter(|(_, text)| !is_blank(text) && !is_comment(text))
}

/// Inside quotes, a quote is written twice.
fn unescaped(field: &[u8]) -> Cow<'_, str> {
    // The strict check is several times as fast as the lossy one.
    let text = str::from_utf8(field).map_or_else(|_| String::from_utf8_lossy(field), Cow::from);
    if field.contains(&b'"') { text.replace("\"\"", "\"").into() } else { text }
}

/// A header is repeated where files were joined.
fn is_header(fields: &Fields<'_>, names: &[String]) -> bool {
    let names = names.iter().map(String::as_bytes).filter(|name| !name.is_empty());
    fields.iter().filter(|field| !field.is_empty()).eq(names)
}

fn is_sentence(fields: &Fields<'_>, fits_header: bool) -> bool {
    let filled = || fields.iter().filter(|field| !field.is_empty());
    let is_words =
        |field: &[u8]| field.contains(&b' ') && !matches!(field[0], b'0'..=b'9' | b'<' | b'>');
    let is_number = |field| fast_float2::parse::<f64, _>(field).is_ok();
    let is_alone = filled().nth(1).is_none();
    (is_alone || (!fits_header && !filled().any(is_number))) && filled().any(is_words)
}
