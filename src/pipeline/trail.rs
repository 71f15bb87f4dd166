//! `lock`, `amend` and `log`. None of them computes a result.

use std::path::{Path, PathBuf};

use super::folder::{lost_trail, output_folder};
use crate::audit::{
    self, Change, ChangeKind, Event, Inputs, Ledger, LedgerLock, LedgerPlan, Trail, on_one_line,
};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::parallel;
use crate::plan::{self, InputFile, Plan, named_files};
use crate::prior::is_placeholder;
use crate::report::revision::{abridged, change_in_words, log_entry};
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
        check_lock(analysis, ledger, plan, &|| Ok(present_inputs(analysis)))?;
        let lock = || Event::Lock { results_seen, inputs: present_inputs(analysis) };
        Ok(ledger.registration().is_none().then(lock))
    })
}

/// Records why the plan or the data of a locked analysis have changed, and locks it again as it now is.
pub fn amend(analysis: &Analysis, reason: &str, ledger: Option<&Path>) -> Result<Registration> {
    if is_placeholder(reason) {
        return Err(Diagnostic::new("the reason is blank or a placeholder")
            .remedy("say in a sentence why the plan changed; the report prints it"));
    }
    register(analysis, ledger, |ledger, plan, results_seen| {
        let Some(locked) = ledger.registration() else {
            let cause = "the analysis is not locked, so there is nothing to amend";
            let remedy =
                "run `coloc-report lock` first; until then, each build records its own changes";
            return Err(Diagnostic::new(cause).in_file(ledger.path()).remedy(remedy));
        };
        let inputs = present_inputs(analysis);
        if changes_since(ledger, locked.number).is_empty()
            && ledger.changes_to(plan, &inputs).is_empty()
        {
            let number = locked.number;
            let cause = format!(
                "nothing has changed since ledger entry {number}, so there is nothing to amend"
            );
            return Err(Diagnostic::new(cause).in_file(&analysis.path).remedy(
                "change the spec or the data first; titles, labels and narratives need no amendment",
            ));
        }
        Ok(Some(Event::Amend { results_seen, reason: on_one_line(reason), inputs }))
    })
}

/// Today's plan in the light of a ledger. A plan that differs from the registered one is refused.
pub(super) fn checked_trail(today: &Plan<'_>, ledger: Ledger) -> Result<Trail> {
    let analysis = today.analysis;
    let plan = LedgerPlan::of(analysis, &|source| today.description(source).weight_column.clone())?;
    check_lock(analysis, &ledger, &plan, &|| Ok(audit::inputs(&plan::checksums(today)?)))?;
    Trail::new(analysis, plan, ledger)
}

/// Refuses a plan that differs from the one in force in more than where its files are.
/// `inputs` is called only if a path differs, since it reads every file.
fn check_lock(
    analysis: &Analysis,
    ledger: &Ledger,
    plan: &LedgerPlan,
    inputs: &dyn Fn() -> Result<Inputs>,
) -> Result<()> {
    let Some(locked) = ledger.registration() else { return Ok(()) };
    // Every entry since the lock has passed this check, so the last one stands for the lock.
    let mut changes = ledger.changes_to(plan, &Inputs::new());
    if changes.iter().any(|change| change.kind == ChangeKind::Path) {
        changes = ledger.changes_to(plan, &inputs()?);
    }
    changes.retain(|change| !change.kind.is_of_data());
    if changes.is_empty() {
        return Ok(());
    }
    let cause = format!(
        "the analysis is locked, and differs from ledger entry {} of {}:\n- {}",
        locked.number,
        locked.when(),
        abridged(&changes).join("\n- ")
    );
    let remedy = format!(
        "undo the change, or record why with `coloc-report amend {} --reason \"…\"`",
        analysis.path.display()
    );
    Err(Diagnostic::new(cause).of_kind(ErrorKind::Locked).in_file(&analysis.path).remedy(remedy))
}

/// What the entries after this one changed. A build may have recorded new data before their reason.
fn changes_since(ledger: &Ledger, number: usize) -> Vec<Change> {
    ledger.steps().into_iter().skip(number).flat_map(|step| step.changes).collect()
}

/// An analysis may be locked before all of its data have arrived, so unreadable files are left out.
fn present_inputs(analysis: &Analysis) -> Inputs {
    let checksum =
        |file: &InputFile| Some((file.path.shown.clone(), file.path.full.sha256().ok()?.0));
    parallel::map(&named_files(analysis), checksum).into_iter().flatten().collect()
}

/// `event` is also told whether results have been seen, and gives the entry to add, if any.
fn register(
    analysis: &Analysis,
    ledger: Option<&Path>,
    event: impl FnOnce(&Ledger, &LedgerPlan, bool) -> Result<Option<Event>>,
) -> Result<Registration> {
    let path = audit::ledger_path(&analysis.path, ledger);
    let plan = LedgerPlan::before_reading(analysis)?;
    let lock = LedgerLock::acquire(&path)?;
    let mut ledger = Ledger::read(&path)?;
    let (locked, mut changes) = (ledger.registration().map(|entry| entry.number), Vec::new());
    // A report beside the spec is a result, even if its ledger has gone.
    let lost = lost_trail(analysis, &output_folder(analysis, None), &ledger);
    if let Some(event) = event(&ledger, &plan, ledger.has_results() || lost.is_some())? {
        ledger.push(event, plan)?;
        ledger.save(&lock)?;
        changes = locked.map(|number| changes_since(&ledger, number)).unwrap_or_default();
    }
    let entry = ledger.registration();
    Ok(Registration {
        fingerprint: entry.map(|entry| ledger.hash(entry).to_owned()).unwrap_or_default(),
        results_seen: entry.and_then(|entry| entry.event.results_seen()) == Some(true),
        changes: changes.iter().map(change_in_words).collect(),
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
    Ok(ledger.steps().iter().map(log_entry).collect())
}
