//! When no honest answer exists.

use compact_str::CompactString;

use super::pair_at_locus::{PairAtLocus, ProfilePair};
use super::top_hits;
use crate::evidence::PairEvidence;
use crate::genome::Fate;
use crate::per_trait::Trait;
use crate::results::{Loss, MatchedBy, Withholding};

/// Of a trait's evidence, the matched variants must hold this share for an answer.
pub const LEAST_KEPT: f64 = 0.1;
/// And under this share, the loss is stated beside the verdict.
pub(super) const KEPT_WITHOUT_REMARK: f64 = 0.5;
/// By position, fewer than one in this many of the sparser source is chance.
const CHANCE_PAIRING: usize = 20;

#[inline]
pub(super) fn reason(
    pair: &PairAtLocus,
    at: ProfilePair,
    cell: &PairEvidence,
) -> Option<Withholding> {
    let paired = cell.evidence.variants();
    let [first, second] = pair.profiles(at);
    // A file's own fault comes first, since it may be why variants are lost or not shared.
    if (first.doubts.is_some() || second.doubts.is_some())
        && let Some(reason) = hidden_peak(pair, at)
    {
        return Some(reason);
    }
    if paired == 0 {
        return Some(nothing_shared(pair, at));
    }
    if paired * CHANCE_PAIRING < cell.sparser {
        return Some(Withholding::ChanceMatches { paired, of: cell.sparser });
    }
    if let Some(reason) =
        first.withheld.as_ref().or(second.withheld.as_ref()).or(pair.withheld.as_ref())
    {
        return Some(reason.clone());
    }
    let has_signal = pair.has_signal(at);
    for side in Trait::BOTH {
        let kept = cell.kept[side];
        if has_signal[side] && kept < LEAST_KEPT {
            let (lost_lead, loss) = lost_lead(pair, at, cell, side);
            return Some(Withholding::SignalLost { side, kept, lost_lead, loss });
        }
    }
    None
}

fn hidden_peak(pair: &PairAtLocus, at: ProfilePair) -> Option<Withholding> {
    Trait::BOTH.into_iter().find_map(|side| {
        let doubts = pair.profile(side, at[side]).doubts.as_ref()?;
        let cut = || top_hits::find(pair, at, side, doubts.weakest_hit?);
        Some(Withholding::PeakHidden { side, cause: doubts.hidden_peak.clone().or_else(cut)? })
    })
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

/// The strongest of a trait's variants that were dropped or not matched, and what became of it.
pub(super) fn lost_lead(
    pair: &PairAtLocus,
    at: ProfilePair,
    cell: &PairEvidence,
    side: Trait,
) -> (CompactString, Loss) {
    let (profile, data) = (pair.profile(side, at[side]), pair.data()[side]);
    let ln_ratio = |variant: u32| {
        let row = profile.variants.binary_search(&variant).ok()?;
        Some(profile.factors.ln()[row] - profile.factors.ln_sum())
    };
    let unmatched = cell.lost_leads[side];
    if let Some(lost) = profile.lost()
        && unmatched.and_then(ln_ratio).is_none_or(|ln_ratio| ln_ratio < lost.ln_lead_ratio)
    {
        return (lost.lead.clone(), lost.loss);
    }
    let Some(index) = unmatched.map(|index| index as usize) else {
        return (CompactString::default(), Loss::NotInOtherTrait);
    };
    let variant = &data.variants[index];
    let loss = if variant.position.is_none() && pair.matching.by == MatchedBy::Position {
        Loss::NotLifted
    } else if !data.inside.contains(&index) {
        Loss::OutsideLocus
    } else {
        match pair.matching.pairing.fates[side][index] {
            Fate::AllelesDiffer => Loss::AllelesDiffer,
            Fate::Ambiguous => Loss::AmbiguousPartner,
            Fate::Absent | Fate::Paired => Loss::NotInOtherTrait,
        }
    };
    (variant.name().into(), loss)
}
