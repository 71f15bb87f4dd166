//! Each source's rows in the region of each locus, and in its margins.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::analysis_plan::Plan;
use super::probe::MOST_PROBED;
use super::window::ReadWindow;
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::ids::{LocusId, PairId, SourceId};
use crate::parallel;
use crate::per_trait::Trait;
use crate::results::SourceSummary;
use crate::source::{Description, Extent, LocusData, Reading, Store};

pub(super) struct Readings<'a> {
    pub plan: &'a Plan<'a>,
    /// The loci that will be asked for.
    pub loci: Range<usize>,
    store: &'a Store,
    lenders_of_frequencies: BTreeSet<SourceId>,
    by_region: BTreeMap<SourceId, Box<dyn Reading + 'a>>,
}

impl<'a> Readings<'a> {
    /// Reads every source of these pairs that has no index. With `will_probe`, the first loci of
    /// the spec are read as well.
    pub fn open(
        plan: &'a Plan<'a>,
        store: &'a Store,
        loci: Range<usize>,
        pairs: &[PairId],
        will_probe: bool,
    ) -> Result<Self> {
        let lenders_of_frequencies = lenders_of_frequencies(plan);
        let mut readings =
            Self { plan, loci, store, lenders_of_frequencies, by_region: BTreeMap::new() };
        let opened = parallel::map(plan.analysis.sources_of(pairs), |source| {
            let extent = |window| readings.extent(plan.description(source), window, will_probe);
            let extents = ReadWindow::all(plan.loci.len()).map(extent).collect();
            Ok((source, readings.read(source, extents)?))
        });
        readings.by_region.extend(Diagnostic::gather(opened)?);
        Ok(readings)
    }

    pub fn fetch(&self, source: SourceId, window: ReadWindow) -> Result<Arc<LocusData>> {
        self.by_region[&source].fetch(window.number())
    }

    /// How each source that was read was understood.
    pub fn summaries(&self) -> BTreeMap<SourceId, SourceSummary> {
        self.by_region.iter().map(|(&id, reading)| (id, reading.summary())).collect()
    }

    /// A further reading of a source.
    pub fn read(&self, source: SourceId, extents: Vec<Extent>) -> Result<Box<dyn Reading + 'a>> {
        let lends_frequencies = self.lenders_of_frequencies.contains(&source);
        let reading = self.plan.sources[source].read(extents, lends_frequencies, self.store);
        if let Err(error) = &reading
            && error.kind() == ErrorKind::SeveralChromosomes
            && let Some(whole) = self.plan.loci.iter().position(|locus| locus.region.is_none())
        {
            return Err(self.plan.several_chromosomes(LocusId(whole)));
        }
        reading
    }

    fn extent(&self, source: &Description, window: ReadWindow, will_probe: bool) -> Extent {
        let is_own = self.loci.contains(&window.locus.0);
        let is_wanted = is_own || (will_probe && window.locus.0 < MOST_PROBED);
        match (window.margin, window.region(&self.plan.loci)) {
            (None, None) if is_wanted => Extent::Everything,
            (None, Some(region)) if is_wanted && source.has_sites => Extent::Region(region),
            (Some(_), Some(region)) if is_own && reads_margins(source) => {
                Extent::Margin(Box::new(Extent::Region(region)))
            }
            _ => Extent::Nothing,
        }
    }
}

pub(super) fn reads_margins(source: &Description) -> bool {
    source.has_sites && !source.has_fitted_regions
}

fn lenders_of_frequencies(plan: &Plan<'_>) -> BTreeSet<SourceId> {
    let mut lenders = BTreeSet::new();
    for pair in &plan.analysis.pairs {
        for side in Trait::BOTH {
            if plan.description(pair.sources[side]).borrows_frequencies {
                lenders.insert(pair.sources[side.other()]);
            }
        }
    }
    lenders
}
