//! Tells a file that was cut to its significant rows from a small block of variants in tight LD,
//! which are all significant too. The difference is whether other variants are known to be missing.

use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::per_trait::Trait;
use crate::results::HiddenPeak;

/// About p = 6e-5. When even the weakest row is this strong, one missing variant is telling.
const STRONG_HIT: f64 = 4.0;
const FEWEST_MISSING: usize = 3;
/// In a file that is otherwise complete, one feature needs this many rows to be called cut, unless
/// all of them are strong.
const FEWEST_ROWS_OF_A_FEATURE: usize = 10;

/// `weakest_z` is that of a trait none of whose rows is weak.
#[cold]
pub(super) fn find(
    pair: &PairAtLocus,
    at: ProfilePair,
    side: Trait,
    weakest_z: f64,
) -> Option<HiddenPeak> {
    let (data, other_data) = (pair.data()[side], pair.data()[side.other()]);
    let profiles = pair.profiles(at);
    let (rows, others) = (profiles[side].variants.len(), profiles[side.other()].variants.len());
    let overlap = pair.overlap(profiles);
    let missing = others - overlap.count();
    let is_strong = weakest_z > STRONG_HIT;
    let lacks_many = missing >= FEWEST_MISSING.max(rows / 5);
    let is_cut = if data.starts_with_hits {
        // A source without positions is read only for this one's ids, and so shows no others.
        let hides_the_missing = data.region.is_some() && other_data.region.is_none();
        lacks_many || (is_strong && missing > 0) || (hides_the_missing && weakest_z > 1.9)
    } else {
        // A gene's rows may also just end, at the edge of its window.
        let matched = &overlap.rows[side.other()];
        let (first, last) = (*matched.iter().min()? as usize, *matched.iter().max()? as usize);
        let has_holes = last + 1 - first >= matched.len() + FEWEST_MISSING.max(rows / 5);
        let is_surrounded = first >= FEWEST_MISSING && last + FEWEST_MISSING < others;
        !pair.compared[side][at[side]].feature.is_empty()
            && (rows >= FEWEST_ROWS_OF_A_FEATURE || (is_strong && rows >= 2))
            && lacks_many
            && (has_holes || is_surrounded)
    };
    is_cut.then_some(HiddenPeak::OnlyTopHits { rows, weakest_z })
}
