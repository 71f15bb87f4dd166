//! The variants that two profiles share, and each profile's factors over them.

use std::borrow::Cow;

use super::{Matching, Profile};
use crate::genome::Variant;
use crate::per_trait::{PerTrait, Trait};
use crate::results::MatchedBy;
use crate::source::LocusData;
use crate::sums::sums_of_one_pair;
use crate::sums::{Evidence, Scaled};

/// For each shared variant, its index in each profile.
#[derive(Debug, Default)]
pub struct Overlap {
    pub rows: PerTrait<Vec<u32>>,
}

/// A profile over the shared variants.
pub(super) struct Cut<'a> {
    /// With the weights applied.
    pub factors: Cow<'a, Scaled>,
    /// The share of the unweighted L that is left.
    pub kept: f64,
    /// The locus's index of the strongest variant left out, when that matters.
    pub lost_lead: Option<u32>,
}

impl Overlap {
    pub fn new(matching: &Matching, [first, second]: PerTrait<&[u32]>) -> Self {
        let (Some(&lowest), Some(&highest)) = (second.first(), second.last()) else {
            return Self::default();
        };
        let mut row_of = vec![None; (highest - lowest) as usize + 1];
        second
            .iter()
            .zip(0_u32..)
            .for_each(|(variant, row)| row_of[(variant - lowest) as usize] = Some(row));
        let partner_row = |variant: u32| {
            *row_of.get(matching.link(variant)?.indices[1].checked_sub(lowest)? as usize)?
        };
        let (ours, theirs) = first
            .iter()
            .zip(0_u32..)
            .filter_map(|(&variant, row)| Some((row, partner_row(variant)?)))
            .unzip();
        Self { rows: [ours, theirs] }
    }

    /// M.
    pub fn count(&self) -> usize {
        self.rows[0].len()
    }

    /// How many variants the sparser profile has where the two overlap, if they were matched by position.
    pub(super) fn sparser(
        &self,
        matching: &Matching,
        data: PerTrait<&LocusData>,
        supports: PerTrait<&[u32]>,
    ) -> usize {
        let position = |side: Trait, variant: &u32| data[side].variants[*variant as usize].position;
        let placed = Trait::BOTH.map(|side| {
            let is_before = |variant: &u32| {
                Variant::site(&data[side].variants[*variant as usize]).is_none()
                    || (*variant as usize) < data[side].inside.start
            };
            let support = &supports[side][..supports[side]
                .partition_point(|&variant| (variant as usize) < data[side].inside.end)];
            &support[support.partition_point(is_before)..]
        });
        let ([first1, .., last1], [first2, .., last2], MatchedBy::Position) =
            (placed[0], placed[1], matching.by)
        else {
            return 0;
        };
        let (start, end) = (
            position(Trait::One, first1).max(position(Trait::Two, first2)),
            position(Trait::One, last1).min(position(Trait::Two, last2)),
        );
        let within = |side: Trait| {
            let count_below = |is_below: &dyn Fn(Option<u32>) -> bool| {
                placed[side].partition_point(|variant| is_below(position(side, variant)))
            };
            count_below(&|at| at <= end).saturating_sub(count_below(&|at| at < start))
        };
        within(Trait::One).min(within(Trait::Two))
    }

    /// For profiles that all list the variants from which this side of the overlap was made.
    pub(super) fn cuts<'a>(&self, side: Trait, profiles: &[&'a Profile]) -> Vec<Cut<'a>> {
        let rows = &self.rows[side];
        let is_whole = rows.len() == profiles[0].variants.len() && rows.is_sorted();
        profiles.iter().map(|profile| self.cut(side, profile, is_whole)).collect()
    }

    fn cut<'a>(&self, side: Trait, profile: &'a Profile, is_whole: bool) -> Cut<'a> {
        let rows = &self.rows[side];
        let mut factors = if is_whole {
            Cow::Borrowed(&profile.factors)
        } else {
            Cow::Owned(profile.factors.subset(rows))
        };
        let ln_kept = factors.ln_sum() - profile.ln_total();
        let kept = if ln_kept > 0.0 { 1.0 } else { ln_kept.exp() };
        let lost_lead = (kept < 0.5).then(|| {
            let mut is_lost = vec![true; profile.variants.len()];
            rows.iter().for_each(|&row| is_lost[row as usize] = false);
            profile.factors.strongest(|row| is_lost[row]).map(|row| profile.variants[row])
        });
        if profile.weights.is_some() {
            factors = Cow::Owned(self.factors(side, profile, None, true));
        }
        Cut { factors, kept, lost_lead: lost_lead.flatten() }
    }

    /// A profile's factors over the shared variants, at another `effect_sd` if one is given.
    pub fn factors(
        &self,
        side: Trait,
        profile: &Profile,
        effect_sd: Option<f64>,
        is_weighted: bool,
    ) -> Scaled {
        let recomputed = profile
            .model
            .as_ref()
            .zip(effect_sd)
            .map(|(model, effect_sd)| model.ln_bayes_factors(effect_sd));
        let all = recomputed.as_deref().unwrap_or(profile.factors.ln());
        let rows = || self.rows[side].iter().map(|&row| row as usize);
        let Some(weights) = self.weights(side, profile).filter(|_| is_weighted) else {
            return Scaled::new(rows().map(|row| all[row]).collect());
        };
        Scaled::new(rows().zip(weights).map(|(row, weight)| all[row] + weight.ln()).collect())
    }

    /// A profile's weights over the shared variants, scaled to a mean of 1.
    pub(super) fn weights(&self, side: Trait, profile: &Profile) -> Option<Vec<f64>> {
        let all = profile.weights.as_ref()?;
        let weights = self.rows[side].iter().map(|&row| all[row as usize]);
        let mean: f64 = weights.clone().map(|weight| weight / self.count() as f64).sum();
        Some(weights.map(|weight| weight / mean.max(f64::MIN_POSITIVE)).collect())
    }

    /// The evidence in two results of [`Self::factors`].
    pub fn evidence(factors: PerTrait<&Scaled>) -> Evidence {
        sums_of_one_pair(factors)
    }
}
