//! A table that is read whole: phenotypes, a BED file, the variants of an LD matrix.

use std::path::PathBuf;

use super::{Cell, Chunk, Chunks, DecimalMark, Head, Separator, is_blank, is_comment};
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::Resource;

/// Room for a table of phenotypes with a column for each transcript.
const MOST_COLUMNS: usize = 500_000;

/// One row, with the line that it came from.
#[derive(Clone, Debug)]
pub struct SmallRow {
    pub line: u64,
    pub fields: Vec<String>,
}

/// Every row of a text table, without blank lines and comments.
#[derive(Clone, Debug)]
pub struct SmallTable {
    pub path: PathBuf,
    /// Empty for a table without a header.
    pub names: Vec<String>,
    pub rows: Vec<SmallRow>,
    decimal_mark: DecimalMark,
}

impl SmallTable {
    /// Reads a table whose header is the line with the most names for which `is_known` holds.
    /// Every row is as wide as the header.
    pub fn with_header(path: &Resource, is_known: impl Fn(&str) -> bool) -> Result<Self> {
        let chunks = read_chunks(path)?;
        let head = chunks.first().and_then(|chunk| Head::find(&chunk.bytes, is_known));
        let head = head.ok_or_else(|| {
            Diagnostic::new("the file is empty")
                .in_file(path)
                .remedy("give a table with a header line")
        })?;
        let mut rows = Vec::new();
        for (line, text) in chunks
            .iter()
            .flat_map(|chunk| chunk.lines())
            .filter(|&(line, text)| line > head.line && is_row(text))
        {
            let mut fields = head.separator.split(text);
            head.check_width(fields.iter().map(String::as_bytes))
                .map_err(|error| error.in_file(path).at_line(line))?;
            fields.resize(head.names.len(), String::new());
            rows.push(SmallRow { line, fields });
        }
        Ok(Self {
            path: path.to_path_buf(),
            names: head.names,
            rows,
            decimal_mark: head.decimal_mark,
        })
    }

    /// Reads a table with no header, under the first separator that gives a row `width` fields.
    /// Rows may be of any width.
    pub fn without_header(path: &Resource, width: usize) -> Result<Self> {
        let chunks = read_chunks(path)?;
        let lines: Vec<_> = chunks
            .iter()
            .flat_map(|chunk| chunk.lines())
            .filter(|(_, text)| is_row(text))
            .collect();
        let is_wide_enough = |separator: &Separator| {
            lines.last().is_some_and(|(_, text)| separator.split(text).len() >= width)
        };
        let separator =
            Separator::ALL.into_iter().find(is_wide_enough).unwrap_or(Separator::Whitespace);
        let rows = lines
            .iter()
            .map(|&(line, text)| SmallRow { line, fields: separator.split(text) })
            .collect();
        Ok(Self {
            path: path.to_path_buf(),
            names: Vec::new(),
            rows,
            decimal_mark: DecimalMark::Point,
        })
    }

    /// A field as a number, in this file's style.
    pub fn number(&self, field: &str) -> Cell {
        self.decimal_mark.parse(field.as_bytes())
    }

    /// An error that points at a row.
    pub fn error(&self, row: &SmallRow, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::new(cause).in_file(&self.path).at_line(row.line)
    }
}

fn read_chunks(path: &Resource) -> Result<Vec<Chunk>> {
    let check = |chunk: Chunk| {
        Head::check_column_count(&chunk.bytes, MOST_COLUMNS).map_err(|error| {
            let line = chunk.first_line - 1 + error.line().unwrap_or(1);
            error.in_file(path).at_line(line)
        })?;
        Ok(chunk)
    };
    Chunks::open(path)?.map(|chunk| check(chunk?)).collect()
}

fn is_row(line: &[u8]) -> bool {
    !is_blank(line) && !is_comment(line)
}
