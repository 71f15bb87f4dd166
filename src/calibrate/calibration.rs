//! Estimates become priors that can be pasted into a spec, each with its justification.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::json;

use super::fit::{NAMES, PriorFit};
use crate::audit::RecordedEstimate;
use crate::diagnostic::Result;
use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::prior::{Prior, Priors};
use crate::sensitivity::Ranged;

const LINE_WIDTH: usize = 100;

/// Priors estimated from an analysis's own comparisons. It prints as a `priors:` block.
#[derive(Clone, Debug)]
pub struct Calibration {
    priors: Priors,
    is_estimated: [bool; 3],
}

impl Calibration {
    pub(super) fn new(fit: &PriorFit, declared: &Priors) -> Result<Self> {
        let prior = |k: usize, declared: &Prior| match fit.estimates[k] {
            Some(Ranged { value, min, max }) => {
                Prior::new(rounded(value, f64::round), &method(fit))?
                    .with_range(rounded(min * (1.0 - 1e-9), f64::floor), rounded(max, f64::ceil))
            }
            None => Ok(declared.clone()),
        };
        let (p1, p2) = (prior(0, declared.p1())?, prior(1, declared.p2())?);
        Ok(Self {
            priors: Priors::new(p1, p2, prior(2, declared.p12())?)?,
            is_estimated: fit.estimates.map(|estimate| estimate.is_some()),
        })
    }

    /// An estimated prior has its 95% interval as its range. Any other is as the spec declares it.
    pub fn priors(&self) -> &Priors {
        &self.priors
    }

    /// Whether each of p1, p2 and p12 was estimated.
    pub fn is_estimated(&self) -> [bool; 3] {
        self.is_estimated
    }

    /// `{"p1": {"value", "range", "estimated", "justification"}, "p2": …, "p12": …}`.
    /// A prior that has no range has its value twice.
    pub fn to_json(&self) -> String {
        let fields = self.each().map(|(name, prior, estimated)| {
            let (value, range, justification) = (prior.value(), prior.bounds(), prior.justification());
            let prior = json!({
                "value": value, "range": range, "estimated": estimated, "justification": justification,
            });
            (name.to_owned(), prior)
        });
        format!("{:#}", serde_json::Value::Object(fields.collect()))
    }

    pub(crate) fn estimates(&self) -> BTreeMap<String, RecordedEstimate> {
        let estimated = self.each().filter(|&(.., is_estimated)| is_estimated);
        let record =
            |prior: &Prior| RecordedEstimate { value: prior.value(), range: prior.range() };
        estimated.map(|(name, prior, _)| (name.to_owned(), record(prior))).collect()
    }

    fn each(&self) -> impl Iterator<Item = (&'static str, &Prior, bool)> {
        let priors = [self.priors.p1(), self.priors.p2(), self.priors.p12()];
        (0..3).map(move |k| (NAMES[k], priors[k], self.is_estimated[k]))
    }
}

impl fmt::Display for Calibration {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("priors:")?;
        for (name, prior, is_estimated) in self.each() {
            let remark = if is_estimated { "" } else { "  # as declared: these loci cannot tell" };
            write!(out, "\n  {name}:{remark}\n    value: {}", in_yaml(prior.value()))?;
            if let Some([low, high]) = prior.range() {
                write!(out, "\n    range: [{}, {}]", in_yaml(low), in_yaml(high))?;
            }
            out.write_str("\n    justification: >")?;
            let mut column = LINE_WIDTH;
            for word in prior.justification().split_whitespace() {
                if column + 1 + word.len() > LINE_WIDTH {
                    out.write_str("\n     ")?;
                    column = 5;
                }
                write!(out, " {word}")?;
                column += 1 + word.len();
            }
        }
        Ok(())
    }
}

/// With a decimal point, without which YAML 1.1 readers take `1e-4` for text.
fn in_yaml(number: f64) -> String {
    let shortest = format!("{number:e}");
    if shortest.contains('.') { shortest } else { shortest.replace('e', ".0e") }
}

/// To three significant digits.
fn rounded(number: f64, direction: fn(f64) -> f64) -> f64 {
    let scale = 10_f64.powi(2 - number.log10().floor() as i32);
    direction(number * scale) / scale
}

fn method(fit: &PriorFit) -> String {
    let PriorFit { comparisons, loci, informative, resamples, .. } = fit;
    let mut selection = String::new();
    for side in Trait::BOTH {
        let (number, is_estimated) = (side.number(), fit.estimates[side as usize].is_some());
        let sentence = if fit.is_conditional[side] && is_estimated {
            phrase!("calibration.some-chosen", number)
        } else if fit.is_conditional[side] {
            phrase!("calibration.all-chosen", number)
        } else if is_estimated {
            continue;
        } else {
            phrase!("calibration.too-few", number)
        };
        selection.extend([" ", &sentence]);
    }
    phrase!("calibration.method", comparisons, loci, informative, selection, resamples)
}
