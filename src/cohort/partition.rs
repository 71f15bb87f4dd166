//! Splits a trait's heritability among the chromosomes.

use super::genotyped::{Cohort, Member};
use super::markers::{Group, group_name};
use super::relatedness::Relatedness;
use crate::bayes::cohort::{Kinship, Partition};
use crate::diagnostic::{Diagnostic, Result};
use crate::results::{LocusCheck, VariancePartition};

const MOST_COMPONENTS: usize = 100;

impl Cohort {
    /// By chromosome, and then each chromosome that holds a locus against the rest.
    pub fn partitions(
        &self,
        member: &Member,
        loci: &[LocusCheck],
    ) -> Result<Vec<VariancePartition>> {
        let Relatedness::Genomic(genomic) = &self.relatedness else {
            return Err(Diagnostic::new("the partition needs a kinship for each chromosome")
                .remedy("use `model: mixed` with genome-wide genotypes, or remove `partition`"));
        };
        if genomic.parts.len() > MOST_COMPONENTS {
            let count = genomic.parts.len();
            let cause =
                format!("the partition takes at most {MOST_COMPONENTS} chromosomes, not {count}");
            return Err(Diagnostic::new(cause).remedy("give unplaced scaffolds the chromosome 0"));
        }
        let rows = genomic.rows(&member.samples);
        let alone = |group: &Group| {
            let part = genomic.parts.get(group)?;
            Some(((group_name(group), part.markers()), part.kinship(None, &rows)?))
        };
        let against_the_rest = |group: &Group| {
            let part = genomic.parts.get(group)?;
            let rest = ("rest".to_owned(), genomic.total.markers() - part.markers());
            Some(vec![alone(group)?, (rest, genomic.total.kinship(Some(part), &rows)?)])
        };
        let fit = |components: Vec<((String, usize), Kinship)>| {
            let (components, kinships): (_, Vec<_>) = components.into_iter().unzip();
            VariancePartition { components, fit: Partition::fit(&member.outcome, &kinships) }
        };
        let has_locus = |group: &&Group| loci.iter().any(|own| own.chromosome == group_name(group));
        let by_chromosome = std::iter::once(genomic.parts.keys().filter_map(alone).collect());
        Ok(by_chromosome
            .chain(genomic.parts.keys().filter(has_locus).filter_map(against_the_rest))
            .map(fit)
            .collect())
    }
}
