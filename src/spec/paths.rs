//! Paths in a spec, and the files that `{chr}` and `{name}` stand for.

use std::path::Path;

use super::Place;
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Chromosome;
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
    if crate::remote::is_address(typed) {
        return Err(place
            .error("a narrative cannot be an address")
            .remedy("save it beside the spec"));
    }
    existing(folder, typed, place)
}

pub(super) fn missing_file(typed: &str, place: &Place) -> Diagnostic {
    let remedy = match typed {
        _ if typed.contains("://") => {
            "only https:// and http:// addresses can be fetched; most FTP sites and buckets have one for the same file"
        }
        _ if typed.starts_with('~') => "write the path in full; `~` is not expanded",
        _ => "check the path; it is relative to the folder of the spec",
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
    if !pattern.contains(NAME) && !pattern.contains(CHROMOSOME) {
        return Vec::from_iter(
            folder
                .join(pattern)
                .exists()
                .then(|| Match { shown: pattern.to_owned(), ..Match::default() }),
        );
    }
    let mut partial = among_extracts(folder, pattern);
    if partial.is_empty() {
        partial.push((String::new(), Captures::default()));
        for component in pattern.split_inclusive('/') {
            partial = partial
                .iter()
                .flat_map(|(path, captures)| descend(folder, path, component, captures))
                .collect();
        }
    }
    let is_data = |shown: &str| {
        folder.join(shown).is_file() && ![".tbi", ".csi"].iter().any(|index| shown.ends_with(index))
    };
    let mut matches: Vec<Match> = partial
        .into_iter()
        .filter(|(shown, _)| is_data(shown))
        .map(|(shown, Captures { name, chromosome })| Match {
            name,
            chromosome: chromosome.as_deref().and_then(Chromosome::parse),
            shown,
        })
        .collect();
    matches.sort();
    matches
}

#[derive(Clone, Default)]
struct Captures {
    name: Option<String>,
    chromosome: Option<String>,
}

/// The matches among the files that extracts stand in for.
fn among_extracts(folder: &Resource, pattern: &str) -> Vec<(String, Captures)> {
    let fit = |typed: &String| {
        let (mut captures, mut texts) = (Captures::default(), typed.split_inclusive('/'));
        for component in pattern.split_inclusive('/') {
            captures = capture(component, texts.next()?, captures)?;
        }
        texts.next().is_none().then(|| (typed.clone(), captures))
    };
    folder.stand_ins().iter().flat_map(|it| it.list.originals.keys()).filter_map(fit).collect()
}

fn descend(
    folder: &Resource,
    path: &str,
    component: &str,
    captures: &Captures,
) -> Vec<(String, Captures)> {
    if !component.contains(NAME) && !component.contains(CHROMOSOME) {
        return vec![(format!("{path}{component}"), captures.clone())];
    }
    let slash = if component.ends_with('/') { "/" } else { "" };
    let entries = folder.join(".").join(path).read_dir().into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|entry| !entry.starts_with('.'))
        .filter_map(|entry| {
            let entry = entry + slash;
            capture(component, &entry, captures.clone())
                .map(|captures| (format!("{path}{entry}"), captures))
        })
        .collect()
}

/// Matches one path component. A placeholder that appears twice stands for one text.
fn capture(pattern: &str, text: &str, captures: Captures) -> Option<Captures> {
    let next = [NAME, CHROMOSOME]
        .into_iter()
        .filter_map(|placeholder| Some((pattern.find(placeholder)?, placeholder)))
        .min();
    let Some((start, placeholder)) = next else { return (pattern == text).then_some(captures) };
    let text = text.strip_prefix(&pattern[..start])?;
    (1..=text.len()).filter(|&end| text.is_char_boundary(end)).find_map(|end| {
        let (value, mut captures) = (&text[..end], captures.clone());
        let slot = if placeholder == NAME { &mut captures.name } else { &mut captures.chromosome };
        let fits = slot.get_or_insert_with(|| value.to_owned()) == value
            && (placeholder == NAME || is_chromosome(value));
        fits.then(|| capture(&pattern[start + placeholder.len()..], &text[end..], captures))?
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
