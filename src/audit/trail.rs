//! A ledger, and today's plan in its light.

use std::mem::discriminant;

use super::earlier::Earlier;
use super::entry::{Event, Inputs, LedgerPlan, RecordedFindings, Verdicts};
use super::ledger::Ledger;
use crate::diagnostic::Result;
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
    pub fn new(analysis: &Analysis, plan: LedgerPlan, ledger: Ledger) -> Result<Self> {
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

pub fn inputs(inputs: &[Input]) -> Inputs {
    inputs.iter().map(|input| (input.path.clone(), input.sha256.clone())).collect()
}

impl From<Counts> for Verdicts {
    fn from(Counts { holds, prior_sensitive, fails, withheld }: Counts) -> Self {
        Self { holds, prior_sensitive, fails, withheld }
    }
}
