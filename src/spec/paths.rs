//! Paths in a spec, and the files that `{chr}` and `{name}` stand for.

use std::path::Path;

use super::Place;
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Chromosome;
use crate::remote::{is_address, is_index};
use crate::resource::Resource;

/// A file that the spec names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InputPath {
    /// As the spec has it. Only this form may reach a report or the ledger.
    pub shown: String,
    /// Where to open it.
    pub full: Resource,
}

impl InputPath {
    pub fn new(folder: &Resource, typed: &str) -> Self {
        Self { shown: typed.to_owned(), full: folder.join(typed) }
    }

    /// Another file in the same folder, shown as the spec would have it.
    pub fn beside(&self, full: Resource) -> Self {
        let shown = Path::new(&self.shown).with_file_name(full.file_name().unwrap_or_default());
        Self { shown: shown.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"), full }
    }
}

/// A file that must be there. An address is checked when it is opened.
pub(super) fn existing(folder: &Resource, typed: &str, place: &Place) -> Result<InputPath> {
    let path = InputPath::new(folder, typed);
    if path.full.is_address() || path.full.exists() {
        Ok(path)
    } else {
        Err(missing_file(typed, place))
    }
}

/// A file that must be on this computer, because its author writes it.
pub(super) fn local(folder: &Resource, typed: &str, place: &Place) -> Result<InputPath> {
    if is_address(typed) {
        return Err(place
            .error("a narrative cannot be an address")
            .remedy("save it beside the spec"));
    }
    existing(folder, typed, place)
}

pub(super) fn missing_file(typed: &str, place: &Place) -> Diagnostic {
    let remedy = if typed.contains("://") {
        "only https:// and http:// addresses can be fetched; most FTP sites and buckets have one \
         for the same file"
    } else if typed.starts_with('~') {
        "write the path in full; `~` is not expanded"
    } else {
        "check the path; it is relative to the folder of the spec"
    };
    place.error(format!("there is no file `{typed}`")).remedy(remedy)
}

/// A file that fits a pattern, and what the placeholders stood for.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Match {
    pub name: Option<String>,
    pub chromosome: Option<Chromosome>,
    pub shown: String,
}

pub(super) const NAME: &str = "{name}";
pub(super) const CHROMOSOME: &str = "{chr}";

/// The paths of the files that a pattern finds.
pub fn files_matching(folder: &Resource, pattern: &str) -> Vec<String> {
    expand(folder, pattern).into_iter().map(|found| found.shown).collect()
}

/// The files that exist for a path, sorted by name and chromosome.
pub(super) fn expand(folder: &Resource, pattern: &str) -> Vec<Match> {
    if !has_placeholder(pattern) {
        let only = Match { shown: pattern.to_owned(), ..Match::default() };
        return if folder.join(pattern).exists() { vec![only] } else { Vec::new() };
    }
    let fitting = |paths: Vec<String>| -> Vec<Match> {
        paths.into_iter().filter_map(|path| fit(pattern, path)).collect()
    };
    let extracted = folder.stand_ins().into_iter().flat_map(|it| it.list.originals.keys());
    let mut matches = fitting(extracted.cloned().collect());
    if matches.is_empty() {
        matches = fitting(search(folder, pattern));
    }
    matches.retain(|Match { shown, .. }| !is_index(shown) && folder.join(shown).is_file());
    matches.sort();
    matches
}

fn has_placeholder(pattern: &str) -> bool {
    pattern.contains(NAME) || pattern.contains(CHROMOSOME)
}

/// Goes down one folder at a time, into the entries that fit the pattern so far.
fn search(folder: &Resource, pattern: &str) -> Vec<String> {
    let (mut paths, mut walked) = (vec![String::new()], 0);
    for component in pattern.split_inclusive('/') {
        walked += component.len();
        let slash = if component.ends_with('/') { "/" } else { "" };
        for path in std::mem::take(&mut paths) {
            if !has_placeholder(component) {
                paths.push(path + component);
                continue;
            }
            for entry in folder.join(".").join(&path).read_dir().into_iter().flatten().flatten() {
                let Ok(name) = entry.file_name().into_string() else { continue };
                let longer = format!("{path}{name}{slash}");
                if !name.starts_with('.')
                    && capture(&pattern[..walked], &longer, None, None).is_some()
                {
                    paths.push(longer);
                }
            }
        }
    }
    paths
}

fn fit(pattern: &str, shown: String) -> Option<Match> {
    let found = capture(pattern, &shown, None, None)?;
    Some(Match { shown, ..found })
}

/// What the placeholders stand for in a path, given the `name` and `chromosome` that earlier parts
/// of it have fixed. A placeholder holds no `/`, and one that appears twice stands for one text.
fn capture(
    pattern: &str,
    path: &str,
    name: Option<&str>,
    chromosome: Option<&str>,
) -> Option<Match> {
    let next = [NAME, CHROMOSOME].into_iter().filter_map(|it| Some((pattern.find(it)?, it))).min();
    let Some((start, placeholder)) = next else {
        let (name, chromosome) = (name.map(str::to_owned), chromosome.and_then(Chromosome::parse));
        return (pattern == path).then_some(Match { name, chromosome, shown: String::new() });
    };
    let (rest, path) =
        (&pattern[start + placeholder.len()..], path.strip_prefix(&pattern[..start])?);
    let longest = path.find('/').unwrap_or(path.len());
    (1..=longest).find_map(|end| {
        let (value, after) = path.split_at_checked(end)?;
        if placeholder == NAME && name.is_none_or(|name| name == value) {
            capture(rest, after, Some(value), chromosome)
        } else if placeholder == CHROMOSOME
            && chromosome.map_or(is_chromosome(value), |it| it == value)
        {
            capture(rest, after, name, Some(value))
        } else {
            None
        }
    })
}

fn is_chromosome(text: &str) -> bool {
    let is_usual = |name: String| {
        name.parse::<u8>().is_ok() || ["X", "Y", "MT", "W", "Z"].contains(&name.as_str())
    };
    !text.contains('.')
        && Chromosome::parse(text).is_some_and(|chromosome| is_usual(chromosome.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_find_their_files() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("whole_blood")).unwrap();
        for file in [
            "whole_blood_chr10.gz",
            "whole_blood_chr2.gz",
            "whole_blood_chr2.gz.tbi",
            "whole_blood_all.gz",
            "liver_chr2.gz",
        ] {
            std::fs::write(folder.path().join("whole_blood").join(file), "").unwrap();
        }
        let found = expand(&folder.path().into(), "{name}/{name}_{chr}.gz");
        let shown: Vec<&str> = found.iter().map(|found| found.shown.as_str()).collect();
        assert_eq!(shown, ["whole_blood/whole_blood_chr2.gz", "whole_blood/whole_blood_chr10.gz"]);
        assert_eq!(found[0].name.as_deref(), Some("whole_blood"));
    }
}
