//! A table of published posteriors, once it has been read.

use compact_str::CompactString;
use smallvec::SmallVec;

use super::published_column::PublishedColumn;
use crate::ids::{LocusId, PairId};
use crate::per_trait::PerTrait;
use crate::sensitivity::{Hypothesis, PrintedPosteriors};
use crate::sums::Evidence;

#[derive(Debug, Default)]
pub struct PublishedTable {
    /// Of the file that the rows were read from.
    pub sha256: String,
    /// In the table's order.
    pub rows: Vec<PublishedRow>,
    /// The rows of each finding, which differ only in their signals.
    pub findings: Vec<SmallVec<[usize; 1]>>,
    /// The headers that were read as each thing.
    pub columns: Vec<(PublishedColumn, Vec<String>)>,
    /// The lowest and the highest p1, p2 and p12 that any row was computed under.
    pub priors: [[f64; 2]; 3],
    /// The hypotheses that have no column.
    pub absent: Vec<Hypothesis>,
    /// Whether it is a `results.tsv`, whose evidence sums are read in place of its posteriors.
    pub has_sums: bool,
    /// The most by which rounding leaves any printed probability in doubt.
    pub rounding: f64,
}

#[derive(Debug)]
pub struct PublishedRow {
    pub locus: LocusId,
    pub pair: PairId,
    /// Its place in [`PublishedTable::findings`].
    pub finding: usize,
    pub features: PerTrait<CompactString>,
    pub genes: PerTrait<Option<CompactString>>,
    pub signals: PerTrait<Option<u16>>,
    /// Zero where the table does not say.
    pub variants: usize,
    /// As in `results.tsv`, and NaN for any other table.
    pub kept: PerTrait<f64>,
    pub result: PublishedResult,
}

#[derive(Debug)]
pub enum PublishedResult {
    Sums(Evidence),
    Posteriors(PrintedPosteriors),
    /// The row gives no H4. It holds the table's own reason, if there is one.
    Missing(String),
}
