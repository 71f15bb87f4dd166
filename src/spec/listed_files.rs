//! The files of a source whose `{name}` and `{chr}` take their values from the spec. A server cannot
//! be searched for files as a folder can.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::paths::{CHROMOSOME, InputPath, Match, NAME, existing, expand, missing_file};
use super::raw::{RawLocus, RawNameTable, RawSource};
use super::shapes::ListOrMap;
use super::{Place, first_repeat};
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::genome::{Chromosome, Region};
use crate::remote::{is_address, redact};
use crate::resource::Resource;

const LARGEST_TABLE: u64 = 64 << 20;

/// A name, if the path has one, and the path with only `{chr}` left to fill in.
type NamedPath = (Option<String>, String);

/// The chromosomes that `{chr}` in an address stands for by default: those of the loci, if the spec
/// gives every locus's region, and otherwise the human autosomes.
pub(super) fn default_chromosomes(loci: &[RawLocus]) -> Vec<String> {
    let chromosome = |locus: &RawLocus| {
        Some(locus.region.as_ref()?.parse::<Region>().ok()?.chromosome().clone())
    };
    match loci.iter().map(chromosome).collect::<Option<BTreeSet<_>>>() {
        Some(chromosomes) if !chromosomes.is_empty() => {
            chromosomes.iter().map(Chromosome::to_string).collect()
        }
        _ => (1..=22).map(|number: u8| number.to_string()).collect(),
    }
}

/// The files of a source, by name and chromosome, and any table that the names come from.
pub(super) fn files_of(
    pattern: &str,
    raw: &RawSource,
    chromosomes: &[String],
    folder: &Resource,
    place: &Place,
) -> Result<(Vec<Match>, Option<InputPath>)> {
    let (names, mut table) = (place.at("names"), None);
    let paths: Vec<NamedPath> = match &raw.names {
        None if is_address(pattern) && pattern.contains(NAME) => {
            return Err(place.at("file").error("`{name}` in an address needs the key `names`").remedy(
                "list them, as in `names: [liver, lung]`, or name a table, as in `names: {table: paths.tsv, name: tissue}`",
            ));
        }
        None => vec![(None, pattern.to_owned())],
        Some(ListOrMap::List(list)) => {
            list.iter().map(|name| (Some(name.clone()), pattern.replace(NAME, name))).collect()
        }
        Some(ListOrMap::Map(raw)) => {
            let path = table.insert(existing(folder, &raw.table, &names.at("table"))?);
            from_table(pattern, raw, path).map_err(|error| names.locate(error))?
        }
    };
    if raw.names.is_some() {
        check_names(&paths).map_err(|error| names.locate(error))?;
    }
    let chromosomes = raw.chromosomes.as_deref().unwrap_or(chromosomes);
    let mut matches = Vec::new();
    for (name, path) in paths {
        let found = if !is_address(&path) {
            expand(folder, &path)
        } else if path.contains(CHROMOSOME) {
            let on = |typed: &String| Match {
                name: None,
                chromosome: Chromosome::parse(typed),
                shown: path.replace(CHROMOSOME, typed),
            };
            chromosomes.iter().map(on).collect()
        } else {
            vec![Match { shown: path.clone(), ..Match::default() }]
        };
        if found.is_empty() {
            return Err(missing_file(&path, &place.at("file")));
        }
        let is_remote_set = is_address(&path) && path.contains(CHROMOSOME);
        if raw.chromosomes.is_some() && !is_remote_set {
            let cause = "`chromosomes` has an effect only where an address holds `{chr}`";
            return Err(place.at("chromosomes").error(cause).remedy("remove it"));
        }
        matches
            .extend(found.into_iter().map(|own| Match { name: name.clone().or(own.name), ..own }));
    }
    // In the order that a folder with the same files would give.
    matches.sort();
    matches.dedup();
    Ok((matches, table))
}

fn check_names(paths: &[NamedPath]) -> Result<()> {
    let (cause, remedy) = if paths.is_empty() {
        ("`names` gives no name".to_owned(), "list some names, or check the values under `where`")
    } else if let Some(repeat) = first_repeat(paths.iter().map(|(name, _)| name)) {
        let name = paths[repeat].0.as_deref().unwrap_or_default();
        (
            format!("`names` gives `{name}` twice"),
            "take the names from a column of ids, or keep fewer rows with `where`",
        )
    } else if let Some(repeat) = first_repeat(paths.iter().map(|(_, path)| path)) {
        (
            format!("several names lead to {}", paths[repeat].1),
            "put `{name}`, or a column of the table, in `file`",
        )
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(cause).remedy(remedy))
}

/// A path for each kept row. Any column's name in braces stands for that row's value.
fn from_table(pattern: &str, raw: &RawNameTable, table: &InputPath) -> Result<Vec<NamedPath>> {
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
        let row: IndexMap<&str, String> =
            columns.iter().map(String::as_str).zip(split(text, separator)).collect();
        let value = |column: &str| row.get(column).filter(|value| !value.is_empty());
        if !raw
            .filter
            .iter()
            .all(|(column, kept)| value(column).is_some_and(|it| kept.0.contains(it)))
        {
            continue;
        }
        let named = fill_in(pattern, &raw.name, value, &columns);
        paths.push(named.map_err(|error| error.in_file(&table.full).at_line(line))?);
    }
    Ok(paths)
}

fn fill_in<'a>(
    pattern: &str,
    name_column: &str,
    value: impl Fn(&str) -> Option<&'a String>,
    columns: &[String],
) -> Result<NamedPath> {
    let value = |column: &str| {
        value(column).ok_or_else(|| {
            let has_column = columns.iter().any(|own| own == column);
            let remedy =
                if has_column { "fill it in".to_owned() } else { suggest(column, columns) };
            Diagnostic::new(format!("this row has no value for `{column}`")).remedy(remedy)
        })
    };
    let mut pieces = pattern.split('{');
    let mut path = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (column, rest) = piece.split_once('}').unwrap_or((piece, ""));
        path += match column {
            "chr" => CHROMOSOME,
            "name" => value(name_column)?,
            _ => value(column)?,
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
    Ok((Some(value(name_column)?.clone()), path))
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
