//! In a meta-analysis, some cohorts lack some variants. A causal variant that fewer people were
//! tested for is then outranked by its neighbours, and by different ones in each trait, so that a
//! shared variant looks like two distinct ones.

use compact_str::CompactString;

use super::matched_variant::MatchedVariant;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::per_trait::Trait;

/// A sample that is at least this share of the lead's counts as the same sample.
const WHOLE_SAMPLE: f64 = 0.9;
/// A variant under this z in either trait is no candidate, however few people it was tested in.
const LEAST_Z: f64 = 3.0;
/// A variant may be the causal one while its z² is within this much of the best, which is a
/// twentieth of the evidence.
const NEAR_THE_BEST: f64 = 6.0;
/// By this many standard errors, the people who were left out may have favoured the lead.
const CHANCE: f64 = 2.0;

/// A variant that could have led both traits, had everybody been tested for it.
pub(super) fn undersampled_candidate(pair: &PairAtLocus, at: ProfilePair) -> Option<CompactString> {
    if !pair.has_scores(at) {
        return None;
    }
    let leads = MatchedVariant::leads(pair, at)?;
    let z = |variant: &MatchedVariant<'_>, side| variant.signal_effect(side).map(|it| it.z().abs());
    let lead_z = [z(&leads[0], Trait::One)?, z(&leads[1], Trait::Two)?];
    let is_candidate = |variant: &MatchedVariant<'_>| {
        let mut is_undersampled = false;
        for side in Trait::BOTH {
            let Some(z) = z(variant, side).filter(|&z| z >= LEAST_Z) else { return false };
            let mut share = variant.sample_relative_to(&leads[side], side);
            if share < WHOLE_SAMPLE {
                is_undersampled = true;
            } else {
                share = 1.0;
            }
            let least = (lead_z[side] * share.sqrt() - CHANCE * (1.0 - share).sqrt()).max(0.0);
            if variant.ln_factor(side) <= 0.0 || z * z + NEAR_THE_BEST < least * least {
                return false;
            }
        }
        is_undersampled
    };
    let candidates = MatchedVariant::associated(pair, at, Trait::One).filter(is_candidate);
    let first = candidates.min_by_key(|variant| variant.link.indices[Trait::One])?;
    Some(first.with_all_ids().name().into())
}
