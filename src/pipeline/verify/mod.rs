//! `verify`: first the checksums, which name what changed, and then the whole computation again.

mod originals;
mod other_version;
mod recompute;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::{output_folder, spec_identity};
use crate::audit::{self, Ledger, LedgerPlan};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::output::{MANIFEST, Manifest, Origin, path_within};
use crate::parallel;
use crate::report::revision::abridged;
use crate::resource::Resource;
use crate::run::Progress;
use crate::spec::Analysis;
use recompute::recompute;

const REBUILD: &str = "restore it, or run `coloc-report build` to make a new report";
/// 64 bits, as a preregistration might abbreviate it.
const SHORTEST_FINGERPRINT: usize = 16;

/// What to verify.
#[derive(Clone)]
pub struct VerifyOptions<'a> {
    /// By default, `report/` beside the spec.
    pub out: Option<PathBuf>,
    /// By default, beside the spec and named after it.
    pub ledger: Option<PathBuf>,
    /// A published fingerprint, which the report's history must contain.
    pub fingerprint: Option<String>,
    /// For a bundle, a folder with any of the original files, to confirm the extracts against.
    pub originals: Option<PathBuf>,
    /// Told how many of how many steps are done.
    pub progress: Progress<'a>,
}

impl Default for VerifyOptions<'_> {
    fn default() -> Self {
        Self { out: None, ledger: None, fingerprint: None, originals: None, progress: &|_, _| {} }
    }
}

/// An output folder that is what its spec, data and ledger give.
#[derive(Debug)]
pub struct Verified {
    /// The output folder.
    pub out: PathBuf,
    /// Whole sentences on what was checked, and on what could not be.
    pub remarks: Vec<String>,
}

/// Recomputes a report. The error names everything that differs: data, spec, output or ledger.
/// Nothing is written outside the system's temporary folder.
///
/// ```
/// use coloc_report::{Analysis, BuildOptions, VerifyOptions, build, verify};
///
/// let folder = tempfile::tempdir().unwrap();
/// let (out, ledger) = (Some(folder.path().join("out")), Some(folder.path().join("ledger")));
/// let analysis = Analysis::load("analyses/worked-example/analysis.yaml")?;
/// build(&analysis, &BuildOptions { out: out.clone(), ledger: ledger.clone(), ..Default::default() })?;
///
/// let options = VerifyOptions { out, ledger, ..Default::default() };
/// assert!(verify(&analysis, &options).is_ok());
/// std::fs::write(folder.path().join("out/report.md"), "It holds.").unwrap();
/// assert!(verify(&analysis, &options).is_err());
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
pub fn verify(analysis: &Analysis, options: &VerifyOptions<'_>) -> Result<Verified> {
    let supplied = options.originals.as_ref().map(|it| originals::with_originals(analysis, it));
    let supplied = supplied.transpose().map_err(as_difference)?;
    let analysis = supplied.as_ref().unwrap_or(analysis);
    let out = output_folder(analysis, options.out.as_deref());
    let manifest = Manifest::read(&out).map_err(as_difference)?;
    let edited = || difference("the manifest has been edited", out.join(MANIFEST));
    let Some(origin) = &manifest.origin else {
        let shard = Diagnostic::new("this folder holds a shard, not a report")
            .in_file(&out)
            .remedy("merge the shards, and verify the folder that `merge` writes");
        return Err(if manifest.is_intact { shard } else { edited() });
    };
    let mut remarks = Vec::new();
    let ledger = ledger_as_built(analysis, origin, options, &mut remarks);
    let mut differences = if manifest.is_intact { Vec::new() } else { vec![edited()] };
    differences.extend(ledger.as_ref().err().cloned());
    differences.extend(analysis.folder().check_extracts().err());
    differences.extend(changed_spec(analysis, origin, ledger.as_ref().ok()));
    let input = |name: &str| Some(analysis.folder().join(name));
    let sha256 = |path: &Resource| path.sha256().map(|(checksum, _)| checksum);
    if let Some(build) = ledger.as_ref().ok().and_then(Ledger::last_build) {
        differences.extend(changed_files("data file", build.event.inputs(), &input, sha256));
    }
    differences.extend(changed_files("narrative", &origin.narratives, &input, sha256));
    differences.extend(changed_files(
        "output",
        &manifest.files,
        &|name| path_within(&out, name).map(Resource::from),
        Resource::output_checksum,
    ));
    Diagnostic::refuse_any(differences.into_iter().map(as_difference))?;
    remarks.extend(recompute(analysis, ledger?, &out, &manifest, origin, options.progress)?);
    remarks.extend(analysis.folder().stand_ins().into_iter().flat_map(originals::remarks));
    Ok(Verified { out, remarks })
}

/// The ledger up to the last entry that the report shows. A later `lock` is no difference.
fn ledger_as_built(
    analysis: &Analysis,
    origin: &Origin,
    options: &VerifyOptions<'_>,
    remarks: &mut Vec<String>,
) -> Result<Ledger> {
    let ledger = Ledger::read(&audit::ledger_path(&analysis.path, options.ledger.as_deref()))?;
    let all = ledger.entries().count();
    let shown = ledger.find(&origin.ledger_head).map(|entry| entry.number).ok_or_else(|| {
        let cause = match all {
            0 => "the ledger is missing or empty",
            _ => "the ledger lacks the report's last entry: it was removed, or the ledger replaced",
        };
        Diagnostic::new(cause)
            .in_file(ledger.path())
            .remedy("restore the ledger, or say where it is with --ledger")
    })?;
    remarks.push(format!("The ledger's chain is whole, and the report shows it to entry {shown}."));
    if all > shown {
        remarks.push(format!("It has since grown to entry {all}; `coloc-report log` shows how."));
    }
    if let Some(published) = &options.fingerprint {
        remarks.push(find_fingerprint(&ledger, published, shown)?);
    }
    Ok(ledger.rewound(shown))
}

fn find_fingerprint(ledger: &Ledger, published: &str, shown: usize) -> Result<String> {
    let published = published.trim().to_ascii_lowercase();
    if published.len() < SHORTEST_FINGERPRINT {
        return Err(Diagnostic::new(format!("the fingerprint `{published}` is too short"))
            .remedy(format!("give at least its first {SHORTEST_FINGERPRINT} digits")));
    }
    let steps = ledger.steps();
    let Some(found) = steps.iter().position(|step| step.hash.starts_with(&published)) else {
        return Err(Diagnostic::new(format!("no ledger entry has the fingerprint {published}"))
            .in_file(ledger.path())
            .remedy("if it was copied correctly, this is not the ledger that was registered"));
    };
    let entry = steps[found].entry;
    let Some(since) = steps.get(found + 1..shown) else {
        let cause =
            format!("the report was built before the fingerprint's entry, {}", entry.number);
        return Err(difference(&cause, ledger.path()).remedy("build it again, to show that entry"));
    };
    let amendments = since.iter().filter(|step| step.entry.reason().is_some()).count();
    Ok(format!(
        "The fingerprint is that of entry {} ({}, {}). Amendments since then: {amendments}.",
        entry.number,
        entry.command(),
        entry.when()
    ))
}

fn changed_spec(
    analysis: &Analysis,
    origin: &Origin,
    ledger: Option<&Ledger>,
) -> Option<Diagnostic> {
    let (name, checksum) = spec_identity(analysis);
    let mut changes = Vec::new();
    if let Some(build) = ledger.and_then(Ledger::last_build)
        && let Ok(today) = LedgerPlan::before_reading(analysis)
    {
        changes = abridged(&today.changes_since(&build.plan));
    }
    let cause = if !changes.is_empty() {
        format!("the spec has changed since the build:\n- {}", changes.join("\n- "))
    } else if checksum != origin.spec_sha256 {
        "the spec's text has changed since the build".to_owned()
    } else if name != origin.spec {
        format!("the spec was called {} at the build", origin.spec)
    } else {
        return None;
    };
    Some(difference(&cause, &analysis.path))
}

fn changed_files(
    kind: &str,
    checksums: &BTreeMap<String, String>,
    locate: &(dyn Fn(&str) -> Option<Resource> + Sync),
    checksum: fn(&Resource) -> Result<String>,
) -> Vec<Diagnostic> {
    let check = |(name, recorded): (&String, &String)| {
        let Some(path) = locate(name) else {
            return Some(difference(&format!("the {kind} `{name}` is outside its folder"), name));
        };
        match checksum(&path) {
            Ok(found) if found == *recorded => None,
            Ok(_) => {
                Some(difference(&format!("the {kind} {name} has changed since the build"), path))
            }
            Err(error) => Some(error.remedy(REBUILD)),
        }
    };
    parallel::map(checksums, check).into_iter().flatten().collect()
}

fn difference(cause: &str, file: impl AsRef<Path>) -> Diagnostic {
    as_difference(Diagnostic::new(cause).in_file(file).remedy(REBUILD))
}

/// A missing file or a broken ledger is a failed verification, like any other difference.
fn as_difference(error: Diagnostic) -> Diagnostic {
    error.of_kind(ErrorKind::Verification)
}
