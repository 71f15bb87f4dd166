use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use crate::phrases::phrase;
use crate::sensitivity::{Hypothesis, Verdict};

/// What a finding says. The order is that in which a report lists findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Conclusion {
    /// The traits share a variant under every prior in the ranges.
    Shared,
    /// They share one under some of the priors only.
    PriorDependent,
    /// One causal variant for each trait does not fit the data, so sharing is not ruled out.
    SeveralSignals,
    /// Each trait has a causal variant of its own.
    Distinct,
    /// The rule fails, but the data do not show distinct variants either.
    Inconclusive,
    /// No honest answer exists.
    Withheld,
    /// At least one trait shows no association.
    NoSignal,
}

impl Conclusion {
    /// What one comparison says by its posteriors alone.
    pub(crate) fn of(comparison: &Comparison) -> Self {
        let Some(sensitivity) = comparison.sensitivity() else { return Self::Withheld };
        if !sensitivity.has_joint_signal() {
            return Self::NoSignal;
        }
        match sensitivity.verdict() {
            Verdict::Holds => Self::Shared,
            Verdict::PriorSensitive => Self::PriorDependent,
            Verdict::Fails if sensitivity.posterior(Hypothesis::H3).min > 0.5 => Self::Distinct,
            Verdict::Fails => Self::Inconclusive,
        }
    }

    /// As a report prints it.
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Shared => phrase!("conclusion.shared"),
            Self::PriorDependent => phrase!("conclusion.prior-dependent"),
            Self::SeveralSignals => phrase!("conclusion.several-signals"),
            Self::Distinct => phrase!("conclusion.distinct"),
            Self::Inconclusive => phrase!("conclusion.inconclusive"),
            Self::Withheld => phrase!("conclusion.withheld"),
            Self::NoSignal => phrase!("conclusion.no-signal"),
        }
    }

    /// Whether some prior in the ranges makes this a colocalization.
    pub fn claims_sharing(self) -> bool {
        matches!(self, Self::Shared | Self::PriorDependent)
    }
}
