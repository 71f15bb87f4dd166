//! Splits a trait's heritability among the chromosomes.

use super::genotyped::{Cohort, CohortTrait};
use super::markers::{ChromosomeGroup, group_name};
use super::relatedness::Relatedness;
use crate::bayes::cohort::{PackedKinship, Partition};
use crate::diagnostic::{Diagnostic, Result};
use crate::results::{LocusCheck, VariancePartition};

impl Cohort {
    /// By chromosome, and then each chromosome that holds a locus against the rest.
    pub fn partitions(
        &self,
        member: &CohortTrait,
        loci: &[LocusCheck],
    ) -> Result<Vec<VariancePartition>> {
        let Relatedness::Genomic(genomic) = &self.relatedness else {
            return Err(Diagnostic::new("the partition needs a kinship for each chromosome")
                .remedy("use `model: mixed` with genome-wide genotypes, or remove `partition`"));
        };
        let alone = |group: &ChromosomeGroup| {
            let name = (group_name(group), genomic.markers_on(group));
            Some((name, genomic.kinship_of(group, &member.samples)?.pack()))
        };
        let against_the_rest = |group: &ChromosomeGroup| {
            let name = ("rest".to_owned(), genomic.markers() - genomic.markers_on(group));
            Some(vec![alone(group)?, (name, genomic.kinship(Some(group), &member.samples)?.pack())])
        };
        let fit = |components: Vec<((String, usize), PackedKinship)>| {
            let (components, kinships): (_, Vec<_>) = components.into_iter().unzip();
            VariancePartition { components, fit: Partition::fit(&member.phenotype, &kinships) }
        };
        let has_locus =
            |group: &&ChromosomeGroup| loci.iter().any(|own| own.chromosome == group_name(group));
        let by_chromosome = std::iter::once(genomic.chromosomes().filter_map(alone).collect());
        Ok(by_chromosome
            .chain(genomic.chromosomes().filter(has_locus).filter_map(against_the_rest))
            .map(fit)
            .collect())
    }
}
