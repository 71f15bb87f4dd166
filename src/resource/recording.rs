//! What an analysis asks of its files, from which their extracts are made.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::extracts::{Coverage, Purpose};
use crate::genome::Variant;
use crate::parallel::locked;

/// An LD matrix and its list of variants, by their paths from the spec's folder.
type MatrixPaths = (String, Option<String>);

#[derive(Debug, Default)]
pub struct Recording {
    requests: Mutex<BTreeMap<(PathBuf, Purpose), Coverage>>,
    lacking: Mutex<BTreeSet<String>>,
    documents: Mutex<BTreeSet<String>>,
    ld_reads: Mutex<BTreeMap<MatrixPaths, Vec<Vec<Variant>>>>,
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

    /// For each matrix, each list of variants that was looked up in it.
    pub fn take_ld_reads(&self) -> BTreeMap<MatrixPaths, Vec<Vec<Variant>>> {
        std::mem::take(&mut locked(&self.ld_reads))
    }

    pub fn add_ld_read(&self, matrix: &str, variants: Option<&str>, traits: &[&[Variant]]) {
        let mut reads = locked(&self.ld_reads);
        let lists = reads.entry((matrix.to_owned(), variants.map(str::to_owned))).or_default();
        for variants in traits {
            if !lists.iter().any(|list| list == variants) {
                lists.push(variants.to_vec());
            }
        }
    }

    /// The files whose extracts could not give what was asked, since this was last called.
    pub fn take_lacking(&self) -> BTreeSet<String> {
        std::mem::take(&mut locked(&self.lacking))
    }

    pub(super) fn add_lacking(&self, typed: &str) {
        locked(&self.lacking).insert(typed.to_owned());
    }

    pub(super) fn add_request(&self, path: &Path, purpose: &Purpose, wanted: Coverage) {
        locked(&self.requests).entry((path.to_owned(), purpose.clone())).or_default().add(wanted);
    }

    pub(super) fn add_result(&self, key: String, result: StepResult) {
        locked(&self.results).insert(key, result);
    }
}
