//! `build`: the stages in order.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::build_options::{BuildOptions, Built};
use super::folder::{lost_trail, origin, output_folder, protected, unrecorded_findings};
use super::scan::{BuildKind, Scanned, scan};
use super::trail::checked_trail;
use crate::audit::{self, Ledger, LedgerLock, Trail};
use crate::diagnostic::{Diagnostic, Result};
use crate::output::Staging;
use crate::parallel;
use crate::plan;
use crate::report::{self, Request};
use crate::results::Results;
use crate::spec::Analysis;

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
    Ok(publish(analysis, options, BuildKind::Single)?.0)
}

/// What a finished build leaves in memory, from which its report can be rendered again.
pub(super) struct Finished {
    pub scanned: Scanned,
    pub trail: Trail,
    /// The checksums of the files that were written before the report.
    pub tables: BTreeMap<String, String>,
    pub protected: Vec<PathBuf>,
}

/// A build of any kind: lock, stage, record in the ledger, move into place.
pub(super) fn publish(
    analysis: &Analysis,
    options: &BuildOptions<'_>,
    kind: BuildKind<'_>,
) -> Result<(Built, Finished)> {
    let out = output_folder(analysis, options.out.as_deref());
    let ledger = audit::ledger_path(&analysis.path, options.ledger.as_deref());
    report::check(analysis, &options.formats)?;
    let plan = plan::plan(analysis)?;
    let protected = protected(&plan, &ledger);
    let mut staging = Staging::begin(&out, &protected)?;
    // An unchanged analysis in a read-only folder can still be rebuilt elsewhere.
    let lock = LedgerLock::acquire(&ledger);
    let lock = || lock.as_ref().map_err(Diagnostic::clone);
    let mut trail = checked_trail(&plan, Ledger::read(&ledger)?)?;
    if trail.is_new_plan() {
        lock()?;
    }
    let lost = lost_trail(analysis, &out, &trail.ledger);
    trail.unrecorded_findings = unrecorded_findings(&out, &trail.ledger);
    let scanned = scan(&plan, &mut trail, options, kind, &mut staging)?;
    let finished = Finished { scanned, trail, tables: staging.checksums().clone(), protected };
    let ledger = &finished.trail.ledger;
    let mut built = finished.install(analysis, options, staging, &|| {
        plan.versions.confirm()?;
        if ledger.is_saved() { Ok(()) } else { ledger.save(lock()?) }
    })?;
    built.warnings.splice(..0, lost);
    Ok((built, finished))
}

impl Finished {
    /// Adds the report to the staged tables, and moves them all into place once `decide` has passed.
    pub fn install(
        &self,
        analysis: &Analysis,
        options: &BuildOptions<'_>,
        mut staging: Staging,
        decide: &dyn Fn() -> Result<()>,
    ) -> Result<Built> {
        let (results, trail) = (&self.scanned.results, &self.trail);
        let prints_pdf = true;
        let mut warnings = render(analysis, results, trail, options, prints_pdf, &mut staging)?;
        let (files, kept) =
            staging.commit(Some(origin(analysis, options, &trail.ledger)?), decide)?;
        warnings.extend(kept);
        Ok(Built {
            files,
            out: output_folder(analysis, options.out.as_deref()),
            verdicts: results.tally.verdicts,
            conclusions: results.tally.conclusions.clone(),
            warnings,
        })
    }
}

/// Stages the report, if one is asked for, and returns its warnings.
pub(super) fn render(
    analysis: &Analysis,
    results: &Results,
    trail: &Trail,
    options: &BuildOptions<'_>,
    prints_pdf: bool,
    staging: &mut Staging,
) -> Result<Vec<Diagnostic>> {
    if !options.has_report() {
        return Ok(Vec::new());
    }
    let (formats, figures, scratch) = (&options.formats, &options.figures, staging.scratch());
    let request = Request { analysis, results, trail, formats, figures, prints_pdf, scratch };
    let variants = || -> Result<_> {
        if !request.has_companions() {
            return Ok(None);
        }
        let mut file = staging.create("variants.tsv")?;
        report::write_variants(&request, &mut |bytes| file.write(bytes))?;
        Ok(Some(file))
    };
    let (rendered, variants) = parallel::join(|| report::render(&request), variants);
    let rendered = rendered?;
    if let Some(file) = variants? {
        staging.finish(file);
    }
    for (name, bytes) in &rendered.files {
        staging.add(name, bytes)?;
    }
    Ok(rendered.warnings)
}
