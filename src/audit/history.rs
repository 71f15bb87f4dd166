//! What each entry of the ledger changed. The report and `log` both tell it.

use super::change::changes_between;
use super::finding_change::FindingChange;
use super::{Change, Entry, Event, Inputs, Ledger, LedgerPlan};

pub struct HistoryStep<'a> {
    pub entry: &'a Entry,
    pub hash: &'a str,
    /// Since the entry before; for the data, since they were last recorded.
    pub changes: Vec<Change>,
    /// For a build, the findings whose verdict differs from that of the build before.
    pub findings: Vec<FindingChange<'a>>,
    /// Whether results had been computed before this entry.
    pub results_seen: bool,
}

impl Ledger {
    pub fn steps(&self) -> Vec<HistoryStep<'_>> {
        let (mut plan, mut known, mut last_findings) = (None, Inputs::new(), None);
        let mut results_seen = false;
        let mut steps = Vec::new();
        for entry in self.entries() {
            let now = (&entry.plan, entry.event.inputs());
            let changes = plan.map(|plan| changes_between((plan, &known), now)).unwrap_or_default();
            let mut findings = Vec::new();
            if let Event::Build { findings: own, earlier_findings, .. } = &entry.event {
                if let Some(own) = own
                    && let Some(earlier) = earlier_findings.as_ref().or(last_findings)
                {
                    findings = own.changes_since(earlier);
                }
                last_findings = own.as_ref();
            }
            results_seen |= entry.event.results_seen() == Some(true);
            steps.push(HistoryStep {
                entry,
                hash: self.hash(entry),
                changes,
                findings,
                results_seen,
            });
            results_seen |= !entry.is_registration();
            plan = Some(&entry.plan);
            known.extend(entry.event.inputs().clone());
        }
        steps
    }

    pub fn has_results(&self) -> bool {
        self.entries().any(|it| it.event.results_seen() != Some(false))
    }

    pub fn last_build(&self) -> Option<&Entry> {
        self.entries().rfind(|entry| matches!(entry.event, Event::Build { .. }))
    }

    /// The lock, or the amendment, that is in force.
    pub fn registration(&self) -> Option<&Entry> {
        self.entries().rfind(|entry| entry.is_registration())
    }

    /// How a plan differs from the last entry's, and each file from when it was last recorded.
    pub fn changes_to(&self, plan: &LedgerPlan, inputs: &Inputs) -> Vec<Change> {
        let Some(last) = self.entries().next_back() else { return Vec::new() };
        let known = self.entries().flat_map(|entry| entry.event.inputs().clone()).collect();
        changes_between((&last.plan, &known), (plan, inputs))
    }
}

impl Entry {
    /// Whether it is a lock or an amendment. The other entries computed results.
    pub fn is_registration(&self) -> bool {
        self.event.results_seen().is_some()
    }

    /// The command that wrote it.
    pub fn command(&self) -> &'static str {
        match self.event {
            Event::Build { .. } => "build",
            Event::Calibrate { .. } => "calibrate",
            Event::Lock { .. } => "lock",
            Event::Amend { .. } => "amend",
        }
    }

    /// Such as `2027-01-15 08:00:00 UTC`.
    pub fn when(&self) -> String {
        self.time.replace('T', " ").replace('Z', " UTC")
    }

    /// Such as `2027-01-15`.
    pub fn date(&self) -> &str {
        self.time.split('T').next().unwrap_or_default()
    }

    pub fn reason(&self) -> Option<&str> {
        if let Event::Amend { reason, .. } = &self.event { Some(reason) } else { None }
    }
}
