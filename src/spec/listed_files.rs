//! The files of a source whose `{name}` and `{chr}` take their values from the spec. A server cannot
//! be searched for files as a folder can.

use std::collections::BTreeSet;

use super::name_table::{NamedPath, paths_from_table};
use super::paths::{CHROMOSOME, InputPath, Match, NAME, existing, expand, missing_file};
use super::raw::{RawLocus, RawSource};
use super::shapes::ListOrMap;
use super::{Place, first_repeat};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Chromosome, Region};
use crate::remote::is_address;
use crate::resource::Resource;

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
        _ => autosomes(),
    }
}

pub(super) fn autosomes() -> Vec<String> {
    (1..=22).map(|number: u8| number.to_string()).collect()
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
        None => vec![NamedPath { name: None, path: pattern.to_owned() }],
        Some(ListOrMap::List(list)) => list
            .iter()
            .map(|name| NamedPath { name: Some(name.clone()), path: pattern.replace(NAME, name) })
            .collect(),
        Some(ListOrMap::Map(raw)) => {
            let path = table.insert(existing(folder, &raw.table, &names.at("table"))?);
            paths_from_table(pattern, raw, path).map_err(|error| names.locate(error))?
        }
    };
    if raw.names.is_some() {
        check_names(&paths).map_err(|error| names.locate(error))?;
    }
    let chromosomes = raw.chromosomes.as_deref().unwrap_or(chromosomes);
    let mut matches = Vec::new();
    for NamedPath { name, path } in paths {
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
    } else if let Some(repeat) = first_repeat(paths.iter().map(|it| &it.name)) {
        let name = paths[repeat].name.as_deref().unwrap_or_default();
        (
            format!("`names` gives `{name}` twice"),
            "take the names from a column of ids, or keep fewer rows with `where`",
        )
    } else if let Some(repeat) = first_repeat(paths.iter().map(|it| &it.path)) {
        (
            format!("several names lead to {}", paths[repeat].path),
            "put `{name}`, or a column of the table, in `file`",
        )
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(cause).remedy(remedy))
}
