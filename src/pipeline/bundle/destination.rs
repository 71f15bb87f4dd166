//! Puts a finished bundle in its place, and replaces nothing but an untouched earlier bundle.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::contents::{METADATA, files_in};
use super::ro_crate;
use crate::diagnostic::{Diagnostic, Result};

const ZIP_COMMENT: &str = "coloc-report bundle";
const WORK_PREFIX: &str = ".coloc-report.bundle-";
const COMPRESSED: [&str; 7] = [".gz", ".parquet", ".zst", ".png", ".jpg", ".xlsx", ".docx"];

pub struct BundleDestination {
    out: PathBuf,
    is_zip: bool,
    /// Beside `out` or inside it, so that its files can be renamed into place.
    work: TempDir,
}

impl BundleDestination {
    pub fn prepare(out: &Path) -> Result<Self> {
        let is_zip = out.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
        check_replaceable(out, is_zip)?;
        let inside = Path::new(".").join(out);
        let beside = if out.is_dir() { &inside } else { inside.parent().unwrap_or(&inside) };
        let work = fs::create_dir_all(beside)
            .and_then(|()| tempfile::Builder::new().prefix(WORK_PREFIX).tempdir_in(beside))
            .map_err(|error| Diagnostic::io("write to", beside, &error))?;
        Ok(Self { out: out.to_owned(), is_zip, work })
    }

    /// Where the bundle is put together.
    pub fn staged(&self) -> PathBuf {
        self.work.path().join("bundle")
    }

    pub fn scratch(&self) -> &Path {
        self.work.path()
    }

    /// Returns the size of the files.
    pub fn commit(self) -> Result<u64> {
        let (staged, names) = (self.staged(), files_in(&self.staged())?);
        let files = names.iter().filter_map(|name| staged.join(name).metadata().ok());
        let bytes = files.map(|file| file.len()).sum();
        check_replaceable(&self.out, self.is_zip)?;
        let written = if self.is_zip {
            let archive = self.scratch().join("bundle.zip");
            write_zip(&staged, &names, &archive).and_then(|()| fs::rename(&archive, &self.out))
        } else if self.out.is_dir() {
            move_entries(&self.out, &self.scratch().join("earlier"))
                .and_then(|()| move_entries(&staged, &self.out))
        } else {
            fs::rename(&staged, &self.out)
        };
        written.map(|()| bytes).map_err(|error| Diagnostic::io("write", &self.out, &error))
    }
}

fn check_replaceable(out: &Path, is_zip: bool) -> Result<()> {
    let refuse = |obstacle: &str| {
        Err(Diagnostic::new(format!("{} {obstacle}", out.display()))
            .remedy("give --out a new or empty folder, or a new name that ends in .zip"))
    };
    if out.is_dir() && !is_zip {
        let recorded = ro_crate::checksums(out);
        for name in files_in(out)? {
            let is_own =
                name.starts_with(WORK_PREFIX) || (name == METADATA && !recorded.is_empty());
            if !is_own && !ro_crate::is_as_recorded(out, &name, &recorded) {
                return refuse(&format!(
                    "holds {name}, which is not an unchanged file of an earlier bundle"
                ));
            }
        }
    } else if out.exists() {
        let archive = File::open(out).ok().and_then(|file| ZipArchive::new(file).ok());
        if !is_zip || archive.is_none_or(|it| it.comment() != ZIP_COMMENT.as_bytes()) {
            return refuse("is already there, and is not a bundle");
        }
    }
    Ok(())
}

fn move_entries(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in from.read_dir()?.collect::<io::Result<Vec<_>>>()? {
        if !entry.file_name().to_string_lossy().starts_with(WORK_PREFIX) {
            fs::rename(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// The files have no date or owner, so the same files give the same bytes.
fn write_zip(root: &Path, names: &[String], to: &Path) -> io::Result<()> {
    let mut archive = ZipWriter::new(BufWriter::new(File::create(to)?));
    archive.set_comment(ZIP_COMMENT)?;
    for name in names {
        let mut file = File::open(root.join(name))?;
        let is_compressed = COMPRESSED.iter().any(|end| name.ends_with(end));
        let method =
            if is_compressed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        let options = SimpleFileOptions::default()
            .compression_method(method)
            .last_modified_time(zip::DateTime::default())
            .unix_permissions(0o644)
            .large_file(file.metadata()?.len() >= u32::MAX.into());
        archive.start_file(name, options)?;
        io::copy(&mut file, &mut archive)?;
    }
    archive.finish()?.flush()
}
