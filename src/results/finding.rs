//! The answer to a person's question: do these two traits share a signal at this locus?

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::conclusion::Conclusion;
use super::note::Note;
use super::shared_signal::SharedSignal;
use crate::per_trait::PerTrait;

/// One locus, pair and pair of features, however many signals they have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The comparison that speaks for it.
    pub comparison: Comparison,
    /// How many comparisons it stands for.
    pub comparisons: usize,
    /// Each feature's gene symbol, where it is known.
    pub genes: PerTrait<Option<CompactString>>,
    /// What the data and the priors allow one to say.
    pub conclusion: Conclusion,
    /// Present when the conclusion is `shared` or `prior-dependent`.
    pub shared: Option<Box<SharedSignal>>,
    /// What a reader must know, besides the notes of `comparison`.
    pub notes: Vec<Note>,
}
