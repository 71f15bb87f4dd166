//! What is worked out for many rows of a pair's comparisons at once, before each is judged.

use std::ops::Range;

use super::assumptions::Assumptions;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::evidence::{FactorSettings, Grid, Profile, Resummed, resum};
use crate::per_trait::{PerTrait, Trait};
use crate::sensitivity::{EffectExtremes, Verdict};

/// Fewer comparisons have no work to share, and each is searched on its exact sums.
const FEWEST_SHARING: usize = 4;

/// Each table is row by row. Where one is empty or has `None`, the comparison is weighed by itself.
pub struct Band {
    pub grid: Grid,
    first_row: usize,
    columns: usize,
    extremes: Vec<Option<EffectExtremes>>,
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
        if profiles[Trait::One].len() * columns >= FEWEST_SHARING {
            band.resum(pair, profiles, earlier.iter().map(|all| &all[pair.pair]).collect());
        }
        band
    }

    fn resum(
        &mut self,
        pair: &PairAtLocus,
        profiles: PerTrait<&[&Profile]>,
        earlier: Vec<&Assumptions>,
    ) {
        // Settings that no profile heeds are evened out, so that they cause no work.
        let settings_of = |assumptions: &Assumptions| {
            Trait::BOTH.map(|side| {
                let has_models = profiles[side].iter().any(|it| it.model.is_some());
                let has_weights = profiles[side].iter().any(|it| it.weights.is_some());
                FactorSettings {
                    effect_sds: if has_models { assumptions.effect_sds[side].1 } else { [1.0; 2] },
                    uses_weights: has_weights && assumptions.uses_weights[side],
                }
            })
        };
        let declared = settings_of(&pair.assumptions);
        let has_range = declared.iter().any(|it| it.half_width() > 0.0);
        let mut groups: Vec<(PerTrait<FactorSettings>, Vec<usize>)> = vec![(declared, Vec::new())];
        for (nth, settings) in earlier.iter().map(|it| settings_of(it)).enumerate() {
            match groups.iter_mut().find(|(own, _)| *own == settings) {
                Some((_, choices)) => choices.push(nth),
                None => groups.push((settings, vec![nth])),
            }
        }
        // Without a range, the declared settings are those of the grid.
        for (settings, choices) in groups.into_iter().skip(usize::from(!has_range)) {
            let verdicts = |sums: &Resummed<'_>| -> smallvec::SmallVec<[Option<Verdict>; 8]> {
                let verdict = |&nth: &usize| match sums {
                    Resummed::Point(evidence) => Some(earlier[nth].choice.verdict(evidence)),
                    Resummed::Surface(surface) => earlier[nth].choice.verdict_on(surface),
                };
                choices.iter().map(verdict).collect()
            };
            let found = if settings == declared {
                let with_extremes = |sums: &Resummed<'_>| match sums {
                    Resummed::Point(_) => (None, verdicts(sums)),
                    Resummed::Surface(surface) => {
                        (pair.assumptions.choice.extremes_on(surface), verdicts(sums))
                    }
                };
                let found = resum(&pair.matching, profiles, settings, &with_extremes);
                self.extremes = found.iter().map(|it| it.as_ref()?.0).collect();
                found.into_iter().map(|it| Some(it?.1)).collect()
            } else {
                resum(&pair.matching, profiles, settings, &verdicts)
            };
            for (place, &nth) in choices.iter().enumerate() {
                self.earlier_verdicts[nth] = found.iter().map(|it| it.as_ref()?[place]).collect();
            }
        }
    }

    /// Over the declared ranges of `effect_sd`.
    #[inline]
    pub(super) fn extremes(&self, at: ProfilePair) -> Option<&EffectExtremes> {
        self.extremes.get(self.index(at))?.as_ref()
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
