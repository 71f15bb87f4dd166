//! All the variants that both traits of a comparison have.

use super::matched_variant::MatchedVariant;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::evidence::Overlap;
use crate::per_trait::{PerTrait, Trait};
use crate::sums::Scaled;

/// Every list is in the order of trait 1's variants.
pub(super) struct MatchedVariants<'a> {
    pub overlap: Overlap,
    pub all: Vec<MatchedVariant<'a>>,
    /// Each trait's Bayes factors, with its weights.
    pub factors: PerTrait<Scaled>,
    /// The product of the two.
    pub joint: Scaled,
}

impl<'a> MatchedVariants<'a> {
    pub fn new(pair: &'a PairAtLocus, at: ProfilePair) -> Self {
        let profiles = pair.profiles(at);
        let overlap = pair.overlap(profiles);
        let mut all = Vec::with_capacity(overlap.count());
        for nth in 0..overlap.count() {
            let rows = Trait::BOTH.map(|side| overlap.rows[side][nth] as usize);
            all.extend(MatchedVariant::in_rows(pair, at, rows));
        }
        let factors = Trait::BOTH.map(|side| overlap.factors(side, profiles[side], None));
        let [first, second] = factors.each_ref().map(Scaled::ln);
        let joint = Scaled::new(first.iter().zip(second).map(|(a, b)| a + b).collect());
        Self { overlap, all, factors, joint }
    }

    /// The place of the likeliest shared variant. `None` when none is possible for both traits.
    pub fn likeliest(&self) -> Option<usize> {
        self.joint.strongest(|_| true)
    }

    /// The probability that this is the shared variant, if there is one.
    pub fn given_h4(&self, nth: usize) -> f64 {
        (self.joint.ln()[nth] - self.joint.ln_sum()).exp()
    }
}
