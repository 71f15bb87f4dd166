//! The remote files of one command.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use super::address::Secrets;
use super::client::{Client, RequestError, Transferred};
use super::remote_file::{RemoteFile, is_index};
use super::reply::RemoteVersion;
use crate::checksum::sha256;
use crate::diagnostic::{Diagnostic, Result};
use crate::parallel::locked;

type Opening = Result<Arc<RemoteFile>, RequestError>;

pub struct Connection {
    client: Arc<Client>,
    secrets: Secrets,
    /// Holds a folder for each file's parts.
    downloads: PathBuf,
    /// By redacted address. A server is asked about each only once.
    files: Mutex<BTreeMap<String, Arc<OnceLock<Opening>>>>,
}

impl Connection {
    pub fn new(client: Client, secrets: Secrets, downloads: PathBuf) -> Self {
        Self { client: Arc::new(client), secrets, downloads, files: Mutex::default() }
    }

    pub fn transferred(&self) -> Transferred {
        self.client.transferred()
    }

    pub fn reads_only_heads(&self) -> bool {
        self.client.reads_only_heads
    }

    /// The file at a redacted address.
    pub fn open(&self, address: &str) -> Result<Arc<RemoteFile>> {
        if self.reads_only_heads() && is_index(address) {
            return Err(Diagnostic::new("an index is not needed for a header"));
        }
        self.open_once(address, true)
    }

    /// Which version the server has now, for the price of a few bytes.
    pub fn version(&self, address: &str) -> Result<RemoteVersion> {
        let opened = self.open_once(address, false);
        if opened.is_err() {
            // Nothing was to be read, so the failure spoils no other work.
            locked(&self.files).remove(address);
        }
        Ok(opened?.version.clone())
    }

    fn open_once(&self, address: &str, wants_data: bool) -> Result<Arc<RemoteFile>> {
        let file = locked(&self.files).entry(address.to_owned()).or_default().clone();
        let opening = file.get_or_init(|| {
            let url = self.secrets.restore(address).map_err(RequestError::Failed)?;
            let folder = self.downloads.join(&sha256(address.as_bytes())[..16]);
            RemoteFile::open(self.client.clone(), url, address, folder, wants_data).map(Arc::new)
        });
        if wants_data && let Err(RequestError::Failed(error)) = opening {
            self.client.failure.get_or_init(|| error.clone());
        }
        Ok(opening.clone()?)
    }

    /// The outcome of work on the files. A failed transfer explains whatever else went wrong, and
    /// spoils what seemed to go well: an index that could not be reached looks like no index.
    pub fn confirming<T>(&self, outcome: Result<T>) -> Result<T> {
        self.client.failure.get().cloned().map_or(outcome, Err)
    }

    /// Removes the files that were downloaded whole, once their extracts are made.
    pub fn tidy(&self) -> Result<()> {
        let files = locked(&self.files);
        for file in files.values().filter_map(|file| file.get()).flatten() {
            file.discard_if_whole()
                .map_err(|error| Diagnostic::io("remove", &self.downloads, &error))?;
        }
        // This fails, rightly, if any parts are kept.
        let _ = std::fs::remove_dir(&self.downloads);
        Ok(())
    }
}
