//! One pair at one locus: which tracks meet, and their comparisons in runs of bounded size.

use std::ops::Range;
use std::sync::Arc;

use compact_str::CompactString;

use super::Stance;
use crate::evidence::{Grid, Matching, Track, credible_set};
use crate::findings::{DIFFUSE, MatchedBy, Method, Note, Withholding};
use crate::prior::Priors;
use crate::source::LocusData;

/// A band's cells are in memory together, and its rows share each pass over trait 2.
const CELLS_A_BAND: usize = 256_000;
const FEWEST_ROWS_A_BAND: usize = 32;
/// A lead variant this close to an end, as a share of the locus, may have its peak outside.
const EDGE: f64 = 0.05;

/// A source at a locus, with its Bayes factors.
pub(super) struct Prepared {
    pub source: usize,
    pub data: Arc<LocusData>,
    pub tracks: Vec<Track>,
}

/// A track that takes part, with what this pair's priors make of it.
pub(super) struct Entrant {
    track: usize,
    /// Empty where the source has no features, or no rows here.
    pub feature: CompactString,
    pub has_signal: bool,
    pub notes: Vec<Note>,
}

pub(super) struct Unit {
    pub locus: usize,
    pub pair: usize,
    pub sides: [Arc<Prepared>; 2],
    pub matching: Matching,
    pub entrants: [Vec<Entrant>; 2],
    pub stance: Stance,
    /// Whether a feature of either side was fine-mapped here.
    pub has_fits: bool,
    /// Said beside every verdict of this pair here.
    pub notes: Vec<Note>,
    /// Why none of them can be answered.
    pub withheld: Option<Withholding>,
}

impl Unit {
    pub fn new(
        locus: usize,
        pair: usize,
        sides: [Arc<Prepared>; 2],
        matching: Matching,
        stance: Stance,
    ) -> Self {
        let priors: &Priors = stance.choice.priors();
        let entrants = [(0, priors.p1()), (1, priors.p2())]
            .map(|(side, prior)| entrants(side, &sides[side], prior.value()));
        let mut notes: Vec<Note> = sides.iter().flat_map(|side| side.data.notes.clone()).collect();
        notes.extend((matching.by == MatchedBy::IdAcrossBuilds).then_some(Note::BuildsDiffer));
        let has_fits = sides.iter().flat_map(|side| &side.tracks).any(|track| track.fit.is_some());
        Self { locus, pair, sides, matching, entrants, stance, has_fits, notes, withheld: None }
    }

    pub fn data(&self) -> [&LocusData; 2] {
        [0, 1].map(|side| &*self.sides[side].data)
    }

    #[inline]
    pub fn track(&self, side: usize, entrant: usize) -> &Track {
        &self.sides[side].tracks[self.entrants[side][entrant].track]
    }

    pub fn cells(&self) -> usize {
        self.entrants[0].len() * self.entrants[1].len()
    }

    /// Trait 1's entrants in bands, which depend on the data alone.
    pub fn bands(&self) -> Vec<Range<usize>> {
        self.split(
            0..self.entrants[0].len(),
            (CELLS_A_BAND / self.entrants[1].len()).max(FEWEST_ROWS_A_BAND),
        )
    }

    /// Cuts rows into stretches of about `length`, keeping each feature's signals together.
    pub fn split(&self, rows: Range<usize>, length: usize) -> Vec<Range<usize>> {
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for row in rows {
            match stretches.last_mut() {
                Some(last)
                    if last.len() < length
                        || self.track(0, row - 1).feature == self.track(0, row).feature =>
                {
                    last.end += 1
                }
                _ => stretches.push(row..row + 1),
            }
        }
        stretches
    }

    pub fn grid(&self, band: Range<usize>) -> Grid {
        let tracks = [(0, band), (1, 0..self.entrants[1].len())].map(|(side, range)| {
            range.map(|entrant| self.track(side, entrant)).collect::<Vec<_>>()
        });
        Grid::new(&self.matching, self.data(), [&tracks[0], &tracks[1]])
    }
}

/// Every track, except SuSiE columns without a signal; of a feature with none, the first stands in.
fn entrants(side: usize, prepared: &Prepared, prior: f64) -> Vec<Entrant> {
    let mut entrants = Vec::new();
    let mut first = 0;
    for tracks in prepared.tracks.chunk_by(|a, b| a.feature == b.feature) {
        let feature = prepared.data.features.get(tracks[0].feature);
        let enter = |(index, track): (usize, &Track)| {
            let has_signal = track.has_signal(prior);
            Entrant {
                track: first + index,
                feature: feature.map(|it| it.name.clone()).unwrap_or_default(),
                has_signal,
                notes: track_notes(side, track, has_signal, &prepared.data),
            }
        };
        let takes_part = |(_, track): &(usize, &Track)| {
            track.method != Method::GivenSignal || track.has_signal(prior)
        };
        let before = entrants.len();
        entrants.extend(tracks.iter().enumerate().filter(takes_part).map(enter));
        if entrants.len() == before {
            entrants.push(enter((0, &tracks[0])));
        }
        first += tracks.len();
    }
    entrants
}

fn track_notes(side: usize, track: &Track, has_signal: bool, data: &LocusData) -> Vec<Note> {
    let mut notes = track.notes.clone();
    if track.method == Method::GivenSignal && !has_signal {
        notes.push(Note::NoFineMappedSignal { side });
    } else if track.signal.is_some() && track.withheld.is_none() {
        let credible_set = credible_set(&track.factors).len();
        notes
            .extend((credible_set > DIFFUSE).then_some(Note::DiffuseSignal { side, credible_set }));
    }
    if let Some(region) = data.region.as_ref().filter(|_| has_signal)
        && let Some(lead) = track.lead().map(|row| &data.variants[track.variants[row] as usize])
        && let Some(position) =
            lead.position.filter(|position| (region.start()..=region.end()).contains(position))
    {
        let to_an_end = (region.end() - position).min(if region.start() > 1 {
            position - region.start()
        } else {
            u32::MAX
        });
        if f64::from(to_an_end) < (EDGE * f64::from(region.end() - region.start())).min(100_000.0) {
            notes.push(Note::LeadAtEdge { side, lead: lead.name().into() });
        }
    }
    notes
}
