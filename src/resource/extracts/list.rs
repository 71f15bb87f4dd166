//! `extracts.json`, which says where each extract came from and what it covers.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::extract::Extract;
use super::purpose::Purpose;
use crate::checksum::sha256;
use crate::diagnostic::{Diagnostic, Result};

const FORMAT: u32 = 1;
const LARGEST: u64 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExtractList {
    format: u32,
    pub kind: ExtractKind,
    /// By their paths as the spec has them.
    pub originals: BTreeMap<String, Original>,
    /// By a digest of all that they were computed from.
    pub derived: BTreeMap<String, Derived>,
    /// Of all the above, which shows an edit to the list itself.
    checksum: String,
}

/// Which command made the extracts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExtractKind {
    Bundle,
    Fetched,
}

/// A file that the spec names. It has no extract if nothing was read from it, or if it holds
/// individuals' data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Original {
    /// `None` for a file that was never read from end to end.
    pub sha256: Option<String>,
    /// In a bundle, the checksum of what was fetched of such a file. The ledger knows it by that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fetched_sha256: Option<String>,
    pub bytes: u64,
    /// What a server calls this version of the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub validator: Option<String>,
    pub extracts: Vec<Extract>,
}

/// The stored result of a step that needs individuals' data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Derived {
    /// Such as "the fine-mapping at the locus `2q24`".
    pub step: String,
    pub file: String,
    pub sha256: String,
}

impl ExtractList {
    pub const FILE: &str = "extracts.json";

    pub fn new(kind: ExtractKind) -> Self {
        let (originals, derived, checksum) = Default::default();
        Self { format: FORMAT, kind, originals, derived, checksum }
    }

    /// `analysis.data` for `analysis.yaml`.
    pub fn folder_of(spec: &Path) -> PathBuf {
        spec.with_extension("data")
    }

    /// `None` for a folder without a list.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(Self::FILE);
        if !path.is_file() {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        std::fs::File::open(&path)
            .and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes))
            .map_err(|error| Diagnostic::io("read", &path, &error))?;
        if bytes.len() as u64 > LARGEST {
            let cause = format!("the list of extracts is over the limit of {} MiB", LARGEST >> 20);
            return Err(Diagnostic::new(cause).in_file(&path));
        }
        Self::parse(&bytes).map(Some).map_err(|error| error.in_file(&path))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let json: serde_json::Value = serde_json::from_slice(bytes).unwrap_or_default();
        if json["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(Diagnostic::new("a later version of coloc-report made these extracts")
                .remedy("install that version, which the bundle's README names"));
        }
        let is_inside = |(file, _): (&str, &str)| {
            matches!(Path::new(file).components().collect::<Vec<_>>()[..], [Component::Normal(_)])
        };
        let list = serde_json::from_value::<Self>(json).ok();
        list.filter(|list| list.bytes() == bytes && list.files().all(is_inside)).ok_or_else(|| {
            Diagnostic::new("the list of extracts is damaged, or has been edited")
                .remedy("restore it from an untouched copy, or make the extracts again")
        })
    }

    /// Replaces the list in one step, so that an interruption leaves the old one.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(Self::FILE);
        let unfinished = path.with_added_extension("part");
        std::fs::write(&unfinished, self.bytes())
            .and_then(|()| std::fs::rename(&unfinished, &path))
            .map_err(|error| Diagnostic::io("write", &path, &error))
    }

    /// The name and the SHA-256 of every file in the folder.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let extracts = self.originals.values().flat_map(|original| &original.extracts);
        let derived = self.derived.values().map(|it| (&*it.file, &*it.sha256));
        extracts.map(|it| (&*it.file, &*it.sha256)).chain(derived)
    }

    /// The names of the steps whose results are stored.
    pub fn stored_steps(&self) -> Vec<String> {
        Vec::from_iter(BTreeSet::from_iter(self.derived.values().map(|it| it.step.clone())))
    }

    fn bytes(&self) -> Vec<u8> {
        let mut list = serde_json::json!(self);
        list["checksum"] = "".into();
        list["checksum"] = sha256(format!("{list:#}\n").as_bytes()).into();
        format!("{list:#}\n").into_bytes()
    }
}

impl Original {
    /// False for a file that the spec only names, such as that of a source in no pair.
    pub fn was_read(&self) -> bool {
        self.sha256.is_some() || self.fetched_sha256.is_some() || !self.extracts.is_empty()
    }

    /// The extract that was made for this purpose, or else one that holds more.
    pub fn extract_for(&self, purpose: &Purpose) -> Option<&Extract> {
        let exact = self.extracts.iter().find(|it| it.purpose == *purpose);
        exact.or_else(|| self.extracts.iter().find(|it| it.purpose.serves(purpose)))
    }
}

impl ExtractKind {
    /// What to do when the extracts lack something that the spec needs.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Bundle => {
                "a bundle holds only what its authors used; undo the change to the spec, or get the \
                 original file and give its new path in the spec"
            }
            Self::Fetched => "run `coloc-report fetch` on this spec",
        }
    }
}
