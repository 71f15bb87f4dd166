//! Looks for a signal that a fit could not resolve, at the lead of one of the other trait's.
//!
//! Allowing for a panel's error costs power, so a weak signal beside a strong one may get no
//! credible set. Its absence from the fit is then no evidence that the traits' signals differ.

use crate::compare::matched_variant::MatchedVariant;
use crate::compare::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::compare::several_signals::SecondSignal;
use crate::per_trait::Trait;

pub(in crate::compare) fn hidden_signal(
    pair: &PairAtLocus,
    at: ProfilePair,
) -> Option<SecondSignal> {
    Trait::BOTH.into_iter().find_map(|side| {
        let (own, other) = (pair.profiles(at)[side], side.other());
        let unexplained = &own.fit.as_ref()?.unexplained;
        if unexplained.is_empty() || own.signal.is_none() || !pair.has_signal(at)[other] {
            return None;
        }
        let lead = MatchedVariant::associated(pair, at, other).next()?;
        let is_unexplained = unexplained.contains(&lead.link.indices[side]);
        is_unexplained.then(|| SecondSignal { side, variant: lead.with_all_ids().name().into() })
    })
}
