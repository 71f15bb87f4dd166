//! What each pair has in common at each locus, for `check`. No posterior leaves this file,
//! so priors can still be chosen blind.

use compact_str::CompactString;
use rayon::prelude::*;

use super::staging::{Staged, stage};
use super::unit::Unit;
use super::views::Views;
use super::{Coverage, Study};
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::{MatchedBy, Note, Outcome, Withholding};
use crate::source::{Dropped, Store};

/// Of the features of a source, and of the concerns about a pair, at one locus.
const MOST_NAMED: usize = 12;

/// One pair at one locus.
pub struct Preview {
    pub locus: usize,
    pub pair: usize,
    pub sides: [SidePreview; 2],
    pub matched_by: MatchedBy,
    pub paired: usize,
    pub comparisons: usize,
    pub unanswerable: usize,
    /// Clauses in lower case. The first few only.
    pub concerns: Vec<String>,
}

pub struct SidePreview {
    pub variants: usize,
    /// 0 for a source that is one trait.
    pub features: usize,
    pub first_features: Vec<CompactString>,
    pub dropped: Dropped,
}

impl Study<'_> {
    /// Reads and pairs every locus, and goes on past one that fails. Whether a trait has a signal
    /// depends on its prior, so without `has_priors` nothing is said that rests on that.
    pub fn preview(&self, has_priors: bool) -> Result<(Vec<Result<Vec<Preview>>>, Coverage)> {
        let store = Store::new(std::env::temp_dir());
        let pairs = 0..self.analysis.pairs.len();
        let mut views = Views::open(self, &store, 0..self.loci.len(), pairs.clone())?;
        let mut coverage = Coverage::default();
        let mut previews: Vec<Option<Result<Vec<Preview>>>> =
            self.loci.iter().map(|_| None).collect();
        while previews.iter().any(Option::is_none) {
            let attempt = |locus: usize| -> Result<(Staged, Vec<Preview>), Diagnostic> {
                let mut staged = stage(self, &views, locus, pairs.clone())?;
                let pairs = std::mem::take(&mut staged.pairs).into_par_iter();
                Ok((staged, pairs.map(|pair| preview(&pair.into_unit(self), has_priors)).collect()))
            };
            let open =
                (0..previews.len()).into_par_iter().filter(|&locus| previews[locus].is_none());
            let attempts: Vec<_> = open.map(|locus| (locus, attempt(locus))).collect();
            let mut unsettled = Vec::new();
            for (locus, attempt) in attempts {
                match attempt {
                    Ok((staged, _)) if !staged.unsettled.is_empty() => {
                        unsettled.extend(staged.unsettled)
                    }
                    Ok((staged, found)) => {
                        staged.confirmed.iter().for_each(|&pair| views.confirm(pair));
                        coverage.absorb(staged.coverage);
                        previews[locus] = Some(Ok(found));
                    }
                    Err(error) => previews[locus] = Some(Err(error)),
                }
            }
            for (pair, is_certain) in unsettled {
                views.look_up_by_rsid(pair, is_certain)?;
            }
        }
        coverage.summaries = views.summaries();
        Ok((previews.into_iter().flatten().collect(), coverage))
    }
}

fn preview(unit: &Unit, has_priors: bool) -> Preview {
    let mut preview = Preview {
        locus: unit.locus,
        pair: unit.pair,
        sides: [0, 1].map(|side| side_preview(unit, side)),
        matched_by: unit.matching.by,
        paired: unit.matching.pairing.links.len(),
        comparisons: 0,
        unanswerable: 0,
        concerns: unit.notes.iter().map(Note::to_string).collect(),
    };
    for band in unit.bands() {
        let grid = unit.grid(band.clone());
        let of_row = |row: usize| {
            let meetings: Vec<[usize; 2]> = unit.meetings(row..row + 1).collect();
            unit.compare(&meetings, &grid, band.start, &[]).into_iter().zip(meetings)
        };
        for (comparison, entrants) in band.clone().flat_map(of_row) {
            let reason = match &comparison.outcome {
                Outcome::Withheld(Withholding::SignalLost { .. }) if !has_priors => None,
                Outcome::Withheld(reason) => Some(reason),
                Outcome::Answered(_) => None,
            };
            preview.comparisons += 1;
            preview.unanswerable += usize::from(reason.is_some());
            if preview.concerns.len() >= MOST_NAMED {
                continue;
            }
            // An entrant's notes are made before anything is weighed, and lost evidence is a matter of matching.
            let of_entrants = (0..2).flat_map(|side| &unit.entrants[side][entrants[side]].notes);
            let lost =
                comparison.notes.iter().filter(|note| matches!(note, Note::EvidenceLost { .. }));
            let features = comparison.sides.iter().map(|side| side.feature.as_str());
            let features: Vec<&str> = features.filter(|name| !name.is_empty()).collect();
            let subject =
                if features.is_empty() { String::new() } else { features.join(" with ") + ": " };
            let concerns = (reason.iter())
                .map(|reason| format!("no answer is possible, since {reason}; {}", reason.remedy()))
                .chain(of_entrants.chain(lost).filter(|_| has_priors).map(Note::to_string));
            for concern in concerns.map(|concern| format!("{subject}{concern}")) {
                if !preview.concerns.contains(&concern) {
                    preview.concerns.push(concern);
                }
            }
        }
    }
    preview
}

fn side_preview(unit: &Unit, side: usize) -> SidePreview {
    let data = unit.data()[side];
    let named =
        || data.features.iter().map(|feature| &feature.name).filter(|name| !name.is_empty());
    let mut dropped = Dropped::default();
    data.features.iter().for_each(|feature| dropped.absorb(&feature.dropped));
    SidePreview {
        variants: data.inside.len(),
        features: named().count(),
        first_features: named().take(MOST_NAMED).cloned().collect(),
        dropped,
    }
}
