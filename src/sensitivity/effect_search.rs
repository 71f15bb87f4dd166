//! Extremes over `effect_sd`. It changes the Bayes factors themselves, so unlike the priors it has
//! no corners to try. Every number that is wanted is a ratio of two sums of weights. Each ratio is
//! worked out on the surface's grid, and its peaks there are then climbed on the exact sums.

use std::f64::consts::LN_10;

use super::climb::climb;
use super::grid_peaks::{GridPeak, grid_peaks};
use super::posterior::from_logit;
use super::prior_box::PriorBox;
use super::weight_ratio::WeightRatio;
use super::window::Window;
use super::{Posterior, Rule, Verdict, verdict};
use crate::numeric::minimise;
use crate::per_trait::{PerTrait, Trait};
use crate::sums::{Derivatives, Evidence, EvidenceSurface, SurfacePoint};

/// A ln ratio nearer to 0 than this is a tie, however it was rounded.
const TIE: f64 = 1e-12;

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
    /// The sums at the nodes where climbs have started. Most start from the same few.
    starts: Vec<(usize, [Derivatives; 4])>,
}

impl<'a> EffectSearch<'a> {
    pub fn new(surface: &'a EvidenceSurface<'a>, priors: &'a PriorBox) -> Self {
        Self { surface, priors, starts: Vec::new() }
    }

    pub fn extremes(&mut self, rule: &Rule) -> EffectExtremes {
        let priors = self.priors;
        let mut range = |ratio: WeightRatio, hypothesis: usize| {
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
    pub fn verdict(&mut self, rule: &Rule) -> Verdict {
        let first = verdict::of(&self.surface.evidence_at_node(0), self.priors, rule);
        if self.surface.node_count() == 1 {
            return first;
        }
        let mut ratios = rule.conditions.iter().map(|it| WeightRatio::new(it.coefficients()));
        let is_contradicted = match first {
            Verdict::PriorSensitive => false,
            Verdict::Holds => ratios.any(|ratio| self.ever_exceeds_1(ratio.inverse())),
            Verdict::Fails if ratios.len() == 1 => ratios.any(|ratio| self.ever_exceeds_1(ratio)),
            Verdict::Fails => self.are_conditions_ever_true_together(rule),
        };
        if is_contradicted { Verdict::PriorSensitive } else { first }
    }

    /// The largest ln of the ratio.
    fn highest(&mut self, ratio: WeightRatio) -> f64 {
        let mut best = f64::NEG_INFINITY;
        for peak in self.peaks(&ratio) {
            if peak.ceiling > best {
                best = best.max(self.climb(&ratio, &peak));
            }
        }
        best
    }

    /// At any priors and any `effect_sd`.
    fn ever_exceeds_1(&mut self, ratio: WeightRatio) -> bool {
        for corner in self.priors.corners() {
            let ratio = ratio.at(corner);
            for peak in self.peaks(&ratio) {
                if peak.height > TIE || (peak.ceiling > 0.0 && self.climb(&ratio, &peak) > TIE) {
                    return true;
                }
            }
        }
        false
    }

    fn peaks(&self, ratio: &WeightRatio) -> Vec<GridPeak> {
        grid_peaks(&ratio.ln_on_grid(self.surface.on_grid()), self.surface.columns())
    }

    fn climb(&mut self, ratio: &WeightRatio, peak: &GridPeak) -> f64 {
        if peak.height.is_infinite() {
            return peak.height;
        }
        let (surface, start) = (self.surface, self.surface.point_of_node(peak.node));
        let known = self.starts.iter().position(|(node, _)| *node == peak.node);
        let known = known.unwrap_or_else(|| {
            self.starts.push((peak.node, surface.at(start)));
            self.starts.len() - 1
        });
        let here = ratio.ln(&self.starts[known].1);
        climb(start, here, self.bounds(), &|point| ratio.ln(&surface.at(point)))
    }

    fn bounds(&self) -> PerTrait<[f64; 2]> {
        let ends = [0, self.surface.node_count() - 1].map(|node| self.surface.point_of_node(node));
        Trait::BOTH.map(|side| ends.map(|end| end[side]))
    }

    /// The rule comes nearest to being true where two conditions balance. That is a sharp ridge, which
    /// Newton's method cannot follow, so one search in one dimension is nested in another.
    fn are_conditions_ever_true_together(&mut self, rule: &Rule) -> bool {
        let mut alone = rule.conditions.iter().map(|it| Rule { conditions: vec![it.clone()] });
        if alone.any(|condition| self.verdict(&condition) == Verdict::Fails) {
            return false;
        }
        let (surface, priors) = (self.surface, self.priors);
        let is_ever_true =
            |evidence: &Evidence| verdict::of(evidence, priors, rule) != Verdict::Fails;
        let on_grid = || (0..surface.node_count()).map(|node| surface.evidence_at_node(node));
        if on_grid().any(|evidence| is_ever_true(&evidence)) {
            return true;
        }
        let heights: Vec<f64> = on_grid().map(|it| nearness_to_truth(&it, priors, rule)).collect();
        let mut is_found = false;
        let mut depth = |point: SurfacePoint| {
            if is_found {
                return 0.0;
            }
            let evidence = surface.evidence_at(point);
            is_found = is_ever_true(&evidence);
            -nearness_to_truth(&evidence, priors, rule)
        };
        for peak in grid_peaks(&heights, surface.columns()).iter().filter(|it| it.ceiling > 0.0) {
            let (start, bounds) = (surface.point_of_node(peak.node), self.bounds());
            let [first, second] = Trait::BOTH.map(|side| {
                bounds[side].map(|end| end.clamp(start[side] - 0.5, start[side] + 0.5))
            });
            let steepest = 4.0 * (peak.ceiling - peak.height);
            // A rough search is usually enough to show that the rule is out of reach.
            for tolerance in [0.05, 2e-3, 1e-5] {
                let least_along = |a| minimise(|b| depth([a, b]), second, tolerance).value;
                if minimise(least_along, first, tolerance).value > steepest * tolerance {
                    break;
                }
            }
        }
        is_found
    }
}

/// Negative if some condition is false at all priors, or if no p12 suits all the conditions.
fn nearness_to_truth(evidence: &Evidence, priors: &PriorBox, rule: &Rule) -> f64 {
    let ln_sums = evidence.ln_sums().map(Derivatives::constant);
    let mut nearness = f64::INFINITY;
    for ratio in rule.conditions.iter().map(|it| WeightRatio::new(it.coefficients())) {
        let at_corners = priors.corners().map(|corner| ratio.at(corner).ln(&ln_sums).value);
        nearness = nearness.min(at_corners.fold(f64::NAN, f64::max));
    }
    let width = |posterior: &Posterior| {
        let Window { low, high } = rule.window(evidence, posterior);
        if high == f64::NEG_INFINITY { f64::INFINITY } else { high - low }
    };
    nearness.min(priors.extremes(evidence, width)[1])
}
