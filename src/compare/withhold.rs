//! When no honest answer exists.

use compact_str::CompactString;

use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::evidence::Cell;
use crate::per_trait::Trait;
use crate::results::{Loss, Withholding};

/// Of a trait's evidence, the matched variants must hold this share for an answer.
pub const LEAST_KEPT: f64 = 0.1;
/// And under this share, the loss is stated beside the verdict.
pub(super) const KEPT_WITHOUT_REMARK: f64 = 0.5;
/// By position, fewer than one in this many of the sparser source is chance.
const CHANCE_PAIRING: usize = 20;

#[inline]
pub(super) fn reason(pair: &PairAtLocus, at: ProfilePair, cell: &Cell) -> Option<Withholding> {
    let paired = cell.evidence.variants();
    if paired == 0 {
        return Some(nothing_shared(pair, at));
    }
    if paired * CHANCE_PAIRING < cell.sparser {
        return Some(Withholding::ChanceMatches { paired, of: cell.sparser });
    }
    let [first, second] = pair.profiles(at);
    if let Some(reason) =
        first.withheld.as_ref().or(second.withheld.as_ref()).or(pair.withheld.as_ref())
    {
        return Some(reason.clone());
    }
    let has_signal = pair.has_signal(at);
    for side in Trait::BOTH {
        let kept = cell.kept[side];
        if has_signal[side] && kept < LEAST_KEPT {
            let (lost_lead, loss) = lost_lead(pair, cell, side);
            return Some(Withholding::SignalLost { side, kept, lost_lead, loss });
        }
    }
    None
}

/// A trait that borrows its frequencies has no Bayes factors when nothing is shared, so its rows
/// are asked and not its profile.
fn nothing_shared(pair: &PairAtLocus, at: ProfilePair) -> Withholding {
    for side in Trait::BOTH {
        let feature = pair.data()[side].features.get(pair.profile(side, at[side]).feature);
        if feature.is_none_or(|feature| feature.variants.is_empty()) {
            return Withholding::NoData { side };
        }
    }
    Withholding::NoSharedVariants
}

/// The name of a trait's strongest variant among those that were not matched.
pub(super) fn lost_lead(pair: &PairAtLocus, cell: &Cell, side: Trait) -> (CompactString, Loss) {
    let name = |variant: u32| pair.data()[side].variants[variant as usize].name().into();
    (cell.lost_leads[side].map(name).unwrap_or_default(), Loss::NotInOtherTrait)
}
