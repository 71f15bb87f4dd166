//! The likeliest shared variant of a comparison, and each trait's effect there.

use super::direction::direction;
use super::matched_variant::MatchedVariant;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::evidence::credible_set;
use crate::per_trait::Trait;
use crate::results::{Direction, SharedSignal};
use crate::sums::Scaled;

/// `None` when no variant is possible for both traits.
pub(super) fn shared_signal(pair: &PairAtLocus, at: ProfilePair) -> Option<SharedSignal> {
    let all = MatchedVariant::all(pair, at);
    let joint = joint_factors(pair, at);
    let lead = joint.strongest(|_| true)?;
    let (variant, _) = &all[lead];
    let (direction, sign) = direction(&all, lead);

    // Trait 1's allele is the one named, unless its source does not say what its effects count.
    let names_allele = |side: &Trait| {
        pair.data()[*side].is_signed && !variant.variant(*side).alleles.effect.is_empty()
    };
    let naming = Trait::BOTH
        .into_iter()
        .find(names_allele)
        .filter(|_| direction != Direction::UnknownContradicted);
    let effect = |side: Trait| {
        let sign = if naming? == side { 1.0 } else { sign? };
        Some(variant.signal_effect(side)?.times(sign * variant.standard_error(side)?))
    };
    let name = |nth: usize| all[nth].0.with_all_ids().name().into();
    Some(SharedSignal {
        variant: variant.with_all_ids(),
        given_h4: (joint.ln()[lead] - joint.ln_sum()).exp(),
        credible_set: credible_set(&joint).into_iter().map(name).collect(),
        effect_allele: naming.map(|side| variant.variant(side).alleles.effect.clone()),
        effects: Trait::BOTH.map(effect),
        direction,
    })
}

/// The product of the two traits' Bayes factors, with their weights, at each matched variant.
pub(super) fn joint_factors(pair: &PairAtLocus, at: ProfilePair) -> Scaled {
    let profiles = pair.profiles(at);
    let overlap = pair.overlap(profiles);
    let [first, second] = Trait::BOTH.map(|side| overlap.factors(side, profiles[side], None, true));
    Scaled::new(first.ln().iter().zip(second.ln()).map(|(a, b)| a + b).collect())
}
