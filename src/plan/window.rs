//! The stretches that are read for each locus: its region, and a margin on either side.

use crate::genome::Region;
use crate::ids::LocusId;
use crate::results::Locus;

/// How far past each edge of a locus a stronger peak is looked for, in base pairs. Strong LD
/// seldom reaches further.
pub const MARGIN: u32 = 250_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocusPart {
    Inside,
    Before,
    After,
}

#[derive(Clone, Copy)]
pub(super) struct ReadWindow {
    pub locus: LocusId,
    pub part: LocusPart,
}

impl ReadWindow {
    const PARTS: [LocusPart; 3] = [LocusPart::Inside, LocusPart::Before, LocusPart::After];

    pub fn inside(locus: LocusId) -> Self {
        Self { locus, part: LocusPart::Inside }
    }

    /// In the order of their numbers.
    pub fn all(loci: usize) -> impl Iterator<Item = Self> {
        LocusId::all(loci).flat_map(|locus| Self::PARTS.map(|part| Self { locus, part }))
    }

    pub fn number(self) -> usize {
        Self::PARTS.len() * self.locus.0 + self.part as usize
    }

    /// `None` for a locus without a region, and for a margin past the end of a chromosome.
    pub fn region(self, loci: &[Locus]) -> Option<Region> {
        let locus = loci[self.locus].region.as_ref()?;
        let (start, end) = match self.part {
            LocusPart::Inside => (locus.start(), locus.end()),
            LocusPart::Before => (locus.start().saturating_sub(MARGIN), locus.start() - 1),
            LocusPart::After => (locus.end().checked_add(1)?, locus.end().saturating_add(MARGIN)),
        };
        Region::new(locus.chromosome().clone(), start, end)
    }
}
