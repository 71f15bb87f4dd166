//! What an output folder's manifest says of its analysis, so that `diff` needs nothing else.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::entry::{Inputs, LedgerPlan};
use super::ledger::Ledger;

/// Like the ledger's, these fields may be added to but never changed.
#[derive(Debug, Serialize, Deserialize)]
pub struct BuildRecord {
    pub plan: LedgerPlan,
    pub inputs: Inputs,
    /// The sources that have a label, by name.
    pub labels: BTreeMap<String, String>,
    pub amendments: Vec<RecordedAmendment>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedAmendment {
    pub date: String,
    pub reason: String,
    pub results_seen: bool,
    pub fingerprint: String,
}

impl BuildRecord {
    /// Of the ledger's last build.
    pub fn of(ledger: &Ledger, labels: BTreeMap<String, String>) -> Option<Self> {
        let build = ledger.last_build()?;
        let amendments = ledger.entries().filter_map(|entry| {
            Some(RecordedAmendment {
                date: entry.date().to_owned(),
                reason: entry.reason()?.to_owned(),
                results_seen: entry.event.results_seen()?,
                fingerprint: ledger.hash(entry).to_owned(),
            })
        });
        let (plan, inputs) = (build.plan.clone(), build.event.inputs().clone());
        Some(Self { plan, inputs, labels, amendments: amendments.collect() })
    }
}
