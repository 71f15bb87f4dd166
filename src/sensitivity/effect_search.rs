//! Extremes over `effect_sd`. It changes the Bayes factors themselves, so unlike the
//! priors it has no corners to try: each extreme is bracketed on a grid and then refined.

use foldhash::HashMap;

use super::posterior::from_logit;
use super::prior_box::PriorBox;
use super::rule::Condition;
use super::{Posterior, Ranged, Rule, Sensitivity, Verdict};
use crate::numeric::minimise;
use crate::sums::Evidence;

/// In ln effect_sd. A Bayes factor's peak is about one unit wide.
const GRID_STEP: f64 = 0.2;
const MOST_GRID_STEPS: f64 = 32.0;
const PEAKS_REFINED: usize = 3;
/// In ln effect_sd. An extreme is flat, so its value is good to about the square of this.
const TOLERANCE: f64 = 1e-5;

/// ln effect_sd of each trait.
type Point = [f64; 2];

/// The least and the most that any `effect_sd` and any priors in their ranges give.
#[derive(Clone, Copy, Debug)]
pub struct EffectExtremes {
    pub(super) probabilities: [[f64; 2]; 5],
    pub(super) log10_odds: [f64; 2],
    pub(super) has_joint_signal: bool,
    pub(super) verdict: Verdict,
}

impl EffectExtremes {
    /// `declared` is the result at the declared values of `effect_sd`.
    pub fn widen(&self, declared: Sensitivity) -> Sensitivity {
        let [h0, h1, h2, h3, h4] = self.probabilities;
        let odds = declared.log10_odds;
        Sensitivity {
            h4,
            searched: Some(Box::new([h0, h1, h2, h3])),
            log10_odds: if odds.value.is_nan() {
                odds
            } else {
                Ranged::new(odds.value, self.log10_odds)
            },
            verdict: if self.verdict == declared.verdict {
                self.verdict
            } else {
                Verdict::PriorSensitive
            },
            has_joint_signal: declared.has_joint_signal || self.has_joint_signal,
            ..declared
        }
    }
}

pub(super) fn widen(
    declared: Sensitivity,
    rule: &Rule,
    bounds: [[f64; 2]; 2],
    evidence_at: impl FnMut([f64; 2]) -> Evidence,
) -> Sensitivity {
    let mut search = Search::new(declared.priors, bounds, evidence_at);
    let extremes = EffectExtremes {
        probabilities: std::array::from_fn(|k| {
            search
                .extremes(|posterior| posterior.logit(|other| other == k))
                .map(|logit| from_logit(logit)[1])
        }),
        log10_odds: search.extremes(Posterior::log10_odds),
        has_joint_signal: declared.has_joint_signal
            || search.extremes(|posterior| posterior.logit(|k| k >= 3))[1] >= 0.0,
        verdict: search.verdict(rule, declared.verdict),
    };
    extremes.widen(declared)
}

pub(super) fn verdict(
    priors: PriorBox,
    rule: &Rule,
    bounds: [[f64; 2]; 2],
    mut evidence_at: impl FnMut([f64; 2]) -> Evidence,
) -> Verdict {
    let middle = evidence_at(bounds.map(|[low, high]| (low * high).sqrt()));
    let there = Sensitivity::in_box(middle, priors, rule).verdict;
    Search::new(priors, bounds, evidence_at).verdict(rule, there)
}

fn grid([low, high]: [f64; 2]) -> Vec<f64> {
    if low == high {
        return vec![low];
    }
    let steps = ((high - low) / GRID_STEP).ceil().clamp(4.0, MOST_GRID_STEPS);
    (0..=steps as u32).map(|step| low + (high - low) * f64::from(step) / steps).collect()
}

struct Search<F> {
    axes: [Vec<f64>; 2],
    priors: PriorBox,
    evidence_at: F,
    visited: HashMap<[u64; 2], Evidence>,
}

impl<F: FnMut([f64; 2]) -> Evidence> Search<F> {
    fn new(priors: PriorBox, bounds: [[f64; 2]; 2], evidence_at: F) -> Self {
        let axes = bounds.map(|bounds| grid(bounds.map(f64::ln)));
        Self { axes, priors, evidence_at, visited: HashMap::default() }
    }

    fn extremes(&mut self, ratio: impl Fn(&Posterior) -> f64) -> [f64; 2] {
        let priors = self.priors;
        [
            -self.highest(|evidence| -priors.extremes(evidence, &ratio)[0]),
            self.highest(|evidence| priors.extremes(evidence, &ratio)[1]),
        ]
    }

    /// Climbs towards whatever would contradict the `declared` verdict, and asks at each point visited.
    fn verdict(&mut self, rule: &Rule, declared: Verdict) -> Verdict {
        let priors = self.priors;
        let tightest = |evidence: &Evidence, end: usize| {
            let margin = |condition: &Condition| {
                priors.extremes(evidence, |posterior| condition.margin(posterior.ln_weights()))[end]
            };
            rule.conditions.iter().map(margin).fold(f64::INFINITY, f64::min)
        };
        match declared {
            Verdict::PriorSensitive => return declared,
            Verdict::Holds => self.highest(|evidence| -tightest(evidence, 0)),
            Verdict::Fails => self.highest(|evidence| tightest(evidence, 1)),
        };
        let agrees =
            |evidence: &Evidence| Sensitivity::in_box(*evidence, priors, rule).verdict == declared;
        if self.visited.values().all(agrees) { declared } else { Verdict::PriorSensitive }
    }

    fn highest(&mut self, objective: impl Fn(&Evidence) -> f64) -> f64 {
        let [rows, columns] = self.axes.each_ref().map(Vec::len);
        let cells = || (0..rows).flat_map(|row| (0..columns).map(move |column| [row, column]));
        let heights: Vec<f64> =
            cells().map(|cell| objective(&self.evidence(self.point(cell)))).collect();
        let height = |[row, column]: [usize; 2]| heights[row * columns + column];
        let is_peak = |&[row, column]: &[usize; 2]| {
            let beside = [
                [row.saturating_sub(1), column],
                [(row + 1).min(rows - 1), column],
                [row, column.saturating_sub(1)],
                [row, (column + 1).min(columns - 1)],
            ];
            beside.into_iter().all(|neighbour| height(neighbour) <= height([row, column]))
        };
        let mut peaks: Vec<[usize; 2]> = cells().filter(is_peak).collect();
        peaks.sort_by(|&a, &b| height(b).total_cmp(&height(a)));
        peaks
            .into_iter()
            .take(PEAKS_REFINED)
            .map(|peak| self.climb(self.point(peak), &objective))
            .fold(f64::NEG_INFINITY, f64::max)
    }

    /// One axis at a time, which converges fast because the traits' effects barely interact.
    fn climb(&mut self, mut point: Point, objective: &impl Fn(&Evidence) -> f64) -> f64 {
        let mut height = objective(&self.evidence(point));
        let free: Vec<usize> = (0..2).filter(|&axis| self.axes[axis].len() > 1).collect();
        let rounds = if free.len() == 2 { 30 } else { 1 };
        for _ in 0..rounds {
            let before = height;
            for &axis in &free {
                let grid = &self.axes[axis];
                let (step, [first, last]) = (grid[1] - grid[0], [grid[0], grid[grid.len() - 1]]);
                let mut depth = |at: f64| {
                    let mut moved = point;
                    moved[axis] = at;
                    -objective(&self.evidence(moved))
                };
                let inward =
                    point[axis].clamp(first + TOLERANCE.min(step), last - TOLERANCE.min(step));
                if !height.is_finite() || (inward != point[axis] && -depth(inward) <= height) {
                    continue;
                }
                let found = minimise(
                    depth,
                    [first.max(point[axis] - step), last.min(point[axis] + step)],
                    TOLERANCE,
                );
                if -found.value > height {
                    (point[axis], height) = (found.at, -found.value);
                }
            }
            if !height.is_finite() || height - before < 1e-9 {
                break;
            }
        }
        height
    }

    fn point(&self, cell: [usize; 2]) -> Point {
        [self.axes[0][cell[0]], self.axes[1][cell[1]]]
    }

    fn evidence(&mut self, point: Point) -> Evidence {
        *self
            .visited
            .entry(point.map(f64::to_bits))
            .or_insert_with(|| (self.evidence_at)(point.map(f64::exp)))
    }
}
