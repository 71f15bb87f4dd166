//! Which rows each locus wants.

use compact_str::CompactString;
use foldhash::HashMap;

use crate::genome::{Chromosome, Interval, Intervals, Region};

/// The rows of one source that make up one locus.
#[derive(Clone, Debug)]
pub enum Extent {
    Everything,
    Region(Region),
    /// Rows with one of these ids, on this chromosome if it is known.
    Ids(Vec<CompactString>, Option<Chromosome>),
    /// Rows just outside a locus. They are only looked at for a stronger peak, so one with an
    /// impossible value is passed over.
    Margin(Box<Extent>),
    Nothing,
}

impl Extent {
    /// Which rows are meant, whether or not they are a margin.
    pub fn rows(&self) -> &Self {
        if let Self::Margin(inner) = self { inner.rows() } else { self }
    }

    pub fn region(&self) -> Option<&Region> {
        if let Self::Region(region) = self.rows() { Some(region) } else { None }
    }
}

/// Finds, for a row, the numbers of the extents that hold it.
#[derive(Debug, Default)]
pub struct Selection {
    everything: Vec<usize>,
    is_margin: Vec<bool>,
    by_chromosome: HashMap<Chromosome, Regions>,
    by_id: HashMap<CompactString, Vec<usize>>,
    /// Regions outside which no row is wanted, if there are such.
    bounds: Option<Vec<Region>>,
}

/// The regions on one chromosome, each with the number of its extent.
pub(super) type Regions = Intervals<usize>;

impl Selection {
    pub fn new(extents: &[Extent]) -> Self {
        let mut selection = Self::default();
        let mut bounds: Vec<Option<Region>> = Vec::new();
        let mut regions: HashMap<&Chromosome, Vec<_>> = HashMap::default();
        for (number, extent) in extents.iter().enumerate() {
            selection.is_margin.push(matches!(extent, Extent::Margin(_)));
            match extent.rows() {
                Extent::Everything => {
                    selection.everything.push(number);
                    bounds.push(None);
                }
                Extent::Region(region) => {
                    let interval =
                        Interval { start: region.start(), end: region.end(), value: number };
                    regions.entry(region.chromosome()).or_default().push(interval);
                    bounds.push(Some(region.clone()));
                }
                Extent::Ids(ids, chromosome) => {
                    for id in ids {
                        selection.by_id.entry(id.clone()).or_default().push(number);
                    }
                    bounds.push(chromosome.clone().map(Region::whole));
                }
                Extent::Nothing | Extent::Margin(_) => {}
            }
        }
        let sorted = regions.into_iter().map(|(on, regions)| (on.clone(), Regions::new(regions)));
        selection.by_chromosome.extend(sorted);
        bounds.sort();
        bounds.dedup();
        selection.bounds = bounds.into_iter().collect();
        selection
    }

    /// Sorted regions outside which no row is wanted. `None` if any row may be.
    pub fn bounds(&self) -> Option<&[Region]> {
        self.bounds.as_deref()
    }

    pub(super) fn are_margins(&self, extents: &[usize]) -> bool {
        extents.iter().all(|&extent| self.is_margin[extent])
    }

    pub(super) fn everything(&self) -> &[usize] {
        &self.everything
    }

    pub(super) fn on(&self, chromosome: &Chromosome) -> Option<&Regions> {
        self.by_chromosome.get(chromosome)
    }

    /// Whether an extent is a region of this chromosome.
    pub(super) fn is_on(&self, extent: usize, chromosome: &Chromosome) -> bool {
        let holds =
            |regions: &Regions| regions.overlapping([0, u32::MAX]).any(|it| it.value == extent);
        self.on(chromosome).is_some_and(holds)
    }

    pub(super) fn uses_ids(&self) -> bool {
        !self.by_id.is_empty()
    }

    pub(super) fn with_id(&self, id: &str) -> &[usize] {
        self.by_id.get(id).map_or(&[], Vec::as_slice)
    }
}
