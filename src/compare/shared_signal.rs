//! The likeliest shared variant of a comparison, and each trait's effect there.

use super::direction::direction;
use super::matched_variants::MatchedVariants;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::evidence::credible_set;
use crate::per_trait::Trait;
use crate::results::{Direction, SharedSignal};

/// `None` when no variant is possible for both traits.
pub(super) fn shared_signal(pair: &PairAtLocus, at: ProfilePair) -> Option<SharedSignal> {
    let matched = MatchedVariants::new(pair, at);
    let lead = matched.likeliest()?;
    let variant = &matched.all[lead];
    let (direction, sign) = direction(&matched.all, variant);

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
    let name = |nth: usize| matched.all[nth].with_all_ids().name().into();
    Some(SharedSignal {
        variant: variant.with_all_ids(),
        given_h4: matched.given_h4(lead),
        credible_set: credible_set(&matched.joint).into_iter().map(name).collect(),
        effect_allele: naming.map(|side| variant.variant(side).alleles.effect.clone()),
        effects: Trait::BOTH.map(effect),
        direction,
    })
}
