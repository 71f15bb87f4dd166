//! The list of a build's files, by which the next build and `verify` know them.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::checksum::sha256;
use crate::diagnostic::{Diagnostic, Result};

pub const MANIFEST: &str = "coloc-report.manifest.json";
const FORMAT: u32 = 1;
const LARGEST: u64 = 64 << 20;

/// Anybody may have edited one, so its paths are used only through [`super::path_within`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// Of coloc-report.
    pub version: String,
    /// A shard has none.
    pub origin: Option<Origin>,
    /// The BLAKE3 checksum of each file, by its path in the output folder.
    pub files: BTreeMap<String, String>,
    /// Of all the above, which shows an edit to the manifest itself.
    checksum: String,
    /// Whether the file that it was read from is byte for byte as it was written.
    #[serde(skip)]
    pub is_intact: bool,
}

/// What a report was built from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The spec's file name.
    pub spec: String,
    pub spec_sha256: String,
    /// The SHA-256 of each narrative, by its path as the spec has it.
    pub narratives: BTreeMap<String, String>,
    pub formats: Vec<String>,
    pub figures: Vec<String>,
    /// The hash of the last ledger entry that the report shows.
    pub ledger_head: String,
    /// An `audit::BuildRecord`. Version 0.1.0 wrote none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<serde_json::Value>,
}

impl Manifest {
    pub(super) fn new(origin: Option<Origin>, files: BTreeMap<String, String>) -> Self {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Self { format: FORMAT, version, origin, files, checksum: String::new(), is_intact: true }
            .sealed()
    }

    /// The manifest of an output folder.
    pub fn read(out: &Path) -> Result<Self> {
        let path = &out.join(MANIFEST);
        let refusal = |cause: String| {
            Diagnostic::new(cause).in_file(path).remedy("run `coloc-report build` to write it")
        };
        let bytes = match path.symlink_metadata() {
            Ok(file) if file.is_file() && file.len() <= LARGEST => fs::read(path),
            Ok(_) => {
                return Err(refusal(format!(
                    "this is not a manifest, which is an ordinary file of at most {} MiB",
                    LARGEST >> 20
                )));
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(refusal("there is no finished report here".to_owned()));
            }
            Err(error) => Err(error),
        };
        let bytes = bytes.map_err(|error| Diagnostic::io("read", path, &error))?;
        let manifest: Self = serde_json::from_slice(&bytes)
            .map_err(|error| refusal(format!("the manifest has been edited: {error}")))?;
        let is_intact = manifest.clone().sealed().bytes() == bytes;
        Ok(Self { is_intact, ..manifest })
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        format!("{:#}\n", serde_json::json!(self)).into_bytes()
    }

    fn sealed(mut self) -> Self {
        self.checksum.clear();
        Self { checksum: sha256(&self.bytes()), ..self }
    }
}
