//! Builds that follow one another, as under `--watch`. An edit to a narrative changes no number,
//! so the results of the last build are only rendered again.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use super::build::{BuildOptions, Built, Finished, publish_keeping, scan};
use super::folder::{origin, output_folder};
use super::writer;
use crate::audit::{self, Ledger};
use crate::diagnostic::Result;
use crate::output::Staging;
use crate::report::format_names;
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
    formats: [Vec<String>; 2],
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
        let (built, finished) = publish_keeping(analysis, options, scan)?;
        self.last = Some((now, finished));
        Ok(built)
    }
}

impl Circumstances {
    fn of(analysis: &Analysis, options: &BuildOptions<'_>) -> Self {
        let narratives = analysis.narrative_files();
        let stamp = |file: PathBuf| {
            let stamp = file.metadata().and_then(|it| Ok((it.modified()?, it.len())));
            (file, stamp.ok())
        };
        Self {
            spec: analysis.text.clone(),
            data: analysis
                .files()
                .into_iter()
                .filter(|it| !narratives.contains(it))
                .map(stamp)
                .collect(),
            out: output_folder(analysis, options.out.as_deref()),
            formats: [format_names(&options.formats), format_names(&options.figures)],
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
    crate::report::check(analysis, &options.formats)?;
    let protected = [last.protected.clone(), analysis.narrative_files()].concat();
    let mut staging = Staging::protecting(&out, &protected)?;
    if Ledger::read(&ledger)?.head() != last.trail.ledger.head() || !staging.keep(&last.tables) {
        return Ok(None);
    }
    let Finished { results, trail, .. } = last;
    let versions = analysis.folder().hold_versions();
    let origin = origin(analysis, options.outputs(), &trail.ledger)?;
    let mut warnings = writer::render(analysis, results, trail, options.outputs(), &mut staging)?;
    let (files, kept) = staging.commit_after(Some(origin), || versions.confirm())?;
    warnings.extend(kept);
    Ok(Some(Built {
        files,
        out,
        verdicts: results.tally.verdicts,
        conclusions: results.tally.conclusions.clone(),
        warnings,
    }))
}
