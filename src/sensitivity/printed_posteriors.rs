//! Posteriors that somebody else computed and printed, moved to other priors.
//!
//! A printed number stands for an interval, and a column that was not printed for anything from 0
//! to 1. The five intervals, with a sum of 1, make a convex set. Every posterior under new priors
//! is a ratio of linear functions on that set, so its extremes lie at the set's corners.

use std::f64::consts::LN_10;

use super::choice::Choice;
use super::prior_box::PriorBox;
use super::window::Window;
use super::{Hypothesis, LnPriors, Posterior, Rule, Sensitivity, Verdict};
use crate::sums::Evidence;

/// An interval narrower than this is the error of floating point, and not of printing.
const EXACT: f64 = 1e-12;
/// Rounding below this changes no digit that a report prints.
pub const NOTICEABLE_ROUNDING: f64 = 1e-6;
/// Evidence is measured against H0, so an H0 of 0 counts as this. No double is as small.
const LN_NEGLIGIBLE: f64 = -1_000.0;
/// Posteriors that were cut short and not rounded may miss a sum of 1 by this much more.
const SUM_TOLERANCE: f64 = 0.025;
/// Neither a tie nor the error of floating point moves a condition by this much.
const CLEAR_MARGIN: f64 = 1e-6;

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
        choice.verdict(&self.evidence(self.likeliest(), 0))
    }

    /// The ranges and the verdict cover every prior, and every value that would be printed so.
    pub fn weigh(&self, choice: &Choice, variants: usize) -> Sensitivity {
        let likeliest = self.likeliest();
        let mut whole = choice.weigh(self.evidence(likeliest, variants));
        let corners = self.corners();
        if !corners.is_empty() {
            self.widen(&mut whole, &corners, choice);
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

    /// Makes the ranges and the verdict cover each of these corners, under each corner of the priors.
    fn widen(&self, whole: &mut Sensitivity, corners: &[[f64; 5]], choice: &Choice) {
        let moved = self.moved(corners, &whole.priors);
        let mut extremes = whole.declared.map(|value| [value; 2]);
        for posteriors in &moved {
            for ([min, max], value) in extremes.iter_mut().zip(posteriors) {
                (*min, *max) = (min.min(*value), max.max(*value));
            }
            // Round numbers often add up to exactly a half.
            whole.has_joint_signal |= posteriors[3] + posteriors[4] >= 0.5 - EXACT;
        }
        // The printed numbers need not sum to 1, and so may lie just outside the corners.
        let [h0, h1, h2, h3, h4] = Hypothesis::ALL.map(|hypothesis| {
            let (own, [min, max]) = (whole.posterior(hypothesis), extremes[hypothesis as usize]);
            [min.min(own.min), max.max(own.max)]
        });
        (whole.searched, whole.h4) = (Some(Box::new([h0, h1, h2, h3])), h4);

        // The odds may pass the largest double, so they are found in logarithms.
        let ln_prior_odds = |[p1, p2, p12]: LnPriors| p12 - p1 - p2;
        let [least, most] =
            whole.priors.least_and_most_for(Hypothesis::H4 as usize).map(ln_prior_odds);
        let odds = &mut whole.log10_odds;
        for [.., h3, h4] in corners {
            let ln_ratio = h4.ln() - h3.ln() - ln_prior_odds(self.ln_priors);
            odds.min = odds.min.min((ln_ratio + least) / LN_10);
            odds.max = odds.max.max((ln_ratio + most) / LN_10);
        }

        if clear_verdict(&moved, choice.rule()) != Some(whole.verdict) {
            let corners: Vec<Evidence> = corners.iter().map(|&it| self.evidence(it, 0)).collect();
            if corners.iter().any(|corner| choice.verdict(corner) != whole.verdict)
                || (whole.verdict == Verdict::Fails
                    && may_hold_between(&corners, &whole.priors, choice.rule()))
            {
                whole.verdict = Verdict::PriorSensitive;
            }
        }
    }

    /// H0 to H4 at each of these corners, under each corner of the priors. Each posterior is
    /// multiplied by its new prior weight over its old one, and the five are scaled to sum to 1.
    fn moved(&self, corners: &[[f64; 5]], priors: &PriorBox) -> Vec<[f64; 5]> {
        let mut moved = Vec::with_capacity(2 * corners.len());
        for ln_priors in priors.corners() {
            let [p1, p2, p12] = std::array::from_fn(|k| (ln_priors[k] - self.ln_priors[k]).exp());
            for &[h0, h1, h2, h3, h4] in corners {
                let weights = [h0, h1 * p1, h2 * p2, h3 * p1 * p2, h4 * p12];
                let total: f64 = weights.iter().sum();
                moved.push(weights.map(|weight| weight / total));
            }
        }
        moved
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
        let mut corners = Vec::with_capacity(32);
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

/// The verdict, if every condition is clearly true at all of these posteriors, or one is clearly
/// false at all of them. That settles most rows at a tenth of the cost of an exact verdict.
fn clear_verdict(moved: &[[f64; 5]], rule: &Rule) -> Option<Verdict> {
    let mut verdict = Some(Verdict::Holds);
    for condition in &rule.conditions {
        let coefficients = condition.coefficients();
        let margin = |posteriors: &[f64; 5]| -> f64 {
            coefficients.iter().zip(posteriors).map(|(c, posterior)| c * posterior).sum()
        };
        if moved.iter().all(|it| margin(it) < -CLEAR_MARGIN) {
            return Some(Verdict::Fails);
        }
        if !moved.iter().all(|it| margin(it) > CLEAR_MARGIN) {
            verdict = None;
        }
    }
    verdict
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
