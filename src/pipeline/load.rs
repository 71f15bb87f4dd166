//! A spec becomes an analysis. A table of published posteriors is read here too, since its rows
//! are the analysis's sources, pairs and loci.

use std::path::Path;

use crate::diagnostic::Result;
use crate::published::with_rows;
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
}
