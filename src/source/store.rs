//! Holds the rows of a streamed file until their locus's turn, on disk once memory is spent.
//! Memory therefore follows the largest locus and not the file.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::rows::Batch;
use crate::diagnostic::{Diagnostic, Result};
use crate::parallel::locked;

const MEMORY_BUDGET: usize = 32 << 20;

/// The budget and the overflow file that all of a build's sources share.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    budget: Mutex<usize>,
    overflow: Mutex<Option<Overflow>>,
}

/// The file has no name, so the system removes it however the program ends.
#[derive(Debug)]
struct Overflow {
    /// An unsorted table gives many small batches, which are written together.
    file: BufWriter<File>,
    length: u64,
    is_at_end: bool,
}

impl Overflow {
    fn create(folder: &Path) -> io::Result<Self> {
        let file = BufWriter::with_capacity(64 << 10, tempfile::tempfile_in(folder)?);
        Ok(Self { file, length: 0, is_at_end: true })
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<Held> {
        let offset = self.length;
        if !std::mem::replace(&mut self.is_at_end, true) {
            self.file.seek(SeekFrom::Start(offset))?;
        }
        self.file.write_all(bytes)?;
        self.length += bytes.len() as u64;
        Ok(Held::OnDisk { offset, length: bytes.len() })
    }

    fn read(&mut self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.is_at_end = false;
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.get_mut().read_exact(bytes)
    }
}

#[derive(Clone, Debug)]
pub(super) enum Held {
    InMemory(Arc<Batch>),
    OnDisk { offset: u64, length: usize },
}

impl Store {
    /// A store that overflows into `folder`.
    pub fn new(folder: PathBuf) -> Self {
        Self::with_budget(folder, MEMORY_BUDGET)
    }

    /// For work before there is a folder to write to.
    pub fn in_memory() -> Self {
        Self::with_budget(PathBuf::new(), usize::MAX)
    }

    fn with_budget(folder: PathBuf, budget: usize) -> Self {
        Self { folder, budget: Mutex::new(budget), overflow: Mutex::new(None) }
    }

    pub(super) fn put(&self, batch: Batch) -> Result<Held> {
        let mut budget = locked(&self.budget);
        if let Some(left) = budget.checked_sub(batch.bytes()) {
            *budget = left;
            return Ok(Held::InMemory(Arc::new(batch)));
        }
        drop(budget);
        let bytes = postcard::to_extend(&batch, Vec::with_capacity(batch.bytes()))
            .map_err(io::Error::other);
        self.with_overflow(|overflow| overflow.append(&bytes?))
    }

    pub(super) fn get(&self, held: &Held) -> Result<Arc<Batch>> {
        match *held {
            Held::InMemory(ref batch) => Ok(batch.clone()),
            Held::OnDisk { offset, length } => {
                let mut bytes = vec![0; length];
                self.with_overflow(|overflow| overflow.read(offset, &mut bytes))?;
                postcard::from_bytes(&bytes).map_err(|error| self.failure(&io::Error::other(error)))
            }
        }
    }

    fn with_overflow<T>(&self, action: impl FnOnce(&mut Overflow) -> io::Result<T>) -> Result<T> {
        let mut overflow = locked(&self.overflow);
        let file = overflow.take().map_or_else(|| Overflow::create(&self.folder), Ok);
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
        let put = |values: &[f64]| {
            let rows = FeatureRows { values: values.into(), ..FeatureRows::default() };
            store.put(Batch { features: vec![rows], ..Batch::default() }).unwrap()
        };
        let get = |held| store.get(held).unwrap().features[0].values.to_vec();
        let (first, second) = (put(&[1.5]), put(&[-0.25, 1e-300]));
        assert!(matches!(second, Held::OnDisk { offset: 1.., .. }));
        assert_eq!(get(&first), [1.5]);
        let third = put(&[7.0]);
        assert_eq!((get(&second), get(&third)), (vec![-0.25, 1e-300], vec![7.0]));
    }
}
