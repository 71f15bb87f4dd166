//! Tests, without LD, whether one causal variant for each trait can explain the data.
//!
//! Say that trait 1's only causal variant is a, and trait 2's is b. Then trait 1's z at b is its z
//! at a times r(a, b), and trait 2's z at a is its z at b times the same r. So each trait gives an
//! estimate of r. When the two estimates differ, a trait has more association at the other's lead
//! than its own lead explains, and a shared variant may lie there.

use compact_str::CompactString;

use super::matched_variant::MatchedVariant;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::per_trait::{PerTrait, Trait};

/// By how many standard errors the estimates must differ. One locus in 80 does so by chance, and
/// that only costs it the word "distinct".
const LEAST_DIFFERENCE: f64 = 2.5;

/// A trait that may have a second signal at the other trait's lead.
pub(super) struct SecondSignal {
    pub side: Trait,
    pub variant: CompactString,
}

pub(super) fn trait_with_more_signals(pair: &PairAtLocus, at: ProfilePair) -> Option<SecondSignal> {
    if !pair.has_scores(at) || pair.has_signal(at).contains(&false) {
        return None;
    }
    let leads = MatchedVariant::leads(pair, at)?;

    let (mut own_z, mut estimates): (PerTrait<f64>, PerTrait<f64>) = Default::default();
    for side in Trait::BOTH {
        let (own, other) = (&leads[side], &leads[side.other()]);
        own_z[side] = own.marginal_z(side)?;
        // A variant that fewer people were tested for has a smaller z for the same effect.
        let scale = own.sample_relative_to(other, side).sqrt();
        estimates[side] = scale * other.marginal_z(side)? / own_z[side];
    }
    let trusted_sign = |lead: &MatchedVariant<'_>| {
        lead.written_sign().filter(|_| !lead.is_palindromic() || pair.is_on_one_strand)
    };
    let [first, second] = match leads.each_ref().map(trusted_sign) {
        [Some(at_first), Some(at_second)] => [estimates[0], estimates[1] * at_first * at_second],
        _ => estimates.map(f64::abs),
    };

    let precisions = own_z.map(|z| z * z);
    let r = (first * precisions[0] + second * precisions[1]) / (precisions[0] + precisions[1]);
    let variance = (1.0 - r * r).max(0.0) * (precisions[0].recip() + precisions[1].recip());
    if (first - second).abs() <= LEAST_DIFFERENCE * variance.sqrt() {
        return None;
    }
    let side = if first.abs() > second.abs() { Trait::One } else { Trait::Two };
    Some(SecondSignal { side, variant: leads[side.other()].with_all_ids().name().into() })
}
