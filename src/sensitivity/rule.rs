//! A rule is a list of inequalities, each linear in the five weights.

use std::fmt;

use super::posterior::{Hypothesis, LnPriors, Posterior};
use super::window::Window;
use crate::sums::Evidence;

/// What counts as colocalization: sums of hypotheses, or ratios of sums, compared with numbers.
///
/// ```
/// use coloc_report::Rule;
///
/// let rule: Rule = "h3+h4>0.8 & H4/(H3+H4)>=90%".parse()?;
/// assert_eq!(rule.to_string(), "H3+H4 > 0.8 and H4/(H3+H4) >= 0.9");
/// assert_eq!(Rule::default().to_string(), "H4 > 0.8");
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub(super) conditions: Vec<Condition>,
}

/// Which of H0 to H4 are added up.
pub(super) type Sum = [bool; 5];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Condition {
    pub numerator: Sum,
    /// `None` for a plain sum of probabilities, whose denominator is all five.
    pub denominator: Option<Sum>,
    pub is_greater: bool,
    pub allows_equal: bool,
    pub threshold: f64,
}

/// In ln p12. An exact tie goes to `>=` and not to `>`, however the logs were rounded.
const TIE: f64 = 1e-13;

impl Rule {
    /// Whether the rule is true at one setting of ln p1, ln p2 and ln p12.
    pub(crate) fn is_true_at(&self, evidence: &Evidence, ln_priors: LnPriors) -> bool {
        self.window(evidence, &Posterior::new(evidence, ln_priors)).contains(ln_priors[2])
    }

    /// Whether the rule is written with this hypothesis.
    pub(crate) fn mentions(&self, hypothesis: Hypothesis) -> bool {
        let sums = self.conditions.iter().flat_map(|it| [Some(it.numerator), it.denominator]);
        sums.flatten().any(|sum| sum[hypothesis as usize])
    }

    /// The number that H4 alone must pass, if the rule has one, for figures to draw.
    pub(crate) fn h4_threshold(&self) -> Option<f64> {
        self.threshold_of(None)
    }

    /// The number that H4/H3 must pass, if the rule has one.
    pub(crate) fn odds_threshold(&self) -> Option<f64> {
        self.threshold_of(Some([false, false, false, true, false]))
    }

    fn threshold_of(&self, denominator: Option<Sum>) -> Option<f64> {
        let is_it = |condition: &&Condition| {
            condition.numerator == H4_ALONE && condition.denominator == denominator
        };
        self.conditions.iter().find(is_it).map(|condition| condition.threshold)
    }

    #[inline]
    pub(super) fn window(&self, evidence: &Evidence, posterior: &Posterior) -> Window {
        self.conditions
            .iter()
            .map(|condition| condition.window(evidence, posterior))
            .fold(Window::ALWAYS, Window::intersect)
    }
}

const H4_ALONE: Sum = [false, false, false, false, true];

impl Default for Rule {
    fn default() -> Self {
        Self {
            conditions: vec![Condition {
                numerator: H4_ALONE,
                denominator: None,
                is_greater: true,
                allows_equal: false,
                threshold: 0.8,
            }],
        }
    }
}

impl Condition {
    /// The c for which the condition reads Σ cₖ·Wₖ > 0.
    pub fn coefficients(&self) -> [f64; 5] {
        let sign = if self.is_greater { 1.0 } else { -1.0 };
        let denominator = self.denominator.unwrap_or([true; 5]);
        std::array::from_fn(|k| {
            sign * (f64::from(self.numerator[k]) - self.threshold * f64::from(denominator[k]))
        })
    }

    /// Solves for p12, at the posterior's p1 and p2. The window has at most one finite edge.
    #[inline(always)]
    pub fn window(&self, evidence: &Evidence, posterior: &Posterior) -> Window {
        let mut ln_w = posterior.ln_weights();
        ln_w[4] = evidence.ln_sums()[3];
        let is_zero = |k: usize| ln_w[k] == f64::NEG_INFINITY;
        if self.denominator.is_some_and(|denominator| {
            (0..5).all(|k| is_zero(k) || !(self.numerator[k] || denominator[k]))
        }) {
            return Window::NEVER;
        }
        let c = self.coefficients();
        let (top, rest) = posterior.sum_without_h4(c);
        let slope = if is_zero(4) { 0.0 } else { c[4] };
        if rest * slope >= 0.0 {
            let is_true = rest + slope > 0.0 || (rest + slope == 0.0 && self.allows_equal);
            return if is_true { Window::ALWAYS } else { Window::NEVER };
        }
        let edge = top + (-rest / slope).ln() - ln_w[4];
        let slack = if self.allows_equal { TIE } else { -TIE };
        if slope > 0.0 {
            Window { low: edge - slack, ..Window::ALWAYS }
        } else {
            Window { high: edge + slack, ..Window::ALWAYS }
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(
            &self.conditions.iter().map(Condition::to_string).collect::<Vec<_>>().join(" and "),
        )
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_words = |sum: Sum| {
            let terms: Vec<String> = (0..5).filter(|&k| sum[k]).map(|k| format!("H{k}")).collect();
            if terms.len() > 1 && self.denominator.is_some() {
                format!("({})", terms.join("+"))
            } else {
                terms.join("+")
            }
        };
        let over = self.denominator.map(|sum| format!("/{}", in_words(sum))).unwrap_or_default();
        let sign = if self.is_greater { '>' } else { '<' };
        write!(
            out,
            "{}{over} {sign}{} {}",
            in_words(self.numerator),
            if self.allows_equal { "=" } else { "" },
            self.threshold
        )
    }
}
