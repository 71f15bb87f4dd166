//! Whether the conditions of a rule are ever true together, at any priors and any `effect_sd`.
//!
//! The rule comes nearest to being true where two conditions balance. That is a sharp ridge, which
//! Newton's method cannot follow, so one search in one dimension is nested in another.

use super::grid_peaks::grid_peaks;
use super::prior_box::PriorBox;
use super::weight_ratio::WeightRatio;
use super::window::Window;
use super::{Posterior, Rule, Verdict, verdict};
use crate::numeric::minimise;
use crate::per_trait::Trait;
use crate::sums::{Derivatives, Evidence, EvidenceSurface, SurfacePoint};

const MOST_PEAKS: usize = 8;
/// How far from a peak of the grid the search goes, in ln `effect_sd`.
const REACH: f64 = 0.5;
/// A rough search is usually enough to show that the rule is out of reach, so these go in turn.
const TOLERANCES: [f64; 3] = [0.05, 2e-3, 1e-5];

pub(super) fn are_ever_true_together(
    surface: &EvidenceSurface<'_>,
    priors: &PriorBox,
    rule: &Rule,
) -> bool {
    let is_ever_true = |evidence: &Evidence| verdict::of(evidence, priors, rule) != Verdict::Fails;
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
    for peak in grid_peaks(&heights, surface.columns(), 0.0).iter().take(MOST_PEAKS) {
        let (start, bounds) = (surface.point_of_node(peak.node), surface.bounds());
        let [first, second] = Trait::BOTH.map(|side| {
            bounds[side].map(|end| end.clamp(start[side] - REACH, start[side] + REACH))
        });
        let steepest = (peak.ceiling - peak.height) / surface.gap_beside(peak.node);
        for tolerance in TOLERANCES {
            let least_along = |a| minimise(|b| depth([a, b]), second, tolerance).value;
            if minimise(least_along, first, tolerance).value > steepest * tolerance {
                break;
            }
        }
    }
    is_found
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
