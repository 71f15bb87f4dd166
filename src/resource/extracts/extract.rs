use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::coverage::Coverage;
use super::purpose::Purpose;
use crate::checksum::{sha256, sha256_of};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};

/// A part of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extract {
    /// Its name in the folder of extracts.
    pub file: String,
    pub sha256: String,
    pub purpose: Purpose,
    pub covers: Coverage,
    /// Of the original, since a report states them.
    pub counts: RowCounts,
}

/// The rows of a table that belong to no region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowCounts {
    pub unplaced: u64,
    pub unlifted: u64,
}

impl Extract {
    /// A file name that no other extract has, and in which the original's can be recognised.
    /// Any `extension` replaces that of the original's compression.
    pub fn name(typed: &str, purpose: &Purpose, extension: Option<&str>) -> String {
        const LONGEST: usize = 120;
        let digest = sha256(format!("{typed} {}", serde_json::json!(purpose)).as_bytes());
        let mut own = typed.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        if let Some(extension) = extension {
            let ends = [".gz", ".bgz", ".zst", ".zip", &format!(".{extension}")];
            own = format!(
                "{}.{extension}",
                ends.iter().find_map(|end| own.strip_suffix(end)).unwrap_or(&own)
            );
        }
        let own = own.replace(|it: char| !it.is_ascii_alphanumeric() && !".-".contains(it), "_");
        format!("{}-{}", &digest[..12], &own[own.len().saturating_sub(LONGEST)..])
    }

    /// Writes an extract into `folder`. With the `extension` "gz", what `fill` writes is compressed.
    pub fn write(
        folder: &Path,
        typed: &str,
        purpose: Purpose,
        covers: Coverage,
        extension: Option<&str>,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Self> {
        let name = Self::name(typed, &purpose, extension);
        Self::fill(&folder.join(&name), extension == Some("gz"), fill)?;
        Self::of_file(folder, name, purpose, covers, RowCounts::default())
    }

    /// Creates the file of an extract.
    pub fn fill<T>(
        path: &Path,
        is_compressed: bool,
        fill: impl FnOnce(&mut dyn Write) -> Result<T>,
    ) -> Result<T> {
        let unwritable = |error| Diagnostic::io("write", path, &error);
        let file = File::create(path).map_err(unwritable)?;
        if !is_compressed {
            let mut out = BufWriter::new(file);
            let filled = fill(&mut out)?;
            return out.flush().map(|()| filled).map_err(unwritable);
        }
        // Compressing is most of the work of a bundle. Level 6 takes 2.5 times as long, to save 5%.
        let mut out =
            BufWriter::with_capacity(128 << 10, GzEncoder::new(file, Compression::new(3)));
        let filled = fill(&mut out)?;
        let finished = out.into_inner().map_err(io::Error::from).and_then(GzEncoder::finish);
        finished.map(|_| filled).map_err(unwritable)
    }

    /// The entry of a file that has just been written.
    pub fn of_file(
        folder: &Path,
        file: String,
        purpose: Purpose,
        covers: Coverage,
        counts: RowCounts,
    ) -> Result<Self> {
        let path = folder.join(&file);
        let hashed = File::open(&path).and_then(sha256_of);
        let (sha256, _) = hashed.map_err(|error| Diagnostic::io("read", &path, &error))?;
        Ok(Self { file, sha256, purpose, covers, counts })
    }
}

impl std::ops::AddAssign for RowCounts {
    fn add_assign(&mut self, more: Self) {
        self.unplaced += more.unplaced;
        self.unlifted += more.unlifted;
    }
}

/// Adds a line to an extract.
pub fn write_line(out: &mut dyn Write, line: &[u8]) -> Result<()> {
    out.write_all(line).and_then(|()| out.write_all(b"\n")).map_err(unwritable_extract)
}

pub fn unwritable_extract(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot write an extract: {error}"))
        .of_kind(ErrorKind::Io)
        .remedy("check that the disk has room")
}
