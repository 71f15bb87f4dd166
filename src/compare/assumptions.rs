//! Everything that was chosen, and not measured, about one pair.

use foldhash::HashMap;

use crate::evidence::{Overlap, Profile};
use crate::ids::PairId;
use crate::per_trait::{PerTrait, Trait};
use crate::prior::Prior;
use crate::sensitivity::{Choice, Sensitivity};
use crate::spec::Analysis;
use crate::sums::{Evidence, Scaled};

/// Factors kept during a search over `effect_sd`: its whole grid, and some to spare.
const MOST_REMEMBERED: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Assumptions {
    pub choice: Choice,
    /// Each trait's `effect_sd`: its value, and its range or else the value twice.
    pub effect_sds: PerTrait<(f64, [f64; 2])>,
    /// Whether each trait's `weight` column, if it has one, is applied.
    pub uses_weights: PerTrait<bool>,
}

impl Assumptions {
    /// What the spec declares for a pair.
    pub fn declared(analysis: &Analysis, pair: PairId) -> Self {
        let effect_sds = analysis.traits(pair).map(|source| {
            let value = source.effect_sd_value();
            (value, source.effect_sd.as_ref().map_or([value; 2], Prior::bounds))
        });
        Self { choice: analysis.pairs[pair].choice.clone(), effect_sds, uses_weights: [true; 2] }
    }

    /// `evidence` is that of the `declared` assumptions, and serves wherever these agree with them.
    #[inline]
    pub(super) fn weigh(
        &self,
        declared: &Self,
        evidence: Evidence,
        profiles: PerTrait<&Profile>,
        overlap: impl FnOnce() -> Overlap,
    ) -> Sensitivity {
        // The profiles come last in each test, since most scans need never look at them.
        let is_as_declared = Trait::BOTH.into_iter().all(|side| {
            let same_effect = self.effect_sds[side].0 == declared.effect_sds[side].0;
            let same_weights = self.uses_weights[side] == declared.uses_weights[side];
            (same_effect || profiles[side].model.is_none())
                && (same_weights || profiles[side].weights.is_none())
        });
        let has_range = Trait::BOTH.into_iter().any(|side| {
            let (_, [low, high]) = self.effect_sds[side];
            low < high && profiles[side].model.is_some()
        });
        if is_as_declared && !has_range {
            return self.choice.weigh(evidence);
        }
        let effect_sds = Trait::BOTH.map(|side| {
            if profiles[side].model.is_some() { self.effect_sds[side] } else { (1.0, [1.0; 2]) }
        });
        let overlap = overlap();
        let mut remembered: PerTrait<HashMap<u64, Scaled>> = Default::default();
        let mut evidence_at = |point: [f64; 2]| {
            for (side, factors) in Trait::BOTH.into_iter().zip(&mut remembered) {
                if factors.len() == MOST_REMEMBERED {
                    factors.clear();
                }
                factors.entry(point[side].to_bits()).or_insert_with(|| {
                    overlap.factors(
                        side,
                        profiles[side],
                        Some(point[side]),
                        self.uses_weights[side],
                    )
                });
            }
            Overlap::evidence(Trait::BOTH.map(|side| &remembered[side][&point[side].to_bits()]))
        };
        let evidence =
            if is_as_declared { evidence } else { evidence_at(effect_sds.map(|(value, _)| value)) };
        if !has_range {
            return self.choice.weigh(evidence);
        }
        self.choice.weigh_over_effect_sds(
            evidence,
            effect_sds.map(|(_, bounds)| bounds),
            evidence_at,
        )
    }
}
