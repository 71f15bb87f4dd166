//! The audit trail: a hash-chained ledger of what was chosen, when, and with what already seen.

mod build_record;
mod change;
mod earlier;
mod entry;
mod finding_change;
mod history;
mod ledger;
mod location;
mod moves;
mod plan;
mod recorder;
pub mod saved_findings;
mod trail;

pub use build_record::{BuildRecord, RecordedAmendment};
pub use change::{Change, ChangeKind, changes_between, in_usual_order, prior_in_full};
pub use earlier::digest;
pub use entry::{
    Entry, Event, Inputs, LedgerPlan, PlannedPriors, RecordedEstimate, RecordedFinding,
    RecordedFindings, Verdicts,
};
pub use finding_change::{FindingChange, Standing};
pub use history::HistoryStep;
pub use ledger::{Ledger, LedgerLock};
pub use location::ledger_path;
pub use plan::on_one_line;
pub use recorder::{FindingPicker, FindingRecorder, PickedFinding};
pub use trail::{Trail, inputs};
