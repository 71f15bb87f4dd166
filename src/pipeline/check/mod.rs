//! `check`: everything that a build would read, and no posterior.

mod description;
mod preview;

use std::path::Path;

use super::trail::checked_trail;
use crate::audit::{self, Ledger};
use crate::compare::PairAtLocus;
use crate::diagnostic::{Diagnostic, Result};
use crate::parallel;
use crate::plan;
use crate::published::with_rows;
use crate::report::check_narratives;
use crate::run::{ComparisonBatch, RunOptions, run_past_errors};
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
    let mut problems = Vec::new();
    let read =
        with_rows(analysis.clone()).and_then(|it| read_data(&it, priors.is_ok(), &mut problems));
    let summary = read.unwrap_or_else(|error| {
        problems.push(error);
        String::new()
    });
    problems.extend(check_narratives(&analysis).err());
    problems.extend(priors.err());
    Checked {
        // A file's names are no commands to the terminal.
        summary: summary
            .trim_end_matches('\n')
            .replace(|it: char| it.is_control() && it != '\n', " "),
        problems: Diagnostic::refuse_any(problems).err(),
    }
}

/// Returns the summary, or a problem that hides the rest. Any other goes to `problems`.
fn read_data(
    analysis: &Analysis,
    has_priors: bool,
    problems: &mut Vec<Diagnostic>,
) -> Result<String> {
    let plan = plan::plan(analysis)?;
    if has_priors {
        let ledger = Ledger::read(&audit::ledger_path(&analysis.path, None));
        problems.extend(ledger.and_then(|ledger| checked_trail(&plan, ledger)).err());
    }
    if let Some(table) = &analysis.published {
        return Ok(description::of_published(analysis, table));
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
            Err(error) => unread_loci.push(error),
        }
        Ok(())
    };
    let preview = |pair: &PairAtLocus, batch: ComparisonBatch| {
        Ok(Preview::new(analysis, pair, &batch.comparisons, has_priors))
    };
    let (sources_read, checksums) = parallel::join(
        || run_past_errors(&plan, &RunOptions::default(), &preview, &mut consume),
        || plan::checksums(&plan),
    );
    problems.extend(plan.versions.confirming(checksums).err());
    let sources_read = sources_read?;
    // A locus that could not be read would make its sources look empty.
    if unread_loci.is_empty() {
        problems.extend(sources_read.check(analysis, &plan.loci).err());
    }
    problems.extend(unread_loci);
    Ok(description::of_sources(&plan, &sources_read.summaries, previews, has_priors))
}
