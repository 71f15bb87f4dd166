//! Builds a report again in a temporary folder, and compares the two.

use std::collections::BTreeSet;
use std::path::Path;

use super::difference;
use super::originals::confirm_extracts;
use super::other_version::{blame_version, compare_results};
use crate::audit::{Event, Ledger, Trail, Verdicts};
use crate::diagnostic::{Diagnostic, Result};
use crate::output::{MANIFEST, Manifest, Origin, Staging, first_difference};
use crate::pipeline::build::{BuildOptions, compute, scan};
use crate::pipeline::bundle::Used;
use crate::pipeline::folder::build_record;
use crate::pipeline::writer::{self, Outputs};
use crate::plan;
use crate::report::Format;
use crate::run::Progress;
use crate::spec::Analysis;

/// Catches what checksums cannot: an output that was edited together with its manifest.
pub(super) fn recompute(
    analysis: &Analysis,
    ledger: Ledger,
    out: &Path,
    manifest: &Manifest,
    origin: &Origin,
    progress: Progress<'_>,
) -> Result<Vec<String>> {
    let folder = tempfile::tempdir()
        .map_err(|error| Diagnostic::io("write to", &std::env::temp_dir(), &error))?;
    let mut staging = Staging::begin(folder.path())?;
    if manifest.version != env!("CARGO_PKG_VERSION") {
        return recompute_results(analysis, ledger, out, manifest, progress, &mut staging);
    }
    let (formats, figures) = (named(&origin.formats)?, named(&origin.figures)?);
    let options = BuildOptions { formats, figures, progress, ..BuildOptions::default() };
    let plan = plan::plan(analysis)?;
    let mut trail = Trail::new(&plan, ledger)?;
    let mut used = Used::default();
    let results =
        compute(&plan, &mut trail, &options, &mut staging, |plan, options, encoder, writer| {
            used.scan(plan, options, encoder, writer)
        })?;
    if !trail.ledger.is_saved() {
        let cause =
            "the ledger's verdicts or list of inputs are not what this spec and these data give";
        return Err(difference(cause, trail.ledger.path()));
    }
    if origin.record.is_some() && origin.record != build_record(analysis, &trail.ledger) {
        return Err(difference("the manifest's plan is not the ledger's", out.join(MANIFEST)));
    }
    let outputs = Outputs { prints_pdf: false, ..options.outputs() };
    writer::render(analysis, &results, &trail, outputs, &mut staging)?;
    confirm_extracts(analysis, &used)?;
    compare(out, manifest, &staging)
}

/// For a report from another version, whose pages this one would word differently.
fn recompute_results(
    analysis: &Analysis,
    ledger: Ledger,
    out: &Path,
    manifest: &Manifest,
    progress: Progress<'_>,
    staging: &mut Staging,
) -> Result<Vec<String>> {
    const RESULTS: &str = "results.tsv";
    let version = &manifest.version;
    let options = BuildOptions { formats: vec![Format::Tsv], progress, ..BuildOptions::default() };
    let recorded = ledger.last_build().map(|entry| entry.event.clone());
    let computed = plan::plan(analysis)
        .and_then(|plan| compute(&plan, &mut Trail::new(&plan, ledger)?, &options, staging, scan));
    let results = computed.map_err(|error| {
        let cause = format!("the results cannot be computed again: {}", error.cause());
        blame_version(&cause, version).in_file(&analysis.path)
    })?;
    let has_table = manifest.files.contains_key(RESULTS);
    if has_table {
        compare_results(&out.join(RESULTS), &staging.scratch().join(RESULTS), version)?;
    }
    let today = Verdicts::from(results.tally.verdicts);
    if let Some(Event::Build { verdicts, .. }) = recorded
        && verdicts != today
    {
        let cause = format!("the ledger has the verdicts “{verdicts}”, but they are now “{today}”");
        return Err(blame_version(&cause, version).in_file(out));
    }
    let compared = if has_table {
        "The keys, numbers and verdicts of results.tsv"
    } else {
        "The report has no results.tsv. The ledger's counts of the verdicts"
    };
    Ok(vec![
        format!("{compared} were computed again, and agree."),
        format!(
            "Everything else was checked by checksum only. To recompute every file, use \
             coloc-report {version}, which built them."
        ),
    ])
}

fn compare(out: &Path, manifest: &Manifest, fresh: &Staging) -> Result<Vec<String>> {
    let names: BTreeSet<&String> = manifest.files.keys().chain(fresh.checksums().keys()).collect();
    let total = names.len();
    let differs = |name: &&String| manifest.files.get(*name) != fresh.checksums().get(*name);
    let (text, binary): (Vec<_>, Vec<_>) = names.into_iter().filter(differs).partition(|name| {
        ![".pdf", ".png", ".xlsx", ".docx"].iter().any(|end| name.ends_with(end))
    });
    let (mut rounded, mut unchecked, mut differences) = (0, 0, Vec::new());
    for name in text.iter().chain(&binary) {
        let path = out.join(name);
        let unlike =
            || difference(&format!("{name} is not what this spec and these data give"), &path);
        if *name == "report.pdf" {
            unchecked += 1;
        } else if !manifest.files.contains_key(*name) || !fresh.checksums().contains_key(*name) {
            differences.push(unlike());
        } else if text.contains(name) {
            let line = first_difference(&path, &fresh.scratch().join(name));
            match line.map_err(|error| Diagnostic::io("read", &path, &error))? {
                Some(line) => differences.push(unlike().at_line(line)),
                None => rounded += 1,
            }
        } else if !text.is_empty() {
            // Where numbers are rounded differently, that cannot be told from an edit in a compressed file.
            unchecked += 1;
        } else {
            differences.push(unlike());
        }
    }
    Diagnostic::gather(differences.into_iter().map(Err::<(), _>))?;
    let mut remarks = vec![format!(
        "Files recomputed: {} identical, {rounded} equal but for rounding.",
        total - rounded - unchecked
    )];
    if unchecked > 0 {
        remarks.push(format!("Files checked by checksum only: {unchecked}."));
    }
    Ok(remarks)
}

fn named<T: std::str::FromStr>(names: &[String]) -> Result<Vec<T>> {
    let unknown = |name: &String| {
        Diagnostic::new(format!("the report has the format `{name}`, which this version lacks"))
            .remedy("use the version of coloc-report that the manifest names")
    };
    names.iter().map(|name| name.parse().map_err(|_| unknown(name))).collect()
}
