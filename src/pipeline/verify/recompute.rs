//! Builds a report again in a temporary folder, and compares the two.

use std::collections::BTreeSet;
use std::path::Path;

use super::difference;
use super::originals::confirm_extracts;
use super::other_version::{blame_version, compare_results};
use crate::audit::{Event, Ledger, Verdicts};
use crate::diagnostic::{Diagnostic, Result};
use crate::output::{MANIFEST, Manifest, Origin, Staging, first_difference, temporary_folder};
use crate::pipeline::build::render;
use crate::pipeline::build_options::BuildOptions;
use crate::pipeline::folder::build_record;
use crate::pipeline::scan::{BuildKind, Scanned, scan};
use crate::pipeline::trail::checked_trail;
use crate::plan;
use crate::report::Format;
use crate::report::revision::verdicts_in_words;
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
    let folder = temporary_folder()?;
    let mut staging = Staging::begin(folder.path(), &[])?;
    if manifest.version != env!("CARGO_PKG_VERSION") {
        return recompute_results(analysis, ledger, out, manifest, progress, &mut staging);
    }
    let (formats, figures) = (named(&origin.formats)?, named(&origin.figures)?);
    let options = BuildOptions { formats, figures, progress, ..BuildOptions::default() };
    let plan = plan::plan(analysis)?;
    let mut trail = checked_trail(&plan, ledger)?;
    let Scanned { results, used } =
        scan(&plan, &mut trail, &options, BuildKind::Single, &mut staging)?;
    if !trail.ledger.is_saved() {
        let cause =
            "the ledger's verdicts or list of inputs are not what this spec and these data give";
        return Err(difference(cause, trail.ledger.path()));
    }
    if origin.record.is_some() && origin.record != build_record(analysis, &trail.ledger) {
        return Err(difference("the manifest's plan is not the ledger's", out.join(MANIFEST)));
    }
    // Each version of a browser prints other bytes.
    let prints_pdf = false;
    render(analysis, &results, &trail, &options, prints_pdf, &mut staging)?;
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
    let scanned = plan::plan(analysis).and_then(|plan| {
        scan(&plan, &mut checked_trail(&plan, ledger)?, &options, BuildKind::Single, staging)
    });
    let Scanned { results, .. } = scanned.map_err(|error| {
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
        let [verdicts, today] = [verdicts, today].map(verdicts_in_words);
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
    let is_text =
        |name: &str| ![".pdf", ".png", ".xlsx", ".docx"].iter().any(|end| name.ends_with(end));
    let mut differing: Vec<&String> = names.into_iter().filter(differs).collect();
    differing.sort_by_key(|name| !is_text(name));
    // Where numbers are rounded differently, that cannot be told from an edit in a compressed file.
    let may_be_rounded = differing.iter().any(|name| is_text(name));
    let (mut rounded, mut unchecked, mut differences) = (0, 0, Vec::new());
    for name in differing {
        let path = out.join(name);
        let unlike =
            difference(&format!("{name} is not what this spec and these data give"), &path);
        let is_in_both = manifest.files.contains_key(name) && fresh.checksums().contains_key(name);
        if is_in_both && is_text(name) {
            let line = first_difference(&path, &fresh.scratch().join(name));
            match line.map_err(|error| Diagnostic::io("read", &path, &error))? {
                Some(line) => differences.push(unlike.at_line(line)),
                None => rounded += 1,
            }
        } else if name == "report.pdf" || (is_in_both && may_be_rounded) {
            unchecked += 1;
        } else {
            differences.push(unlike);
        }
    }
    Diagnostic::refuse_any(differences)?;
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
