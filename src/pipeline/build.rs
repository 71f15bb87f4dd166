//! `build`: the stages in order.

use std::path::PathBuf;

use super::folder::{lost_trail, origin, output_folder, protected};
use super::writer::{self, Encoder, Outputs, Writer};
use crate::audit::{self, Ledger, LedgerLock, Trail};
use crate::diagnostic::{Diagnostic, Result};
use crate::output::Staging;
use crate::plan::{self, Plan};
use crate::report::{FigureFormat, Format};
use crate::results::{Counts, Input, Results};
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
    let out = output_folder(analysis, options.out.as_deref());
    let ledger = audit::ledger_path(&analysis.path, options.ledger.as_deref());
    crate::report::check(analysis, &options.formats)?;
    let plan = plan::plan(analysis)?;
    let mut staging = Staging::protecting(&out, &protected(&plan, &ledger))?;
    // An unchanged analysis in a read-only folder can still be rebuilt elsewhere.
    let lock = LedgerLock::acquire(&ledger);
    let lock = || lock.as_ref().map_err(Diagnostic::clone);
    let mut trail = Trail::new(&plan, Ledger::read(&ledger)?)?;
    if trail.is_new_plan() {
        lock()?;
    }
    let mut warnings = Vec::from_iter(lost_trail(analysis, &out, &trail.ledger));
    let results = compute(&plan, &trail, options, &mut staging, runs)?;
    trail.record_build(&results)?;
    warnings.extend(writer::render(&plan, &results, &trail, options.outputs(), &mut staging)?);
    let save = || if trail.ledger.is_saved() { Ok(()) } else { trail.ledger.save(lock()?) };
    let origin = origin(analysis, options.outputs(), &trail.ledger)?;
    plan.versions.confirm()?;
    let (files, kept) = staging.commit_after(Some(origin), save)?;
    warnings.extend(kept);
    Ok(Built { files, out, verdicts: results.tally.verdicts, warnings })
}

/// Stages the tables, and returns what the report needs.
pub(super) fn compute(
    plan: &Plan<'_>,
    trail: &Trail,
    options: &BuildOptions<'_>,
    staging: &mut Staging,
    runs: impl Runs,
) -> Result<Results> {
    let (encoder, mut writer) = writer::begin(plan, options.outputs(), staging)?;
    let scan = RunOptions {
        makes_details: options.outputs().has_report(),
        makes_findings: options.outputs().has_report(),
        earlier: &trail.earlier.assumptions,
        scratch: staging.scratch().to_owned(),
        progress: options.progress,
        ..RunOptions::default()
    };
    let (sources_read, inputs) = runs(plan, &scan, &encoder, &mut writer)?;
    writer.finish(sources_read.into_results(plan, inputs)?, staging)
}
