//! Finds the values of a categorical covariate that look like slips of the keyboard.

use std::collections::BTreeMap;

/// A level with more individuals than this was meant.
const MOST_SLIPS: usize = 2;
/// The level that was meant is at least this many times as common.
const COMMONER_BY: usize = 5;

/// How many individuals have each level.
pub struct LevelCounts<'a>(BTreeMap<&'a str, usize>);

impl<'a> LevelCounts<'a> {
    pub fn of(labels: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = BTreeMap::new();
        for label in labels {
            *counts.entry(label).or_default() += 1;
        }
        Self(counts)
    }

    /// The levels that one individual has. A level of one fits that individual exactly.
    pub fn singletons(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(|(_, count)| **count == 1).map(|(level, _)| *level)
    }

    /// A rare level, and the common level that it nearly spells, with the latter's count.
    pub fn misspelling(&self) -> Option<(&'a str, &'a str, usize)> {
        let common = |least: usize| self.0.iter().filter(move |(_, count)| **count >= least);
        for (rare, &count) in self.0.iter().filter(|(_, count)| **count <= MOST_SLIPS) {
            for (meant, &meant_count) in common(COMMONER_BY * count) {
                // Beside `plate a` and `plate b`, a rare `plate c` is one more of a series.
                let is_in_series = |(other, _): (&&str, _)| {
                    other != meant && are_alike(other, meant) && are_alike(other, rare)
                };
                if are_alike(rare, meant) && !common(MOST_SLIPS + 1).any(is_in_series) {
                    return Some((rare, meant, meant_count));
                }
            }
        }
        None
    }
}

/// Levels with different numbers in them, such as `batch12` and `batch13`, are never alike.
fn are_alike(a: &str, b: &str) -> bool {
    let only = |text: &str, keep: fn(char) -> bool| -> String {
        text.chars().filter(|&letter| keep(letter)).take(100).collect()
    };
    let numbers = |text| -> Vec<&str> {
        str::split(text, |letter: char| !letter.is_numeric())
            .filter(|run| !run.is_empty())
            .collect()
    };
    if numbers(a) != numbers(b) {
        return false;
    }
    let (a, b) = (only(a, char::is_alphanumeric), only(b, char::is_alphanumeric));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_initial = short.len() == 1 && long.starts_with(&short);
    let allowed_edits = match long.len() {
        0..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    is_initial || strsim::damerau_levenshtein(&short, &long) <= allowed_edits
}
