//! The extracts beside a spec, by the paths of the files that they stand in for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::extracts::{ExtractList, Original, Purpose};
use crate::diagnostic::Result;
use crate::parallel::locked;
use crate::remote::is_address;

#[derive(Debug)]
pub struct StandIns {
    pub folder: PathBuf,
    pub list: ExtractList,
    /// Each original's path as the spec has it, by the path at which it would be opened.
    typed: BTreeMap<PathBuf, String>,
    /// Originals that somebody has supplied, to be read in place of their extracts.
    supplied: BTreeMap<String, PathBuf>,
    /// The steps whose stored results have been used.
    taken_on_trust: Mutex<BTreeSet<String>>,
}

impl StandIns {
    /// The extracts of a spec, if it has any.
    pub fn beside(spec: &Path, supplied: BTreeMap<String, PathBuf>) -> Result<Option<Self>> {
        let list = ExtractList::read(&ExtractList::folder_of(spec))?;
        Ok(list.map(|list| Self { supplied, ..Self::of_list(spec, list) }))
    }

    pub fn of_list(spec: &Path, list: ExtractList) -> Self {
        let (root, folder) = (spec.parent().unwrap_or(Path::new("")), ExtractList::folder_of(spec));
        let typed = list
            .originals
            .keys()
            .map(|typed| (resolve(root, typed.as_ref()), typed.clone()))
            .collect();
        Self { folder, list, typed, supplied: BTreeMap::new(), taken_on_trust: Mutex::default() }
    }

    /// The entry of the file at this path, with the path as the spec has it.
    pub(super) fn original(&self, path: &Path) -> Option<(&str, &Original)> {
        let typed = self.typed.get(path)?;
        Some((typed, &self.list.originals[typed]))
    }

    /// Where all of an original is to be found, if anywhere.
    pub(super) fn whole(&self, typed: &str) -> Option<PathBuf> {
        let copy = self.list.originals[typed].extract_for(&Purpose::Whole);
        self.supplied.get(typed).cloned().or(copy.map(|it| self.folder.join(&it.file)))
    }

    pub fn is_supplied(&self, typed: &str) -> bool {
        self.supplied.contains_key(typed)
    }

    /// The list and every file in it.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let names = self.list.files().map(|(name, _)| name);
        [ExtractList::FILE].into_iter().chain(names).map(|name| self.folder.join(name))
    }

    pub(super) fn take_on_trust(&self, step: &str) {
        locked(&self.taken_on_trust).insert(step.to_owned());
    }

    pub fn steps_taken_on_trust(&self) -> Vec<String> {
        locked(&self.taken_on_trust).iter().cloned().collect()
    }
}

/// A path is relative to its folder, and an address to nothing.
pub(super) fn resolve(folder: &Path, typed: &Path) -> PathBuf {
    if typed.to_str().is_some_and(is_address) { typed.to_owned() } else { folder.join(typed) }
}
