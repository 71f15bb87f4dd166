use super::precision::Precision;
use crate::source::quality::Reporting;
use crate::spec::Role;

/// Rows with a smaller |z| hold too little evidence to be worth checking.
const LEAST_CHECKED_Z: f64 = 3.5;

/// How the rows of one source are to be understood, beyond which column is which.
#[derive(Clone, Debug)]
pub struct Conventions {
    /// By role.
    pub precisions: [Precision; Role::ALL.len()],
    pub reporting: Reporting,
    /// A row with a larger |z| has all its statistics read and compared.
    pub least_checked_z: f64,
    /// Whether none of the file's first rows is weak, as in a file cut to its top hits.
    pub starts_with_hits: bool,
    /// Fine-mapping has no use for a row without a sign.
    pub needs_signs: bool,
    /// What turns a linear model's effects on a binary trait into log odds.
    pub to_log_odds: Option<f64>,
}

impl Default for Conventions {
    fn default() -> Self {
        Self {
            precisions: [Precision::Full; Role::ALL.len()],
            reporting: Reporting::default(),
            least_checked_z: LEAST_CHECKED_Z,
            starts_with_hits: false,
            needs_signs: false,
            to_log_odds: None,
        }
    }
}
