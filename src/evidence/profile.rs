use std::sync::Arc;

use super::doubts::{Doubts, LostEvidence};
use crate::bayes::{self, EffectModel};
use crate::results::{Effect, Fit, Method, Note, Withholding};
use crate::source::Dropped;
use crate::sums::Scaled;

/// An association profile: the Bayes factors of a feature, or of one of its signals, along the
/// locus. Every comparison sets one profile of each trait against the other.
#[derive(Debug)]
pub struct Profile {
    /// An index of the locus's features.
    pub feature: usize,
    pub signal: Option<u16>,
    /// Rising indices of the locus's variants, one for each factor.
    pub variants: Arc<[u32]>,
    /// Unweighted, at the declared `effect_sd`.
    pub factors: Scaled,
    /// `None` when the factors do not depend on `effect_sd`.
    pub model: Option<Arc<dyn EffectModel>>,
    pub weights: Option<Vec<f64>>,
    pub method: Method,
    pub dropped: Dropped,
    /// `None` when every row was sound.
    pub doubts: Option<Arc<Doubts>>,
    /// Said beside the verdict of each comparison of this profile.
    pub notes: Vec<Note>,
    /// Why no comparison of this profile can be answered.
    pub withheld: Option<Withholding>,
    /// A feature's single-signal profile, where signals that were fitted here follow it.
    /// It is compared with other single-signal profiles, and they with other signals.
    pub is_superseded: bool,
    /// The feature's fine-mapping, if it was done here.
    pub fit: Option<Arc<Fit>>,
    /// For a signal that was fitted here, each variant's effect given the feature's other signals.
    /// It is signed for the source's effect allele, in units of the variant's marginal se.
    pub own_effects: Option<Vec<Effect>>,
}

impl Profile {
    pub fn new(
        feature: usize,
        variants: Arc<[u32]>,
        ln_factors: Arc<[f64]>,
        method: Method,
        dropped: Dropped,
    ) -> Self {
        Self {
            feature,
            signal: None,
            variants,
            factors: Scaled::new(ln_factors),
            model: None,
            weights: None,
            method,
            dropped,
            doubts: None,
            notes: Vec::new(),
            withheld: None,
            is_superseded: false,
            fit: None,
            own_effects: None,
        }
    }

    pub fn lost(&self) -> Option<&LostEvidence> {
        self.doubts.as_ref()?.lost.as_ref()
    }

    /// ln L, with the evidence of the rows that were dropped.
    pub fn ln_total(&self) -> f64 {
        self.factors.ln_sum() - self.lost().map_or(0.0, |lost| lost.ln_usable_share)
    }

    /// Whether p·L > 1 and L > 2K, for the trait's declared prior p.
    pub fn has_signal(&self, p: f64) -> bool {
        let ln_l = self.ln_total();
        let count = self.variants.len() + self.lost().map_or(0, |lost| lost.rows);
        p.ln() + ln_l > 0.0 && ln_l > (2.0 * count as f64).ln()
    }

    /// The index of the largest factor.
    pub fn lead(&self) -> Option<usize> {
        self.factors.strongest(|_| true)
    }
}

/// The indices of the fewest variants that hold 95% of the sum of these factors.
pub fn credible_set(factors: &Scaled) -> Vec<usize> {
    let shares: Vec<f64> = factors.ln().iter().map(|ln| (ln - factors.ln_sum()).exp()).collect();
    bayes::credible_set(&shares)
}
