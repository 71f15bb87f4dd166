//! Splits a trait's heritability among the chromosomes.

use super::cohort_trait::CohortTrait;
use super::genotyped::Cohort;
use super::markers::group_name;
use super::relatedness::Relatedness;
use crate::bayes::cohort::{Kinship, Partition};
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
        let samples = &member.samples;
        // Each component is a name and a number of markers.
        let fit = |components: Vec<(String, usize)>,
                   kinships: &mut dyn Iterator<Item = Option<Kinship>>| {
            let kinships: Vec<_> = kinships.flatten().map(Kinship::pack).collect();
            VariancePartition { components, fit: Partition::fit(&member.phenotype, &kinships) }
        };
        let component = |group| (group_name(group), genomic.markers_on(group));
        let mut each_alone = genomic.chromosomes().map(|group| genomic.kinship_of(group, samples));
        let mut partitions =
            vec![fit(genomic.chromosomes().map(component).collect(), &mut each_alone)];
        for group in genomic.chromosomes() {
            let others = genomic.markers() - genomic.markers_on(group);
            if others > 0 && loci.iter().any(|locus| locus.chromosome == group_name(group)) {
                let kinships =
                    [genomic.kinship_of(group, samples), genomic.kinship(Some(group), samples)];
                partitions.push(fit(
                    vec![component(group), ("rest".to_owned(), others)],
                    &mut kinships.into_iter(),
                ));
            }
        }
        Ok(partitions)
    }
}
