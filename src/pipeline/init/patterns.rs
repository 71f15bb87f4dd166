//! One path with `{name}` or `{chr}` that stands for several files.

use std::collections::BTreeSet;
use std::path::Path;

use crate::spec::files_matching;

/// A pattern that finds these files and no others, if there is one.
pub fn pattern_for(paths: &[&str]) -> Option<String> {
    let by_chromosome: BTreeSet<String> = paths.iter().map(|path| with_chromosome(path)).collect();
    let mut candidates = Vec::new();
    if by_chromosome.len() < paths.len() {
        candidates.push(with_name(&by_chromosome.iter().map(String::as_str).collect::<Vec<_>>()));
    }
    candidates.push(with_name(paths));
    let given: BTreeSet<&str> = paths.iter().copied().collect();
    candidates.into_iter().flatten().find(|pattern| {
        let found = files_matching(&Path::new("").into(), pattern);
        found.iter().map(String::as_str).collect::<BTreeSet<_>>() == given
    })
}

/// `gwas.chr7.tsv` becomes `gwas.chr{chr}.tsv`.
fn with_chromosome(path: &str) -> String {
    let Some(start) = path.to_ascii_lowercase().rfind("chr") else { return path.to_owned() };
    let rest = path[start + "chr".len()..].trim_start_matches(['_', '.', '-']);
    let length = rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len());
    if rest[..length].parse::<u8>().is_err() && !["X", "Y", "MT"].contains(&&rest[..length]) {
        return path.to_owned();
    }
    format!("{}{{chr}}{}", &path[..path.len() - rest.len()], &rest[length..])
}

/// Puts `{name}` for whatever differs in each folder's name and in the files' own.
fn with_name(paths: &[&str]) -> Option<String> {
    let split: Vec<Vec<&str>> = paths.iter().map(|path| path.split('/').collect()).collect();
    if split.iter().any(|parts| parts.len() != split[0].len()) {
        return None;
    }
    let part =
        |depth: usize| shared_ends(&split.iter().map(|parts| parts[depth]).collect::<Vec<_>>());
    Some((0..split[0].len()).map(part).collect::<Vec<_>>().join("/"))
}

/// The shared start and end are whole words, so that `liver` and `lung` do not share an `l`.
fn shared_ends(names: &[&str]) -> String {
    let first = names[0];
    if names.iter().all(|name| *name == first) {
        return first.to_owned();
    }
    let breaks = || first.match_indices(['_', '.', '-', ' ']).map(|(at, _)| at);
    let leaves_a_middle = |start: &str, end: &str| {
        let middle = |name: &&str| Some(name.strip_prefix(start)?.strip_suffix(end)?.len());
        names.iter().all(|name| middle(name).is_some_and(|length| length > 0))
    };
    let end = breaks().map(|at| &first[at..]).find(|end| leaves_a_middle("", end)).unwrap_or("");
    let start = breaks().map(|at| &first[..=at]).rfind(|start| leaves_a_middle(start, end));
    format!("{}{{name}}{end}", start.unwrap_or(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_made_of_whole_words() {
        for (paths, pattern) in [
            (["q/liver.tsv.gz", "q/lung.tsv.gz"], "q/{name}.tsv.gz"),
            (["gtex_Brain_Cortex.txt", "gtex_Liver.txt"], "gtex_{name}.txt"),
            (["liver/liver.txt", "lung/lung.txt"], "{name}/{name}.txt"),
            (["skin.txt", "skin_leg.txt"], "{name}.txt"),
        ] {
            assert_eq!(with_name(&paths).unwrap(), pattern);
        }
        assert_eq!(with_chromosome("a.chr_12.txt"), "a.chr_{chr}.txt");
        assert_eq!(with_chromosome("chronic.txt"), "chronic.txt");
    }
}
