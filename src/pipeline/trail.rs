//! `lock`, `amend` and `log`. None of them computes a result.

use std::path::{Path, PathBuf};

use super::folder::{lost_trail, output_folder};
use crate::audit::{self, Change, Event, Ledger, LedgerLock, LedgerPlan, on_one_line};
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::weight_column;
use crate::prior::is_placeholder;
use crate::spec::Analysis;

/// The lock, or the amendment, that is now in force.
#[derive(Debug)]
pub struct Registration {
    /// The entry's SHA-256, which vouches for its plan and for every entry before it.
    pub fingerprint: String,
    /// The file that holds it.
    pub ledger: PathBuf,
    /// Whether results had been computed first.
    pub results_seen: bool,
    /// What an amendment changed, in words.
    pub changes: Vec<String>,
    /// Problems that did not stop it.
    pub warnings: Vec<Diagnostic>,
}

/// Registers the priors, the rule and the settings. From then on, a build with any of them changed
/// is refused until [`amend`] records why. Locking again gives the same fingerprint.
///
/// `ledger` is by default beside the spec, and named after it.
///
/// ```
/// use coloc_report::{Analysis, lock, log};
///
/// let folder = tempfile::tempdir().unwrap();
/// let ledger = folder.path().join("ledger.jsonl");
/// let spec = "analyses/worked-example/analysis.yaml";
/// let locked = lock(&Analysis::load(spec)?, Some(&ledger))?;
/// assert!(log(spec, Some(&ledger))?[0].contains(&locked.fingerprint));
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
pub fn lock(analysis: &Analysis, ledger: Option<&Path>) -> Result<Registration> {
    register(analysis, ledger, |ledger, plan, results_seen| {
        ledger.check_lock(analysis, plan)?;
        Ok(ledger.registration().is_none().then_some(Event::Lock { results_seen }))
    })
}

/// Records why a locked analysis has changed, and locks it again as it now is.
pub fn amend(analysis: &Analysis, reason: &str, ledger: Option<&Path>) -> Result<Registration> {
    if is_placeholder(reason) {
        return Err(Diagnostic::new("the reason is blank or a placeholder")
            .remedy("say in a sentence why the plan changed; the report prints it"));
    }
    register(analysis, ledger, |ledger, plan, results_seen| match ledger.registration() {
        None => Err(Diagnostic::new("the analysis is not locked, so there is nothing to amend")
            .in_file(ledger.path())
            .remedy("until `coloc-report lock`, each build records its own changes")),
        Some(locked) if locked.plan == *plan => Err(Diagnostic::new(format!(
            "nothing has changed since ledger entry {}, so there is nothing to amend",
            locked.number
        ))
        .in_file(&analysis.path)
        .remedy("edit the spec first; titles, labels, narratives and data need no amendment")),
        Some(_) => Ok(Some(Event::Amend { results_seen, reason: on_one_line(reason) })),
    })
}

fn register(
    analysis: &Analysis,
    ledger: Option<&Path>,
    event: impl FnOnce(&Ledger, &LedgerPlan, bool) -> Result<Option<Event>>,
) -> Result<Registration> {
    let path = audit::ledger_path(&analysis.path, ledger);
    let plan = LedgerPlan::of(analysis, |source| weight_column(&analysis.sources[source]))?;
    let lock = LedgerLock::acquire(&path)?;
    let mut ledger = Ledger::read(&path)?;
    let changes = ledger.registration().map(|locked| plan.changes_since(&locked.plan));
    // A report beside the spec is a result, even if its ledger has gone.
    let lost = lost_trail(analysis, &output_folder(analysis, None), &ledger);
    if let Some(event) = event(&ledger, &plan, ledger.has_results() || lost.is_some())? {
        ledger.push(event, plan)?;
        ledger.save(&lock)?;
    }
    let entry = ledger.registration();
    Ok(Registration {
        fingerprint: entry.map(|entry| ledger.hash(entry).to_owned()).unwrap_or_default(),
        results_seen: entry.and_then(|entry| entry.event.results_seen()) == Some(true),
        changes: changes.iter().flatten().map(Change::to_string).collect(),
        warnings: Vec::from_iter(lost),
        ledger: path,
    })
}

/// Each entry of a spec's ledger in words, oldest first. The spec itself is not read.
pub fn log(spec: impl AsRef<Path>, ledger: Option<&Path>) -> Result<Vec<String>> {
    let spec = spec.as_ref();
    let ledger = Ledger::read(&audit::ledger_path(spec, ledger))?;
    if ledger.head().is_none() {
        spec.metadata().map_err(|error| Diagnostic::io("read", spec, &error))?;
    }
    Ok(ledger.steps().iter().map(ToString::to_string).collect())
}
