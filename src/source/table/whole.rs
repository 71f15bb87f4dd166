//! Every cell of a table as text, from any container, for tables that do not list variants.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::source::text::{Chunks, Head, is_blank, is_comment, is_missing};

/// A table of results with a million rows has about 35 million cells.
pub(super) const MOST_CELLS: usize = 100_000_000;
const LARGEST_TEXT: usize = 2 << 30;

pub struct WholeTable {
    path: PathBuf,
    pub names: Vec<String>,
    /// The line of the header and then of each row. Parquet and Arrow have no lines.
    lines: Vec<u64>,
    /// All the cells, row by row, and where each ends.
    text: String,
    ends: Vec<u32>,
}

impl WholeTable {
    fn new(path: &Path, names: Vec<String>) -> Self {
        Self {
            path: path.to_owned(),
            names,
            lines: Vec::new(),
            text: String::new(),
            ends: Vec::new(),
        }
    }

    pub(super) fn of_rows(path: &Path, names: Vec<String>, rows: Vec<Vec<String>>) -> Result<Self> {
        let mut table = Self::new(path, names);
        rows.iter().try_for_each(|row| table.push(row))?;
        table.with_some_rows()
    }

    /// The header is the line with the most names for which `is_known` holds. A title above it,
    /// a repeat of it, and a sentence between or under the rows are passed over.
    pub(super) fn of_text(
        mut chunks: Chunks,
        path: &Path,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let first = chunks.next().transpose()?;
        if let Some(chunk) = &first {
            Head::check_column_count(&chunk.bytes, super::MOST_COLUMNS)
                .map_err(|it| it.in_file(path))?;
        }
        let Some(head) = first.as_ref().and_then(|chunk| Head::find(&chunk.bytes, is_known)) else {
            return Self::new(path, Vec::new()).with_some_rows();
        };
        let mut table = Self::new(path, head.names.clone());
        table.lines.push(head.line);
        for chunk in first.map(Ok).into_iter().chain(chunks) {
            let chunk = chunk?;
            for (line, text) in chunk.lines() {
                if line <= head.line || is_blank(text) || is_comment(text) {
                    continue;
                }
                let fields = head.separator.split(text);
                let fits = head.check_width(fields.iter().map(String::as_bytes));
                if !is_aside(&fields, &head.names, fits.is_ok()) {
                    fits.map_err(|error| error.in_file(path).at_line(line))?;
                    table.push(&fields)?;
                    table.lines.push(line);
                }
            }
        }
        table.with_some_rows()
    }

    fn push(&mut self, fields: &[String]) -> Result<()> {
        for place in 0..self.names.len() {
            self.text.push_str(fields.get(place).map_or("", |field| field.trim()));
            self.ends.push(self.text.len() as u32);
        }
        if self.ends.len() <= MOST_CELLS && self.text.len() <= LARGEST_TEXT {
            return Ok(());
        }
        let (millions, gibibytes) = (MOST_CELLS / 1_000_000, LARGEST_TEXT >> 30);
        let cause =
            format!("the table is past the limit of {millions} million cells or {gibibytes} GiB");
        Err(Diagnostic::new(cause).in_file(&self.path).remedy("keep fewer rows or columns"))
    }

    fn with_some_rows(self) -> Result<Self> {
        if !self.ends.is_empty() {
            return Ok(self);
        }
        let error = Diagnostic::new("the file has no rows under a header").in_file(&self.path);
        Err(error.remedy("give a table with a header line, and a row for each comparison"))
    }

    pub fn row_count(&self) -> usize {
        self.ends.len() / self.names.len()
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    /// `None` for an empty cell, and for `NA` in any of its spellings.
    pub fn cell(&self, row: usize, place: usize) -> Option<&str> {
        let cell = &self.text[self.span(row * self.names.len() + place)];
        (!is_missing(cell.as_bytes())).then_some(cell)
    }

    fn span(&self, cell: usize) -> Range<usize> {
        self.ends[..cell].last().map_or(0, |&end| end as usize)..self.ends[cell] as usize
    }

    pub fn column(&self, place: usize) -> impl Iterator<Item = Option<&str>> {
        (0..self.row_count()).map(move |row| self.cell(row, place))
    }

    pub fn header_error(&self, cause: String) -> Diagnostic {
        let error = Diagnostic::new(cause).in_file(&self.path);
        self.lines.first().map_or(error.clone(), |&line| error.at_line(line))
    }

    pub fn row_error(&self, row: usize, cause: String) -> Diagnostic {
        let error = Diagnostic::new(cause).in_file(&self.path);
        match self.lines.get(row + 1) {
            Some(&line) => error.at_line(line),
            None => error.about(&format!("row {}", row + 1)),
        }
    }

    /// Says that a cell is not what was `expected`.
    pub fn cell_error(&self, row: usize, place: usize, expected: &str) -> Diagnostic {
        let (name, cell) = (&self.names[place], self.cell(row, place).unwrap_or_default());
        self.row_error(row, format!("the column `{name}` has `{cell}`, which is not {expected}"))
    }
}

/// A header repeated where files were joined, or a sentence such as a footnote.
fn is_aside(fields: &[String], names: &[String], fits: bool) -> bool {
    let filled = |texts: &'_ [String]| texts.iter().filter(|it| !it.is_empty()).count();
    let is_number = |field: &String| field.parse::<f64>().is_ok();
    let is_header =
        fields.iter().filter(|it| !it.is_empty()).eq(names.iter().filter(|it| !it.is_empty()));
    let has_words = fields.iter().any(|it| {
        it.contains(' ') && it.starts_with(|c: char| !c.is_ascii_digit() && !"<>".contains(c))
    });
    is_header || (has_words && (filled(fields) == 1 || (!fits && !fields.iter().any(is_number))))
}
