//! PLINK 1's numbers for two parts of the human genome: 25 for the pseudo-autosomal regions of X,
//! and 26 for the mitochondrion. In cattle, sheep or dogs the same numbers are autosomes.

use std::ops::RangeInclusive;

use crate::genome::Chromosome;

/// On GRCh37 or GRCh38: PAR1, the stretch that X shares with Y and some arrays add, and PAR2.
const PSEUDO_AUTOSOMAL: [RangeInclusive<u32>; 3] =
    [1..=2_800_000, 88_000_000..=94_000_000, 154_500_000..=156_100_000];
const MITOCHONDRIAL: RangeInclusive<u32> = 1..=16_600;

/// Tells from where a file's markers lie whether its 25 and 26 are PLINK's codes.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlinkCodes {
    has_placed_marker: bool,
    are_autosomes: bool,
}

impl PlinkCodes {
    /// `position` is read only for the chromosomes where it matters.
    pub fn observe(&mut self, chromosome: &[u8], position: impl FnOnce() -> Option<u32>) {
        let Some(number @ 25..) = number(chromosome) else { return };
        let Some(position) = position() else { return };
        self.has_placed_marker = true;
        self.are_autosomes |= match number {
            25 => !PSEUDO_AUTOSOMAL.iter().any(|region| region.contains(&position)),
            26 => !MITOCHONDRIAL.contains(&position),
            _ => true,
        };
    }

    pub fn parse(self, chromosome: &[u8]) -> Option<Chromosome> {
        Chromosome::parse(&String::from_utf8_lossy(chromosome)).map(|it| self.meaning_of(it))
    }

    pub fn meaning_of(self, written: Chromosome) -> Chromosome {
        if !self.has_placed_marker || self.are_autosomes {
            return written;
        }
        let meant = match written.number() {
            Some(25) => Chromosome::parse("X"),
            Some(26) => Chromosome::parse("MT"),
            _ => None,
        };
        meant.unwrap_or(written)
    }
}

fn number(chromosome: &[u8]) -> Option<u16> {
    str::from_utf8(chromosome.strip_prefix(b"chr").unwrap_or(chromosome)).ok()?.parse().ok()
}
