//! Format 1 of the ledger. Ledgers outlive programs: a field here may be added, with a default,
//! but never renamed, removed or given another meaning. No type here is used for anything else.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;

/// One line of the ledger, less its own hash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub format: u32,
    /// Counted from 1.
    pub number: usize,
    /// RFC 3339, in UTC.
    pub time: String,
    /// Of coloc-report.
    pub version: String,
    pub event: Event,
    pub plan: LedgerPlan,
    /// The hash of the entry before.
    pub previous: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Event {
    Build {
        inputs: Inputs,
        verdicts: Verdicts,
        /// Version 0.1.0 recorded none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        findings: Option<RecordedFindings>,
        /// Those of the build before, read from its report because its entry has none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        earlier_findings: Option<RecordedFindings>,
    },
    Calibrate {
        inputs: Inputs,
        estimates: BTreeMap<String, RecordedEstimate>,
    },
    Lock {
        results_seen: bool,
        /// The files that were there at the time, by which one is known after it has been moved.
        #[serde(default, skip_serializing_if = "Inputs::is_empty")]
        inputs: Inputs,
    },
    Amend {
        results_seen: bool,
        reason: String,
        #[serde(default, skip_serializing_if = "Inputs::is_empty")]
        inputs: Inputs,
    },
}

/// The SHA-256 of each data file, by its path as the spec has it.
pub type Inputs = BTreeMap<String, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdicts {
    pub holds: u64,
    pub prior_sensitive: u64,
    pub fails: u64,
    pub withheld: u64,
}

/// Enough of a build's findings for the next build to name those whose verdict has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordedFindings {
    pub list: Vec<RecordedFinding>,
    /// Whether the list has every finding.
    pub is_whole: bool,
    /// Whether it stops at its limit, and so may lack findings that pass the rule.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedFinding {
    pub locus: CompactString,
    pub sources: [CompactString; 2],
    pub features: [CompactString; 2],
    /// Each feature's symbol, or nothing.
    pub genes: [CompactString; 2],
    /// As in `results.tsv`, but `fails` without a joint signal.
    pub verdict: CompactString,
    /// The value, the least and the most. Absent when withheld.
    pub h4: Option<[f64; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedEstimate {
    pub value: f64,
    pub range: Option<[f64; 2]>,
}

/// Everything in a spec that can change a verdict, in one spelling and one order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LedgerPlan {
    pub priors: PlannedPriors,
    pub rule: String,
    pub sources: BTreeMap<String, PlannedSource>,
    pub pairs: Vec<PlannedPair>,
    /// Each in words.
    pub loci: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedPriors {
    pub p1: PlannedPrior,
    pub p2: PlannedPrior,
    pub p12: PlannedPrior,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedPrior {
    pub value: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    pub justification: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedSource {
    /// Absent where the conventional value applies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect_sd: Option<PlannedPrior>,
    /// The column of per-variant weights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<String>,
    /// By their keys in the spec. One that is not given is absent, so new keys disturb no old lock.
    pub settings: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedPair {
    /// Two sources, or two groups of sources that `{name}` gave.
    pub traits: [String; 2],
    /// Absent where the plan's own apply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub priors: Option<PlannedPriors>,
}

impl Event {
    /// The data that it read, or that it registered.
    pub fn inputs(&self) -> &Inputs {
        match self {
            Self::Build { inputs, .. }
            | Self::Calibrate { inputs, .. }
            | Self::Lock { inputs, .. }
            | Self::Amend { inputs, .. } => inputs,
        }
    }

    pub fn findings(&self) -> Option<&RecordedFindings> {
        if let Self::Build { findings, .. } = self { findings.as_ref() } else { None }
    }

    /// For a lock or an amendment, whether results had been computed before it.
    pub fn results_seen(&self) -> Option<bool> {
        match self {
            Self::Lock { results_seen, .. } | Self::Amend { results_seen, .. } => {
                Some(*results_seen)
            }
            Self::Build { .. } | Self::Calibrate { .. } => None,
        }
    }
}
