//! Evidence × prior ranges × rule gives extremes, a tipping point and a verdict.

mod choice;
mod climb;
mod conjunction;
mod effect_search;
mod grid_peaks;
mod posterior;
mod printed_posteriors;
mod prior_box;
mod rule;
mod rule_parser;
#[cfg(test)]
mod tests;
mod verdict;
mod weight_ratio;
mod window;

use serde::{Deserialize, Serialize};

pub use choice::Choice;
pub use effect_search::EffectExtremes;
pub use posterior::{Hypothesis, LnPriors, Posterior};
pub use printed_posteriors::{NOTICEABLE_ROUNDING, PrintedPosteriors, PrintedProbability};
use prior_box::PriorBox;
pub use rule::Rule;
pub use verdict::Verdict;
use window::Window;

use crate::prior::Priors;
use crate::sums::Evidence;

/// A number at the declared priors, with its exact extremes over the declared ranges.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranged {
    /// At the declared values.
    pub value: f64,
    /// The least that any prior in the ranges gives.
    pub min: f64,
    /// The most that any prior in the ranges gives.
    pub max: f64,
}

impl Ranged {
    /// Widening to the value only absorbs rounding. NaN, for undefined odds, stays NaN.
    fn new(value: f64, [min, max]: [f64; 2]) -> Self {
        Self { value, min: min.min(value), max: max.max(value) }
    }
}

/// What one comparison concludes across every declared prior. Each posterior comes with its range.
///
/// ```
/// use coloc_report::{Evidence, Prior, Priors, Sensitivity, Verdict};
///
/// let evidence = Evidence::from_bayes_factors(&[20.0, 2.0, 1.0], &[15.0, 3.0, 1.0])?;
/// let priors = Priors::new(
///     Prior::new(0.01, "One variant in 100 affects the disease.")?,
///     Prior::new(0.02, "One variant in 50 affects expression.")?,
///     Prior::new(1e-3, "The span of earlier estimates.")?.with_range(1e-4, 5e-3)?,
/// )?;
/// let result = Sensitivity::new(evidence, &priors, &"H4/H3 > 9".parse()?);
///
/// let h4 = result.h4();
/// assert_eq!(format!("{:.3} ({:.3} to {:.3})", h4.value, h4.min, h4.max), "0.158 (0.018 to 0.484)");
/// assert_eq!(result.verdict(), Verdict::PriorSensitive);
/// assert_eq!(format!("{:.7}", result.tipping_point().unwrap()), "0.0007622");
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sensitivity {
    evidence: Evidence,
    priors: PriorBox,
    declared: [f64; 5],
    h4: [f64; 2],
    log10_odds: Ranged,
    /// H0 to H3 need storing only when a search over `effect_sd` found them.
    searched: Option<Box<[[f64; 2]; 4]>>,
    /// Where the rule is true, with p1 and p2 at their values.
    window: Window,
    verdict: Verdict,
    has_joint_signal: bool,
    /// False for published posteriors that fix only the ratios between the evidence sums.
    has_sums: bool,
    /// Whether it comes from published posteriors whose rounding widens its ranges.
    is_rounded: bool,
}

impl Sensitivity {
    /// Weighs the evidence under every prior in the ranges.
    pub fn new(evidence: Evidence, priors: &Priors, rule: &Rule) -> Self {
        Self::in_box(evidence, PriorBox::new(priors), rule)
    }

    fn in_box(evidence: Evidence, priors: PriorBox, rule: &Rule) -> Self {
        let declared = Posterior::new(&evidence, priors.values());
        // H4 and the odds rise with p12 and fall with p1 and p2, so two corners bound them.
        let at = |corner: LnPriors| {
            if priors.has_only_p12_range() {
                declared.with_ln_p12(&evidence, corner[2])
            } else {
                Posterior::new(&evidence, corner)
            }
        };
        let [least, most] = priors.least_and_most_for(Hypothesis::H4 as usize);
        let (least, most) = (at(least), at(most));
        let window = rule.window(&evidence, &declared);
        let [.., most_h3, most_h4] = most.probabilities();
        Self {
            declared: declared.probabilities(),
            h4: [least.h4(), most_h4],
            log10_odds: Ranged::new(declared.log10_odds(), [least.log10_odds(), most.log10_odds()]),
            searched: None,
            has_sums: true,
            is_rounded: false,
            window,
            verdict: verdict::decide(&evidence, &priors, rule, window),
            has_joint_signal: if priors.has_only_p12_range() {
                most_h3 + most_h4 >= 0.5
            } else {
                priors.corners().any(|corner| Posterior::new(&evidence, corner).joint() >= 0.5)
            },
            evidence,
            priors,
        }
    }

    /// With the extremes over the ranges of `effect_sd` too.
    pub(crate) fn widened(self, extremes: &EffectExtremes) -> Self {
        let [h0, h1, h2, h3, h4] = extremes.probabilities;
        let odds = self.log10_odds;
        let is_same_verdict = extremes.verdict == self.verdict;
        Self {
            h4,
            searched: Some(Box::new([h0, h1, h2, h3])),
            log10_odds: if odds.value.is_nan() {
                odds
            } else {
                Ranged::new(odds.value, extremes.log10_odds)
            },
            verdict: if is_same_verdict { self.verdict } else { Verdict::PriorSensitive },
            has_joint_signal: self.has_joint_signal || extremes.has_joint_signal,
            ..self
        }
    }

    /// The evidence sums, from which any other prior can be tried.
    pub fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    pub(crate) fn is_rounded(&self) -> bool {
        self.is_rounded
    }

    /// ln L1 to ln L4 as a table prints them: NaN where published posteriors do not fix them.
    #[inline]
    pub(crate) fn ln_sums(&self) -> [f64; 4] {
        if self.has_sums { self.evidence.ln_sums() } else { [f64::NAN; 4] }
    }

    /// The posterior probability of one hypothesis. Its value is NaN where a table of published
    /// posteriors gives only its range.
    pub fn posterior(&self, hypothesis: Hypothesis) -> Ranged {
        let k = hypothesis as usize;
        let extremes = match (hypothesis, &self.searched) {
            (Hypothesis::H4, _) => return self.h4(),
            (_, Some(searched)) => searched[k],
            (_, None) => {
                self.priors.extremes(&self.evidence, |posterior| posterior.probabilities()[k])
            }
        };
        Ranged::new(self.declared[k], extremes)
    }

    /// The posterior probability of one shared causal variant.
    #[inline]
    pub fn h4(&self) -> Ranged {
        Ranged::new(self.declared[Hypothesis::H4 as usize], self.h4)
    }

    /// log₁₀ of H4/H3: infinite when only H3 is impossible, and NaN when both are.
    pub fn log10_odds(&self) -> Ranged {
        self.log10_odds
    }

    /// Whether the rule is true for all, some or none of the priors in the ranges.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The most probable hypothesis at the declared values.
    pub fn leading(&self) -> Hypothesis {
        let likelier = |a: (Hypothesis, f64), b: (Hypothesis, f64)| if b.1 > a.1 { b } else { a };
        Hypothesis::ALL.into_iter().zip(self.declared).fold((Hypothesis::H0, 0.0), likelier).0
    }

    /// As [`Self::leading`], unless a hypothesis that a published table lacks might lead instead.
    #[inline]
    pub fn known_leading(&self) -> Option<Hypothesis> {
        let leading = self.leading();
        if self.has_sums {
            return Some(leading);
        }
        let known: f64 = self.declared.iter().filter(|it| !it.is_nan()).sum();
        (self.declared[leading as usize] > 1.0 - known).then_some(leading)
    }

    /// The lowest p12 at which the rule's truth changes, even outside the declared range.
    /// `None` if no p12 below 1 changes it.
    pub fn tipping_point(&self) -> Option<f64> {
        self.window.lowest_edge().filter(|&ln_p12| ln_p12 < 0.0).map(f64::exp)
    }

    /// Whether H3 + H4 reaches a half anywhere in the ranges. Without that, a rule on
    /// their ratio is passed by noise.
    pub fn has_joint_signal(&self) -> bool {
        self.has_joint_signal
    }

    /// The verdict as a finding: without a joint signal it fails, whatever the rule says.
    pub(crate) fn verdict_as_finding(&self) -> Verdict {
        if self.has_joint_signal { self.verdict } else { Verdict::Fails }
    }

    /// H0 to H4 at the declared values, for tables that print the ranges beside them.
    pub(crate) fn declared(&self) -> [f64; 5] {
        self.declared
    }

    /// The posterior at another p12, with all else at its value, and whether the rule is true there.
    pub(crate) fn at_ln_p12(&self, ln_p12: f64) -> (Posterior, bool) {
        let [ln_p1, ln_p2, _] = self.priors.values();
        (Posterior::new(&self.evidence, [ln_p1, ln_p2, ln_p12]), self.passes_at_ln_p12(ln_p12))
    }

    pub(crate) fn passes_at_ln_p12(&self, ln_p12: f64) -> bool {
        self.window.contains(ln_p12)
    }

    /// ln p12 at a `share` of the way through the declared range, on the log scale.
    pub(crate) fn ln_p12_along_range(&self, share: f64) -> f64 {
        let [low, high] = self.priors.bounds(2);
        low * (1.0 - share) + high * share
    }
}
