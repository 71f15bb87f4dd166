use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// How a file is read. The same file gives other rows when it is read in another way, so an
/// extract stands in for it only where the purpose is the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "read_as", rename_all = "kebab-case")]
pub enum Purpose {
    /// A copy, which serves every purpose.
    Whole,
    /// The rows of a source.
    Rows {
        /// The keys of the source that decide where a row lies, such as `sheet` and `liftover`.
        settings: BTreeMap<String, String>,
        /// Empty for all of them.
        features: BTreeSet<String>,
    },
    /// One sheet of a workbook, as text.
    Worksheet {
        sheet: Option<String>,
    },
    Genes,
    /// Some markers of a fetched LD panel. They are individuals' data, so no bundle has them.
    Genotypes,
    /// A matrix and its list of variants are cut together.
    LdMatrix {
        variants: Option<String>,
    },
    LdVariants {
        matrix: String,
    },
}

impl Purpose {
    pub fn serves(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Rows { settings, features }, Self::Rows { settings: same, features: fewer }) => {
                settings == same
                    && (features.is_empty() || (!fewer.is_empty() && fewer.is_subset(features)))
            }
            _ => self == wanted,
        }
    }
}
