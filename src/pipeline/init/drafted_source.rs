//! A source of the draft: one file, or several that one pattern stands for.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::pair_of_builds::PairOfBuilds;
use super::patterns::pattern_for;
use super::source_keys::SourceKeys;
use super::yaml;
use crate::diagnostic::Result;
use crate::per_trait::Trait;
use crate::report::wording::template;
use crate::resource::Resource;
use crate::source::{Layout, TableFile};

pub struct DraftedSource<'a> {
    pub name: String,
    path: String,
    /// A file whose header was not understood is always alone.
    files: Vec<&'a Result<TableFile>>,
}

impl<'a> DraftedSource<'a> {
    /// In the order of the files, so that the first file is in the first source.
    pub fn all(
        paths: &[&Path],
        shown: &[Resource],
        files: &'a [Result<TableFile>],
    ) -> Result<Vec<Self>> {
        let typed = paths.iter().map(|path| yaml::path(path)).collect::<Result<Vec<_>>>()?;
        let (mut alike, mut folded) = (IndexMap::<_, Vec<usize>>::new(), Vec::new());
        for (index, file) in files.iter().enumerate() {
            match file {
                // Two files are two traits, however alike they are.
                Ok(file) if files.len() > 2 => {
                    alike.entry(SourceKeys::likeness(&file.layout)).or_default().push(index);
                }
                _ => folded.push((typed[index].clone(), vec![index])),
            }
        }
        folded.extend(alike.values().flat_map(|group| fold(group, &typed)));
        folded.sort_by_key(|(_, members)| members[0]);
        // A source's name is printed in the report, so it takes nothing from a password or query.
        let public = |(path, members): &(String, Vec<usize>)| {
            shown[members[0]].address().unwrap_or(path.clone())
        };
        let names = yaml::source_names(
            Vec::from_iter(folded.iter().map(public)).iter().map(String::as_str),
        );
        let source = |((path, members), name): ((String, Vec<usize>), String)| Self {
            name,
            path,
            files: members.into_iter().map(|index| &files[index]).collect(),
        };
        Ok(folded.into_iter().zip(names).map(source).collect())
    }

    pub fn tables(&self) -> Vec<&'a TableFile> {
        self.files.iter().copied().flatten().collect()
    }

    /// Enough of the tables to find any variant in: every chromosome's, or else the first.
    pub fn tables_to_search(&self) -> Vec<&'a TableFile> {
        let count = if self.path.contains("{chr}") { usize::MAX } else { 1 };
        self.tables().into_iter().take(count).collect()
    }

    pub fn layout(&self) -> Option<&'a Layout> {
        self.files[0].as_ref().ok().map(|file| &file.layout)
    }

    /// The facts of its entry under `sources`, where it is this `side` of a pair.
    pub fn entry(&self, partner: &Self, pair: &PairOfBuilds, side: Trait) -> Value {
        let keys = match self.files[0] {
            Ok(file) => {
                let build = |side: Trait| pair.builds[side].as_ref().map(ToString::to_string);
                let mut facts = json!(SourceKeys::of(&file.layout));
                facts["build"] = json!(build(side));
                facts["is_build_stated"] = json!(file.layout.build.is_some());
                facts["needs_one_build"] = json!(pair.needs_one_build);
                facts["lift_to"] = json!(build(side.other()).filter(|_| pair.lifted == Some(side)));
                facts["partner_has_frequencies"] =
                    json!(partner.layout().is_some_and(Layout::has_frequencies));
                template!("init.txt", "source").plain(&facts)
            }
            Err(error) => template!("init.txt", "unrecognised")
                .plain(&json!({ "cause": yaml::one_line(error.cause()) })),
        };
        let (path, files) = (yaml::quoted(&self.path), self.files.len());
        json!({ "name": self.name, "path": path, "files": files, "keys": keys.trim_end() })
    }
}

/// Files of one layout as a few patterns, each with its files. A pattern that would also find some
/// other file is of no use, so smaller sets are tried: those of one folder, and then each file alone.
fn fold(group: &[usize], paths: &[String]) -> Vec<(String, Vec<usize>)> {
    let pattern = |members: &[usize]| {
        let own: Vec<&str> = members.iter().map(|&index| paths[index].as_str()).collect();
        if own.len() > 1 { pattern_for(&own) } else { None }
    };
    let alone = |&index: &usize| (paths[index].clone(), vec![index]);
    // The first file is the trait that the others are compared with, unless it is one of a series.
    let has_first = group[0] == 0;
    let is_series = |found: &String| found.split('.').next() != Some("{name}");
    let whole = pattern(group);
    if let Some(found) = whole.as_ref().filter(|found| !has_first || !found.contains("{name}"))
        && group.len() < paths.len()
    {
        return vec![(found.clone(), group.to_vec())];
    }
    if let Some(found) = pattern(&group[1..]).filter(|_| has_first) {
        return vec![alone(&0), (found, group[1..].to_vec())];
    }
    if let Some(found) = whole.filter(|found| found.contains("{name}") && is_series(found)) {
        return vec![(found, group.to_vec())];
    }
    let mut by_folder: BTreeMap<Option<&Path>, Vec<usize>> = BTreeMap::new();
    for &index in group {
        by_folder.entry(Path::new(&paths[index]).parent()).or_default().push(index);
    }
    if by_folder.len() == 1 {
        return group.iter().map(alone).collect();
    }
    by_folder.values().flat_map(|members| fold(members, paths)).collect()
}
