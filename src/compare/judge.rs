//! The evidence sums of two profiles become a comparison: withheld, or weighed and annotated.

use super::assumptions::Assumptions;
use super::band::Band;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use super::{cautions, edges, fine_mapping, withhold};
use crate::diagnostic::Result;
use crate::evidence::PairEvidence;
use crate::per_trait::Trait;
use crate::plan::Reader;
use crate::results::{Comparison, Notes, Outcome, Side};

/// `earlier` has, for each earlier choice in the ledger, what it would be for each of today's pairs.
/// `margins` reads what lies past the edges of the locus, if that is to be looked at.
pub fn judge(
    margins: Option<&Reader<'_>>,
    pair: &PairAtLocus,
    profile_pairs: &[ProfilePair],
    band: &Band,
    earlier: &[Vec<Assumptions>],
) -> Result<Vec<Comparison>> {
    // A comparison is large, so it is made where it will stay and gets its notes there.
    let mut comparisons: Vec<Comparison> =
        profile_pairs.iter().map(|&at| compare(pair, at, band)).collect();
    for (comparison, &at) in comparisons.iter_mut().zip(profile_pairs) {
        if let Some(reader) = margins {
            edges::examine(reader, pair, at, comparison)?;
        }
        let cell = band.grid.cell(at);
        if !earlier.is_empty() {
            add_earlier_verdicts(pair, at, &cell, band, earlier, comparison);
        }
        cautions::add(pair, at, &cell, comparison);
    }
    fine_mapping::remark_on(pair, profile_pairs, &mut comparisons);
    Ok(comparisons)
}

#[inline(always)]
fn compare(pair: &PairAtLocus, at: ProfilePair, band: &Band) -> Comparison {
    let cell = &band.grid.cell(at);
    let side = |side: Trait| Side {
        feature: pair.compared[side][at[side]].feature.clone(),
        signal: pair.profile(side, at[side]).signal,
        kept: cell.kept[side],
    };
    Comparison {
        locus: pair.locus,
        pair: pair.pair,
        sides: [side(Trait::One), side(Trait::Two)],
        variants: cell.evidence.variants(),
        outcome: match withhold::reason(pair, at, cell) {
            Some(reason) => Outcome::Withheld(reason),
            None => {
                let declared = pair.assumptions.choice.weigh(cell.evidence);
                Outcome::Answered(match band.extremes(at) {
                    Some(extremes) => declared.widened(extremes),
                    None => declared,
                })
            }
        },
        notes: Notes::new(),
        earlier: Vec::new(),
    }
}

/// The verdict under each earlier choice, with a note if one was worse.
fn add_earlier_verdicts(
    pair: &PairAtLocus,
    at: ProfilePair,
    cell: &PairEvidence,
    band: &Band,
    earlier: &[Vec<Assumptions>],
    comparison: &mut Comparison,
) {
    if comparison.sensitivity().is_none() {
        comparison.earlier = vec![None; earlier.len()];
        return;
    }
    let verdict_under = |(nth, choice): (usize, &Vec<Assumptions>)| {
        let from_grid = || Some(choice[pair.pair].choice.verdict(&cell.evidence));
        band.earlier_verdict(nth, at).or_else(from_grid)
    };
    comparison.set_earlier(earlier.iter().enumerate().map(verdict_under).collect());
}
