//! Builds that follow one another, as under `--watch`. An edit to a narrative changes no number,
//! so the results of the last build are only rendered again.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use super::build::{Finished, publish};
use super::build_options::{BuildOptions, Built};
use super::folder::output_folder;
use super::scan::BuildKind;
use crate::audit::{self, Ledger};
use crate::diagnostic::Result;
use crate::output::Staging;
use crate::report::{self, FigureFormat, Format};
use crate::spec::Analysis;

/// Builds an analysis again and again, and computes its results only when they may have changed.
#[derive(Default)]
pub struct Rebuilder {
    last: Option<(Circumstances, Finished)>,
}

/// Everything but the ledger that the results and the tables depend on.
#[derive(PartialEq)]
struct Circumstances {
    spec: String,
    /// When each data file was last changed, and its length.
    data: BTreeMap<PathBuf, Option<(SystemTime, u64)>>,
    out: PathBuf,
    formats: Vec<Format>,
    figures: Vec<FigureFormat>,
}

impl Rebuilder {
    /// Writes what [`build`](crate::build) would write.
    pub fn build(&mut self, analysis: &Analysis, options: &BuildOptions<'_>) -> Result<Built> {
        let now = Circumstances::of(analysis, options);
        if let Some((_, finished)) = self.last.as_ref().filter(|(then, _)| *then == now)
            && let Some(built) = render_again(analysis, options, finished)?
        {
            return Ok(built);
        }
        self.last = None;
        let (built, finished) = publish(analysis, options, BuildKind::Watched)?;
        self.last = Some((now, finished));
        Ok(built)
    }
}

impl Circumstances {
    fn of(analysis: &Analysis, options: &BuildOptions<'_>) -> Self {
        let narratives = analysis.narrative_files();
        let mut data = BTreeMap::new();
        for file in analysis.files().into_iter().filter(|it| !narratives.contains(it)) {
            let stamp = file.metadata().and_then(|it| Ok((it.modified()?, it.len())));
            data.insert(file, stamp.ok());
        }
        Self {
            spec: analysis.text.clone(),
            data,
            out: output_folder(analysis, options.out.as_deref()),
            formats: options.formats.clone(),
            figures: options.figures.clone(),
        }
    }
}

/// `None` if the ledger or the tables are no longer as the last build left them.
fn render_again(
    analysis: &Analysis,
    options: &BuildOptions<'_>,
    last: &Finished,
) -> Result<Option<Built>> {
    let out = output_folder(analysis, options.out.as_deref());
    let ledger = audit::ledger_path(&analysis.path, options.ledger.as_deref());
    report::check(analysis, &options.formats)?;
    let protected = [last.protected.clone(), analysis.narrative_files()].concat();
    let mut staging = Staging::begin(&out, &protected)?;
    if Ledger::read(&ledger)?.head() != last.trail.ledger.head() || !staging.keep(&last.tables) {
        return Ok(None);
    }
    let versions = analysis.folder().hold_versions();
    last.install(analysis, options, staging, &|| versions.confirm()).map(Some)
}
