//! What ties an output folder to its analysis.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::build_options::BuildOptions;
use crate::audit::{BuildRecord, Ledger, RecordedFindings, saved_findings};
use crate::checksum::sha256;
use crate::diagnostic::{Diagnostic, Result};
use crate::output::{Manifest, Origin};
use crate::plan::{self, InputFile, Plan};
use crate::report::format_names;
use crate::report::revision::labels;
use crate::resource::{Resource, StandIns};
use crate::spec::{Analysis, InputPath};

pub(super) fn output_folder(analysis: &Analysis, chosen: Option<&Path>) -> PathBuf {
    chosen.map_or_else(|| analysis.folder().join("report").to_path_buf(), Path::to_owned)
}

/// The spec's file name, and the checksum of its text.
pub(super) fn spec_identity(analysis: &Analysis) -> (String, String) {
    let name = analysis.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    (name, sha256(analysis.text.as_bytes()))
}

pub(super) fn origin(
    analysis: &Analysis,
    options: &BuildOptions<'_>,
    ledger: &Ledger,
) -> Result<Origin> {
    let (spec, spec_sha256) = spec_identity(analysis);
    let mut checksums = BTreeMap::new();
    if options.has_report() {
        for file in narratives(analysis) {
            checksums.insert(file.shown.clone(), file.full.sha256()?.0);
        }
    }
    Ok(Origin {
        spec,
        spec_sha256,
        narratives: checksums,
        formats: format_names(&options.formats),
        figures: format_names(&options.figures),
        ledger_head: ledger.head().unwrap_or_default().to_owned(),
        record: build_record(analysis, ledger),
    })
}

pub(super) fn build_record(analysis: &Analysis, ledger: &Ledger) -> Option<serde_json::Value> {
    serde_json::to_value(BuildRecord::of(ledger, labels(analysis))?).ok()
}

/// The findings of the ledger's last build, if its entry lacks them and its report is still here.
pub(super) fn unrecorded_findings(out: &Path, ledger: &Ledger) -> Option<RecordedFindings> {
    let build = ledger.last_build().filter(|entry| entry.event.findings().is_none())?;
    let manifest = Manifest::read(out).ok()?;
    let is_of_build = ledger.find(&manifest.origin.as_ref()?.ledger_head)?.number >= build.number;
    let table = out.join("results.tsv");
    let checksum = Resource::from(table.clone()).output_checksum().ok()?;
    if !is_of_build || manifest.files.get("results.tsv") != Some(&checksum) {
        return None;
    }
    let findings = saved_findings::of_results(&table).ok()?;
    Some(RecordedFindings::picked_from(findings.into_iter().map(|it| it.recorded).collect()))
}

pub(super) fn narratives(analysis: &Analysis) -> impl Iterator<Item = &InputPath> {
    analysis.narrative.iter().chain(analysis.loci.iter().flat_map(|entry| &entry.narrative))
}

/// Renaming a spec, or forgetting `--ledger`, would otherwise start a new trail without a word.
pub(super) fn lost_trail(analysis: &Analysis, out: &Path, ledger: &Ledger) -> Option<Diagnostic> {
    let origin = Manifest::read(out).ok()?.origin?;
    let is_same_analysis =
        origin.spec == spec_identity(analysis).0 || !analysis.folder().join(&origin.spec).exists();
    if !is_same_analysis || ledger.find(&origin.ledger_head).is_some() {
        return None;
    }
    let cause = format!(
        "the earlier report in {} was built from {} with a history that this ledger lacks",
        out.display(),
        origin.spec
    );
    let remedy = "if this is the same analysis, put its ledger here or name it with --ledger";
    Some(Diagnostic::new(cause).in_file(ledger.path()).remedy(remedy).into_warning())
}

/// The files that a build reads, and so must never replace or remove.
pub(super) fn protected(plan: &Plan<'_>, ledger: &Path) -> Vec<PathBuf> {
    let mut paths = with_documents(plan.analysis, &plan.inputs);
    paths.push(ledger.to_owned());
    paths
}

/// The data files, with the spec, the narratives and their images.
fn with_documents(analysis: &Analysis, data: &[InputFile]) -> Vec<PathBuf> {
    let named = narratives(analysis).chain(data.iter().map(|file| &file.path));
    let named = named.filter(|file| file.full.original().is_none());
    let mut paths = vec![analysis.path.clone()];
    paths.extend(named.map(|file| file.full.to_path_buf()));
    paths.extend(crate::report::narrative_images(analysis));
    if !data.is_empty() {
        paths.extend(analysis.folder().stand_ins().into_iter().flat_map(StandIns::files));
    }
    paths
}

impl Analysis {
    /// The spec and the files that it names: data, narratives and their images.
    pub fn files(&self) -> Vec<PathBuf> {
        with_documents(self, &plan::named_files(self))
    }

    /// The narratives and their images: the files that change a report's words and none of its numbers.
    pub fn narrative_files(&self) -> Vec<PathBuf> {
        with_documents(self, &[]).split_off(1)
    }
}
