use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::open_file::OpenFile;
use super::version::FileVersion;
use super::versions::{HeldVersions, Versions};
use crate::checksum::{OutputChecksum, sha256_of};
use crate::diagnostic::{Diagnostic, Result};

/// An input file, or the folder of some. It stands in for its path wherever one is shown.
#[derive(Clone)]
pub struct Resource {
    path: PathBuf,
    /// Shared with every resource that is derived from this one.
    versions: Arc<Versions>,
}

impl Resource {
    /// Holds this resource, and all that are related to it, to the versions that are opened first.
    pub fn hold_versions(&self) -> Arc<HeldVersions> {
        self.versions.hold()
    }

    pub fn join(&self, path: impl AsRef<Path>) -> Self {
        self.related(self.path.join(path))
    }

    pub fn with_file_name(&self, name: impl AsRef<OsStr>) -> Self {
        self.related(self.path.with_file_name(name))
    }

    pub fn with_extension(&self, extension: &str) -> Self {
        self.related(self.path.with_extension(extension))
    }

    pub fn with_added_extension(&self, extension: &str) -> Self {
        self.related(self.path.with_added_extension(extension))
    }

    /// Another file of the same analysis.
    pub fn related(&self, path: PathBuf) -> Self {
        Self { path, versions: self.versions.clone() }
    }

    pub fn open(&self) -> io::Result<OpenFile> {
        // Opening a named pipe would wait for ever.
        if !self.path.metadata()?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let file = File::open(&self.path)?;
        let metadata = file.metadata()?;
        if let Some(held) = self.versions.held() {
            let version = FileVersion::of(&metadata);
            if !held.admit(&self.path, version) {
                return Err(io::Error::other("it changed while it was being read"));
            }
            version.wait_until_writes_show();
        }
        Ok(OpenFile::new(file, metadata.len()))
    }

    pub fn length(&self) -> io::Result<u64> {
        Ok(self.open()?.length())
    }

    /// The whole file.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The checksum and the length.
    pub fn sha256(&self) -> Result<(String, u64)> {
        self.open().and_then(sha256_of).map_err(|error| Diagnostic::io("read", self, &error))
    }

    /// The checksum that the file was given when it was written as an output.
    pub fn output_checksum(&self) -> Result<String> {
        let checksum = self.open().and_then(OutputChecksum::of);
        checksum.map_err(|error| Diagnostic::io("read", self, &error))
    }
}

impl From<PathBuf> for Resource {
    fn from(path: PathBuf) -> Self {
        Self { path, versions: Arc::default() }
    }
}

impl From<&Path> for Resource {
    fn from(path: &Path) -> Self {
        path.to_owned().into()
    }
}

impl Deref for Resource {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl AsRef<Path> for Resource {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

impl fmt::Debug for Resource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(formatter)
    }
}

impl Ord for Resource {
    fn cmp(&self, other: &Self) -> Ordering {
        self.path.cmp(&other.path)
    }
}

impl PartialOrd for Resource {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Resource {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Eq for Resource {}

impl Hash for Resource {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}
