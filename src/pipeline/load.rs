//! A spec becomes an analysis. A table of published posteriors is read here too, since its rows
//! are the analysis's sources, pairs and loci.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::published::with_rows;
use crate::resource::{Recording, Resource, StandIns};
use crate::spec::Analysis;

impl Analysis {
    /// Reads and checks a spec. Its sources must exist, but are not yet read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let (analysis, priors) = Self::load_despite_priors(path.as_ref())?;
        priors.and_then(|()| with_rows(analysis))
    }

    /// Reads and checks a spec that is not in a file. The paths in it are relative to the folder
    /// of `path`, which also names it in messages and places its ledger and its report.
    pub fn from_yaml(text: &str, path: impl AsRef<Path>) -> Result<Self> {
        let (analysis, priors) = Self::parse(text.to_owned(), path.as_ref())?;
        priors.and_then(|()| with_rows(analysis))
    }

    /// The same analysis, which now records what it asks of its files. Any `supplied` originals
    /// are read in place of their extracts.
    pub(crate) fn recording(&self, supplied: BTreeMap<String, PathBuf>) -> Result<Self> {
        let stand_ins = StandIns::beside(&self.path, supplied)?;
        let folder = Resource::beside_spec(&self.path, stand_ins, Some(Recording::default()));
        let (analysis, priors) = Self::parse_in(self.text.clone(), &self.path, &folder)?;
        priors.and_then(|()| with_rows(analysis))
    }
}
