//! The version of each file that a command has read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::version::FileVersion;
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::parallel::locked;

/// While this lives, each file must stay the version that was opened first. Afterwards the
/// versions are forgotten, so one analysis can be built again when its data have changed.
#[derive(Debug, Default)]
pub struct HeldVersions {
    first_opened: Mutex<BTreeMap<PathBuf, Opened>>,
}

#[derive(Debug)]
struct Opened {
    version: FileVersion,
    /// A file that was swapped and then put back has still changed.
    has_changed: bool,
}

impl HeldVersions {
    /// Whether this is the version of the file that was opened first.
    pub(super) fn admit(&self, path: &Path, version: FileVersion) -> bool {
        let mut files = locked(&self.first_opened);
        let first = files.entry(path.to_owned()).or_insert(Opened { version, has_changed: false });
        first.has_changed |= first.version != version;
        !first.has_changed
    }

    /// Refuses a file that has changed since it was first opened.
    pub fn confirm(&self) -> Result<()> {
        for (path, first) in locked(&self.first_opened).iter() {
            let now = path.metadata().ok().map(|file| FileVersion::of(&file));
            if first.has_changed || now != Some(first.version) {
                return Err(Diagnostic::new("the file changed while it was being read")
                    .of_kind(ErrorKind::Io)
                    .in_file(path)
                    .remedy("wait until nothing is writing to it, and run the command again"));
            }
        }
        Ok(())
    }

    /// The outcome of work on the files. A file that changed explains whatever else went wrong.
    pub fn confirming<T>(&self, outcome: Result<T>) -> Result<T> {
        self.confirm().and(outcome)
    }
}
