//! Sets each single-signal row against the rows of the signals that were fitted for it.

use std::collections::BTreeMap;

use crate::compare::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::evidence::Profile;
use crate::results::{Comparison, Method, Note};

/// Called for each batch, which holds all of the comparisons of the features in it.
pub(in crate::compare) fn remark_on(
    pair: &PairAtLocus,
    profile_pairs: &[ProfilePair],
    comparisons: &mut [Comparison],
) {
    if !pair.has_fits {
        return;
    }
    // A feature's single-signal profile precedes its signals, so each family starts with that row.
    let mut families: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    let origin = |profile: &Profile| {
        (profile.feature, profile.signal.filter(|_| profile.method != Method::FineMapped))
    };
    for (row, &at) in profile_pairs.iter().enumerate() {
        let profiles = pair.profiles(at);
        families.entry(profiles.map(origin)).or_default().push(row);
    }
    for family in families.values() {
        if let Some((rows, note)) = disagreement(comparisons, family[0], &family[1..]) {
            for row in rows {
                comparisons[row].notes.push(note.clone());
            }
        }
    }
}

/// The single-signal row and the best signal row, with a note for both, if their verdicts differ.
fn disagreement(
    all: &[Comparison],
    single: usize,
    signals: &[usize],
) -> Option<([usize; 2], Note)> {
    let standing = |row: usize| {
        let answer = all[row].sensitivity()?;
        Some((answer.verdict_as_finding(), answer.h4().value, row))
    };
    let (own, ..) = standing(single)?;
    let answered = signals.iter().filter_map(|&row| standing(row));
    let (best, _, row) = answered.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
    // A withheld pair of signals might have been the one that agrees.
    if best == own || (best < own && signals.iter().any(|&row| standing(row).is_none())) {
        return None;
    }
    Some(([single, row], Note::ModelsDisagree { single: own, best }))
}
