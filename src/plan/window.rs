//! The stretches that are read for each locus: its region, and a margin past either edge.

use crate::genome::Region;
use crate::ids::LocusId;
use crate::results::Locus;

/// How far past each edge of a locus a stronger peak is looked for, in base pairs. Strong LD
/// seldom reaches further.
pub const MARGIN: u32 = 250_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Start,
    End,
}

impl Edge {
    pub const BOTH: [Self; 2] = [Self::Start, Self::End];
}

#[derive(Clone, Copy)]
pub(super) struct ReadWindow {
    pub locus: LocusId,
    /// `None` for the locus itself.
    pub margin: Option<Edge>,
}

impl ReadWindow {
    const MARGINS: [Option<Edge>; 3] = [None, Some(Edge::Start), Some(Edge::End)];

    pub fn inside(locus: LocusId) -> Self {
        Self { locus, margin: None }
    }

    /// In the order of their numbers.
    pub fn all(loci: usize) -> impl Iterator<Item = Self> {
        LocusId::all(loci).flat_map(|locus| Self::MARGINS.map(|margin| Self { locus, margin }))
    }

    pub fn number(self) -> usize {
        Self::MARGINS.len() * self.locus.0 + self.margin.map_or(0, |edge| 1 + edge as usize)
    }

    /// `None` for a locus without a region, and for a margin past the end of a chromosome.
    pub fn region(self, loci: &[Locus]) -> Option<Region> {
        let locus = loci[self.locus].region.as_ref()?;
        let (start, end) = match self.margin {
            None => (locus.start(), locus.end()),
            Some(Edge::Start) => (locus.start().saturating_sub(MARGIN), locus.start() - 1),
            Some(Edge::End) => (locus.end().checked_add(1)?, locus.end().saturating_add(MARGIN)),
        };
        Region::new(locus.chromosome().clone(), start, end)
    }
}
