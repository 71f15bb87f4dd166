//! `calibrate`: a scan whose evidence estimates the priors.

use std::path::PathBuf;

use super::trail::checked_trail;
use crate::audit::{self, Event, Ledger, LedgerLock};
use crate::calibrate::{Calibration, Sample, SelectedOn, estimate};
use crate::diagnostic::Result;
use crate::plan;
use crate::run::{ComparisonBatch, Progress, RunOptions, run};
use crate::spec::Analysis;

/// How to calibrate.
#[derive(Clone)]
pub struct CalibrateOptions<'a> {
    /// By default, beside the spec and named after it.
    pub ledger: Option<PathBuf>,
    /// By default, a trait that gives the `leads`, or that shows an association at 90% of the loci.
    pub selected_on: Option<SelectedOn>,
    /// Told how many of how many steps are done.
    pub progress: Progress<'a>,
}

impl Default for CalibrateOptions<'_> {
    fn default() -> Self {
        Self { ledger: None, selected_on: None, progress: &|_, _| {} }
    }
}

/// Estimates p1, p2 and p12 from all of an analysis's comparisons. That is a look at the results,
/// so the ledger records it. The spec is never changed.
///
/// ```
/// use coloc_report::{Analysis, CalibrateOptions, calibrate};
///
/// let folder = tempfile::tempdir().unwrap();
/// let options = CalibrateOptions { ledger: Some(folder.path().join("ledger")), ..Default::default() };
/// let one_locus = Analysis::load("analyses/worked-example/analysis.yaml")?;
/// assert!(calibrate(&one_locus, &options).unwrap_err().cause().contains("too few"));
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
pub fn calibrate(analysis: &Analysis, options: &CalibrateOptions<'_>) -> Result<Calibration> {
    let path = audit::ledger_path(&analysis.path, options.ledger.as_deref());
    if let Some(published) = analysis.published.as_ref().filter(|it| !it.table.has_sums) {
        let error = published.place.error("priors cannot be estimated from published posteriors");
        return Err(
            error.remedy("use the summary statistics, or a results.tsv of every comparison")
        );
    }
    let plan = plan::plan(analysis)?;
    let lock = LedgerLock::acquire(&path)?;
    let mut trail = checked_trail(&plan, Ledger::read(&path)?)?;
    let mut samples = Vec::new();
    let sample = |batch: ComparisonBatch| -> Result<Vec<Sample>> {
        Ok(batch.comparisons.iter().filter_map(|it| Sample::of(it, analysis, &plan.loci)).collect())
    };
    // Only comparisons that favour sharing are ever withheld as flanks, which would bias p12.
    let scan =
        RunOptions { looks_past_edges: false, progress: options.progress, ..RunOptions::default() };
    let (sources_read, inputs) = run(&plan, &scan, sample, |more| {
        samples.extend(more);
        Ok(())
    })?;
    let inputs = audit::inputs(&sources_read.into_results(&plan, inputs)?.inputs);
    let calibration = estimate(samples, analysis.choice.priors(), options.selected_on)
        .map_err(|error| error.in_file(&analysis.path))?;
    trail.record(Event::Calibrate { inputs, estimates: calibration.estimates() })?;
    if !trail.ledger.is_saved() {
        trail.ledger.save(&lock)?;
    }
    Ok(calibration)
}
