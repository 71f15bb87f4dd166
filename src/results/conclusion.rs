use serde::{Deserialize, Serialize};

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
