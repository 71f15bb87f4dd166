//! Finds a source's part of a locus through the ids of the other trait's variants. A source needs
//! that when it has no positions, or has them on another genome build.

use compact_str::CompactString;

use super::window::ReadWindow;
use crate::diagnostic::Result;
use crate::genome::{Region, Variant, is_rsid};
use crate::results::Locus;
use crate::source::{Extent, LocusData, Source};

/// The rows of `source` to look for, given what the other trait has in a window.
pub(super) fn ids_in(
    source: &dyn Source,
    other: &LocusData,
    window: ReadWindow,
    loci: &[Locus],
) -> Extent {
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
pub(super) fn extents(source: &dyn Source, by_id: Vec<Extent>) -> Result<Vec<Extent>> {
    if !source.description().has_sites {
        return Ok(by_id);
    }
    let found = source.variants_in(&by_id)?;
    let spanned = |(extent, variants): (&Extent, &Vec<Variant>)| match span(extent.rows(), variants)
    {
        Some(region) if matches!(extent, Extent::Margin(_)) => {
            Extent::Margin(Box::new(Extent::Region(region)))
        }
        Some(region) => Extent::Region(region),
        None => Extent::Nothing,
    };
    Ok(by_id.iter().zip(&found).map(spanned).collect())
}

fn span(by_id: &Extent, variants: &[Variant]) -> Option<Region> {
    let Extent::Ids(_, Some(chromosome)) = by_id else { return None };
    let sites = variants.iter().filter_map(Variant::site);
    let positions = sites.filter(|(own, _)| *own == chromosome).map(|(_, position)| position);
    Region::new(chromosome.clone(), positions.clone().min()?, positions.max()?)
}
