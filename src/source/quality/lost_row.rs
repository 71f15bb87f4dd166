//! A row that gives no Bayes factor may still show that its variant is the strongest. If it were
//! forgotten, the variant's neighbour would pass for the lead.

use serde::{Deserialize, Serialize};

use crate::genome::Variant;
use crate::results::Loss;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LostRow {
    pub variant: Variant,
    pub loss: Loss,
    pub strength: Strength,
}

/// Whatever a row says of how strong its variant is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Strength {
    LnBayesFactor(f64),
    /// For one signal of a file that has been fine-mapped.
    Signal {
        number: u16,
        ln_factor: f64,
    },
    Estimate {
        z: f64,
        se: f64,
    },
    /// A z-score or p-value alone.
    Test {
        z: f64,
    },
    /// An effect, to be set against the standard errors of the other rows. Beside it the row may
    /// have a p-value at its floor, which gives the least that |z| can be.
    Effect {
        effect: f64,
        frequency: Option<f64>,
        least_z: f64,
    },
}

impl Strength {
    pub fn signal(self) -> Option<u16> {
        if let Self::Signal { number, .. } = self { Some(number) } else { None }
    }

    /// Orders the repeats of one variant.
    pub fn rank(self) -> f64 {
        match self {
            Self::LnBayesFactor(ln) | Self::Signal { ln_factor: ln, .. } => ln,
            Self::Estimate { z, .. } | Self::Test { z } => z.abs(),
            Self::Effect { least_z, .. } => least_z,
        }
    }

    /// Carries the row to other units of effect.
    pub fn scale_effect(&mut self, factor: f64) {
        if let Self::Estimate { se: size, .. } | Self::Effect { effect: size, .. } = self {
            *size *= factor;
        }
    }
}
