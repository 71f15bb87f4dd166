use serde::{Deserialize, Serialize};

use crate::numeric::z_from_ln_p;
use crate::results::Repair;

/// A number as a file prints it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Printed {
    pub value: f64,
    /// The most that rounding can have moved it.
    pub error: f64,
}

impl Printed {
    pub fn exact(value: f64) -> Self {
        Self { value, error: 0.0 }
    }
}

/// Everything that a strong or mended row says of its strength. Most rows are too weak to matter,
/// and have none of these.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RowCheck {
    /// Counted within whichever list of rows the check is kept with.
    pub row: usize,
    /// The size of the effect, and its standard error.
    pub estimate: Option<[Printed; 2]>,
    pub ln_p: Option<Printed>,
    /// |z| from a z, t or chi-squared column.
    pub statistic: Option<Printed>,
    pub repair: Option<Repair>,
    pub has_sign: bool,
}

impl RowCheck {
    /// Whether the row would have been dropped but for its other columns.
    pub fn is_recovered(&self) -> bool {
        matches!(self.repair, Some(Repair::MissingSe | Repair::MissingEffect))
    }

    /// |z| from the effect and its standard error.
    pub fn z_of_estimate(&self) -> Option<Printed> {
        let [effect, se] = self.estimate?;
        let value = effect.value / se.value;
        // Rounding the standard error down moves z further than rounding it up does.
        let highest = (effect.value + effect.error) / (se.value - se.error);
        Some(Printed { value, error: highest - value })
    }

    pub fn z_of_p(&self) -> Option<Printed> {
        let ln_p = self.ln_p?;
        let value = z_from_ln_p(ln_p.value);
        // The slope of -ln p against z is a little over z, and 0.8 where z is 0.
        Some(Printed { value, error: ln_p.error / value.max(0.8) })
    }

    /// Whether a test's z is what the effect and its standard error give, to within their digits
    /// and `slack`.
    pub fn agrees_with(&self, test: Printed, slack: f64) -> bool {
        let Some([effect, se]) = self.estimate else { return true };
        let lowest = (effect.value - effect.error) / (se.value + se.error);
        let highest = (effect.value + effect.error) / (se.value - se.error);
        (lowest - test.error - slack..=highest + test.error + slack).contains(&test.value)
    }
}
