//! What is worked out for many rows of a pair's comparisons at once, before each is judged.

use std::ops::Range;

use smallvec::SmallVec;

use super::assumptions::Assumptions;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::evidence::{FactorSettings, Grid, Profile, resum};
use crate::per_trait::{PerTrait, Trait};
use crate::sensitivity::{EffectExtremes, Verdict};

/// Each table is row by row. It is empty where the sums in the grid give the answer.
pub struct Band {
    pub grid: Grid,
    first_row: usize,
    columns: usize,
    extremes: Vec<Option<Box<EffectExtremes>>>,
    /// For each earlier choice.
    earlier_verdicts: Vec<Vec<Option<Verdict>>>,
}

impl Band {
    /// `earlier` has, for each earlier choice in the ledger, what it would be for each pair.
    pub fn new(pair: &PairAtLocus, rows: Range<usize>, earlier: &[Vec<Assumptions>]) -> Self {
        let (first_row, columns) = (rows.start, pair.column_count());
        let profiles: PerTrait<Vec<&Profile>> = [(Trait::One, rows), (Trait::Two, 0..columns)]
            .map(|(side, places)| places.map(|place| pair.profile(side, place)).collect());
        let profiles = profiles.each_ref().map(Vec::as_slice);
        let mut band = Self {
            grid: Grid::new(&pair.matching, pair.data(), first_row, profiles),
            first_row,
            columns,
            extremes: Vec::new(),
            earlier_verdicts: vec![Vec::new(); earlier.len()],
        };
        band.resum(pair, profiles, earlier.iter().map(|all| &all[pair.pair]).collect());
        band
    }

    fn resum(
        &mut self,
        pair: &PairAtLocus,
        profiles: PerTrait<&[&Profile]>,
        earlier: Vec<&Assumptions>,
    ) {
        let declared = pair.assumptions.factor_settings(profiles);
        let has_range = declared.iter().any(|it| it.effect_sds[0] < it.effect_sds[1]);
        // Earlier choices that differ only in their priors or their rule share one set of sums.
        let mut groups: Vec<(PerTrait<FactorSettings>, Vec<usize>)> = vec![(declared, Vec::new())];
        for (nth, settings) in earlier.iter().map(|it| it.factor_settings(profiles)).enumerate() {
            match groups.iter_mut().find(|(own, _)| *own == settings) {
                Some((_, choices)) => choices.push(nth),
                None => groups.push((settings, vec![nth])),
            }
        }
        // Without a range, the declared settings are those of the grid.
        for (settings, choices) in groups.into_iter().skip(usize::from(!has_range)) {
            let is_declared = settings == declared;
            let found = resum(&pair.matching, profiles, settings, &|surface| {
                let verdicts: SmallVec<[Verdict; 8]> =
                    choices.iter().map(|&nth| earlier[nth].choice.verdict_on(surface)).collect();
                let extremes =
                    if is_declared { pair.assumptions.choice.extremes_on(surface) } else { None };
                (extremes.map(Box::new), verdicts)
            });
            for (place, &nth) in choices.iter().enumerate() {
                self.earlier_verdicts[nth] = found
                    .iter()
                    .map(|it| it.as_ref().map(|(_, verdicts)| verdicts[place]))
                    .collect();
            }
            if is_declared {
                self.extremes =
                    found.into_iter().map(|it| it.and_then(|(extremes, _)| extremes)).collect();
            }
        }
    }

    /// Over the declared ranges of `effect_sd`.
    #[inline]
    pub(super) fn extremes(&self, at: ProfilePair) -> Option<&EffectExtremes> {
        self.extremes.get(self.index(at))?.as_deref()
    }

    #[inline]
    pub(super) fn earlier_verdict(&self, choice: usize, at: ProfilePair) -> Option<Verdict> {
        *self.earlier_verdicts[choice].get(self.index(at))?
    }

    #[inline]
    fn index(&self, [row, column]: ProfilePair) -> usize {
        (row - self.first_row) * self.columns + column
    }
}
