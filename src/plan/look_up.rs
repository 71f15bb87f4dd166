//! Finds a source's part of a locus through the ids of the other trait's variants. A source needs
//! that when it has no positions, or has them on another genome build.

use std::sync::Arc;

use compact_str::CompactString;

use super::analysis_plan::Plan;
use super::readings::{Readings, reads_margins};
use super::window::ReadWindow;
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Region, Variant, is_rsid};
use crate::ids::{LocusId, SourceId};
use crate::parallel;
use crate::results::Locus;
use crate::source::{Extent, LocusData, Reading, Source};

/// Looks up `own` in one window, by the ids in the other trait's data there.
pub(super) fn in_window(
    readings: &Readings<'_>,
    own: SourceId,
    window: ReadWindow,
    other: &LocusData,
) -> Result<Arc<LocusData>> {
    let source = &*readings.plan.sources[own];
    let by_id = ids_in(source, other, window, &readings.plan.loci);
    readings.read(own, extents(source, vec![by_id])?)?.fetch(0)
}

/// As [`in_window`], for all windows in one pass. `None` if no locus has a region.
pub(super) fn in_all_windows<'a>(
    readings: &Readings<'a>,
    own: SourceId,
    other: SourceId,
) -> Result<Option<Box<dyn Reading + 'a>>> {
    let plan = readings.plan;
    let has_region =
        |locus: &usize| readings.loci.contains(locus) && plan.loci[*locus].region.is_some();
    let Some(first) = readings.loci.clone().find(has_region) else { return Ok(None) };
    if !plan.description(other).has_sites && !plan.description(other).ignores_regions {
        return Err(no_positions(plan, LocusId(first)));
    }
    let source = &*plan.sources[own];
    let has_margins =
        reads_margins(plan.description(other)) && !source.description().has_fitted_regions;
    let by_id = parallel::try_map(ReadWindow::all(plan.loci.len()), |window| {
        if !has_region(&window.locus.0) || (window.margin.is_some() && !has_margins) {
            return Ok(Extent::Nothing);
        }
        Ok(ids_in(source, &*readings.fetch(other, window)?, window, &plan.loci))
    })?;
    readings.read(own, extents(source, by_id)?).map(Some)
}

/// The rows of `source` to look for, given what the other trait has in a window.
fn ids_in(source: &dyn Source, other: &LocusData, window: ReadWindow, loci: &[Locus]) -> Extent {
    let Some(region) = window.region(loci) else { return Extent::Nothing };
    // Where there are positions, any other id may spell out a position on the wrong build.
    let has_sites = source.description().has_sites;
    let all = other.variants[other.inside.clone()].iter().flat_map(Variant::ids);
    let ids: Vec<CompactString> =
        all.filter(|id| !has_sites || is_rsid(id)).map(Into::into).collect();
    if window.margin.is_some() && ids.is_empty() {
        return Extent::Nothing;
    }
    let extent = Extent::Ids(ids, has_sites.then(|| region.chromosome().clone()));
    if window.margin.is_some() { Extent::Margin(Box::new(extent)) } else { extent }
}

/// With positions, a source's part of a locus runs from the first of these ids to the last, and
/// so includes the variants in between that the other trait lacks.
fn extents(source: &dyn Source, by_id: Vec<Extent>) -> Result<Vec<Extent>> {
    if !source.description().has_sites {
        return Ok(by_id);
    }
    let mut extents = Vec::new();
    for (extent, found) in by_id.iter().zip(source.variants_in(&by_id)?) {
        extents.push(match (span(extent.rows(), &found), extent) {
            (Some(region), Extent::Margin(_)) => Extent::Margin(Box::new(Extent::Region(region))),
            (Some(region), _) => Extent::Region(region),
            (None, _) => Extent::Nothing,
        });
    }
    Ok(extents)
}

fn span(by_id: &Extent, variants: &[Variant]) -> Option<Region> {
    let Extent::Ids(_, Some(chromosome)) = by_id else { return None };
    let sites = variants.iter().filter_map(Variant::site);
    let positions = sites.filter(|(own, _)| *own == chromosome).map(|(_, position)| position);
    Region::new(chromosome.clone(), positions.clone().min()?, positions.max()?)
}

fn no_positions(plan: &Plan<'_>, locus: LocusId) -> Diagnostic {
    let cause = format!(
        "the locus `{}` has a region, but neither source of a pair has a chromosome and a position",
        plan.loci[locus].name
    );
    plan.entry_of(locus)
        .place
        .error(cause)
        .remedy("cut the files to the locus, and give it only a `name`")
}
