use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! roles {
    ($($(#[$doc:meta])* $role:ident = $key:literal,)*) => {
        /// What a column of a table holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        pub enum Role {
            $($(#[$doc])* #[serde(rename = $key)] $role,)*
        }

        impl Role {
            pub const ALL: &[Self] = &[$(Self::$role),*];

            /// Its key under `columns`, which is also recognised as a header.
            pub fn key(self) -> &'static str {
                match self { $(Self::$role => $key,)* }
            }
        }
    };
}

roles! {
    Feature = "feature",
    Symbol = "symbol",
    Tissue = "tissue",
    Id = "id",
    Locator = "locator",
    Chromosome = "chromosome",
    Position = "position",
    EffectAllele = "effect_allele",
    OtherAllele = "other_allele",
    ReferenceAllele = "reference_allele",
    AlternativeAllele = "alternative_allele",
    Alleles = "alleles",
    Beta = "beta",
    OddsRatio = "odds_ratio",
    Se = "se",
    Variance = "variance",
    CiLower = "ci_lower",
    CiUpper = "ci_upper",
    Z = "z",
    ChiSquared = "chi_squared",
    P = "p",
    NegLog10P = "neg_log10_p",
    Frequency = "frequency",
    CaseFrequency = "case_frequency",
    ControlFrequency = "control_frequency",
    N = "n",
    AlleleNumber = "allele_number",
    AlleleCount = "allele_count",
    Cases = "cases",
    Controls = "controls",
    Bf = "bf",
    LnBf = "ln_bf",
    Log10Bf = "log10_bf",
    Weight = "weight",
    Test = "test",
    TestStatus = "test_status",
    FittedRegion = "fitted_region",
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.key())
    }
}
