//! An entry under `loci` in the draft.

use serde::Serialize;

use super::yaml::quoted;
use crate::genome::Region;

/// Names, regions and variants are quoted for YAML.
#[derive(Default, PartialEq, Serialize)]
#[serde(tag = "form", rename_all = "lowercase")]
pub enum DraftedLocus {
    /// Both sources are one locus.
    Whole {
        name: String,
    },
    /// What one source covers.
    Covered {
        source: String,
        name: String,
        region: String,
    },
    /// The surroundings of the strongest variant of a source that has no positions of its own.
    Peak {
        source: String,
        name: String,
        region: String,
    },
    Leads {
        source: String,
    },
    /// A source's strongest variant, which is not significant.
    Around {
        source: String,
        variant: String,
    },
    /// Each source is one locus, on its own chromosome.
    Apart {
        first: String,
        second: String,
    },
    #[default]
    Unknown,
}

impl DraftedLocus {
    pub fn covered(source: &str, region: &Region) -> Self {
        let name = quoted(&format!("chr{}", region.chromosome()));
        Self::Covered { source: source.to_owned(), name, region: quoted(&region.to_string()) }
    }

    /// The entries for a whole study, from what suits each of its pairs. Leads reach every locus, so
    /// they are preferred. Otherwise each region is listed, or else one entry serves all pairs.
    pub fn for_all(of_pairs: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut loci: Vec<Self> = of_pairs.collect();
        loci.sort_by_key(|locus| match locus {
            Self::Leads { .. } => 0,
            Self::Covered { .. } | Self::Peak { .. } => 1,
            Self::Around { .. } => 2,
            Self::Apart { .. } => 3,
            Self::Whole { .. } => 4,
            Self::Unknown => 5,
        });
        let mut loci = loci.into_iter();
        let mut kept = vec![loci.next().unwrap_or_default()];
        for mut locus in loci {
            let is_new =
                kept.iter().all(|own| own.region().is_some_and(|it| Some(it) != locus.region()));
            if is_new
                && let Self::Covered { name, region, .. } | Self::Peak { name, region, .. } =
                    &mut locus
            {
                // Two regions may lie on one chromosome.
                name.clone_from(region);
                kept.push(locus);
            }
        }
        kept
    }

    fn region(&self) -> Option<&str> {
        match self {
            Self::Covered { region, .. } | Self::Peak { region, .. } => Some(region),
            _ => None,
        }
    }
}
