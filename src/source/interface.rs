//! What every kind of source can do. Summary statistics, inline Bayes factors and cohorts
//! implement it, and nothing that plans or compares needs to know which kind it has.

use std::sync::Arc;

use super::data::LocusData;
use super::description::Description;
use super::rows::Extent;
use super::store::Store;
use crate::diagnostic::Result;
use crate::genome::Variant;
use crate::results::SourceSummary;

pub trait Source: Send + Sync {
    /// What the source holds, as far as its headers tell.
    fn description(&self) -> &Description;

    /// Refuses a source that lacks something its Bayes factors need.
    fn check_requirements(&self, _partner_has_frequencies: bool) -> Result<()> {
        Ok(())
    }

    /// The variants of each extent, with no statistics.
    fn variants_in(&self, extents: &[Extent]) -> Result<Vec<Vec<Variant>>>;

    /// The variants with a p-value under `p`, each with its ln p.
    fn significant(&self, p: f64) -> Result<Vec<(f64, Variant)>>;

    /// Gets ready to hand out each extent's data. For a file without an index, this is the one
    /// pass over it. `lends_frequencies` is set when another source will borrow this one's.
    fn read<'a>(
        &'a self,
        extents: Vec<Extent>,
        lends_frequencies: bool,
        store: &'a Store,
    ) -> Result<Box<dyn Reading + 'a>>;
}

/// A source's data for each of the extents that it was asked to read.
pub trait Reading: Send + Sync {
    fn fetch(&self, extent: usize) -> Result<Arc<LocusData>>;

    /// How the source was understood.
    fn summary(&self) -> SourceSummary;
}
