use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::numeric::ln_two_sided_p;

/// Why a file does not show which variant leads a trait's peak, or by how much.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HiddenPeak {
    /// This many variants share the smallest p-value that the file's maker could write.
    Floored { tied: usize, z: f64 },
    /// The file was cut to its significant rows, of which this is the weakest.
    OnlyTopHits { rows: usize, weakest_z: f64 },
    /// The effects put one variant first and the p-values another.
    StatisticsDisagree { variant: CompactString, z: f64, z_from_p: f64 },
    /// Rounding could put another variant first, and no p-value settles the order.
    TooFewDigits { lead: CompactString },
}

impl HiddenPeak {
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Floored { .. } => {
                "use a file with the original beta and se, or with z or -log10 p that is not capped"
            }
            Self::OnlyTopHits { .. } => {
                "use the full summary statistics, with every variant that was tested"
            }
            Self::StatisticsDisagree { .. } => {
                "correct that row, or say which to trust: `columns: {se: none}` uses the p-values, \
                 and `columns: {p: none}` (or `neg_log10_p: none`) uses beta and se"
            }
            Self::TooFewDigits { .. } => "use a file with more digits, or with z or -log10 p",
        }
    }
}

/// A clause that follows "the peak cannot be seen:".
impl fmt::Display for HiddenPeak {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Floored { tied, z } => write!(
                out,
                "its p-values stop at a floor of {}, where {tied} variants tie and nothing else \
                 orders them",
                p_value(*z)
            ),
            Self::OnlyTopHits { rows, weakest_z } => write!(
                out,
                "its file was cut to the significant rows ({rows} here, and none with p above {})",
                p_value(*weakest_z)
            ),
            Self::StatisticsDisagree { variant, z, z_from_p } => write!(
                out,
                "its statistics disagree at {variant}, where beta and se give z = {z:.1} and the \
                 p-value gives z = {z_from_p:.1}"
            ),
            Self::TooFewDigits { lead } => write!(
                out,
                "its effects and standard errors are rounded to too few digits to tell whether \
                 {lead} is the strongest variant"
            ),
        }
    }
}

/// The p-value of a z-score to two digits, however small it is.
fn p_value(z: f64) -> String {
    let log10_p = ln_two_sided_p(z) / std::f64::consts::LN_10;
    // 9.96e-9 is to be printed as 1e-8.
    let exponent = (log10_p + 0.0022).floor();
    let digits = (10.0_f64.powf(log10_p - exponent) * 10.0).round() / 10.0;
    format!("{digits}e{exponent}")
}
