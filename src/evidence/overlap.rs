//! The variants that two profiles share, and each profile's factors over them.

use std::borrow::Cow;

use super::{Matching, Profile};
use crate::numeric::add_multiple;
use crate::per_trait::{PerTrait, Trait};
use crate::sums::Scaled;

/// For each shared variant, its index in each profile.
#[derive(Debug, Default)]
pub struct Overlap {
    pub rows: PerTrait<Vec<u32>>,
}

/// A profile over the shared variants.
pub(super) struct MatchedFactors<'a> {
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
        for (variant, row) in second.iter().zip(0_u32..) {
            row_of[(variant - lowest) as usize] = Some(row);
        }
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

    /// For profiles that all list the variants from which this side of the overlap was made.
    pub(super) fn matched_factors<'a>(
        &self,
        side: Trait,
        profiles: &[&'a Profile],
    ) -> Vec<MatchedFactors<'a>> {
        let rows = &self.rows[side];
        let is_whole = rows.len() == profiles[0].variants.len() && rows.is_sorted();
        let mut all = Vec::with_capacity(profiles.len());
        for profile in profiles {
            let mut factors = if is_whole {
                Cow::Borrowed(&profile.factors)
            } else {
                Cow::Owned(profile.factors.subset(rows))
            };
            let ln_kept = factors.ln_sum() - profile.ln_total();
            let kept = if ln_kept > 0.0 { 1.0 } else { ln_kept.exp() };
            let lost_lead = if kept < 0.5 { self.strongest_left_out(side, profile) } else { None };
            if profile.weights.is_some() {
                factors = Cow::Owned(self.factors(side, profile, None));
            }
            all.push(MatchedFactors { factors, kept, lost_lead });
        }
        all
    }

    fn strongest_left_out(&self, side: Trait, profile: &Profile) -> Option<u32> {
        let mut is_left_out = vec![true; profile.variants.len()];
        for &row in &self.rows[side] {
            is_left_out[row as usize] = false;
        }
        profile.factors.strongest(|row| is_left_out[row]).map(|row| profile.variants[row])
    }

    /// A profile's weighted factors over the shared variants, at another `effect_sd` if one is given.
    pub fn factors(&self, side: Trait, profile: &Profile, effect_sd: Option<f64>) -> Scaled {
        let mut ln = match (&profile.model, effect_sd) {
            (Some(model), Some(effect_sd)) => self.pick(side, &model.ln_bayes_factors(effect_sd)),
            _ => self.pick(side, profile.factors.ln()),
        };
        add_multiple(&mut ln, 1.0, &self.ln_weights(side, profile));
        Scaled::new(ln.into())
    }

    /// Of a profile's weights over the shared variants, scaled to a mean of 1. Empty if it has none.
    pub(super) fn ln_weights(&self, side: Trait, profile: &Profile) -> Vec<f64> {
        let Some(all) = &profile.weights else { return Vec::new() };
        let weights = self.pick(side, all);
        let mean: f64 = weights.iter().map(|weight| weight / self.count() as f64).sum();
        weights.iter().map(|weight| (weight / mean.max(f64::MIN_POSITIVE)).ln()).collect()
    }

    /// The shared variants' entries in one of a profile's columns.
    pub fn pick(&self, side: Trait, column: &[f64]) -> Vec<f64> {
        self.rows[side].iter().map(|&row| column[row as usize]).collect()
    }
}
