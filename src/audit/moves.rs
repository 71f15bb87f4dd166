//! A file is known by its contents, so a path that changed may still name the same data.

use std::collections::BTreeSet;

use super::entry::Inputs;

/// The keys of a source whose values are paths.
pub const PATH_KEYS: [&str; 6] = ["file", "liftover", "ld", "genotypes", "phenotypes", "kinship"];

/// Whether two values of such a key name files with the same contents.
pub fn name_the_same_data(earlier: (&str, &Inputs), later: (&str, &Inputs)) -> bool {
    let [before, after] = [earlier, later].map(|(setting, inputs)| checksums(setting, inputs));
    // A lock records a file for every chromosome, and a build only those that it read.
    let are_same = before.is_subset(&after) || after.is_subset(&before);
    are_same
        && !before.is_empty()
        && !after.is_empty()
        && paths(earlier.0).count() == paths(later.0).count()
}

/// A setting is a list of paths. Those of `ld` follow a word, as in `file ld.tsv, variants ld.bim`.
fn paths(setting: &str) -> impl Iterator<Item = &str> {
    setting.split(", ").map(|path| {
        let words = ["file ", "variants ", "genotypes "];
        words.into_iter().find_map(|word| path.strip_prefix(word)).unwrap_or(path)
    })
}

fn checksums<'a>(setting: &str, inputs: &'a Inputs) -> BTreeSet<&'a String> {
    let mut found = BTreeSet::new();
    for typed in paths(setting).chain([setting]).map(|path| path.trim_start_matches("./")) {
        let exact = inputs.get(typed).or_else(|| inputs.get(&format!("./{typed}")));
        if let Some(checksum) = exact {
            found.insert(checksum);
            continue;
        }
        // A PLINK prefix stands for several files, and so does a path with `{locus}` or `{chr}`.
        for (path, checksum) in inputs {
            let path = path.trim_start_matches("./");
            let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
            if fits(typed, path) || fits(typed, stem) {
                found.insert(checksum);
            }
        }
    }
    found
}

/// Whether a path fits a pattern in which each `{…}` stands for any text.
fn fits(pattern: &str, path: &str) -> bool {
    let mut literals = pattern.split(['{', '}']).step_by(2);
    let Some(mut rest) = path.strip_prefix(literals.next().unwrap_or_default()) else {
        return false;
    };
    let literals: Vec<&str> = literals.collect();
    let Some((last, middle)) = literals.split_last() else { return rest.is_empty() };
    for literal in middle {
        let Some((_, after)) = rest.split_once(literal) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}
