//! `check`: everything that a build would read, and no posterior.

mod preview;
mod published;

use std::path::Path;

use crate::audit::{self, Ledger, Trail};
use crate::diagnostic::{Diagnostic, Result};
use crate::plan;
use crate::published::with_rows;
use crate::report::check_narratives;
use crate::results::{Locus, MatchedBy, SourceSummary};
use crate::run::{RunOptions, run_past_errors};
use crate::spec::Analysis;
use preview::{Preview, SidePreview};

/// Of pairs at loci, and of sources, no more than this are described.
const MOST_DESCRIBED: usize = 50;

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
        match (preview, previews.last_mut()) {
            (Ok(next), Some(last)) if (last.locus, last.pair) == (next.locus, next.pair) => {
                last.absorb(next)
            }
            (Ok(next), _) => previews.push(next),
            (Err(error), _) => unread_loci.push(Err(error)),
        }
        Ok(())
    };
    let (sources_read, checksums) = rayon::join(
        || {
            run_past_errors(
                &plan,
                &RunOptions::default(),
                &|pair, batch| Ok(Preview::new(pair, &batch.comparisons, has_priors)),
                &mut consume,
            )
        },
        || plan::checksums(&plan),
    );
    outcomes.push(plan.versions.confirming(checksums).map(drop));
    let sources_read = sources_read?;
    lines.push("Sources".to_owned());
    let read = &sources_read.summaries;
    lines.extend(
        read.iter()
            .take(MOST_DESCRIBED)
            .flat_map(|(&id, summary)| source_lines(&analysis.sources[id].name, summary)),
    );
    lines.extend(and_more(read.len()));

    // A locus that could not be read would make its sources look empty.
    if unread_loci.is_empty() {
        outcomes.push(sources_read.check(analysis, &plan.loci));
    }
    outcomes.extend(unread_loci);
    let total = |count: fn(&Preview) -> usize| previews.iter().map(count).sum::<usize>();
    let totals = format!(
        "Loci: {}. Comparisons: {}. Without a possible answer: {}.",
        plan.loci.len(),
        total(|preview| preview.comparisons),
        total(|preview| preview.unanswerable)
    );
    if previews.len() > MOST_DESCRIBED {
        previews.sort_by_key(|preview| (preview.unanswerable == 0, preview.concerns.is_empty()));
    }
    lines.extend([String::new(), "Overlap".to_owned()]);
    let described = previews.iter().take(MOST_DESCRIBED);
    lines.extend(
        described.flat_map(|preview| overlap_lines(analysis, &plan.loci[preview.locus], preview)),
    );
    lines.extend(and_more(previews.len()));
    lines.extend([String::new(), totals]);
    let pending =
        "Whether the variants that pair keep enough evidence is judged once there are priors.";
    lines.extend((!has_priors).then(|| pending.to_owned()));
    Ok(())
}

fn and_more(count: usize) -> Option<String> {
    (count > MOST_DESCRIBED).then(|| format!("  and {} more", count - MOST_DESCRIBED))
}

fn source_lines(name: &str, summary: &SourceSummary) -> Vec<String> {
    let build = summary.build.as_ref().map(|build| format!(", {build}")).unwrap_or_default();
    let mut lines = vec![format!("  {name}: {}{build}", summary.format)];
    lines.extend(
        summary.columns.iter().map(|(role, column)| format!("    {:<20}{column}", role.key())),
    );
    lines.extend(summary.remarks.iter().map(|remark| format!("    {remark}")));
    lines
}

fn overlap_lines(analysis: &Analysis, locus: &Locus, preview: &Preview) -> Vec<String> {
    let region =
        locus.region.as_ref().map(ToString::to_string).filter(|region| *region != locus.name);
    let region = region.map(|region| format!(" ({region})")).unwrap_or_default();
    let by = match preview.matched_by {
        MatchedBy::Position => "position",
        MatchedBy::Id => "id",
        MatchedBy::IdAcrossBuilds => "rsID",
        MatchedBy::Order => "order",
    };
    let mut lines =
        vec![format!("  {}{region}: {} variants pair by {by}", locus.name, preview.paired)];
    let traits = analysis.traits(preview.pair).into_iter().zip(&preview.sides).zip(1..);
    for ((source, side), number) in traits {
        lines.push(format!("    trait {number}, {}: {} variants", source.name, side.variants));
        lines.extend(side_details(side).map(|detail| format!("      {detail}")));
    }
    lines.extend(preview.concerns.iter().map(|concern| format!("    ! {concern}")));
    lines
}

fn side_details(side: &SidePreview) -> impl Iterator<Item = String> {
    let more = if side.features > side.first_features.len() { ", …" } else { "" };
    let features = (side.features > 0)
        .then(|| format!("features ({}): {}{more}", side.features, side.first_features.join(", ")));
    let dropped = side.dropped.in_words().filter(|(_, rows)| *rows > 0);
    features
        .into_iter()
        .chain(dropped.map(|(reason, rows)| format!("rows dropped ({rows}): {reason}")))
}
