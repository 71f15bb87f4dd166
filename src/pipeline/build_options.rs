//! What a build is asked to write, and what it wrote.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::audit::Trail;
use crate::diagnostic::Diagnostic;
use crate::output::Staging;
use crate::report::{FigureFormat, Format};
use crate::results::{Conclusion, Counts};
use crate::run::{Progress, RunOptions};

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
    /// Whether anything but `results.tsv` and `results.json` is asked for.
    pub(super) fn has_report(&self) -> bool {
        !self.figures.is_empty()
            || self.formats.iter().any(|format| ![Format::Tsv, Format::Json].contains(format))
    }

    /// How a whole build or a shard runs. Findings and details are made only `for_report`.
    pub(super) fn run_options<'a>(
        &'a self,
        trail: &'a Trail,
        staging: &Staging,
        for_report: bool,
    ) -> RunOptions<'a> {
        RunOptions {
            makes_details: for_report,
            makes_findings: for_report,
            earlier: &trail.earlier.assumptions,
            scratch: staging.scratch().to_owned(),
            progress: self.progress,
            ..RunOptions::default()
        }
    }
}

/// What a build wrote.
#[derive(Debug, Default)]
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
