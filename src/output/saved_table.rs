//! Reads back a table that some version of this program wrote, such as `results.tsv`.

use std::fs::File;
use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};

use compact_str::CompactString;

use crate::diagnostic::{Diagnostic, Result};

/// Its rows, one at a time. Columns are found by name, since later versions add some.
pub struct SavedTable {
    path: PathBuf,
    names: Vec<String>,
    lines: Lines<BufReader<File>>,
    lines_read: u64,
}

pub struct SavedRow {
    pub line: u64,
    text: String,
    /// Where each field starts, and where one more would.
    starts: Vec<usize>,
}

impl SavedRow {
    /// A field as it was written.
    pub fn field(&self, column: usize) -> &str {
        &self.text[self.starts[column]..self.starts[column + 1] - 1]
    }

    /// A field without the quotation marks, or the apostrophe, that kept it text in a spreadsheet.
    pub fn text(&self, column: usize) -> CompactString {
        let field = self.field(column);
        let mut text = match field.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
            Some(quoted) => quoted.replace("\"\"", "\"").into(),
            None => CompactString::new(field),
        };
        if text
            .strip_prefix('\'')
            .is_some_and(|it| it.trim_start().starts_with(['=', '+', '-', '@']))
        {
            text.remove(0);
        }
        text
    }
}

impl SavedTable {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?;
        let lines = BufReader::new(file).lines();
        let mut table = Self { path: path.to_owned(), names: Vec::new(), lines, lines_read: 0 };
        if let Some(header) = table.next().transpose()? {
            table.names = header.text.split('\t').map(str::to_owned).collect();
        }
        Ok(table)
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        let lacking = || self.damaged(format!("the table has no column `{name}`")).at_line(1);
        self.names.iter().position(|own| own == name).ok_or_else(lacking)
    }

    pub fn columns<const N: usize>(&self, names: [&str; N]) -> Result<[usize; N]> {
        let found = Diagnostic::gather(names.map(|name| self.column(name)))?;
        Ok(std::array::from_fn(|index| found[index]))
    }

    fn damaged(&self, cause: String) -> Diagnostic {
        Diagnostic::new(cause).in_file(&self.path).remedy("restore the file as the build wrote it")
    }
}

impl Iterator for SavedTable {
    type Item = Result<SavedRow>;

    fn next(&mut self) -> Option<Self::Item> {
        let text = match self.lines.next()? {
            Ok(text) => text,
            Err(error) => return Some(Err(Diagnostic::io("read", &self.path, &error))),
        };
        self.lines_read += 1;
        let (line, width) = (self.lines_read, self.names.len());
        let mut starts = Vec::with_capacity(width + 1);
        starts.push(0);
        starts.extend(memchr::memchr_iter(b'\t', text.as_bytes()).map(|tab| tab + 1));
        if line > 1 && starts.len() != width {
            let cause = format!("this row has {} fields, but the header has {width}", starts.len());
            return Some(Err(self.damaged(cause).at_line(line)));
        }
        starts.push(text.len() + 1);
        Some(Ok(SavedRow { line, text, starts }))
    }
}
