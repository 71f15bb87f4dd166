//! `names: {table: …}`: a table with a row for each file of a source.

use super::paths::{CHROMOSOME, InputPath};
use super::raw::RawNameTable;
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::remote::{is_address, redact};

const LARGEST_TABLE: u64 = 64 << 20;

/// A name, if the path has one, and the path with only `{chr}` left to fill in.
pub(super) struct NamedPath {
    pub name: Option<String>,
    pub path: String,
}

/// A path for each kept row. Any column's name in braces stands for that row's value.
pub(super) fn paths_from_table(
    pattern: &str,
    raw: &RawNameTable,
    table: &InputPath,
) -> Result<Vec<NamedPath>> {
    let unreadable = |error| Diagnostic::io("read", &table.full, &error);
    if table.full.length().map_err(unreadable)? > LARGEST_TABLE {
        let cause =
            format!("the table of names is larger than the limit of {} MiB", LARGEST_TABLE >> 20);
        return Err(Diagnostic::new(cause).remedy("keep only the rows that you need"));
    }
    let bytes = table.full.read().map_err(unreadable)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let mut lines = lines.filter(|(_, line)| line.contains(char::is_alphanumeric));
    let header = lines.next().map_or("", |(_, line)| line);
    let separator = ['\t', ';', ','].into_iter().find(|&it| header.contains(it)).unwrap_or('\t');
    let columns = split(header, separator);
    for wanted in raw.filter.keys().chain([&raw.name]) {
        if !columns.contains(wanted) {
            let cause = format!("there is no column `{wanted}` in {}", table.shown);
            return Err(Diagnostic::new(cause).remedy(suggest(wanted, &columns)));
        }
    }
    let mut paths = Vec::new();
    for (line, text) in lines {
        let row = NameRow { columns: &columns, values: split(text, separator) };
        let is_kept = |column, kept: &[String]| row.get(column).is_some_and(|it| kept.contains(it));
        if raw.filter.iter().all(|(column, kept)| is_kept(column, &kept.0)) {
            let named = fill_in(pattern, &raw.name, &row);
            paths.push(named.map_err(|error| error.in_file(&table.full).at_line(line))?);
        }
    }
    Ok(paths)
}

struct NameRow<'a> {
    columns: &'a [String],
    values: Vec<String>,
}

impl NameRow<'_> {
    fn get(&self, column: &str) -> Option<&String> {
        let place = self.columns.iter().position(|own| own == column)?;
        self.values.get(place).filter(|value| !value.is_empty())
    }

    fn require(&self, column: &str) -> Result<&str> {
        if let Some(value) = self.get(column) {
            return Ok(value);
        }
        let has_column = self.columns.iter().any(|own| own == column);
        let remedy =
            if has_column { "fill it in".to_owned() } else { suggest(column, self.columns) };
        Err(Diagnostic::new(format!("this row has no value for `{column}`")).remedy(remedy))
    }
}

fn fill_in(pattern: &str, name_column: &str, row: &NameRow<'_>) -> Result<NamedPath> {
    let mut pieces = pattern.split('{');
    let mut path = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (column, rest) = piece.split_once('}').unwrap_or((piece, ""));
        path += match column {
            "chr" => CHROMOSOME,
            "name" => row.require(name_column)?,
            _ => row.require(column)?,
        };
        path += rest;
    }
    // The eQTL Catalogue's table has ftp:// addresses, and its host serves the same paths by HTTPS.
    if let Some(rest) = path.strip_prefix("ftp://") {
        path = format!("https://{rest}");
    }
    if is_address(&path) && redact(&path) != path {
        return Err(Diagnostic::new(
            "this row's address has a password or a query, and the table goes into a bundle",
        )
        .remedy("write that part in the spec's `file`, from where it is never copied"));
    }
    Ok(NamedPath { name: Some(row.require(name_column)?.to_owned()), path })
}

/// A separator between double quotes belongs to its field.
fn split(line: &str, separator: char) -> Vec<String> {
    let mut is_quoted = false;
    let ends_field = |letter: char| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    };
    line.split(ends_field).map(|field| field.trim().trim_matches('"').to_owned()).collect()
}
