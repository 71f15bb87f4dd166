//! Looks past the edges of the locus, for the comparisons that a peak out there could mislead.

use super::flank::Peak;
use super::margin::LocusMargin;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::diagnostic::Result;
use crate::genome::Region;
use crate::per_trait::Trait;
use crate::plan::{Edge, MARGIN, Reader};
use crate::results::{Comparison, Note, Outcome, Withholding};
use crate::sensitivity::Verdict;

/// The region that is suggested in place of a locus ends at a multiple of this.
const ROUND_TO: u32 = 10_000;

/// Withholds a comparison that would call a flank shared, and remarks on a lead near an edge.
#[inline]
pub(super) fn examine(
    reader: &Reader<'_>,
    pair: &PairAtLocus,
    at: ProfilePair,
    comparison: &mut Comparison,
) -> Result<()> {
    let claims_sharing =
        comparison.sensitivity().is_some_and(|it| it.verdict_as_finding() != Verdict::Fails);
    let is_near_an_end = |side: Trait| pair.compared[side][at[side]].lead_near_end.is_some();
    if claims_sharing || Trait::BOTH.into_iter().any(is_near_an_end) {
        look_past(reader, pair, at, claims_sharing, comparison)?;
    }
    Ok(())
}

fn look_past(
    reader: &Reader<'_>,
    pair: &PairAtLocus,
    at: ProfilePair,
    claims_sharing: bool,
    comparison: &mut Comparison,
) -> Result<()> {
    for side in Trait::BOTH {
        let Some(feature) = pair.feature(side, at[side]) else { continue };
        for edge in Edge::BOTH {
            let lead_near_end = pair.compared[side][at[side]].lead_near_end.as_ref();
            let near_lead = lead_near_end.filter(|(end, _)| *end == edge);
            if !claims_sharing && near_lead.is_none() {
                continue;
            }
            let margin = margin(reader, pair, edge)?;
            if let Some((_, lead)) = near_lead
                && margin.rows_of(side, feature).is_none()
            {
                comparison.notes.push(Note::LeadAtEndOfData { side, lead: lead.clone() });
            }
            let Some(locus) = &pair.region else { continue };
            let Some(found) = Peak::find(pair, at, side, margin) else { continue };
            let peak = found.top().name().into();
            let is_own_build = pair.data()[side].region.as_ref() == Some(locus);
            let position = found.top().position.filter(|_| is_own_build);
            let wider = Box::new(widened(locus, edge, position));
            let is_flank = if claims_sharing { found.has_flank_at(pair, at) } else { None };
            if is_flank == Some(true) {
                comparison.outcome = Outcome::Withheld(Withholding::Flank { side, peak, wider });
                comparison.notes.clear();
                return Ok(());
            } else if is_flank.is_none() {
                comparison.notes.push(Note::PeakPastEdge { side, peak, wider });
            }
        }
    }
    Ok(())
}

fn margin<'a>(reader: &Reader<'_>, pair: &'a PairAtLocus, edge: Edge) -> Result<&'a LocusMargin> {
    let kept = &pair.margins[edge as usize];
    if let Some(margin) = kept.get() {
        return Ok(margin);
    }
    // Reading uses other threads, which may come here too, so it must not happen under the lock.
    let inside = pair.sources.each_ref().map(|source| &source.data);
    let data = reader.fetch_margin(pair.pair, pair.locus, edge, inside)?;
    let margin = LocusMargin::new(edge, data, pair.matching.by);
    Ok(kept.get_or_init(|| margin))
}

/// The locus with the peak and room around it. A peak on another build has no known position, and
/// may lie anywhere in the margin.
fn widened(locus: &Region, edge: Edge, peak: Option<u32>) -> Region {
    let reach = match edge {
        Edge::Start => peak.unwrap_or(locus.start().saturating_sub(MARGIN)).saturating_sub(MARGIN),
        Edge::End => {
            peak.unwrap_or(locus.end().saturating_add(MARGIN)).saturating_add(MARGIN + ROUND_TO)
        }
    };
    let mut wider = locus.clone();
    wider.extend_to(reach / ROUND_TO * ROUND_TO);
    wider
}
