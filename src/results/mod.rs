//! What a scan found: plain data, which the report prints and the audit trail records.

mod annotation;
mod cohort;
mod comparison;
mod conclusion;
mod detail;
mod direction;
mod effect;
mod finding;
mod hidden_peak;
mod loss;
mod note;
mod procedure;
mod repair;
mod shared_signal;
mod signals;
mod source_remark;
mod tally;
mod withholding;

use std::collections::BTreeSet;
use std::sync::Arc;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

pub use annotation::{Annotation, Gene, Strand};
pub use cohort::{
    CohortResults, KinshipOrigin, LocusCheck, MarkerCounts, SampleCounts, VariancePartition,
};
pub use comparison::{Comparison, Outcome, Side};
pub use conclusion::Conclusion;
pub use detail::{
    Accounting, Detail, EffectSdCurve, MatchedBy, Method, Point, SharedVariant, TraitDetail,
};
pub use direction::Direction;
pub use effect::Effect;
pub use finding::Finding;
pub use hidden_peak::HiddenPeak;
pub use loss::Loss;
pub use note::{Note, Notes};
pub use procedure::Procedure;
pub use repair::Repair;
pub use shared_signal::SharedSignal;
pub use signals::{CredibleSet, DIFFUSE, Fit, Flipped};
pub use source_remark::SourceRemark;
pub use tally::{Counts, SWEEP_STEPS, Tally};
pub use withholding::Withholding;

use crate::genome::{Build, Region};
use crate::ids::SourceId;
use crate::spec::Role;

/// A report's table holds at most this many comparisons. `results.tsv` holds them all.
pub const MOST_LISTED: usize = 1_000;

/// Everything that a report says about the data.
#[derive(Clone, Debug, Default)]
pub struct Results {
    pub loci: Vec<Locus>,
    pub genes: Arc<Annotation>,
    /// One for each source of the analysis, in its order.
    pub sources: Vec<SourceSummary>,
    /// One for each source with genotypes, in the same order.
    pub cohorts: Vec<CohortResults>,
    /// Every data file that was read, sorted by path.
    pub inputs: Vec<Input>,
    /// Every way of computing Bayes factors and of matching variants that any comparison used,
    /// with the source that it was used for.
    pub procedures: BTreeSet<(SourceId, Procedure)>,
    pub tally: Tally,
    /// The first [`MOST_LISTED`] findings by conclusion and then by interest, in spec order.
    pub findings: Vec<Finding>,
    /// Every finding in spec order, if [`KeptRows`] asked for them.
    pub all_findings: Vec<Finding>,
    /// The [`MOST_LISTED`] with the highest [`Comparison::interest`], in spec order.
    pub listed: Vec<Comparison>,
    /// The comparisons whose variants were kept for the report, in spec order.
    pub details: Vec<Detail>,
    /// Every comparison in spec order, if [`KeptRows`] asked for them.
    pub all: Vec<Comparison>,
    /// The gene symbol of each feature that has one, if any rows are kept.
    pub symbols: Symbols,
}

pub type Symbols = foldhash::HashMap<CompactString, CompactString>;

/// The rows that a scan keeps in memory, for a narrative or a workbook. Each takes about 500 bytes.
#[derive(Clone, Copy, Default)]
pub struct KeptRows {
    pub comparisons: bool,
    pub findings: bool,
}

impl Results {
    /// Whether any comparison went through this step.
    pub fn used(&self, procedure: Procedure) -> bool {
        self.procedures.iter().any(|(_, used)| *used == procedure)
    }
}

/// A locus with its place settled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Locus {
    /// As the spec has it, or else that of its lead variant or its region.
    pub name: String,
    /// `None` for everything in the sources.
    pub region: Option<Region>,
    /// Which of the spec's `loci` it came from.
    pub entry: usize,
}

/// How a source was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceSummary {
    /// Such as `GWAS-VCF` or `inline Bayes factors`.
    pub format: String,
    /// Which column was read as what.
    pub columns: Vec<(Role, String)>,
    /// Declared, or stated by the file.
    pub build: Option<Build>,
    pub remarks: Vec<SourceRemark>,
}

/// A file and its checksum.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Input {
    /// As the spec has it.
    pub path: String,
    pub sha256: String,
    pub bytes: u64,
}
