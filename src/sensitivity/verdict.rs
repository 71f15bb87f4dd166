//! Whether a rule is true for all, some or none of the priors in a box. Nothing is sampled.

use std::collections::VecDeque;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::prior_box::PriorBox;
use super::{Posterior, Rule, Window};
use crate::sums::Evidence;

/// What a rule does across the declared ranges. A better verdict is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// False for every prior.
    Fails,
    /// True for some, false for others.
    PriorSensitive,
    /// True for every prior.
    Holds,
}

impl Verdict {
    /// As `results.tsv` spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fails => "fails",
            Self::PriorSensitive => "prior-sensitive",
            Self::Holds => "holds",
        }
    }

    pub(super) fn new(is_always_true: bool, is_ever_true: impl FnOnce() -> bool) -> Self {
        if is_always_true {
            Self::Holds
        } else if is_ever_true() {
            Self::PriorSensitive
        } else {
            Self::Fails
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

/// Bounds of ln p1 and of ln p2.
type Rectangle = [[f64; 2]; 2];

/// Only conditions whose boundaries touch without crossing use this many.
const MOST_RECTANGLES: usize = 20_000;

#[inline]
pub(super) fn of(evidence: &Evidence, priors: &PriorBox, rule: &Rule) -> Verdict {
    decide(
        evidence,
        priors,
        rule,
        rule.window(evidence, &Posterior::new(evidence, priors.values())),
    )
}

/// `declared` is the rule's window at the declared p1 and p2.
pub(super) fn decide(
    evidence: &Evidence,
    priors: &PriorBox,
    rule: &Rule,
    declared: Window,
) -> Verdict {
    let p12 = priors.bounds(2);
    if priors.has_only_p12_range() {
        return Verdict::new(declared.covers(p12), || declared.meets(p12));
    }
    let whole = [priors.bounds(0), priors.bounds(1)];
    let is_always_true =
        corners(evidence, whole).iter().all(|corner| rule.window(evidence, corner).covers(p12));
    Verdict::new(is_always_true, || {
        declared.meets(p12) || is_true_somewhere(evidence, rule, whole, p12)
    })
}

/// A conjunction may be true only in the interior, so halve whatever cannot be ruled out.
fn is_true_somewhere(evidence: &Evidence, rule: &Rule, whole: Rectangle, p12: [f64; 2]) -> bool {
    let mut open = VecDeque::from([whole]);
    for _ in 0..MOST_RECTANGLES {
        let Some(rectangle) = open.pop_front() else { break };
        let corners = corners(evidence, rectangle);
        let windows: Vec<[Window; 4]> = rule
            .conditions
            .iter()
            .map(|condition| corners.each_ref().map(|corner| condition.window(evidence, corner)))
            .collect();
        let at_corner = |corner: usize| {
            windows.iter().map(|four| four[corner]).fold(Window::ALWAYS, Window::intersect)
        };
        if (0..4).any(|corner| at_corner(corner).meets(p12)) {
            return true;
        }
        if !is_ruled_out(&windows, p12) {
            open.extend(halves(rectangle));
        }
    }
    false
}

/// Each edge is bilinear in p1 and p2, and so is the gap between two edges. What is closed
/// at all four corners is therefore closed in between.
fn is_ruled_out(windows: &[[Window; 4]], p12: [f64; 2]) -> bool {
    let exclude_each_other = |a: &[Window; 4], b: &[Window; 4]| {
        a.iter().zip(b).all(|(a, b)| a.low.is_finite() && a.low >= b.high)
    };
    windows.iter().any(|a| {
        a.iter().all(|window| !window.meets(p12))
            || windows.iter().any(|b| exclude_each_other(a, b))
    })
}

fn corners(evidence: &Evidence, [p1, p2]: Rectangle) -> [Posterior; 4] {
    std::array::from_fn(|corner| Posterior::new(evidence, [p1[corner & 1], p2[corner >> 1], 0.0]))
}

fn halves(rectangle: Rectangle) -> [Rectangle; 2] {
    let [width, height] = rectangle.map(|[low, high]| high - low);
    let axis = usize::from(height > width);
    let middle = f64::midpoint(rectangle[axis][0], rectangle[axis][1]);
    [0, 1].map(|end| {
        let mut half = rectangle;
        half[axis][end] = middle;
        half
    })
}
