//! `check`: everything that a build would read, and no posterior.

mod description;
mod preview;
mod published;

use std::path::Path;

use crate::audit::{self, Ledger, Trail};
use crate::diagnostic::{Diagnostic, Result};
use crate::plan;
use crate::published::with_rows;
use crate::report::check_narratives;
use crate::run::{RunOptions, run_past_errors};
use crate::spec::Analysis;
use preview::Preview;

/// What [`check`] found.
#[derive(Debug)]
pub struct Checked {
    /// How each source was understood and what overlaps, as far as the problems let it be read.
    pub summary: String,
    /// Everything that would stop a build.
    pub problems: Option<Diagnostic>,
}

/// Reads a spec and its data, and writes nothing. It shows no posterior and no verdict, and
/// works while the priors are still blank, so that they can be chosen without seeing a result.
///
/// ```
/// let checked = coloc_report::check("analyses/worked-example/analysis.yaml");
/// assert!(checked.problems.is_none());
/// assert!(checked.summary.contains("3 variants pair"));
/// ```
pub fn check(spec: impl AsRef<Path>) -> Checked {
    let (analysis, priors) = match Analysis::load_despite_priors(spec.as_ref()) {
        Ok(loaded) => loaded,
        Err(error) => return Checked { summary: String::new(), problems: Some(error) },
    };
    let (mut lines, mut outcomes) = (Vec::new(), Vec::new());
    let data = with_rows(analysis.clone())
        .and_then(|analysis| read_data(&analysis, priors.is_ok(), &mut lines, &mut outcomes));
    outcomes.extend([data, check_narratives(&analysis), priors]);
    // A file's names are no commands to the terminal.
    let printable = |line: &String| line.replace(char::is_control, " ");
    Checked {
        summary: lines.iter().map(printable).collect::<Vec<_>>().join("\n"),
        problems: Diagnostic::gather(outcomes).err(),
    }
}

/// Fails at a problem that hides the rest. The others go to `outcomes`.
fn read_data(
    analysis: &Analysis,
    has_priors: bool,
    lines: &mut Vec<String>,
    outcomes: &mut Vec<Result<()>>,
) -> Result<()> {
    let plan = plan::plan(analysis)?;
    if has_priors {
        let ledger = Ledger::read(&audit::ledger_path(&analysis.path, None));
        outcomes.push(ledger.and_then(|ledger| Trail::new(&plan, ledger)).map(drop));
    }
    if let Some(table) = &analysis.published {
        lines.extend(published::describe(analysis, table).lines().map(str::to_owned));
        return Ok(());
    }
    let mut previews: Vec<Preview> = Vec::new();
    let mut unread_loci = Vec::new();
    let mut consume = |preview: Result<Preview>| {
        match preview {
            Ok(next) => {
                let mut here = previews.iter_mut().rev().take_while(|it| it.locus == next.locus);
                match here.find(|known| known.is_like(&next)) {
                    Some(known) => known.absorb(next),
                    None => previews.push(next),
                }
            }
            Err(error) => unread_loci.push(Err(error)),
        }
        Ok(())
    };
    let (sources_read, checksums) = rayon::join(
        || {
            run_past_errors(
                &plan,
                &RunOptions::default(),
                &|pair, batch| Ok(Preview::new(analysis, pair, &batch.comparisons, has_priors)),
                &mut consume,
            )
        },
        || plan::checksums(&plan),
    );
    outcomes.push(plan.versions.confirming(checksums).map(drop));
    let sources_read = sources_read?;
    // A locus that could not be read would make its sources look empty.
    if unread_loci.is_empty() {
        outcomes.push(sources_read.check(analysis, &plan.loci));
    }
    outcomes.extend(unread_loci);
    let description = description::describe(&plan, &sources_read.summaries, previews, has_priors);
    lines.extend(description.lines().map(str::to_owned));
    Ok(())
}
