//! Holds the rows of a streamed file until their locus's turn, on disk once memory is spent.
//! Memory therefore follows the largest locus and not the file, even if the file is unsorted.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::rows::Batch;
use crate::diagnostic::{Diagnostic, Result};

const MEMORY_BUDGET: usize = 32 << 20;

/// The budget and the overflow file that all of a build's sources share.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    budget: Mutex<usize>,
    /// It has no name, so the system removes it however the program ends.
    overflow: Mutex<Option<File>>,
}

#[derive(Debug)]
pub(super) enum Held {
    InMemory(Arc<Batch>),
    OnDisk { offset: u64, length: usize },
}

impl Store {
    /// A store that overflows into `folder`.
    pub fn new(folder: PathBuf) -> Self {
        Self::with_budget(folder, MEMORY_BUDGET)
    }

    fn with_budget(folder: PathBuf, budget: usize) -> Self {
        Self { folder, budget: Mutex::new(budget), overflow: Mutex::new(None) }
    }

    pub(super) fn put(&self, batch: Batch) -> Result<Held> {
        let mut budget = self.budget.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(left) = budget.checked_sub(batch.bytes()) {
            *budget = left;
            return Ok(Held::InMemory(Arc::new(batch)));
        }
        drop(budget);
        let bytes = postcard::to_extend(&batch, Vec::with_capacity(batch.bytes()))
            .map_err(io::Error::other);
        self.with_overflow(|file| {
            let (bytes, offset) = (bytes?, file.seek(SeekFrom::End(0))?);
            file.write_all(&bytes).map(|()| Held::OnDisk { offset, length: bytes.len() })
        })
    }

    pub(super) fn get(&self, held: &Held) -> Result<Arc<Batch>> {
        match *held {
            Held::InMemory(ref batch) => Ok(batch.clone()),
            Held::OnDisk { offset, length } => {
                let mut bytes = vec![0; length];
                self.with_overflow(|file| {
                    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes))
                })?;
                postcard::from_bytes(&bytes).map_err(|error| self.failure(&io::Error::other(error)))
            }
        }
    }

    fn with_overflow<T>(&self, action: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        let mut overflow = self.overflow.lock().unwrap_or_else(PoisonError::into_inner);
        let file = overflow.take().map_or_else(|| tempfile::tempfile_in(&self.folder), Ok);
        file.and_then(|file| action(overflow.insert(file))).map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::io("use a temporary file in", &self.folder, error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::rows::FeatureRows;

    #[test]
    fn batches_come_back_from_disk_as_they_went() {
        let store = Store::with_budget(std::env::temp_dir(), 0);
        let values = [&[1.5][..], &[-0.25, 1e-300]];
        let held = values.map(|values| {
            let rows = FeatureRows { values: values.into(), ..FeatureRows::default() };
            store.put(Batch { features: vec![rows], ..Batch::default() }).unwrap()
        });
        assert!(matches!(held[1], Held::OnDisk { offset: 1.., .. }));
        assert_eq!(held.map(|held| store.get(&held).unwrap().features[0].values.to_vec()), values);
    }
}
