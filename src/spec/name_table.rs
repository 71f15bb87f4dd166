//! `names: {table: …}`: a table with a row for each file of a source.

use super::paths::{CHROMOSOME, InputPath};
use super::raw::RawNameTable;
use super::shapes::OneOrMany;
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::remote::{is_address, redact};
use crate::text::WholeTable;

/// A name, if the path has one, and the path with only `{chr}` left to fill in.
pub(super) struct NamedPath {
    pub name: Option<String>,
    pub path: String,
}

/// A path for each kept row. Any column's name in braces stands for that row's value.
pub(super) fn paths_from_table(
    pattern: &str,
    raw: &RawNameTable,
    file: &InputPath,
) -> Result<Vec<NamedPath>> {
    let is_known = |name: &str| {
        raw.filter.keys().chain([&raw.name]).any(|wanted| wanted.eq_ignore_ascii_case(name))
            || pattern.contains(&format!("{{{name}}}"))
    };
    let table = WholeTable::with_header(&file.full, &is_known)?;
    let column = |name: &str| {
        table.place_in_any_case(name).ok_or_else(|| {
            let cause = format!("there is no column `{name}` in {}", file.shown);
            Diagnostic::new(cause).remedy(suggest(name, &table.names))
        })
    };
    let mut rows = Vec::from_iter(0..table.row_count());
    for (name, OneOrMany(kept)) in &raw.filter {
        let column = column(name)?;
        rows.retain(|&row| kept.iter().any(|value| value == table.text(row, column)));
    }
    let mut paths = Vec::new();
    for row in rows {
        let value = |name: &str| match table.text(row, column(name)?) {
            "" => {
                let cause = format!("this row has no value for `{name}`");
                Err(table.row_error(row, cause).remedy("fill it in"))
            }
            value => Ok(value),
        };
        let name = value(&raw.name)?;
        let path = fill_in(pattern, name, &value)?;
        if is_address(&path) && redact(&path) != path {
            let cause =
                "this row's address has a password or a query, and the table goes into a bundle";
            let remedy = "write that part in the spec's `file`, from where it is never copied";
            return Err(table.row_error(row, cause).remedy(remedy));
        }
        paths.push(NamedPath { name: Some(name.to_owned()), path });
    }
    Ok(paths)
}

fn fill_in<'a>(
    pattern: &str,
    name: &str,
    value: &dyn Fn(&str) -> Result<&'a str>,
) -> Result<String> {
    let mut pieces = pattern.split('{');
    let mut path = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (column, rest) = piece.split_once('}').unwrap_or((piece, ""));
        path += match column {
            "chr" => CHROMOSOME,
            "name" => name,
            _ => value(column)?,
        };
        path += rest;
    }
    // The eQTL Catalogue's table has ftp:// addresses, and its host serves the same paths by HTTPS.
    if let Some(rest) = path.strip_prefix("ftp://") {
        path = format!("https://{rest}");
    }
    Ok(path)
}
