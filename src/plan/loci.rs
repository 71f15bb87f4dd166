//! Gives each entry of `loci` its place on the genome.

use indexmap::IndexSet;

use super::leads;
use super::sources::Sources;
use crate::diagnostic::Result;
use crate::genome::{Chromosome, Locator, Region, Variant};
use crate::ids::SourceId;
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
    let mut centres = vec![Vec::new(); analysis.loci.len()];
    let mut to_find = vec![Extent::Nothing; analysis.loci.len()];
    for (entry, spec) in analysis.loci.iter().enumerate() {
        let LocusForm::Around { variant, .. } = &spec.form else { continue };
        let variant = Variant::named(variant);
        if let Some(typed) = Locator::parse(&variant.name())
            && let Some(chromosome) = Chromosome::parse(typed.chromosome)
        {
            centres[entry].push((chromosome, typed.position));
        } else {
            to_find[entry] = Extent::Ids(variant.ids().map(Into::into).collect(), None);
        }
    }
    for source in sources_on_the_build_of_loci(analysis, sources) {
        for (entry, found) in sources[source].variants_in(&to_find)?.iter().enumerate() {
            for (chromosome, position) in found.iter().filter_map(Variant::site) {
                centres[entry].push((chromosome.clone(), position));
                to_find[entry] = Extent::Nothing;
            }
        }
    }
    Ok(centres)
}

/// Those with positions, unless they are known to be on another build than their trait 1.
fn sources_on_the_build_of_loci(analysis: &Analysis, sources: &Sources<'_>) -> IndexSet<SourceId> {
    let mut found = IndexSet::new();
    for side in Trait::BOTH {
        for pair in &analysis.pairs {
            let [first, own] = [Trait::One, side].map(|it| sources[pair.sources[it]].description());
            let differs = first.build.is_some() && own.build.is_some() && first.build != own.build;
            if own.has_sites && !differs {
                found.insert(pair.sources[side]);
            }
        }
    }
    found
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
