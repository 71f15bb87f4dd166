use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use super::extracts::{Coverage, Extract, Original, Purpose};
use super::open_file::OpenFile;
use super::recording::Recording;
use super::stand_ins::{StandIns, resolve};
use super::version::FileVersion;
use super::versions::HeldVersions;
use crate::checksum::{OutputChecksum, sha256_while};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::parallel::{self, locked};
use crate::remote::{Connection, RemoteFile, is_address};

/// An input file, or the folder of some. It stands in for its path wherever one is shown.
#[derive(Clone)]
pub struct Resource {
    path: PathBuf,
    shared: Arc<Shared>,
}

/// What the resources of one analysis have in common.
#[derive(Default)]
struct Shared {
    versions: Mutex<Weak<HeldVersions>>,
    stand_ins: Option<StandIns>,
    recording: Option<Arc<Recording>>,
    /// Only `fetch` and `init` have one.
    connection: Option<Arc<Connection>>,
}

impl Resource {
    /// The folder of a spec, from which the resources of its analysis are derived.
    pub fn beside_spec(
        spec: &Path,
        stand_ins: Option<StandIns>,
        recording: Option<Recording>,
    ) -> Self {
        let recording = recording.map(Arc::new);
        let shared = Arc::new(Shared { stand_ins, recording, ..Shared::default() });
        Self { path: spec.parent().unwrap_or(Path::new("")).to_owned(), shared }
    }

    /// As [`Self::beside_spec`], but an address without extracts is read from its server.
    pub fn online(
        spec: &Path,
        stand_ins: Option<StandIns>,
        recording: Option<Arc<Recording>>,
        connection: Arc<Connection>,
    ) -> Self {
        let shared =
            Shared { stand_ins, recording, connection: Some(connection), ..Shared::default() };
        Self { shared: Arc::new(shared), ..Self::beside_spec(spec, None, None) }
    }

    pub fn is_address(&self) -> bool {
        self.path.to_str().is_some_and(is_address)
    }

    pub fn address(&self) -> Option<String> {
        self.is_address()
            .then(|| self.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// Whether reading it uses the network.
    pub fn is_online(&self) -> bool {
        self.shared.connection.is_some() && self.is_address() && self.original().is_none()
    }

    /// Whether nothing but its header and first rows may be read.
    pub fn is_head_only(&self) -> bool {
        self.is_online() && self.shared.connection.as_ref().is_some_and(|it| it.reads_only_heads())
    }

    /// The file on the server, for an address.
    pub fn remote(&self) -> Result<Arc<RemoteFile>> {
        let address = self.address().unwrap_or_default();
        match &self.shared.connection {
            Some(connection) => connection.open(&address),
            None => Err(Diagnostic::new(format!("{address} has not been fetched"))
                .of_kind(ErrorKind::NotFetched)
                .remedy(
                    "run `coloc-report fetch` on this spec; no other command uses the network",
                )),
        }
    }

    /// Refuses an address that cannot be read, and says why.
    pub fn check_address(&self) -> Result<()> {
        if self.is_address() && self.original().is_none() {
            self.remote().map(drop)
        } else {
            Ok(())
        }
    }

    /// Says which bytes will be read, so that a server is asked for them in few requests.
    pub fn expect(&self, ranges: impl IntoIterator<Item = Range<u64>>) {
        if self.is_online()
            && let Ok(remote) = self.remote()
        {
            remote.expect(ranges);
        }
    }

    pub fn stand_ins(&self) -> Option<&StandIns> {
        self.shared.stand_ins.as_ref()
    }

    pub fn recording(&self) -> Option<&Recording> {
        self.shared.recording.as_deref()
    }

    /// Holds this resource, and all that are related to it, to the versions that are opened first.
    pub fn hold_versions(&self) -> Arc<HeldVersions> {
        let mut current = locked(&self.shared.versions);
        let held = current.upgrade().unwrap_or_default();
        *current = Arc::downgrade(&held);
        held
    }

    pub fn join(&self, path: impl AsRef<Path>) -> Self {
        self.related(resolve(&self.path, path.as_ref()))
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
        Self { path, shared: self.shared.clone() }
    }

    pub fn exists(&self) -> bool {
        self.original().is_some() || self.is_there(Path::exists)
    }

    pub fn is_file(&self) -> bool {
        self.original().is_some() || self.is_there(Path::is_file)
    }

    fn is_there(&self, is_on_disk: fn(&Path) -> bool) -> bool {
        if self.is_address() { self.remote().is_ok() } else { is_on_disk(&self.path) }
    }

    /// The entry of a file that extracts stand in for.
    pub fn original(&self) -> Option<&Original> {
        Some(self.stand_ins()?.original(&self.path)?.1)
    }

    /// The file that has all of the bytes, unless only parts of them are here.
    pub fn whole(&self) -> Option<Self> {
        if let Some(stand_ins) = self.stand_ins()
            && let Some((typed, _)) = stand_ins.original(&self.path)
        {
            return stand_ins.whole(typed).map(|path| self.related(path));
        }
        Some(self.clone())
    }

    /// The extract that is read for a purpose, or `None` where the whole file is.
    pub fn extract_for(&self, purpose: &Purpose) -> Result<Option<&Extract>> {
        let Some(original) = self.original().filter(|_| self.whole().is_none()) else {
            return Ok(None);
        };
        let lacking = || self.lacking("it to be read in another way, or for other features");
        original.extract_for(purpose).map(Some).ok_or_else(lacking)
    }

    /// The file to open for a purpose. What is wanted of it must be stated with [`Self::ask`].
    pub fn for_purpose(&self, purpose: &Purpose) -> Result<Self> {
        Ok(match self.extract_for(purpose)?.zip(self.stand_ins()) {
            Some((extract, stand_ins)) => self.related(stand_ins.folder.join(&extract.file)),
            None => self.whole().unwrap_or_else(|| self.clone()),
        })
    }

    /// Refuses rows that an extract does not cover, which would otherwise seem not to exist.
    pub fn ask(&self, purpose: &Purpose, wanted: impl Fn() -> Coverage) -> Result<()> {
        if let Some(recording) = self.recording() {
            recording.add_request(&self.path, purpose, wanted());
        }
        match self.extract_for(purpose)?.and_then(|extract| extract.covers.lacks(&wanted())) {
            Some(lacked) => Err(self.lacking(&lacked)),
            None => Ok(()),
        }
    }

    fn lacking(&self, needed: &str) -> Diagnostic {
        let Some(stand_ins) = self.stand_ins() else { return Diagnostic::new(needed) };
        let typed = stand_ins.original(&self.path).map_or("", |(typed, _)| typed);
        if let Some(recording) = self.recording() {
            recording.add_lacking(typed);
        }
        let cause =
            format!("the extract of {typed} does not cover this spec, which needs {needed}");
        Diagnostic::new(cause).in_file(&stand_ins.folder).remedy(stand_ins.list.kind.remedy())
    }

    /// Refuses any extract that is not as it was written.
    pub fn check_extracts(&self) -> Result<()> {
        let Some(StandIns { folder, list, .. }) = self.stand_ins() else { return Ok(()) };
        let check = |(name, recorded): (&str, &str)| {
            let file = self.related(folder.join(name));
            let error = match file.sha256() {
                Ok((found, _)) if found == recorded => return Ok(()),
                Ok(_) => {
                    Diagnostic::new("this extract has changed since it was made").in_file(&file)
                }
                Err(error) => error,
            };
            Err(error.remedy("restore it from an untouched copy, or make the extracts again"))
        };
        Diagnostic::gather(parallel::map(list.files(), check)).map(drop)
    }

    pub fn open(&self) -> io::Result<OpenFile> {
        if self.original().is_some() {
            let whole = self.whole().ok_or_else(|| io::Error::other(self.lacking("all of it")))?;
            return whole.open_on_disk();
        }
        if self.is_address() {
            let remote = self.remote().map_err(io::Error::other)?;
            return Ok(OpenFile::new(remote.clone().reader(), remote.version.bytes));
        }
        self.open_on_disk()
    }

    fn open_on_disk(&self) -> io::Result<OpenFile> {
        // Opening a named pipe would wait for ever.
        if !self.path.metadata()?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let file = File::open(&self.path)?;
        let metadata = file.metadata()?;
        let held = locked(&self.shared.versions).upgrade();
        if let Some(held) = held {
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

    /// The checksum and the length. Extracts give those of their original. A remote file that was
    /// read only in parts has no checksum, so that of its extract stands for it.
    pub fn sha256(&self) -> Result<(String, u64)> {
        self.sha256_while(&|| true)
    }

    /// As [`Self::sha256`], but gives up with an error once the checksum is no longer wanted.
    pub fn sha256_while(&self, is_wanted: &dyn Fn() -> bool) -> Result<(String, u64)> {
        if let Some(original) = self.original() {
            let of_extract = original.extracts.first().filter(|_| self.is_address());
            let recorded = original.sha256.as_ref().or(original.fetched_sha256.as_ref());
            if let Some(sha256) = recorded.or(of_extract.map(|it| &it.sha256)).cloned() {
                return Ok((sha256, original.bytes));
            }
        }
        let checksum = self.open().and_then(|file| sha256_while(file, is_wanted));
        checksum.map_err(|error| Diagnostic::io("read", self, &error))
    }

    /// The checksum that the file was given when it was written as an output.
    pub fn output_checksum(&self) -> Result<String> {
        let checksum = self.open().and_then(OutputChecksum::of);
        checksum.map_err(|error| Diagnostic::io("read", self, &error))
    }
}

impl From<PathBuf> for Resource {
    fn from(path: PathBuf) -> Self {
        Self { path, shared: Arc::default() }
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
