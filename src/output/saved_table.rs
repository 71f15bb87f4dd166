//! Reads back a table that some version of this program wrote, such as `results.tsv`.

use std::fs::File;
use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};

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
    pub fields: Vec<String>,
}

impl SavedRow {
    /// A field without the quotation marks, or the apostrophe, that kept it text in a spreadsheet.
    pub fn text(&self, column: usize) -> String {
        let field = &self.fields[column];
        let quoted = field.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        let text = quoted.map_or(field.clone(), |it| it.replace("\"\"", "\""));
        let formula =
            text.strip_prefix('\'').filter(|it| it.trim_start().starts_with(['=', '+', '-', '@']));
        formula.map_or(text.clone(), str::to_owned)
    }
}

impl SavedTable {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?;
        let lines = BufReader::new(file).lines();
        let mut table = Self { path: path.to_owned(), names: Vec::new(), lines, lines_read: 0 };
        table.names = table.next().transpose()?.map(|header| header.fields).unwrap_or_default();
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
        let fields: Vec<String> = match self.lines.next()? {
            Ok(text) => text.split('\t').map(str::to_owned).collect(),
            Err(error) => return Some(Err(Diagnostic::io("read", &self.path, &error))),
        };
        self.lines_read += 1;
        let (line, width) = (self.lines_read, self.names.len());
        if line > 1 && fields.len() != width {
            let cause = format!("this row has {} fields, but the header has {width}", fields.len());
            return Some(Err(self.damaged(cause).at_line(line)));
        }
        Some(Ok(SavedRow { line, fields }))
    }
}
