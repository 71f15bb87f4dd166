//! One variant that both traits of a comparison have, with each trait's statistics there.

use super::margin::score;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::genome::{Link, Variant};
use crate::per_trait::{PerTrait, Trait};
use crate::results::Effect;
use crate::source::{Feature, Statistics};

#[derive(Clone, Copy)]
pub(super) struct MatchedVariant<'a> {
    pair: &'a PairAtLocus,
    at: ProfilePair,
    pub link: &'a Link,
    /// Its place in each trait's profile.
    rows: PerTrait<usize>,
}

impl<'a> MatchedVariant<'a> {
    pub fn in_rows(pair: &'a PairAtLocus, at: ProfilePair, rows: PerTrait<usize>) -> Option<Self> {
        let variant = pair.profile(Trait::One, at[Trait::One]).variants[rows[Trait::One]];
        Some(Self { pair, at, link: pair.matching.link(variant)?, rows })
    }

    /// Those for which one trait has a Bayes factor above 1, its strongest first.
    pub fn associated(
        pair: &'a PairAtLocus,
        at: ProfilePair,
        side: Trait,
    ) -> impl Iterator<Item = Self> {
        pair.associated(side, at[side]).iter().filter_map(move |link| {
            let row =
                |side| pair.profile(side, at[side]).variants.binary_search(&link.indices[side]);
            Some(Self { pair, at, link, rows: [row(Trait::One).ok()?, row(Trait::Two).ok()?] })
        })
    }

    /// Each trait's strongest, if both have one that is associated.
    pub fn leads(pair: &'a PairAtLocus, at: ProfilePair) -> Option<PerTrait<Self>> {
        let lead = |side| Self::associated(pair, at, side).next();
        Some([lead(Trait::One)?, lead(Trait::Two)?])
    }

    pub fn ln_factor(&self, side: Trait) -> f64 {
        self.pair.profile(side, self.at[side]).factors.ln()[self.rows[side]]
    }

    /// Whether a trait's LD shows that the variant's alleles are the wrong way round.
    pub fn looks_flipped(&self) -> bool {
        Trait::BOTH.into_iter().any(|side| {
            let (fit, name) = (&self.pair.profiles(self.at)[side].fit, self.variant(side).name());
            fit.iter().flat_map(|fit| &fit.flipped).any(|flipped| flipped.name == name)
        })
    }

    pub fn variant(&self, side: Trait) -> &'a Variant {
        &self.pair.data()[side].variants[self.link.indices[side] as usize]
    }

    /// Trait 1's record of the variant, with the ids that either source gives it.
    pub fn with_all_ids(&self) -> Variant {
        let mut variant = self.variant(Trait::One).clone();
        for id in self.variant(Trait::Two).ids() {
            variant.add_id(id);
        }
        variant
    }

    /// The factor that carries trait 2's effects to trait 1's effect allele, going by the alleles
    /// as they are written. `None` unless both sources have signs and alleles.
    pub fn written_sign(&self) -> Option<f64> {
        let is_signed = self.pair.data().iter().all(|data| data.is_signed);
        self.link.orientation.filter(|_| is_signed).map(|orientation| orientation.sign())
    }

    /// Whether the alleles read the same on both strands, so that the written sign may be wrong.
    pub fn is_palindromic(&self) -> bool {
        Trait::BOTH.into_iter().any(|side| self.variant(side).alleles.is_palindromic())
    }

    /// The variant's own z, whatever other signals the trait has.
    pub fn marginal_z(&self, side: Trait) -> Option<f64> {
        let (feature, row) = self.place(side)?;
        Some(feature.z.as_ref()?[row]).filter(|z| z.is_finite())
    }

    /// The marginal z, or what stands for it in a source of Bayes factors.
    pub fn score(&self, side: Trait) -> Option<f64> {
        let (feature, row) = self.place(side)?;
        score(feature, row, self.pair.profile(side, self.at[side]).signal)
    }

    /// The effect of the signal that is compared, in units of the marginal standard error.
    pub fn signal_effect(&self, side: Trait) -> Option<Effect> {
        let profile = self.pair.profile(side, self.at[side]);
        if let Some(effects) = &profile.own_effects {
            return Some(effects[self.rows[side]]);
        }
        // Beneath a stronger signal the marginal effect is partly that signal's, even in its sign.
        let mut siblings =
            self.pair.sources[side].profiles.iter().filter(|it| it.feature == profile.feature);
        let is_beneath_another = profile.signal.is_some()
            && siblings
                .any(|it| it.signal.is_some() && it.factors.ln_sum() > profile.factors.ln_sum());
        if is_beneath_another {
            return None;
        }
        Some(Effect { beta: self.marginal_z(side)?, se: 1.0 })
    }

    /// The marginal standard error, in the source's units.
    pub fn standard_error(&self, side: Trait) -> Option<f64> {
        let (feature, row) = self.place(side)?;
        match &feature.statistics {
            Statistics::Estimates { se } => Some(se[row]),
            Statistics::Modelled(model, _) => model.standard_error(row),
            _ => None,
        }
    }

    /// How many people were tested for this variant, as a multiple of those for `other`. It is 1
    /// where that cannot be told.
    pub fn sample_relative_to(&self, other: &Self, side: Trait) -> f64 {
        let counted = |variant: &Self| {
            let (feature, row) = variant.place(side)?;
            Some(feature.n.as_ref()?[row])
        };
        // An effect's variance is inversely proportional to the sample size and to f(1 − f).
        let implied = |variant: &Self| {
            let frequency = variant.frequency(side)?;
            Some((variant.standard_error(side)?.powi(2) * frequency * (1.0 - frequency)).recip())
        };
        let sizes = counted(self).zip(counted(other)).or_else(|| implied(self).zip(implied(other)));
        sizes.map(|(own, other)| own / other).filter(|ratio| ratio.is_normal()).unwrap_or(1.0)
    }

    /// The frequency of the source's effect allele.
    pub fn frequency(&self, side: Trait) -> Option<f64> {
        self.variant(side).effect_frequency.map(f64::from)
    }

    fn place(&self, side: Trait) -> Option<(&'a Feature, usize)> {
        let feature = self.pair.feature(side, self.at[side])?;
        // A profile mostly lists just the variants of its feature.
        let (row, variant) = (self.rows[side], &self.link.indices[side]);
        if feature.variants.get(row) == Some(variant) {
            return Some((feature, row));
        }
        Some((feature, feature.variants.binary_search(variant).ok()?))
    }
}
