use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a column of a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[derive(Serialize, Deserialize, JsonSchema)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Feature,
    Symbol,
    Tissue,
    Id,
    Locator,
    Chromosome,
    Position,
    EffectAllele,
    OtherAllele,
    ReferenceAllele,
    AlternativeAllele,
    Alleles,
    Beta,
    OddsRatio,
    Se,
    Variance,
    CiLower,
    CiUpper,
    Z,
    ChiSquared,
    P,
    NegLog10P,
    Frequency,
    CaseFrequency,
    ControlFrequency,
    N,
    AlleleNumber,
    AlleleCount,
    Cases,
    Controls,
    Bf,
    LnBf,
    Log10Bf,
    Weight,
    Test,
    TestStatus,
    FittedRegion,
}

impl Role {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// Its key under `columns`, which is also recognised as a header.
    pub fn key(self) -> &'static str {
        self.into()
    }
}
