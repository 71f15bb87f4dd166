//! The audit trail: a hash-chained ledger of what was chosen, when, and with what already seen.

mod change;
mod earlier;
mod entry;
mod history;
mod ledger;
mod location;
mod plan;

pub use change::{Change, Kind, abridged};
pub use earlier::{Earlier, digest};
pub use entry::{Entry, Estimate, Event, Inputs, LedgerPlan, Verdicts};
pub use history::Step;
pub use ledger::{Ledger, LedgerLock};
pub use location::ledger_path;
pub use plan::on_one_line;

use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::plan::Plan;
use crate::results::{Counts, Input, Results};
use crate::spec::Analysis;

/// A message names at most this many changes.
pub const MOST_NAMED: usize = 12;

/// A ledger, and today's plan in its light.
pub struct Trail {
    pub ledger: Ledger,
    pub plan: LedgerPlan,
    pub earlier: Earlier,
}

impl Trail {
    /// Refuses a plan that differs from the registered one.
    pub fn new(today: &Plan<'_>, ledger: Ledger) -> Result<Self> {
        let analysis = today.analysis;
        let plan =
            LedgerPlan::of(analysis, |source| today.description(source).weight_column.clone())?;
        ledger.check_lock(analysis, &plan)?;
        Ok(Self { earlier: Earlier::of(&ledger, analysis, &plan)?, ledger, plan })
    }

    /// Whether a build will add an entry whatever the data turn out to be.
    pub fn is_new_plan(&self) -> bool {
        self.ledger.last_build().is_none_or(|entry| entry.plan != self.plan)
    }

    /// Adds a build's entry in memory, unless it repeats the last.
    pub fn record_build(&mut self, results: &Results) -> Result<()> {
        let verdicts = results.tally.verdicts.into();
        self.record(Event::Build { inputs: inputs(&results.inputs), verdicts })
    }

    /// Adds an entry in memory, unless it repeats the last of its kind.
    pub fn record(&mut self, event: Event) -> Result<()> {
        let kind = std::mem::discriminant(&event);
        let last = self.ledger.entries().rfind(|it| std::mem::discriminant(&it.event) == kind);
        if last.is_some_and(|last| last.event == event && last.plan == self.plan) {
            return Ok(());
        }
        self.ledger.push(event, self.plan.clone())
    }
}

impl Ledger {
    pub fn last_build(&self) -> Option<&Entry> {
        self.entries().rfind(|entry| matches!(entry.event, Event::Build { .. }))
    }

    /// The lock, or the amendment, that is in force.
    pub fn registration(&self) -> Option<&Entry> {
        self.entries().rfind(|entry| entry.event.results_seen().is_some())
    }

    /// Refuses a plan that differs from the one in force.
    pub fn check_lock(&self, analysis: &Analysis, plan: &LedgerPlan) -> Result<()> {
        let Some(locked) = self.registration().filter(|entry| entry.plan != *plan) else {
            return Ok(());
        };
        let changes = abridged(&plan.changes_since(&locked.plan), MOST_NAMED).join("\n- ");
        let cause = format!(
            "the analysis is locked, and differs from ledger entry {} of {}:\n- {changes}",
            locked.number,
            locked.when()
        );
        Err(Diagnostic::new(cause).of_kind(ErrorKind::Locked).in_file(&analysis.path).remedy(
            format!(
                "undo the change, or record why with `coloc-report amend {} --reason \"…\"`",
                analysis.path.display()
            ),
        ))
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
