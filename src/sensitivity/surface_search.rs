//! Extremes over `effect_sd` for a large scan, on a surface that stands in for the evidence sums.
//!
//! Every number that is wanted is a ratio of two sums of weights. Each is bracketed on the
//! surface's nodes, and then climbed. Where the surface is not accurate enough for the ratio, the
//! climb is finished on the exact sums.

use std::f64::consts::LN_10;

use super::climb::{Summit, climb};
use super::effect_search::{self, EffectExtremes};
use super::posterior::{LnPriors, from_logit};
use super::prior_box::PriorBox;
use super::{Rule, Verdict};
use crate::per_trait::PerTrait;
use crate::sums::{Derivatives, Evidence, EvidenceSurface, SurfacePoint};

/// In ln effect_sd, between the nodes that are scanned. A Bayes factor's peak is about one unit wide.
const WIDEST_GAP: f64 = 0.3;
const PEAKS_CLIMBED: usize = 3;
/// A peak among the nodes is climbed if it is within this factor of the highest.
const RIVAL_PEAK: f64 = 2.0;
/// Relative. Extremes are promised to 1e-6, and a surface's own estimate of its error is cautious.
const TOLERANCE: f64 = 5e-7;
/// A surface with a larger error does not even show which way to climb.
const LEAST_USEFUL: f64 = 3e-3;

/// What the ln of a ratio is wanted for, which sets how accurate it must be.
#[derive(Clone, Copy)]
enum Use {
    /// As the log odds of a probability, times this sign.
    Probability(f64),
    Log,
    Sign,
}

impl Use {
    fn tolerance(self, ln_ratio: f64) -> f64 {
        match self {
            // Near 1 a probability hardly moves, and under 1e-320 it is printed as 0.
            Self::Probability(sign) if sign * ln_ratio < -760.0 => 1.0,
            Self::Probability(sign) => (TOLERANCE * (1.0 + (sign * ln_ratio).exp())).min(1.0),
            Self::Log => TOLERANCE * (ln_ratio.abs() / 4.0).max(1.0),
            Self::Sign => (ln_ratio.abs() / 10.0).max(TOLERANCE),
        }
    }
}

/// Σ aₖ·Wₖ over Σ bₖ·Wₖ, as a and b.
type Ratio = [[f64; 5]; 2];

pub(super) fn extremes(
    surface: &EvidenceSurface<'_>,
    priors: PriorBox,
    rule: &Rule,
) -> Option<EffectExtremes> {
    let mut search = Search::new(surface, priors);
    // Each hypothesis gains from the priors in its own weight and loses from the others.
    let favourable = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1]];
    let mut range = |ratio: Ratio, ends: [usize; 3], wanted: Use| {
        let corner = |flip: usize| std::array::from_fn(|k| priors.bounds(k)[ends[k] ^ flip]);
        [search.lowest(ratio, corner(1), wanted), search.highest(ratio, corner(0), wanted)]
    };
    let probabilities: [[f64; 2]; 5] = std::array::from_fn(|k| {
        range(odds_of(|own| own == k), favourable[k], Use::Probability(1.0))
            .map(|logit| from_logit(logit)[1])
    });
    let h4_over_h3 = [[0.0, 0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0, 0.0]];
    let log10_odds = range(h4_over_h3, favourable[4], Use::Log).map(|ln| ln / LN_10);
    let [.., [_, most_h3], [_, most_h4]] = probabilities;
    let has_joint_signal = most_h3.max(most_h4) >= 0.5
        || (most_h3 + most_h4 >= 0.5
            && priors
                .corners()
                .any(|corner| search.highest(odds_of(|k| k >= 3), corner, Use::Sign) >= 0.0));
    let verdict = search.verdict(rule);
    search.is_settled.then_some(EffectExtremes {
        probabilities,
        log10_odds,
        has_joint_signal,
        verdict,
    })
}

pub(super) fn verdict(
    surface: &EvidenceSurface<'_>,
    priors: PriorBox,
    rule: &Rule,
) -> Option<Verdict> {
    let mut search = Search::new(surface, priors);
    let verdict = search.verdict(rule);
    search.is_settled.then_some(verdict)
}

fn odds_of(is_wanted: impl Fn(usize) -> bool) -> Ratio {
    [true, false].map(|side| std::array::from_fn(|k| f64::from(is_wanted(k) == side)))
}

/// The ln prior of each hypothesis's configurations.
fn ln_prior_weights([p1, p2, p12]: LnPriors) -> [f64; 5] {
    [0.0, p1, p2, p1 + p2, p12]
}

struct Search<'a> {
    surface: &'a EvidenceSurface<'a>,
    priors: PriorBox,
    /// The points of the nodes that are scanned.
    axes: PerTrait<Vec<f64>>,
    /// At each of those nodes, row by row, the weights at the declared priors over their largest.
    weights: Vec<[f64; 5]>,
    /// Most climbs start from the same few nodes.
    starts: Vec<(usize, [Derivatives; 4])>,
    exact_points: Vec<SurfacePoint>,
    /// False once a climb has failed, after which no result can be used.
    is_settled: bool,
}

impl<'a> Search<'a> {
    fn new(surface: &'a EvidenceSurface<'a>, priors: PriorBox) -> Self {
        let nodes = surface.nodes();
        let [rows, columns] = [0, 1].map(|side| thinned(nodes[side], surface.half_widths[side]));
        let declared = ln_prior_weights(priors.values());
        let mut weights = Vec::with_capacity(rows.len() * columns.len());
        for &row in &rows {
            for &column in &columns {
                let sums = surface.at_node([row, column]);
                let ln: [f64; 5] =
                    std::array::from_fn(|k| if k == 0 { 0.0 } else { declared[k] + sums[k - 1] });
                let top = ln.into_iter().fold(0.0, f64::max);
                weights.push(ln.map(|ln| (ln - top).max(-700.0).exp()));
            }
        }
        let points =
            |side: usize, picked: &[usize]| picked.iter().map(|&it| nodes[side][it]).collect();
        Self {
            surface,
            priors,
            axes: [points(0, &rows), points(1, &columns)],
            weights,
            starts: Vec::new(),
            exact_points: Vec::new(),
            is_settled: true,
        }
    }

    fn verdict(&mut self, rule: &Rule) -> Verdict {
        let priors = self.priors;
        let mut all_hold = true;
        for condition in &rule.conditions {
            let coefficients = condition.coefficients();
            let ratio: Ratio = [1.0, -1.0].map(|sign| coefficients.map(|it| (sign * it).max(0.0)));
            // No weight is zero on a surface, so a side without one is smaller than the other.
            let [above, below] = ratio.map(|side| side.iter().any(|&it| it > 0.0));
            let holds = if above && below {
                priors.corners().all(|corner| self.lowest(ratio, corner, Use::Sign) > 0.0)
            } else {
                above || (!below && condition.allows_equal)
            };
            let is_true_somewhere = holds
                || (above && priors.corners().any(|it| self.highest(ratio, it, Use::Sign) > 0.0));
            if !is_true_somewhere {
                return Verdict::Fails;
            }
            all_hold &= holds;
        }
        if all_hold {
            return Verdict::Holds;
        } else if rule.conditions.len() == 1 {
            return Verdict::PriorSensitive;
        }
        // Each condition is true somewhere, but they may never be true together.
        let widths = self.surface.half_widths;
        let bounds = widths.map(|width| [(-width).exp(), width.exp()]);
        effect_search::verdict(priors, rule, bounds, |effect_sds| {
            let scaled = |side: usize| effect_sds[side].ln() / widths[side].max(f64::MIN_POSITIVE);
            self.surface.evidence([scaled(0), scaled(1)], TOLERANCE).unwrap_or_else(|| {
                self.is_settled = false;
                Evidence::new(1, [0.0; 4])
            })
        })
    }

    fn lowest(&mut self, [above, below]: Ratio, corner: LnPriors, wanted: Use) -> f64 {
        let wanted =
            if let Use::Probability(sign) = wanted { Use::Probability(-sign) } else { wanted };
        -self.highest([below, above], corner, wanted)
    }

    /// The largest ln of the ratio, at these priors.
    fn highest(&mut self, ratio: Ratio, corner: LnPriors, wanted: Use) -> f64 {
        let (ln_priors, declared) =
            (ln_prior_weights(corner), ln_prior_weights(self.priors.values()));
        let changes: [f64; 5] = std::array::from_fn(|k| (ln_priors[k] - declared[k]).exp());
        let scaled = ratio.map(|side| std::array::from_fn::<_, 5, _>(|k| side[k] * changes[k]));
        let height = |weights: &[f64; 5]| {
            let [above, below] =
                scaled.map(|side| (0..5).map(|k| side[k] * weights[k]).sum::<f64>());
            above / below
        };
        let heights: Vec<f64> = self.weights.iter().map(height).collect();
        let objective = |sums: &[Derivatives; 4]| ln_ratio(ratio, ln_priors, sums);
        let columns = self.axes[1].len();
        let mut best = f64::NEG_INFINITY;
        for node in peaks(&heights, columns) {
            let point = [self.axes[0][node / columns], self.axes[1][node % columns]];
            let known = self.starts.iter().position(|(own, _)| *own == node).unwrap_or_else(|| {
                self.starts.push((node, self.surface.at(point)));
                self.starts.len() - 1
            });
            let start = objective(&self.starts[known].1);
            let tolerance = |height| wanted.tolerance(height);
            let mut summit = Some(Summit { point, there: start, height: start.value });
            if start.error < LEAST_USEFUL.max(tolerance(start.value)) {
                summit = climb(point, start, tolerance, |at| Some(objective(&self.surface.at(at))));
            }
            if let Some(rough) = summit.take_if(|it| !self.is_accurate(it, tolerance(it.height))) {
                let exact = |at| Some(objective(&(self.surface.exact)(at)?));
                let point = self.nearby_exact_point(rough.point);
                summit = exact(point).and_then(|there| climb(point, there, tolerance, exact));
                self.exact_points.extend(summit.as_ref().map(|summit| summit.point));
            }
            best = best.max(summit.as_ref().map_or(f64::NAN, |summit| summit.height));
            self.is_settled &= summit.is_some_and(|summit| summit.height.is_finite());
        }
        self.is_settled &= best.is_finite();
        best
    }

    /// H4 and the odds often peak at almost the same point, and exact factors are remembered.
    fn nearby_exact_point(&self, point: SurfacePoint) -> SurfacePoint {
        [0, 1].map(|side| {
            let is_near =
                |known: &f64| (known - point[side]).abs() < 1e-3 && point[side].abs() < 1.0;
            self.exact_points.iter().map(|known| known[side]).find(is_near).unwrap_or(point[side])
        })
    }

    /// A corner is a node, where the surface is exact. It is the summit if the ground rises into it
    /// by more than the error of a slope, which is the value's times the square of the degree.
    fn is_accurate(&self, Summit { point, there, .. }: &Summit, tolerance: f64) -> bool {
        let rises_to_edge = |side: usize| {
            let nodes = self.surface.nodes()[side].len() as f64;
            let slope = point[side] * there.slopes[side];
            nodes == 1.0 || (point[side].abs() == 1.0 && slope > there.error * nodes * nodes)
        };
        there.error < tolerance || (rises_to_edge(0) && rises_to_edge(1))
    }
}

/// The first node, the last, and enough between them.
fn thinned(points: &[f64], half_width: f64) -> Vec<usize> {
    let widest = (WIDEST_GAP / half_width).min(0.5);
    let mut picked = vec![0];
    for node in 1..points.len() {
        let last = points[picked[picked.len() - 1]];
        if points.get(node + 1).is_none_or(|next| next - last > widest) {
            picked.push(node);
        }
    }
    picked
}

/// The nodes that are higher than those beside them, and high enough to matter.
fn peaks(heights: &[f64], columns: usize) -> Vec<usize> {
    let least = heights.iter().copied().fold(0.0, f64::max) / RIVAL_PEAK;
    // On level ground only the first node counts.
    let is_peak = |&node: &usize| {
        let (own, column) = (heights[node], node % columns);
        own >= least
            && (column == 0 || heights[node - 1] < own)
            && (node < columns || heights[node - columns] < own)
            && (column + 1 == columns || heights[node + 1] <= own)
            && heights.get(node + columns).is_none_or(|&next| next <= own)
    };
    let mut peaks: Vec<usize> = (0..heights.len()).filter(is_peak).collect();
    peaks.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
    peaks.truncate(PEAKS_CLIMBED);
    peaks
}

fn ln_ratio(ratio: Ratio, ln_priors: [f64; 5], sums: &[Derivatives; 4]) -> Derivatives {
    let [above, below] = ratio.map(|factors| ln_sum(factors, ln_priors, sums));
    Derivatives {
        value: above.value - below.value,
        slopes: [0, 1].map(|side| above.slopes[side] - below.slopes[side]),
        curvatures: [0, 1].map(|side| above.curvatures[side] - below.curvatures[side]),
        cross: above.cross - below.cross,
        error: above.error + below.error,
    }
}

/// ln Σ factorₖ·Wₖ. Its slope is the mean of the terms' slopes, each weighted by its share, and its
/// curvature is their mean curvature plus the variance of their slopes.
fn ln_sum(factors: [f64; 5], ln_priors: [f64; 5], sums: &[Derivatives; 4]) -> Derivatives {
    let term = |k: usize| if k == 0 { Derivatives::default() } else { sums[k - 1] };
    let used = (0..5).filter(|&k| factors[k] > 0.0);
    let top = used.clone().map(|k| ln_priors[k] + term(k).value).fold(f64::NEG_INFINITY, f64::max);
    let mut total = Derivatives::default();
    for k in used {
        let Derivatives { value, slopes, curvatures, cross, error } = term(k);
        let weight = factors[k] * (ln_priors[k] + value - top).exp();
        total.value += weight;
        total.error += weight * error;
        total.cross += weight * (cross + slopes[0] * slopes[1]);
        for side in 0..2 {
            total.slopes[side] += weight * slopes[side];
            total.curvatures[side] += weight * (curvatures[side] + slopes[side].powi(2));
        }
    }
    let slopes = total.slopes.map(|slope| slope / total.value);
    Derivatives {
        value: top + total.value.ln(),
        slopes,
        curvatures: [0, 1].map(|side| total.curvatures[side] / total.value - slopes[side].powi(2)),
        cross: total.cross / total.value - slopes[0] * slopes[1],
        error: total.error / total.value,
    }
}
