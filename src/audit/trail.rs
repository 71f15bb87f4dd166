//! A ledger, and today's plan in its light.

use std::mem::discriminant;

use super::change::{Change, Kind, MOST_NAMED, abridged, changes_between};
use super::earlier::Earlier;
use super::entry::{Entry, Event, Inputs, LedgerPlan, RecordedFindings, Verdicts};
use super::ledger::Ledger;
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::plan::{self, Plan};
use crate::results::{Counts, Input, Results};
use crate::spec::Analysis;

pub struct Trail {
    pub ledger: Ledger,
    pub plan: LedgerPlan,
    pub earlier: Earlier,
    /// The findings of the last build, read from its report when its entry has none.
    pub unrecorded_findings: Option<RecordedFindings>,
}

impl Trail {
    /// Refuses a plan that differs from the registered one.
    pub fn new(today: &Plan<'_>, ledger: Ledger) -> Result<Self> {
        let analysis = today.analysis;
        let plan =
            LedgerPlan::of(analysis, |source| today.description(source).weight_column.clone())?;
        ledger.check_lock(analysis, &plan, || Ok(inputs(&plan::checksums(today)?)))?;
        let earlier = Earlier::of(&ledger, analysis, &plan)?;
        Ok(Self { ledger, plan, earlier, unrecorded_findings: None })
    }

    /// Whether a build will add an entry whatever the data turn out to be.
    pub fn is_new_plan(&self) -> bool {
        self.ledger.last_build().is_none_or(|entry| entry.plan != self.plan)
    }

    pub fn last_findings(&self) -> Option<&RecordedFindings> {
        self.ledger.last_build()?.event.findings().or(self.unrecorded_findings.as_ref())
    }

    /// Adds a build's entry in memory, unless it repeats the last.
    pub fn record_build(&mut self, results: &Results, findings: RecordedFindings) -> Result<()> {
        self.record(Event::Build {
            inputs: inputs(&results.inputs),
            verdicts: results.tally.verdicts.into(),
            findings: Some(findings),
            earlier_findings: self.unrecorded_findings.clone(),
        })
    }

    /// Adds an entry in memory, unless it repeats the last of its kind.
    pub fn record(&mut self, event: Event) -> Result<()> {
        let last =
            self.ledger.entries().rfind(|it| discriminant(&it.event) == discriminant(&event));
        if last.is_some_and(|last| last.plan == self.plan && repeats(&event, &last.event)) {
            return Ok(());
        }
        self.ledger.push(event, self.plan.clone())
    }
}

/// Two builds are the same if their data and verdicts are. Their last digits need not be.
fn repeats(event: &Event, last: &Event) -> bool {
    let (Event::Build { verdicts, .. }, Event::Build { verdicts: before, .. }) = (event, last)
    else {
        return event == last;
    };
    let findings = event.findings().zip(last.findings());
    verdicts == before
        && event.inputs() == last.inputs()
        && findings.is_none_or(|(now, then)| now.changes_since(then).is_empty())
}

impl Ledger {
    pub fn last_build(&self) -> Option<&Entry> {
        self.entries().rfind(|entry| matches!(entry.event, Event::Build { .. }))
    }

    /// The lock, or the amendment, that is in force.
    pub fn registration(&self) -> Option<&Entry> {
        self.entries().rfind(|entry| entry.is_registration())
    }

    /// How a plan and its data differ from the ledger's last entry.
    pub fn changes_to(&self, plan: &LedgerPlan, inputs: &Inputs) -> Vec<Change> {
        let Some(last) = self.entries().next_back() else { return Vec::new() };
        changes_between((&last.plan, &self.known_inputs()), (plan, inputs))
    }

    /// Refuses a plan that differs from the one in force in more than where its files are.
    /// `inputs` is called only if a path differs, since it reads every file.
    pub fn check_lock(
        &self,
        analysis: &Analysis,
        plan: &LedgerPlan,
        inputs: impl FnOnce() -> Result<Inputs>,
    ) -> Result<()> {
        let Some(locked) = self.registration() else { return Ok(()) };
        // Every entry since the lock has passed this check, so the last one stands for the lock.
        let mut changes = self.changes_to(plan, &Inputs::new());
        if changes.iter().any(|change| change.kind == Kind::Path) {
            changes = self.changes_to(plan, &inputs()?);
        }
        changes.retain(|change| ![Kind::Move, Kind::Data].contains(&change.kind));
        if changes.is_empty() {
            return Ok(());
        }
        let cause = format!(
            "the analysis is locked, and differs from ledger entry {} of {}:\n- {}",
            locked.number,
            locked.when(),
            abridged(&changes, MOST_NAMED).join("\n- ")
        );
        let remedy = format!(
            "undo the change, or record why with `coloc-report amend {} --reason \"…\"`",
            analysis.path.display()
        );
        Err(Diagnostic::new(cause)
            .of_kind(ErrorKind::Locked)
            .in_file(&analysis.path)
            .remedy(remedy))
    }
}

pub fn inputs(inputs: &[Input]) -> Inputs {
    inputs.iter().map(|input| (input.path.clone(), input.sha256.clone())).collect()
}

impl From<Counts> for Verdicts {
    fn from(Counts { holds, prior_sensitive, fails, withheld }: Counts) -> Self {
        Self { holds, prior_sensitive, fails, withheld }
    }
}
