//! `build`: the stages in order.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::folder::{lost_trail, origin, output_folder, protected, unrecorded_findings};
use super::writer::{self, Encoder, Outputs, Writer};
use crate::audit::{self, FindingPicker, Ledger, LedgerLock, Trail};
use crate::compare;
use crate::diagnostic::{Diagnostic, Result};
use crate::output::Staging;
use crate::plan::{self, Plan};
use crate::report::{FigureFormat, Format};
use crate::results::{Conclusion, Counts, Input, Results};
use crate::run::{Progress, RunOptions, SourcesRead, run};
use crate::spec::Analysis;

/// Where a build writes, and what.
#[derive(Clone)]
pub struct BuildOptions<'a> {
    /// By default, `report/` beside the spec.
    pub out: Option<PathBuf>,
    /// By default, beside the spec and named after it.
    pub ledger: Option<PathBuf>,
    /// By default HTML, Markdown, TSV and JSON.
    pub formats: Vec<Format>,
    /// Figures to export as files of their own; by default none.
    pub figures: Vec<FigureFormat>,
    /// Told how many of how many steps are done.
    pub progress: Progress<'a>,
}

impl Default for BuildOptions<'_> {
    fn default() -> Self {
        let formats = vec![Format::Html, Format::Md, Format::Tsv, Format::Json];
        Self { out: None, ledger: None, formats, figures: Vec::new(), progress: &|_, _| {} }
    }
}

impl BuildOptions<'_> {
    pub(super) fn outputs(&self) -> Outputs<'_> {
        Outputs { formats: &self.formats, figures: &self.figures, prints_pdf: true }
    }
}

/// What a build wrote.
#[derive(Debug)]
pub struct Built {
    /// The output folder.
    pub out: PathBuf,
    /// Every file, sorted.
    pub files: Vec<PathBuf>,
    /// The comparisons by verdict.
    pub verdicts: Counts,
    /// The findings by conclusion. Findings are made only for a report.
    pub conclusions: BTreeMap<Conclusion, u64>,
    /// Problems that did not stop it.
    pub warnings: Vec<Diagnostic>,
}

/// Computes every comparison and writes the report. On an error, the previous output is left as it was.
///
/// ```
/// use coloc_report::{Analysis, BuildOptions, build};
///
/// let folder = tempfile::tempdir().unwrap();
/// let analysis = Analysis::load("analyses/worked-example/analysis.yaml")?;
/// let options = BuildOptions {
///     out: Some(folder.path().join("report")),
///     ledger: Some(folder.path().join("ledger.jsonl")),
///     ..BuildOptions::default()
/// };
/// assert_eq!(build(&analysis, &options)?.verdicts.prior_sensitive, 1);
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
pub fn build(analysis: &Analysis, options: &BuildOptions<'_>) -> Result<Built> {
    publish(analysis, options, scan)
}

/// Feeds every run to the writer, through the encoder, and tells what was read.
pub(super) trait Runs:
    FnOnce(&Plan<'_>, &RunOptions<'_>, &Encoder<'_>, &mut Writer<'_>) -> Result<Read>
{
}

impl<F> Runs for F where
    F: FnOnce(&Plan<'_>, &RunOptions<'_>, &Encoder<'_>, &mut Writer<'_>) -> Result<Read>
{
}

type Read = (SourcesRead, Vec<Input>);

pub(super) fn scan(
    plan: &Plan<'_>,
    options: &RunOptions<'_>,
    encoder: &Encoder<'_>,
    writer: &mut Writer<'_>,
) -> Result<Read> {
    run(plan, options, |batch| Ok(encoder.encode(batch)), |encoded| writer.write(encoded))
}

/// A build, wherever its runs come from: lock, stage, record in the ledger, move into place.
pub(super) fn publish(
    analysis: &Analysis,
    options: &BuildOptions<'_>,
    runs: impl Runs,
) -> Result<Built> {
    publish_keeping(analysis, options, runs).map(|(built, _)| built)
}

/// What a finished build leaves in memory, from which its report can be rendered again.
pub(super) struct Finished {
    pub results: Results,
    pub trail: Trail,
    /// The checksums of the files that were written before the report.
    pub tables: BTreeMap<String, String>,
    pub protected: Vec<PathBuf>,
}

pub(super) fn publish_keeping(
    analysis: &Analysis,
    options: &BuildOptions<'_>,
    runs: impl Runs,
) -> Result<(Built, Finished)> {
    let out = output_folder(analysis, options.out.as_deref());
    let ledger = audit::ledger_path(&analysis.path, options.ledger.as_deref());
    crate::report::check(analysis, &options.formats)?;
    let plan = plan::plan(analysis)?;
    let protected = protected(&plan, &ledger);
    let mut staging = Staging::protecting(&out, &protected)?;
    // An unchanged analysis in a read-only folder can still be rebuilt elsewhere.
    let lock = LedgerLock::acquire(&ledger);
    let lock = || lock.as_ref().map_err(Diagnostic::clone);
    let mut trail = Trail::new(&plan, Ledger::read(&ledger)?)?;
    if trail.is_new_plan() {
        lock()?;
    }
    let mut warnings = Vec::from_iter(lost_trail(analysis, &out, &trail.ledger));
    trail.unrecorded_findings = unrecorded_findings(&out, &trail.ledger);
    let results = compute(&plan, &mut trail, options, &mut staging, runs)?;
    let tables = staging.checksums().clone();
    warnings.extend(writer::render(analysis, &results, &trail, options.outputs(), &mut staging)?);
    let save = || if trail.ledger.is_saved() { Ok(()) } else { trail.ledger.save(lock()?) };
    let origin = origin(analysis, options.outputs(), &trail.ledger)?;
    plan.versions.confirm()?;
    let (files, kept) = staging.commit_after(Some(origin), save)?;
    warnings.extend(kept);
    let built = Built {
        files,
        out,
        verdicts: results.tally.verdicts,
        conclusions: results.tally.conclusions.clone(),
        warnings,
    };
    Ok((built, Finished { results, trail, tables, protected }))
}

/// Stages the tables, adds the build to the ledger in memory, and returns what the report needs.
pub(super) fn compute(
    plan: &Plan<'_>,
    trail: &mut Trail,
    options: &BuildOptions<'_>,
    staging: &mut Staging,
    runs: impl Runs,
) -> Result<Results> {
    let picker = FindingPicker::new(plan, trail.last_findings());
    let (encoder, mut writer) = writer::begin(plan, options.outputs(), &picker, staging)?;
    let scan = RunOptions {
        makes_details: options.outputs().has_report(),
        makes_findings: options.outputs().has_report(),
        earlier: &trail.earlier.assumptions,
        scratch: staging.scratch().to_owned(),
        progress: options.progress,
        ..RunOptions::default()
    };
    let (sources_read, inputs) = runs(plan, &scan, &encoder, &mut writer)?;
    let (mut results, findings) =
        writer.finish(sources_read.into_results(plan, inputs)?, staging)?;
    compare::add_linkage(plan, &mut results.details)?;
    trail.record_build(&results, findings)?;
    Ok(results)
}
