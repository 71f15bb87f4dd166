//! Streams markers in blocks of one chromosome, and decides which of them are used.

use std::collections::{BTreeMap, BTreeSet};

use faer::Mat;
use serde::{Deserialize, Serialize};

use crate::bayes::cohort::impute;
use crate::diagnostic::Result;
use crate::genome::{Chromosome, Variant};
use crate::results::MarkerCounts;
use crate::source::Chain;
use crate::source::genotypes::{Dosages, Genotypes, Marker};

pub const BLOCK: usize = 2_048;
/// Of the minor allele, over all genotyped individuals.
pub const LEAST_FREQUENCY: f64 = 0.01;

/// A chromosome, or the markers that have none.
pub type ChromosomeGroup = Option<Chromosome>;

pub fn group_name(group: &ChromosomeGroup) -> String {
    group.as_ref().map_or("unplaced".to_owned(), |chromosome| format!("chr{chromosome}"))
}

/// The chromosomes to scan.
#[derive(Clone, Debug)]
pub enum Scope {
    Genome,
    Only(BTreeSet<Chromosome>),
}

impl Scope {
    pub(super) fn includes(&self, group: &ChromosomeGroup) -> bool {
        match self {
            Self::Genome => true,
            Self::Only(wanted) => group.as_ref().is_some_and(|own| wanted.contains(own)),
        }
    }
}

/// The variants of the scanned chromosomes, by the file's own chromosomes and in its order.
pub type VariantCatalogue = BTreeMap<ChromosomeGroup, Vec<ListedVariant>>;

#[derive(Clone, Serialize, Deserialize)]
pub struct ListedVariant {
    /// After any liftover.
    pub variant: Variant,
    /// Decides which loci hold it. A variant that does not map has one near its neighbours'.
    pub site: Option<(Chromosome, u32)>,
    pub is_used: bool,
}

impl ListedVariant {
    pub fn new(variant: Variant, chain: Option<&Chain>, is_used: bool) -> Self {
        let (variant, site) = match chain {
            Some(chain) => chain.carry(variant),
            None => {
                let site = variant.chromosome.clone().zip(variant.position);
                (variant, site)
            }
        };
        Self { variant, site, is_used }
    }
}

/// Takes a block with its chromosome, and the place there of its first marker.
type BlockVisitor<'a> = dyn FnMut(&ChromosomeGroup, usize, Vec<Marker>) -> Result<()> + 'a;

/// The blocks of a chromosome are the same whichever others are wanted.
pub fn for_each_block(
    genotypes: &Genotypes,
    wanted: &(dyn Fn(&ChromosomeGroup) -> bool + Sync),
    each: &mut BlockVisitor<'_>,
) -> Result<()> {
    let mut pending: BTreeMap<ChromosomeGroup, (usize, Vec<Marker>)> = BTreeMap::new();
    genotypes.visit(
        |variant| wanted(&variant.chromosome),
        |marker| {
            let group = marker.variant.chromosome.clone();
            let (start, block) = pending.entry(group.clone()).or_default();
            block.push(marker);
            if block.len() == BLOCK {
                each(&group, *start, std::mem::take(block))?;
                *start += BLOCK;
            }
            Ok(())
        },
    )?;
    for (group, (start, block)) in pending.into_iter().filter(|(_, (_, block))| !block.is_empty()) {
        each(&group, start, block)?;
    }
    Ok(())
}

/// Counts a marker, and says whether it is common enough to be used.
pub fn screen(marker: &Marker, counts: &mut MarkerCounts) -> bool {
    let known = marker.dosages.iter().filter(|dosage| !dosage.is_nan());
    let (copies, called) = known.fold((0.0, 0), |(sum, count), dosage| (sum + dosage, count + 1));
    let alleles = 2.0 * called as f64;
    let minor = f64::min(copies, alleles - copies);
    counts.total += 1;
    counts.unplaced += usize::from(marker.variant.site().is_none());
    let is_used = minor > 0.0 && minor / alleles >= LEAST_FREQUENCY;
    if is_used {
        counts.used += 1;
        counts.missing_calls += (marker.dosages.iter().len() - called) as u64;
    } else if minor > 0.0 {
        counts.rare += 1;
    } else {
        counts.monomorphic += 1;
    }
    is_used
}

/// A row for each of `samples` and a column for each marker. A missing call is NaN.
pub fn dosages(markers: &[&Marker], samples: &[usize]) -> Mat<f64> {
    Mat::from_fn(samples.len(), markers.len(), |i, j| markers[j].dosages.get(samples[i]))
}

/// Dosages less their mean over all genotyped individuals, which a missing call also takes.
pub fn centred_over_everyone(markers: &[Dosages], samples: &[usize]) -> Mat<f64> {
    let (mut centred, mut all) = (Mat::zeros(samples.len(), markers.len()), Vec::new());
    for (j, marker) in markers.iter().enumerate() {
        all.clear();
        all.extend(marker.iter());
        impute(&mut all);
        for (cell, &sample) in centred.col_as_slice_mut(j).iter_mut().zip(samples) {
            *cell = all[sample];
        }
    }
    centred
}
