//! One cell of evidence becomes a comparison: withheld, or weighed and annotated.

use std::ops::Range;

use compact_str::CompactString;

use super::Stance;
use super::unit::Unit;
use crate::evidence::{Cell, Grid, Overlap, Track};
use crate::findings::{Comparison, Method, Note, Notes, Outcome, Side, Withholding};
use crate::sensitivity::Sensitivity;

/// Of a trait's evidence, the matched variants must hold this share for an answer.
pub(super) const LEAST_KEPT: f64 = 0.1;
/// And under this share, the loss is stated beside the verdict.
pub(super) const KEPT_WITHOUT_REMARK: f64 = 0.5;
/// By position, fewer than one in this many of the sparser source is chance.
const CHANCE_PAIRING: usize = 20;
/// Odds of 5 to 1 sound decisive, but are not while H0, H1 and H2 hold a fifth.
const HIGH_LOG10_ODDS: f64 = 0.699;
const MODEST_MARGIN: f64 = 0.2;
/// An H4 that reaches this much deserves a word when a trait shows nothing alone.
const SIZEABLE_H4: f64 = 0.25;

impl Unit {
    /// The pairs of entrants that are compared, for some of trait 1's, in spec order.
    pub fn meetings(&self, rows: Range<usize>) -> impl Iterator<Item = [usize; 2]> {
        let all = rows.flat_map(|row| (0..self.entrants[1].len()).map(move |column| [row, column]));
        all.filter(|&entrants| {
            let [first, second] = self.tracks(entrants);
            let passes_over = |single: &Track, other: &Track| {
                single.is_superseded && other.method == Method::FineMapped
            };
            !self.has_fits || !(passes_over(first, second) || passes_over(second, first))
        })
    }

    #[inline]
    pub fn tracks(&self, entrants: [usize; 2]) -> [&Track; 2] {
        [self.track(0, entrants[0]), self.track(1, entrants[1])]
    }

    pub fn overlap(&self, tracks: [&Track; 2]) -> Overlap {
        Overlap::new(&self.matching, tracks.map(|track| &track.variants[..]))
    }

    /// `grid` holds the band of rows that starts at `first_row`.
    pub fn compare(
        &self,
        meetings: &[[usize; 2]],
        grid: &Grid,
        first_row: usize,
        earlier: &[Vec<Stance>],
    ) -> Vec<Comparison> {
        let cell = |[row, column]: [usize; 2]| grid.cell(row - first_row, column);
        // A comparison is large, so it is made where it will stay and gets its notes there.
        let mut comparisons: Vec<Comparison> =
            meetings.iter().map(|&entrants| self.judge(entrants, &cell(entrants))).collect();
        for (comparison, &entrants) in comparisons.iter_mut().zip(meetings) {
            self.annotate(comparison, entrants, &cell(entrants), earlier);
        }
        comparisons
    }

    #[inline(always)]
    fn has_signal(&self, entrants: [usize; 2]) -> [bool; 2] {
        [self.entrants[0][entrants[0]].has_signal, self.entrants[1][entrants[1]].has_signal]
    }

    #[inline(always)]
    fn judge(&self, entrants: [usize; 2], cell: &Cell) -> Comparison {
        let tracks = self.tracks(entrants);
        let side = |side: usize| Side {
            feature: self.entrants[side][entrants[side]].feature.clone(),
            signal: tracks[side].signal,
            kept: cell.kept[side],
        };
        Comparison {
            locus: self.locus,
            pair: self.pair,
            sides: [side(0), side(1)],
            variants: cell.evidence.variants(),
            outcome: match self.withholding(cell, tracks, self.has_signal(entrants)) {
                Some(reason) => Outcome::Withheld(reason),
                None => Outcome::Answered(self.weigh(&self.stance, cell, tracks)),
            },
            notes: Notes::new(),
            earlier: Vec::new(),
        }
    }

    #[inline(always)]
    fn annotate(
        &self,
        comparison: &mut Comparison,
        entrants: [usize; 2],
        cell: &Cell,
        earlier: &[Vec<Stance>],
    ) {
        let tracks = self.tracks(entrants);
        if !earlier.is_empty() {
            self.add_earlier(comparison, earlier, cell, tracks);
        }
        let notes = &mut comparison.notes;
        if let Outcome::Answered(sensitivity) = &comparison.outcome {
            self.add_cautions(sensitivity, cell, self.has_signal(entrants), notes);
        }
        for side in 0..2 {
            self.entrants[side][entrants[side]].notes.iter().for_each(|it| notes.push(it.clone()));
            if tracks[side].signal.is_none()
                && tracks[1 - side].signal.is_some()
                && !tracks[side].is_superseded
            {
                notes.push(Note::OnlyStrongestSignal { side });
            }
        }
        self.notes.iter().for_each(|note| notes.push(note.clone()));
    }

    #[inline(always)]
    fn weigh(&self, stance: &Stance, cell: &Cell, tracks: [&Track; 2]) -> Sensitivity {
        stance.weigh(&self.stance, cell.evidence, tracks, || self.overlap(tracks))
    }

    /// The verdict under each earlier choice, with a note if one was worse.
    fn add_earlier(
        &self,
        comparison: &mut Comparison,
        earlier: &[Vec<Stance>],
        cell: &Cell,
        tracks: [&Track; 2],
    ) {
        let verdict = comparison.sensitivity().map(Sensitivity::verdict);
        let under = |stances: &Vec<Stance>| {
            verdict.map(|_| self.weigh(&stances[self.pair], cell, tracks).verdict())
        };
        comparison.earlier = earlier.iter().map(under).collect();
        let worst = comparison.earlier.iter().copied().flatten().min();
        let worse = worst.filter(|&worst| Some(worst) < verdict);
        comparison.notes.extend(worse.map(|earlier| Note::ImprovedByChange { earlier }));
    }

    #[inline]
    fn withholding(
        &self,
        cell: &Cell,
        tracks: [&Track; 2],
        has_signal: [bool; 2],
    ) -> Option<Withholding> {
        let paired = cell.evidence.variants();
        if paired == 0 {
            // A trait that borrows its frequencies has no factors when nothing is shared.
            let is_empty = |&side: &usize| {
                self.sides[side]
                    .data
                    .features
                    .get(tracks[side].feature)
                    .is_none_or(|feature| feature.variants.is_empty())
            };
            return Some(
                (0..2)
                    .find(is_empty)
                    .map_or(Withholding::NoSharedVariants, |side| Withholding::NoData { side }),
            );
        }
        if paired * CHANCE_PAIRING < cell.sparser {
            return Some(Withholding::ChanceMatches { paired, of: cell.sparser });
        }
        if let Some(reason) =
            tracks[0].withheld.as_ref().or(tracks[1].withheld.as_ref()).or(self.withheld.as_ref())
        {
            return Some(reason.clone());
        }
        let side = (0..2).find(|&side| has_signal[side] && cell.kept[side] < LEAST_KEPT)?;
        Some(Withholding::SignalLost {
            side,
            kept: cell.kept[side],
            lost_lead: self.lost_lead(cell, side),
        })
    }

    #[inline]
    fn add_cautions(
        &self,
        sensitivity: &Sensitivity,
        cell: &Cell,
        has_signal: [bool; 2],
        notes: &mut Notes,
    ) {
        let [h0, h1, h2, ..] = sensitivity.declared();
        if !sensitivity.has_joint_signal() {
            notes.push(Note::NoJointSignal);
        }
        if self.stance.choice.priors().is_narrow() {
            notes.push(Note::NarrowRange);
        }
        if sensitivity.log10_odds().value > HIGH_LOG10_ODDS && h0 + h1 + h2 > MODEST_MARGIN {
            notes.push(Note::HighOddsModestH4);
        }
        for (side, has_signal) in has_signal.into_iter().enumerate() {
            if !has_signal && sensitivity.h4().max > SIZEABLE_H4 {
                notes.push(Note::RestsOnPrior { side });
            } else if has_signal && cell.kept[side] < KEPT_WITHOUT_REMARK {
                notes.push(Note::EvidenceLost {
                    side,
                    kept: cell.kept[side],
                    lost_lead: self.lost_lead(cell, side),
                });
            }
        }
    }

    fn lost_lead(&self, cell: &Cell, side: usize) -> CompactString {
        cell.lost_leads[side]
            .map(|variant| self.sides[side].data.variants[variant as usize].name().into())
            .unwrap_or_default()
    }
}
