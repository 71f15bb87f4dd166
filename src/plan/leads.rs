//! Loci around the lead variants of a source.

use foldhash::HashMap;

use super::sources::Sources;
use crate::diagnostic::Result;
use crate::genome::{Region, Variant};
use crate::ids::SourceId;
use crate::spec::{Analysis, Place};

/// The variants of the `chosen` sources with a p-value under `p`, each with its ln p.
pub(super) fn significant(
    analysis: &Analysis,
    sources: &Sources<'_>,
    chosen: &[SourceId],
    p: f64,
    place: &Place,
) -> Result<Vec<(f64, Variant)>> {
    let mut found = Vec::new();
    for &id in chosen {
        if !sources[id].description().has_sites {
            let name = &analysis.sources[id].name;
            return Err(place
                .at("leads")
                .error(format!("`{name}` has no positions to put loci around"))
                .remedy("take the leads from a source with a chromosome and a position"));
        }
        found.extend(sources[id].significant(p)?);
    }
    Ok(found)
}

/// Strongest first, skipping any inside an earlier locus. A locus that holds a stronger
/// variant than its lead is merged into that variant's.
pub(super) fn loci_around(
    mut candidates: Vec<(f64, Variant)>,
    window: u32,
) -> Vec<(String, Region)> {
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
    // Leads share a name where a file has its own word for a missing id, or an id on both X and Y.
    let mut counts: HashMap<String, usize> = HashMap::default();
    loci.iter().for_each(|(name, _)| *counts.entry(name.clone()).or_default() += 1);
    for (name, region) in loci.iter_mut().filter(|(name, _)| counts[name] > 1) {
        *name = format!("{name} {region}");
    }
    loci
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::genome::{Alleles, Chromosome};

    #[test]
    fn a_shoulder_is_merged_into_its_peak() {
        let candidate = |(position, ln_p): (u32, f64)| {
            (ln_p, Variant::new(Chromosome::parse("1"), Some(position), Alleles::default()))
        };
        let candidates =
            [(1000, -50.0), (1090, -40.0), (1150, -30.0), (2000, -20.0)].map(candidate);
        let loci: Vec<String> = loci_around(candidates.to_vec(), 100)
            .iter()
            .map(|(name, region)| format!("{name} {region}"))
            .collect();
        assert_eq!(loci, ["1:1000 1:900-1250", "1:2000 1:1900-2100"]);
    }
}
