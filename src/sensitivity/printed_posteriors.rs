//! Posteriors that somebody else computed and printed, moved to other priors.
//!
//! A printed number stands for an interval, and a column that was not printed for anything from 0
//! to 1. The five intervals, with a sum of 1, make a convex set. Every posterior under new priors
//! is a ratio of linear functions on that set, so its extremes lie at the set's corners.

use super::choice::Choice;
use super::prior_box::PriorBox;
use super::window::Window;
use super::{Hypothesis, LnPriors, Posterior, Ranged, Rule, Sensitivity, Verdict};
use crate::sums::Evidence;

/// An interval narrower than this is the error of floating point, and not of printing.
const EXACT: f64 = 1e-12;
/// Rounding below this changes no digit that a report prints.
pub const NOTICEABLE_ROUNDING: f64 = 1e-6;
/// Evidence is measured against H0, so an H0 of 0 counts as this. No double is as small.
const LN_NEGLIGIBLE: f64 = -1_000.0;
/// Posteriors that were cut short and not rounded may miss a sum of 1 by this much more.
const SUM_TOLERANCE: f64 = 0.025;

/// One probability as a table gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PrintedProbability {
    /// Such as 0.81, which stands for 0.805 to 0.815.
    Rounded {
        value: f64,
        bounds: [f64; 2],
    },
    /// Such as `<0.001`.
    Between([f64; 2]),
    Absent,
}

impl PrintedProbability {
    /// How far the true value may lie from the one that is used.
    pub fn rounding(self) -> f64 {
        match self {
            Self::Rounded { value, bounds: [low, high] } => (value - low).max(high - value),
            Self::Between([low, high]) => (high - low) / 2.0,
            Self::Absent => 0.0,
        }
    }

    fn bounds(self) -> [f64; 2] {
        match self {
            Self::Rounded { bounds, .. } | Self::Between(bounds) => bounds,
            Self::Absent => [0.0, 1.0],
        }
    }
}

/// H0 to H4 of one comparison, with the priors that they were computed under.
#[derive(Clone, Debug)]
pub struct PrintedPosteriors {
    printed: [PrintedProbability; 5],
    ln_priors: LnPriors,
}

impl PrintedPosteriors {
    /// The error is the sum of the printed numbers, when no rounding explains why it is not 1.
    pub fn new(printed: [PrintedProbability; 5], priors: [f64; 3]) -> Result<Self, f64> {
        let posteriors = Self { printed, ln_priors: priors.map(f64::ln) };
        let [least, most] =
            [0, 1].map(|end| printed.iter().map(|it| it.bounds()[end]).sum::<f64>());
        if least > 1.0 + SUM_TOLERANCE || most < 1.0 - SUM_TOLERANCE {
            return Err(posteriors.likeliest().iter().sum());
        }
        Ok(posteriors)
    }

    /// The hypotheses of which only bounds are known. A single absent one follows from the rest.
    pub fn unknown(&self) -> Vec<Hypothesis> {
        let is_absent = |it: &Hypothesis| self.printed[*it as usize] == PrintedProbability::Absent;
        let absent: Vec<Hypothesis> = Hypothesis::ALL.into_iter().filter(is_absent).collect();
        if absent.len() > 1 { absent } else { Vec::new() }
    }

    /// The verdict if the printed numbers were exact, to tell whether their bounds decided it.
    pub fn verdict_as_printed(&self, choice: &Choice) -> Verdict {
        choice.weigh(self.evidence(self.likeliest(), 0)).verdict()
    }

    /// The ranges and the verdict cover every prior, and every value that would be printed so.
    pub fn weigh(&self, choice: &Choice, variants: usize) -> Sensitivity {
        let likeliest = self.likeliest();
        let mut whole = choice.weigh(self.evidence(likeliest, variants));
        let corners: Vec<Evidence> =
            self.corners().into_iter().map(|corner| self.evidence(corner, variants)).collect();
        if !corners.is_empty() {
            whole = widened(whole, &corners, choice.rule());
        }
        // With H4 printed as 1, a tipping point would come from nothing but the stand-in for H0.
        if likeliest[..4] == [0.0; 4] && whole.window.low < LN_NEGLIGIBLE / 2.0 {
            whole.window.low = f64::NEG_INFINITY;
        }
        let unknown = self.unknown();
        for &hypothesis in &unknown {
            whole.declared[hypothesis as usize] = f64::NAN;
        }
        if unknown.contains(&Hypothesis::H3) {
            whole.log10_odds.value = f64::NAN;
        }
        whole.is_rounded = self.printed.iter().any(|it| it.rounding() > NOTICEABLE_ROUNDING);
        whole.has_sums = unknown.is_empty()
            && matches!(self.printed[0], PrintedProbability::Rounded { value, .. } if value > 0.0);
        whole
    }

    /// The middle of each interval. Absent hypotheses share equally what the others leave.
    fn likeliest(&self) -> [f64; 5] {
        let values = self.printed.map(|printed| match printed {
            PrintedProbability::Rounded { value, .. } => Some(value),
            PrintedProbability::Between([low, high]) => Some(f64::midpoint(low, high)),
            PrintedProbability::Absent => None,
        });
        let left = (1.0 - values.iter().flatten().sum::<f64>()).max(0.0);
        let absent = values.iter().filter(|value| value.is_none()).count();
        values.map(|value| value.unwrap_or(left / absent as f64))
    }

    /// At a corner, four probabilities are at an end of their intervals and the fifth makes up 1.
    /// Numbers that were printed in full have none.
    fn corners(&self) -> Vec<[f64; 5]> {
        let bounds = self.printed.map(PrintedProbability::bounds);
        if bounds.iter().all(|[low, high]| high - low < EXACT) {
            return Vec::new();
        }
        let at_ends =
            |ends: usize| -> [f64; 5] { std::array::from_fn(|k| bounds[k][ends >> k & 1]) };
        let mut corners = Vec::new();
        for (free, [low, high]) in bounds.into_iter().enumerate() {
            for mut corner in (0..32).filter(|ends| ends >> free & 1 == 0).map(at_ends) {
                corner[free] = 0.0;
                let rest = 1.0 - corner.iter().sum::<f64>();
                if (low - EXACT..=high + EXACT).contains(&rest) {
                    corner[free] = rest.clamp(low, high);
                    corners.push(corner);
                }
            }
        }
        // Where the intervals narrowly miss a sum of 1, only the ratios between them are used.
        if corners.is_empty() {
            corners.extend((0..32).map(at_ends));
        }
        corners
    }

    /// Divides each posterior by its old prior weight.
    fn evidence(&self, posteriors: [f64; 5], variants: usize) -> Evidence {
        let [h0, h1, h2, h3, h4] = posteriors.map(f64::ln);
        let ([p1, p2, p12], h0) = (self.ln_priors, h0.max(LN_NEGLIGIBLE));
        Evidence::new(variants, [h1 - p1, h2 - p2, h3 - p1 - p2, h4 - p12].map(|ln| ln - h0))
    }
}

fn widened(mut whole: Sensitivity, corners: &[Evidence], rule: &Rule) -> Sensitivity {
    let cover = |[min, max]: [f64; 2], other: Ranged| [min.min(other.min), max.max(other.max)];
    let mut extremes = Hypothesis::ALL.map(|it| cover([f64::NAN; 2], whole.posterior(it)));
    let mut odds = cover([f64::NAN; 2], whole.log10_odds);
    for &evidence in corners {
        let corner = Sensitivity::in_box(evidence, whole.priors, rule);
        extremes = Hypothesis::ALL.map(|it| cover(extremes[it as usize], corner.posterior(it)));
        odds = cover(odds, corner.log10_odds);
        whole.has_joint_signal |= corner.has_joint_signal;
        if corner.verdict != whole.verdict {
            whole.verdict = Verdict::PriorSensitive;
        }
    }
    if whole.verdict == Verdict::Fails && may_hold_between(corners, &whole.priors, rule) {
        whole.verdict = Verdict::PriorSensitive;
    }
    let [h0, h1, h2, h3, h4] = extremes;
    let log10_odds = Ranged::new(whole.log10_odds.value, odds);
    Sensitivity { h4, searched: Some(Box::new([h0, h1, h2, h3])), log10_odds, ..whole }
}

/// A rule of several conditions can be false at every corner and yet true between them. That is
/// ruled out if no p12 suits all the conditions, even when each may have its own best corner.
fn may_hold_between(corners: &[Evidence], priors: &PriorBox, rule: &Rule) -> bool {
    let join = |a: Window, b: Window| Window { low: a.low.min(b.low), high: a.high.max(b.high) };
    rule.conditions.len() > 1
        && priors.corners().any(|ln_priors| {
            let widest = rule.conditions.iter().map(|condition| {
                let windows =
                    corners.iter().map(|it| condition.window(it, &Posterior::new(it, ln_priors)));
                windows.filter(|it| *it != Window::NEVER).reduce(join).unwrap_or(Window::NEVER)
            });
            widest.fold(Window::ALWAYS, Window::intersect).meets(priors.bounds(2))
        })
}
