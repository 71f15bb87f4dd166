//! What a feature's Bayes factors leave out, or cannot be trusted for.

use compact_str::CompactString;

use crate::bayes::approximate::ln_bayes_factor;
use crate::numeric::{ln_add_exp, ln_sum_exp};
use crate::results::{HiddenPeak, Loss, Repair};
use crate::source::{LostRow, Quality, Strength};
use crate::sums::Scaled;

/// Mended rows are mentioned beside a verdict when they hold this share of the evidence.
const SHARE_WORTH_A_NOTE: f64 = 0.01;

/// A feature's fine-mapped signals share these with the feature's own profile.
#[derive(Debug, Default)]
pub struct Doubts {
    pub lost: Option<LostEvidence>,
    pub hidden_peak: Option<HiddenPeak>,
    /// The smallest |z|, if even that is significant.
    pub weakest_hit: Option<f64>,
    /// Each repair that touches the evidence, and in how many rows.
    pub repairs: Vec<(Repair, usize)>,
    pub has_rounded_peak: bool,
}

/// The evidence of the rows that were dropped.
#[derive(Debug)]
pub struct LostEvidence {
    pub rows: usize,
    /// ln of the usable rows' share of all the evidence.
    pub ln_usable_share: f64,
    pub lead: CompactString,
    pub loss: Loss,
    /// The lead's Bayes factor over the sum of the usable rows', in logs.
    pub ln_lead_ratio: f64,
}

/// What a dropped row's Bayes factor is worked out with, where the row lacks it.
pub(super) struct LostRowScale<'a> {
    /// Of each usable row's estimate.
    pub variances: &'a [f64],
    /// Carries an effect to the units of the variances. `None` when the file has no effects.
    pub per_unit: Option<f64>,
    pub effect_sd: f64,
    /// For Bayes factors that are given, the z and the ln Bayes factor of the lead.
    pub given_lead: Option<(f64, f64)>,
    pub signal: Option<u16>,
}

impl Doubts {
    /// `None` for a sound feature. `row_of` finds a feature's row among the factors.
    pub(super) fn of(
        quality: &Quality,
        more_lost: &[LostRow],
        factors: &Scaled,
        scale: &LostRowScale<'_>,
        row_of: impl Fn(usize) -> Option<usize>,
    ) -> Option<Self> {
        let mut repairs = Vec::new();
        for repair in Repair::ALL {
            let rows = quality.repaired.iter().filter(|(_, own)| *own == repair);
            let ln_factors = rows.filter_map(|(row, _)| Some(factors.ln()[row_of(*row)?]));
            if ln_sum_exp(ln_factors.clone()) > factors.ln_sum() + SHARE_WORTH_A_NOTE.ln() {
                repairs.push((repair, ln_factors.count()));
            }
        }
        let lost: Vec<&LostRow> = quality
            .lost
            .iter()
            .chain(more_lost)
            .filter(|row| row.strength.signal() == scale.signal)
            .collect();
        let doubts = Self {
            lost: LostEvidence::of(&lost, factors.ln_sum(), scale),
            hidden_peak: quality.hidden_peak.clone(),
            weakest_hit: quality.weakest_hit,
            repairs,
            has_rounded_peak: quality.has_rounded_peak,
        };
        let is_sound = doubts.lost.is_none()
            && doubts.hidden_peak.is_none()
            && doubts.weakest_hit.is_none()
            && doubts.repairs.is_empty()
            && !doubts.has_rounded_peak;
        (!is_sound).then_some(doubts)
    }
}

impl LostEvidence {
    fn of(rows: &[&LostRow], ln_usable: f64, scale: &LostRowScale<'_>) -> Option<Self> {
        if rows.is_empty() || !ln_usable.is_finite() {
            return None;
        }
        let mut variances = scale.variances.to_vec();
        variances.sort_unstable_by(f64::total_cmp);
        let ln_factors: Vec<f64> = rows
            .iter()
            .map(|row| scale.ln_factor(row.strength, &variances).unwrap_or(f64::NEG_INFINITY))
            .collect();
        let lead =
            (0..rows.len()).rev().max_by(|&a, &b| ln_factors[a].total_cmp(&ln_factors[b]))?;
        let ln_lost = ln_sum_exp(ln_factors.iter().copied());
        Some(Self {
            rows: rows.len(),
            ln_usable_share: ln_usable - ln_add_exp(ln_usable, ln_lost),
            lead: rows[lead].variant.name().into(),
            loss: rows[lead].loss,
            ln_lead_ratio: ln_factors[lead] - ln_usable,
        })
    }
}

impl LostRowScale<'_> {
    fn ln_factor(&self, strength: Strength, sorted_variances: &[f64]) -> Option<f64> {
        let typical = || sorted_variances.get(sorted_variances.len() / 2).copied();
        let (z, variance) = match strength {
            Strength::LnBayesFactor(ln) | Strength::Signal { ln_factor: ln, .. } => {
                return Some(ln);
            }
            Strength::Estimate { z, se } => (z, (se * self.per_unit?).powi(2)),
            Strength::Test { z } => match self.given_lead {
                Some((lead_z, ln)) => {
                    return Some(ln + (z * z - lead_z * lead_z) / 2.0).filter(|ln| ln.is_finite());
                }
                None => (z, typical()?),
            },
            Strength::Effect { effect, frequency, least_z } => {
                // The best-measured tenth of the variants have frequencies near a half.
                let of_common = *sorted_variances.get(sorted_variances.len() / 10)?;
                let variance = match frequency {
                    Some(frequency) if frequency > 0.0 && frequency < 1.0 => {
                        of_common * 0.25 / (frequency * (1.0 - frequency))
                    }
                    Some(_) if least_z == 0.0 => return None,
                    _ => typical()?,
                };
                let z = self.per_unit.map_or(0.0, |per_unit| effect * per_unit / variance.sqrt());
                (z.abs().max(least_z), variance)
            }
        };
        Some(ln_bayes_factor(z, variance, self.effect_sd)).filter(|ln| ln.is_finite())
    }
}
