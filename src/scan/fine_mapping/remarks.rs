//! Sets each single-signal row against the rows of the signals that were fitted for it.

use std::collections::BTreeMap;

use crate::evidence::Track;
use crate::findings::{Comparison, Method, Note};
use crate::scan::unit::Unit;

/// Called for each run, which holds all of the comparisons of the features in it.
pub(in crate::scan) fn remark_on(
    unit: &Unit,
    meetings: &[[usize; 2]],
    comparisons: &mut [Comparison],
) {
    if !unit.has_fits {
        return;
    }
    // A feature's single-signal track precedes its signals, so each family starts with that row.
    let mut families: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    let origin = |track: &Track| {
        (track.feature, track.signal.filter(|_| track.method != Method::FineMapped))
    };
    for (row, &entrants) in meetings.iter().enumerate() {
        let tracks = unit.tracks(entrants);
        families.entry(tracks.map(origin)).or_default().push(row);
        // A trait in which the fit found nothing was fine-mapped all the same, and says so itself.
        let is_untrue = |note: &Note| matches!(note, Note::OnlyStrongestSignal { side } if tracks[*side].fit.is_some());
        comparisons[row].notes.retain(|note| !is_untrue(note));
    }
    for family in families.values() {
        if let Some((rows, note)) = disagreement(comparisons, family[0], &family[1..]) {
            rows.into_iter().for_each(|row| comparisons[row].notes.push(note.clone()));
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
