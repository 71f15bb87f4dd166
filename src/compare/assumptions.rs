//! Everything that was chosen, and not measured, about one pair.

use crate::evidence::{FactorSettings, Profile};
use crate::ids::PairId;
use crate::per_trait::{PerTrait, Trait};
use crate::prior::Prior;
use crate::sensitivity::Choice;
use crate::spec::Analysis;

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

    /// Settings that none of these profiles heeds are evened out, so that they cause no work.
    pub(super) fn factor_settings(
        &self,
        profiles: PerTrait<&[&Profile]>,
    ) -> PerTrait<FactorSettings> {
        Trait::BOTH.map(|side| {
            let has_models = profiles[side].iter().any(|it| it.model.is_some());
            let has_weights = profiles[side].iter().any(|it| it.weights.is_some());
            let (_, range) = self.effect_sds[side];
            FactorSettings {
                effect_sds: if has_models { range } else { [1.0; 2] },
                uses_weights: has_weights && self.uses_weights[side],
            }
        })
    }
}
