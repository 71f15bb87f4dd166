use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::numeric::ln_two_sided_p;
use crate::phrases::phrase;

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
            Self::Floored { .. } => phrase!("peak.floored.remedy"),
            Self::OnlyTopHits { .. } => phrase!("peak.only-top-hits.remedy"),
            Self::StatisticsDisagree { .. } => phrase!("peak.statistics-disagree.remedy"),
            Self::TooFewDigits { .. } => phrase!("peak.too-few-digits.remedy"),
        }
    }
}

/// A clause that follows "the peak cannot be seen:".
impl fmt::Display for HiddenPeak {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&match self {
            Self::Floored { tied, z } => phrase!("peak.floored", tied, p = p_value(*z)),
            Self::OnlyTopHits { rows, weakest_z } => {
                phrase!("peak.only-top-hits", rows, p = p_value(*weakest_z))
            }
            Self::StatisticsDisagree { variant, z, z_from_p } => {
                let [z, z_from_p] = [z, z_from_p].map(|z| format!("{z:.1}"));
                phrase!("peak.statistics-disagree", variant, z, z_from_p)
            }
            Self::TooFewDigits { lead } => phrase!("peak.too-few-digits", lead),
        })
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
