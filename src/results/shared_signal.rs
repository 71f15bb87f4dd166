use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::direction::Direction;
use super::effect::Effect;
use crate::genome::Variant;
use crate::per_trait::PerTrait;

/// The likeliest shared variant, and what one of its alleles does to each trait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedSignal {
    /// At trait 1's position, with the ids that either source gives it.
    pub variant: Variant,
    /// The probability that this is the shared variant, if there is one. No prior enters it.
    pub given_h4: f64,
    /// The names of the variants that hold 95% of that probability, the likeliest first.
    pub credible_set: Vec<CompactString>,
    /// The allele that `effects` count, as trait 1's source spells it.
    pub effect_allele: Option<CompactString>,
    /// Absent where a source gives no effect, or none that can be tied to `effect_allele`. For a
    /// signal that was fine-mapped here, it is the signal's own effect, given the others.
    pub effects: PerTrait<Option<Effect>>,
    /// Whether the allele moves both traits the same way.
    pub direction: Direction,
}

impl SharedSignal {
    /// The change in trait 1 for each unit of trait 2, where the direction is known.
    pub fn ratio(&self) -> Option<Effect> {
        let [first, second] = self.effects;
        let is_known = matches!(self.direction, Direction::Same | Direction::Opposite);
        is_known.then_some(first?.over(second?))
    }
}
