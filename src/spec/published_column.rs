use schemars::JsonSchema;
use serde::Deserialize;

/// What a column of a table of published posteriors holds. The names are those of `results.tsv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, JsonSchema)]
#[derive(strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum PublishedColumn {
    Locus,
    Source1,
    Feature1,
    Gene1,
    Signal1,
    Source2,
    Feature2,
    Gene2,
    Signal2,
    Variants,
    P1,
    P2,
    P12,
    #[serde(rename = "H0", alias = "h0")]
    #[strum(serialize = "H0")]
    H0,
    #[serde(rename = "H1", alias = "h1")]
    #[strum(serialize = "H1")]
    H1,
    #[serde(rename = "H2", alias = "h2")]
    #[strum(serialize = "H2")]
    H2,
    #[serde(rename = "H3", alias = "h3")]
    #[strum(serialize = "H3")]
    H3,
    #[serde(rename = "H4", alias = "h4")]
    #[strum(serialize = "H4")]
    H4,
}

impl PublishedColumn {
    pub const PRIORS: [Self; 3] = [Self::P1, Self::P2, Self::P12];
    pub const POSTERIORS: [Self; 5] = [Self::H0, Self::H1, Self::H2, Self::H3, Self::H4];
    /// Those that say which comparison a row is.
    pub const KEYS: [Self; 7] = [
        Self::Locus,
        Self::Source1,
        Self::Feature1,
        Self::Signal1,
        Self::Source2,
        Self::Feature2,
        Self::Signal2,
    ];

    /// Whether it is text, which several columns may make up together.
    pub fn is_name(self) -> bool {
        matches!(
            self,
            Self::Locus | Self::Source1 | Self::Source2 | Self::Feature1 | Self::Feature2
        )
    }
}
