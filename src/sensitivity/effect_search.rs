//! Extremes over `effect_sd`. It changes the Bayes factors themselves, so unlike the priors it has
//! no corners to try. Every number that is wanted is a ratio of two sums of weights. Each ratio is
//! worked out on the surface's grid, and its peaks there are then climbed on the exact sums.

use std::cell::RefCell;
use std::f64::consts::LN_10;

use super::climb::climb;
use super::conjunction::are_ever_true_together;
use super::grid_peaks::{GridPeak, grid_peaks};
use super::posterior::from_logit;
use super::prior_box::PriorBox;
use super::weight_ratio::WeightRatio;
use super::{Rule, Verdict, verdict};
use crate::numeric::simd;
use crate::sums::{Derivatives, EvidenceSurface, SurfacePoint};

/// A ln ratio nearer to 0 than this is a tie, however it was rounded.
const TIE: f64 = 1e-12;
/// A peak that can add no more than this to a ln ratio is not climbed. Level ground has many.
const SLIGHT_GAIN: f64 = 1e-8;

/// The least and the most that any `effect_sd` and any priors in their ranges give.
#[derive(Clone, Copy, Debug)]
pub struct EffectExtremes {
    pub(super) probabilities: [[f64; 2]; 5],
    pub(super) log10_odds: [f64; 2],
    pub(super) has_joint_signal: bool,
    pub(super) verdict: Verdict,
}

pub(super) struct EffectSearch<'a> {
    surface: &'a EvidenceSurface<'a>,
    priors: &'a PriorBox,
    /// The sums at the points that climbs have passed. Different ratios often peak at the same place.
    visited: RefCell<Vec<(SurfacePoint, [Derivatives; 4])>>,
}

impl<'a> EffectSearch<'a> {
    pub fn new(surface: &'a EvidenceSurface<'a>, priors: &'a PriorBox) -> Self {
        Self { surface, priors, visited: RefCell::default() }
    }

    pub fn extremes(&self, rule: &Rule) -> EffectExtremes {
        let priors = self.priors;
        let range = |ratio: WeightRatio, hypothesis: usize| {
            let [least, most] = priors.least_and_most_for(hypothesis);
            [-self.highest(ratio.at(least).inverse()), self.highest(ratio.at(most))]
        };
        let probabilities: [[f64; 2]; 5] = std::array::from_fn(|k| {
            range(WeightRatio::odds_of(|own| own == k), k).map(|logit| from_logit(logit)[1])
        });
        let h4_over_h3 = WeightRatio::new([0.0, 0.0, 0.0, -1.0, 1.0]);
        let log10_odds = range(h4_over_h3, 4).map(|ln| ln / LN_10);
        let [.., [_, most_h3], [_, most_h4]] = probabilities;
        let has_joint_signal = most_h3.max(most_h4) >= 0.5
            || (most_h3 + most_h4 >= 0.5 && self.ever_exceeds_1(WeightRatio::odds_of(|k| k >= 3)));
        EffectExtremes { probabilities, log10_odds, has_joint_signal, verdict: self.verdict(rule) }
    }

    /// Takes the verdict at one node, and looks for a point that contradicts it.
    pub fn verdict(&self, rule: &Rule) -> Verdict {
        let first = verdict::of(&self.surface.evidence_at_node(0), self.priors, rule);
        if self.surface.node_count() == 1 {
            return first;
        }
        let mut ratios = rule.conditions.iter().map(|it| WeightRatio::new(it.coefficients()));
        let is_contradicted = match first {
            Verdict::PriorSensitive => false,
            Verdict::Holds => ratios.any(|ratio| self.ever_exceeds_1(ratio.inverse())),
            Verdict::Fails if ratios.len() == 1 => ratios.any(|ratio| self.ever_exceeds_1(ratio)),
            Verdict::Fails => {
                let mut alone =
                    rule.conditions.iter().map(|it| Rule { conditions: vec![it.clone()] });
                alone.all(|condition| self.verdict(&condition) != Verdict::Fails)
                    && are_ever_true_together(self.surface, self.priors, rule)
            }
        };
        if is_contradicted { Verdict::PriorSensitive } else { first }
    }

    /// The largest ln of the ratio.
    fn highest(&self, ratio: WeightRatio) -> f64 {
        let heights = ratio.ln_on_grid(self.surface.on_grid());
        let mut best = simd::largest(&heights);
        for peak in grid_peaks(&heights, self.surface.columns(), best + SLIGHT_GAIN) {
            best = best.max(self.climb(&ratio, &peak, best + SLIGHT_GAIN));
        }
        best
    }

    /// At any priors and any `effect_sd`.
    fn ever_exceeds_1(&self, ratio: WeightRatio) -> bool {
        for corner in self.priors.corners() {
            let ratio = ratio.at(corner);
            let heights = ratio.ln_on_grid(self.surface.on_grid());
            if simd::largest(&heights) > TIE {
                return true;
            }
            for peak in grid_peaks(&heights, self.surface.columns(), TIE) {
                if self.climb(&ratio, &peak, TIE) > TIE {
                    return true;
                }
            }
        }
        false
    }

    /// The climb may stop short if it cannot pass the height `to_beat`.
    fn climb(&self, ratio: &WeightRatio, peak: &GridPeak, to_beat: f64) -> f64 {
        if peak.ceiling <= to_beat || peak.height.is_infinite() {
            return peak.height;
        }
        let start = self.surface.point_of_node(peak.node);
        let give_up_below = if peak.is_shoulder { to_beat } else { f64::NEG_INFINITY };
        climb(start, self.surface.bounds(), give_up_below, &|point| ratio.ln(&self.sums_at(point)))
    }

    fn sums_at(&self, point: SurfacePoint) -> [Derivatives; 4] {
        let mut visited = self.visited.borrow_mut();
        if let Some((_, sums)) = visited.iter().find(|(own, _)| *own == point) {
            return *sums;
        }
        let sums = self.surface.at(point);
        visited.push((point, sums));
        sums
    }
}
