//! `bundle`: the report, with all that reproduces it and no more.
//!
//! The analysis is built once from the original files, to learn what it asks of each. Extracts are
//! cut to that, and the report is built a second time from the bundle alone. So a bundle that
//! would not give the same results is never written.

mod contents;
mod destination;
mod documents;
mod extracts;
mod ld_matrices;
mod ro_crate;

use std::path::{Path, PathBuf};

pub(super) use contents::files_in;
pub(super) use extracts::{copy_whole, cut_tables, write_extracts};

use super::build::{build, publish};
use super::build_options::BuildOptions;
use super::scan::BuildKind;
use crate::audit::{self, Ledger};
use crate::diagnostic::{Diagnostic, Result};
use crate::output::Manifest;
use crate::report::{FigureFormat, Format, bundle_readme};
use crate::resource::ExtractList;
use crate::run::Progress;
use crate::spec::Analysis;
use contents::{LEDGER, README, REPORT, SPEC};
use destination::BundleDestination;

/// What a bundle holds besides its usual files.
#[derive(Clone)]
pub struct BundleOptions<'a> {
    /// By default, beside the spec and named after it.
    pub ledger: Option<PathBuf>,
    /// Formats to add to HTML, Markdown, TSV and JSON.
    pub formats: Vec<Format>,
    /// Figures to export as files of their own; by default none.
    pub figures: Vec<FigureFormat>,
    /// An SPDX identifier such as `CC-BY-4.0`, or an address. By default none is stated.
    pub license: Option<String>,
    /// Told how many of how many steps are done, for each of the two builds.
    pub progress: Progress<'a>,
}

impl Default for BundleOptions<'_> {
    fn default() -> Self {
        let (ledger, formats, figures, license) = Default::default();
        Self { ledger, formats, figures, license, progress: &|_, _| {} }
    }
}

/// What [`bundle`] wrote.
#[derive(Debug)]
pub struct Bundled {
    /// The size of all its files, before any zip compression.
    pub bytes: u64,
    /// The steps that a reviewer cannot repeat, because they need individuals' data.
    pub stored_steps: Vec<String>,
    /// Problems that did not stop it.
    pub warnings: Vec<Diagnostic>,
}

/// Writes a folder, or a zip archive if `out` ends in `.zip`, in which `verify` and `build` work
/// with nothing else. Like a build, it adds an entry to the ledger if anything is new.
///
/// ```
/// use coloc_report::{Analysis, BundleOptions, VerifyOptions, bundle, verify};
///
/// let folder = tempfile::tempdir().unwrap();
/// let options = BundleOptions { ledger: Some(folder.path().join("ledger")), ..Default::default() };
/// let analysis = Analysis::load("analyses/worked-example/analysis.yaml")?;
/// bundle(&analysis, &folder.path().join("deposit"), &options)?;
///
/// let received = Analysis::load(folder.path().join("deposit/analysis.yaml"))?;
/// verify(&received, &VerifyOptions::default())?;
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
pub fn bundle(analysis: &Analysis, out: &Path, options: &BundleOptions<'_>) -> Result<Bundled> {
    let destination = BundleDestination::prepare(out)?;
    let root = destination.staged();
    let usual = BuildOptions::default().formats;
    let added = options.formats.iter().filter(|format| !usual.contains(format));
    let as_bundled = BuildOptions {
        formats: usual.iter().chain(added).copied().collect(),
        figures: options.figures.clone(),
        progress: options.progress,
        ..BuildOptions::default()
    };

    let analysis = &analysis.recording(Default::default())?;
    let versions = analysis.folder().hold_versions();
    let ledger = audit::ledger_path(&analysis.path, options.ledger.as_deref());
    // The fewest formats that ask for all that a report needs, and give the two tables to compare.
    let from_originals = BuildOptions {
        out: Some(destination.scratch().join(REPORT)),
        ledger: Some(ledger.clone()),
        formats: vec![Format::Html, Format::Tsv],
        figures: Vec::new(),
        progress: options.progress,
    };
    let (first, used) = publish(analysis, &from_originals, BuildKind::Single)
        .map(|(built, finished)| (built, finished.scanned.used))?;

    let extracts = ExtractList::folder_of(&root.join(SPEC));
    let mut list = write_extracts(analysis, &used, &extracts)?;
    documents::write(analysis, &root, &extracts, &mut list)?;
    versions.confirm()?;
    list.write(&extracts)?;
    contents::write(&root.join(SPEC), analysis.text.as_bytes())?;
    std::fs::copy(&ledger, root.join(LEDGER))
        .map_err(|error| Diagnostic::io("read", &ledger, &error))?;

    let second = Analysis::load(root.join(SPEC)).and_then(|bundled| build(&bundled, &as_bundled));
    let second = second
        .map_err(|error| error.about("the report cannot be built again from its extracts"))?;
    check_same_results(&first.out, &second.out)?;

    let ledger = Ledger::read(&root.join(LEDGER))?;
    let license = options.license.as_deref();
    contents::write(
        &root.join(README),
        bundle_readme(analysis, &ledger, &list, license).as_bytes(),
    )?;
    ro_crate::write(&root, analysis, &ledger, &list, license)?;
    Ok(Bundled {
        bytes: destination.commit()?,
        stored_steps: list.stored_steps(),
        warnings: second.warnings,
    })
}

fn check_same_results(from_originals: &Path, from_extracts: &Path) -> Result<()> {
    let (first, second) = (Manifest::read(from_originals)?, Manifest::read(from_extracts)?);
    for table in ["results.tsv", "findings.tsv"] {
        if first.files.get(table) != second.files.get(table) {
            let cause = format!(
                "the extracts give another {table} than the original files, so no bundle was written"
            );
            return Err(Diagnostic::new(cause)
                .remedy("this is a fault in coloc-report; please report it, with the spec"));
        }
    }
    Ok(())
}
