//! Gives each entry of `loci` its place on the genome.

use super::study::{Opened, Study};
use crate::cohort;
use crate::diagnostic::Result;
use crate::findings::Locus;
use crate::genome::{Chromosome, Locator, Region, Variant};
use crate::source::{Extent, Plan, read_bed};
use crate::spec::{LocusForm, Place, first_repeat};

pub(super) fn place(study: &Study<'_>) -> Result<Vec<Locus>> {
    let entries = &study.analysis.loci;
    let centres = find_centres(study)?;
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
            LocusForm::Leads { sources, p, window } => {
                let leads = around_leads(significant(study, sources, *p, &spec.place)?, *window);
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
fn find_centres(study: &Study<'_>) -> Result<Vec<Vec<Site>>> {
    let entries = &study.analysis.loci;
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
    let pairs = &study.analysis.pairs;
    for (side, pair) in
        [0, 1].into_iter().flat_map(|side| pairs.iter().map(move |pair| (side, pair)))
    {
        let source = pair.sources[side];
        let builds = pair.sources.map(|source| study.build(source));
        let is_on_another_build =
            side == 1 && builds[0].zip(builds[1]).is_some_and(|(first, second)| first != second);
        if is_on_another_build || !study.has_sites(source) || !asked.insert(source) {
            continue;
        }
        let extent = |entry: usize| {
            wanted(entry).filter(|_| centres[entry].is_empty()).map_or(Extent::Nothing, |variant| {
                Extent::Ids(variant.ids().map(Into::into).collect(), None)
            })
        };
        let extents: Vec<Extent> = (0..entries.len()).map(extent).collect();
        for (centre, found) in centres.iter_mut().zip(study.variants_in(source, &extents)?) {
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

impl Study<'_> {
    /// The variants of each extent, with no statistics.
    pub(super) fn variants_in(
        &self,
        source: usize,
        extents: &[Extent],
    ) -> Result<Vec<Vec<Variant>>> {
        match &self.sources[source] {
            Opened::File(file) => {
                let found = file.find(extents, &Plan::sites_only())?;
                Ok(found
                    .into_iter()
                    .map(|batches| batches.into_iter().flat_map(|batch| batch.variants).collect())
                    .collect())
            }
            Opened::Cohort => cohort::variants_in(&self.analysis.sources[source], extents),
            Opened::Inline(_) | Opened::Unused => Ok(vec![Vec::new(); extents.len()]),
        }
    }
}

/// The variants with a p-value under `p`, each with its ln p.
fn significant(
    study: &Study<'_>,
    sources: &[usize],
    p: f64,
    place: &Place,
) -> Result<Vec<(f64, Variant)>> {
    let mut found = Vec::new();
    for &source in sources {
        if !study.has_sites(source) {
            let cause = format!(
                "`{}` has no positions to put loci around",
                study.analysis.sources[source].name
            );
            return Err(place
                .at("leads")
                .error(cause)
                .remedy("take the leads from a source with a chromosome and a position"));
        }
        let Some(file) = study.file(source) else {
            found.extend(study.cohorts.significant(source, p));
            continue;
        };
        for batch in file.find(&[Extent::Everything], &Plan::significant(p))?.into_iter().flatten()
        {
            let rows =
                batch.features.iter().flat_map(|rows| rows.values.iter().zip(&*rows.variants));
            found.extend(
                rows.map(|(&ln_p, &variant)| (ln_p, batch.variants[variant as usize].clone())),
            );
        }
    }
    Ok(found)
}

/// Strongest first, skipping any inside an earlier locus. A locus that holds a stronger
/// variant than its lead is merged into that variant's.
fn around_leads(mut candidates: Vec<(f64, Variant)>, window: u32) -> Vec<(String, Region)> {
    candidates.sort_by(|a, b| a.1.identity().cmp(&b.1.identity()));
    let mut loci: Vec<(String, Region)> = Vec::new();
    for candidates in candidates.chunk_by(|a, b| a.1.chromosome == b.1.chromosome) {
        let first_locus = loci.len();
        let position = |index: usize| candidates[index].1.position.unwrap_or(0);
        let mut by_strength: Vec<usize> = (0..candidates.len()).collect();
        by_strength.sort_by(|&a, &b| candidates[a].0.total_cmp(&candidates[b].0));
        let mut locus_of: Vec<Option<usize>> = vec![None; candidates.len()];
        for lead in by_strength {
            let Some((chromosome, centre)) = candidates[lead].1.site() else { continue };
            let holder =
                (first_locus..loci.len()).find(|&locus| loci[locus].1.contains(chromosome, centre));
            locus_of[lead] = holder.or_else(|| {
                let region = Region::around(chromosome.clone(), centre, window);
                let first = candidates
                    .partition_point(|(_, variant)| variant.position < Some(region.start()));
                let inside =
                    (first..candidates.len()).take_while(|&index| position(index) <= region.end());
                let strongest = inside
                    .filter(|&index| candidates[index].0 < candidates[lead].0)
                    .min_by(|&a, &b| candidates[a].0.total_cmp(&candidates[b].0));
                let Some(locus) = strongest.and_then(|index| locus_of[index]) else {
                    loci.push((candidates[lead].1.name(), region));
                    return Some(loci.len() - 1);
                };
                [region.start(), region.end()]
                    .into_iter()
                    .for_each(|end| loci[locus].1.extend_to(end));
                Some(locus)
            });
        }
    }
    loci.sort_by(|a, b| a.1.cmp(&b.1));
    loci
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::genome::Alleles;

    #[test]
    fn a_shoulder_is_merged_into_its_peak() {
        let candidate = |(position, ln_p): (u32, f64)| {
            (ln_p, Variant::new(Chromosome::parse("1"), Some(position), Alleles::default()))
        };
        let candidates =
            [(1000, -50.0), (1090, -40.0), (1150, -30.0), (2000, -20.0)].map(candidate);
        let loci: Vec<String> = around_leads(candidates.to_vec(), 100)
            .iter()
            .map(|(name, region)| format!("{name} {region}"))
            .collect();
        assert_eq!(loci, ["1:1000 1:900-1250", "1:2000 1:1900-2100"]);
    }
}
