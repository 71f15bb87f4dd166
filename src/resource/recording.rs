//! What an analysis asks of its files, from which their extracts are made.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::extracts::{Coverage, Purpose};
use super::versions::locked;

#[derive(Debug, Default)]
pub struct Recording {
    requests: Mutex<BTreeMap<(PathBuf, Purpose), Coverage>>,
    documents: Mutex<BTreeSet<String>>,
    results: Mutex<BTreeMap<String, StepResult>>,
}

/// What a step that needs individuals' data gave, as it is to be stored.
#[derive(Debug)]
pub struct StepResult {
    pub step: String,
    pub bytes: Vec<u8>,
}

impl Recording {
    /// All that has been asked of a file for one purpose.
    pub fn asked_of(&self, path: &Path, purpose: &Purpose) -> Coverage {
        let key = (path.to_owned(), purpose.clone());
        locked(&self.requests).get(&key).cloned().unwrap_or_default()
    }

    /// By a digest of all that they were computed from.
    pub fn take_results(&self) -> BTreeMap<String, StepResult> {
        std::mem::take(&mut locked(&self.results))
    }

    /// The narratives and images that were read, by their paths from the spec's folder.
    pub fn documents(&self) -> BTreeSet<String> {
        locked(&self.documents).clone()
    }

    pub fn add_document(&self, typed: &str) {
        locked(&self.documents).insert(typed.to_owned());
    }

    pub(super) fn add_request(&self, path: &Path, purpose: &Purpose, wanted: Coverage) {
        locked(&self.requests).entry((path.to_owned(), purpose.clone())).or_default().add(wanted);
    }

    pub(super) fn add_result(&self, key: String, result: StepResult) {
        locked(&self.results).insert(key, result);
    }
}
