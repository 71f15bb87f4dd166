//! Writes a build's files so that a failure leaves the previous ones as they were.
//!
//! A build locks the output folder and writes to a hidden folder inside it. Once its manifest is
//! there too, the build is decided: its files are renamed into place, the manifest last, and if it
//! is killed on the way the next build finishes the job. The folder itself is never replaced,
//! since it may hold the user's own files.

mod compare;
mod install;
mod lock;
mod manifest;
mod paths;
mod saved_table;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

pub use compare::{agree, first_difference};
pub use lock::FileLock;
pub use manifest::{MANIFEST, Manifest, Origin};
pub use paths::{path_within, temporary_folder};
pub use saved_table::{SavedRow, SavedTable};

use crate::checksum::OutputChecksum;
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::Resource;
use install::Install;
use paths::identities;

const LOCK: &str = ".coloc-report.lock";
const STAGING: &str = ".coloc-report.staging";
/// The manifest's name until the build is decided.
const UNDECIDED: &str = ".manifest";

/// Files on their way into the output folder. Dropping it discards them.
pub struct Staging {
    out: PathBuf,
    folder: PathBuf,
    /// The checksum of each finished file, by its path in the output folder.
    files: BTreeMap<String, String>,
    protected: BTreeSet<PathBuf>,
    _lock: FileLock,
}

/// A file that is written a part at a time.
pub struct StagedFile {
    name: String,
    path: PathBuf,
    file: File,
    checksum: OutputChecksum,
}

impl Staging {
    /// Waits for any other build in this folder. The `protected` files are never replaced or removed.
    pub fn begin(out: &Path, protected: &[PathBuf]) -> Result<Self> {
        let unwritable = |error| Diagnostic::io("write to", out, &error);
        let staging = Self {
            _lock: FileLock::acquire(&out.join(LOCK)).map_err(unwritable)?,
            out: out.to_owned(),
            folder: out.join(STAGING),
            files: BTreeMap::new(),
            protected: protected.iter().flat_map(|path| identities(path)).collect(),
        };
        if let Ok(left) = staging.folder.symlink_metadata() {
            if left.is_dir()
                && let Ok(decided) = Manifest::read(&staging.folder)
                && decided.is_intact
            {
                staging.prepare(&decided)?.0.run()?;
            }
            // This removes a symbolic link, and not what it leads to.
            fs::remove_dir_all(&staging.folder).map_err(unwritable)?;
        }
        fs::create_dir(&staging.folder).map_err(unwritable)?;
        Ok(staging)
    }

    /// A folder for temporary files.
    pub fn scratch(&self) -> &Path {
        &self.folder
    }

    pub fn create(&self, name: &str) -> Result<StagedFile> {
        let path = self.target(name)?;
        let staged = self.folder.join(name);
        let file = fs::create_dir_all(staged.parent().unwrap_or(&self.folder))
            .and_then(|()| File::create(&staged))
            .map_err(|error| Diagnostic::io("write", &path, &error))?;
        Ok(StagedFile { name: name.to_owned(), file, checksum: OutputChecksum::default(), path })
    }

    pub fn finish(&mut self, file: StagedFile) {
        self.files.insert(file.name, file.checksum.finish());
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.create(name)?;
        file.write(bytes)?;
        self.finish(file);
        Ok(())
    }

    /// Leaves files of the last build in place as part of this one, if all are still as they were.
    pub fn keep(&mut self, files: &BTreeMap<String, String>) -> bool {
        let are_unchanged = files.iter().all(|(name, it)| has_checksum(&self.out.join(name), it));
        if are_unchanged {
            self.files.extend(files.clone());
        }
        are_unchanged
    }

    /// The checksum of each finished file, by its path in the output folder.
    pub fn checksums(&self) -> &BTreeMap<String, String> {
        &self.files
    }

    /// Moves the files into place, and returns their paths and any warnings. `decide` runs when
    /// nothing but renaming is left, and so before anybody can see the files.
    pub fn commit(
        self,
        origin: Option<Origin>,
        decide: &dyn Fn() -> Result<()>,
    ) -> Result<(Vec<PathBuf>, Vec<Diagnostic>)> {
        let manifest = Manifest::new(origin, self.files.clone());
        let (install, warnings) = self.prepare(&manifest)?;
        let unwritable = |error| Diagnostic::io("write", &self.out.join(MANIFEST), &error);
        fs::write(self.folder.join(UNDECIDED), manifest.bytes()).map_err(unwritable)?;
        decide()?;
        fs::rename(self.folder.join(UNDECIDED), self.folder.join(MANIFEST)).map_err(unwritable)?;
        install.run()?;
        Ok((self.files.keys().map(|name| self.out.join(name)).collect(), warnings))
    }

    fn prepare<'a>(&'a self, manifest: &'a Manifest) -> Result<(Install<'a>, Vec<Diagnostic>)> {
        for name in manifest.files.keys().map(String::as_str).chain([MANIFEST]) {
            self.target(name)?;
        }
        let earlier = Manifest::read(&self.out).map(|earlier| earlier.files);
        let (mut stale, mut warnings) = (Vec::new(), Vec::new());
        for (name, checksum) in earlier.unwrap_or_default() {
            let is_stale = |path: &PathBuf| {
                !manifest.files.contains_key(&name)
                    && path.symlink_metadata().is_ok_and(|it| it.is_file())
                    && !self.is_protected(path)
            };
            let Some(path) = path_within(&self.out, &name).filter(is_stale) else { continue };
            if has_checksum(&path, &checksum) {
                stale.push(path);
            } else {
                let cause = "an earlier build's file was kept, because it has been edited since";
                let remedy = "it is no part of this report; move it or delete it";
                warnings.push(Diagnostic::new(cause).in_file(path).remedy(remedy).into_warning());
            }
        }
        Ok((Install { out: &self.out, staging: &self.folder, manifest, stale }, warnings))
    }

    fn target(&self, name: &str) -> Result<PathBuf> {
        let path = install::target(&self.out, name)?;
        if self.is_protected(&path) {
            let cause = format!("the output would overwrite {}, an input", path.display());
            return Err(Diagnostic::new(cause)
                .remedy("rename that file, or choose another folder with --out"));
        }
        Ok(path)
    }

    fn is_protected(&self, path: &Path) -> bool {
        identities(path).any(|identity| self.protected.contains(&identity))
    }
}

fn has_checksum(path: &Path, checksum: &str) -> bool {
    Resource::from(path).output_checksum().is_ok_and(|found| found == checksum)
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

impl StagedFile {
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.checksum.add(bytes);
        self.file.write_all(bytes).map_err(|error| Diagnostic::io("write", &self.path, &error))
    }
}
