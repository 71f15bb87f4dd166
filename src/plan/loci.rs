//! Gives each entry of `loci` its place on the genome.

use super::leads;
use super::sources::Sources;
use crate::diagnostic::Result;
use crate::genome::{Chromosome, Locator, Region, Variant};
use crate::per_trait::Trait;
use crate::results::Locus;
use crate::source::{Extent, read_bed};
use crate::spec::{Analysis, LocusForm, Place, first_repeat};

pub(super) fn place(analysis: &Analysis, sources: &Sources<'_>) -> Result<Vec<Locus>> {
    let entries = &analysis.loci;
    let centres = find_centres(analysis, sources)?;
    let mut loci = Vec::new();
    for (entry, (spec, centre)) in entries.iter().zip(centres).enumerate() {
        let locus = |(name, region): (String, Region)| Locus { name, region: Some(region), entry };
        match &spec.form {
            LocusForm::Named { name, region } => {
                loci.push(Locus { name: name.clone(), region: region.clone(), entry })
            }
            LocusForm::Bed(path) => loci.extend(read_bed(&path.full)?.into_iter().map(locus)),
            LocusForm::Around { name, variant, window } => {
                let (chromosome, position) = only_site(variant, centre, &spec.place.at("around"))?;
                loci.push(locus((name.clone(), Region::around(chromosome, position, *window))));
            }
            LocusForm::Leads { sources: chosen, p, window } => {
                let significant = leads::significant(analysis, sources, chosen, *p, &spec.place)?;
                let leads = leads::loci_around(significant, *window);
                if leads.is_empty() {
                    return Err(spec
                        .place
                        .error(format!("no variant reaches p < {p:e}"))
                        .remedy("raise `p`, or name the loci"));
                }
                loci.extend(leads.into_iter().map(locus));
            }
        }
    }
    if let Some(locus) =
        first_repeat(loci.iter().map(|locus| &locus.name)).map(|index| &loci[index])
    {
        return Err(entries[locus.entry]
            .place
            .error(format!("two loci are called `{}`", locus.name))
            .remedy("give each its own name; in a BED file that is the fourth column"));
    }
    Ok(loci)
}

type Site = (Chromosome, u32);

/// For each entry, where its `around` variant is. One pass a source serves all of them,
/// and trait 1 is asked first, since loci are in its coordinates.
fn find_centres(analysis: &Analysis, sources: &Sources<'_>) -> Result<Vec<Vec<Site>>> {
    let entries = &analysis.loci;
    let wanted = |entry: usize| {
        if let LocusForm::Around { variant, .. } = &entries[entry].form {
            Some(Variant::named(variant))
        } else {
            None
        }
    };
    let typed_site = |entry| {
        let name = wanted(entry)?.name();
        Locator::parse(&name)
            .and_then(|place| Some((Chromosome::parse(place.chromosome)?, place.position)))
    };
    let mut centres: Vec<Vec<Site>> =
        (0..entries.len()).map(|entry| Vec::from_iter(typed_site(entry))).collect();
    let mut asked = foldhash::HashSet::default();
    let pairs = &analysis.pairs;
    for (side, pair) in
        Trait::BOTH.into_iter().flat_map(|side| pairs.iter().map(move |pair| (side, pair)))
    {
        let source = pair.sources[side];
        let builds = pair.sources.map(|source| sources[source].description().build.as_ref());
        let is_on_another_build = side == Trait::Two
            && builds[0].zip(builds[1]).is_some_and(|(first, second)| first != second);
        if is_on_another_build || !sources[source].description().has_sites || !asked.insert(source)
        {
            continue;
        }
        let extent = |entry: usize| {
            wanted(entry).filter(|_| centres[entry].is_empty()).map_or(Extent::Nothing, |variant| {
                Extent::Ids(variant.ids().map(Into::into).collect(), None)
            })
        };
        let extents: Vec<Extent> = (0..entries.len()).map(extent).collect();
        for (centre, found) in centres.iter_mut().zip(sources[source].variants_in(&extents)?) {
            centre.extend(
                found
                    .iter()
                    .filter_map(Variant::site)
                    .map(|(chromosome, position)| (chromosome.clone(), position)),
            );
        }
    }
    Ok(centres)
}

fn only_site(id: &str, mut sites: Vec<Site>, place: &Place) -> Result<Site> {
    sites.sort();
    sites.dedup();
    match &sites[..] {
        [site] => Ok(site.clone()),
        [] => Err(place
            .error(format!("no source gives a position for the variant `{id}`"))
            .remedy("spell it as the file does, or give its place, such as `around: 2:161000000`")),
        [(chromosome, position), (other_chromosome, other), ..] => Err(place
            .error(format!(
                "`{id}` is at both {chromosome}:{position} and {other_chromosome}:{other}"
            ))
            .remedy(format!("give its place, such as `around: {chromosome}:{position}`"))),
    }
}
