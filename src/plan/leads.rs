//! Loci around the lead variants of a source.

use foldhash::HashMap;

use super::sources::Sources;
use crate::diagnostic::Result;
use crate::genome::{Region, Variant};
use crate::ids::SourceId;
use crate::numeric::falling_order;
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
    let mut loci = Vec::new();
    for on_chromosome in candidates.chunk_by(|a, b| a.1.chromosome == b.1.chromosome) {
        loci.extend(loci_on_chromosome(on_chromosome, window));
    }
    loci.sort_by(|a, b| a.1.cmp(&b.1));
    // Leads share a name where a file has its own word for a missing id, or an id on both X and Y.
    let mut counts: HashMap<String, usize> = HashMap::default();
    for (name, _) in &loci {
        *counts.entry(name.clone()).or_default() += 1;
    }
    for (name, region) in loci.iter_mut().filter(|(name, _)| counts[name] > 1) {
        *name = format!("{name} {region}");
    }
    loci
}

/// The candidates are in the order of their positions.
fn loci_on_chromosome(candidates: &[(f64, Variant)], window: u32) -> Vec<(String, Region)> {
    let strengths: Vec<f64> = candidates.iter().map(|(ln_p, _)| -ln_p).collect();
    let count_before =
        |position: u32| candidates.partition_point(|(_, it)| it.position < Some(position));
    let mut loci: Vec<(String, Region)> = Vec::new();
    let mut locus_of: Vec<Option<usize>> = vec![None; candidates.len()];
    for lead in falling_order(&strengths) {
        let (_, variant) = &candidates[lead];
        let Some((chromosome, centre)) = variant.site() else { continue };
        locus_of[lead] = loci.iter().position(|(_, region)| region.contains(chromosome, centre));
        if locus_of[lead].is_some() {
            continue;
        }
        let region = Region::around(chromosome.clone(), centre, window);
        let mut strongest = lead;
        for inside in count_before(region.start())..count_before(region.end().saturating_add(1)) {
            if strengths[inside] > strengths[strongest] {
                strongest = inside;
            }
        }
        if let Some(locus) = locus_of[strongest] {
            loci[locus].1.extend_to(region.start());
            loci[locus].1.extend_to(region.end());
            locus_of[lead] = Some(locus);
        } else {
            locus_of[lead] = Some(loci.len());
            loci.push((variant.name(), region));
        }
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
