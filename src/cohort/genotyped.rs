//! Sources that share genotypes and kinship, and so can share the work.

use std::sync::Arc;

use super::cohort_trait::CohortTrait;
use super::declaration::CohortDeclaration;
use super::limits;
use super::markers::{
    LEAST_FREQUENCY, ListedVariant, Scope, VariantCatalogue, for_each_block, screen,
};
use super::relatedness::Relatedness;
use crate::diagnostic::{Diagnostic, Result};
use crate::results::MarkerCounts;
use crate::source::Chain;
use crate::source::genotypes::Genotypes;
use crate::spec::InputPath;

pub struct Cohort {
    pub genotypes: Genotypes,
    pub members: Vec<CohortTrait>,
    pub relatedness: Relatedness,
    pub catalogue: Arc<VariantCatalogue>,
    pub liftover: Option<InputPath>,
}

impl Cohort {
    /// Reads the phenotypes, lists the variants and sums the kinship.
    pub fn read(sources: &[CohortDeclaration], scope: &Scope) -> Result<Self> {
        let CohortDeclaration { source: first, cohort: spec, .. } = sources[0];
        let at = |key: &'static str| move |error| first.place.at(key).locate(error);
        let genotypes = Genotypes::open(&spec.genotypes.full).map_err(at("genotypes"))?;
        let mut members = Vec::new();
        for declared in sources {
            let member = CohortTrait::read(declared, &genotypes);
            members.push(member.map_err(|error| declared.source.place.at("trait").locate(error))?);
        }
        let mut analysed: Vec<usize> = members.iter().flat_map(|it| it.samples.clone()).collect();
        analysed.sort_unstable();
        analysed.dedup();

        let chain = Chain::of(first)?;
        // A chain may lead to a locus from any chromosome.
        let scope = if chain.is_some() { &Scope::Genome } else { scope };
        let has_partition = sources.iter().any(|it| it.cohort.partition);
        let kinship_scope = if has_partition { Scope::Genome } else { scope.clone() };
        let key = if spec.kinship.is_some() { "kinship" } else { "genotypes" };
        let relatedness = Relatedness::new(spec, genotypes.samples(), &analysed, kinship_scope)
            .map_err(at(key))?;
        let liftover = first.liftover.clone();
        let mut cohort =
            Self { genotypes, members, relatedness, catalogue: Arc::default(), liftover };
        cohort.list_variants(chain.as_ref(), scope, spec.kinship.is_none()).map_err(at(key))?;
        if let Relatedness::Genomic(genomic) = &cohort.relatedness
            && has_partition
        {
            limits::check_partition(analysed.len(), genomic.chromosomes().count())
                .map_err(at("partition"))?;
        }
        Ok(cohort)
    }

    /// The same pass over the genotypes sums the kinship, if that comes from them.
    fn list_variants(
        &mut self,
        chain: Option<&Chain>,
        scope: &Scope,
        sums_kinship: bool,
    ) -> Result<()> {
        let mut genomic = match &mut self.relatedness {
            Relatedness::Genomic(genomic) if sums_kinship => Some(genomic),
            _ => None,
        };
        let (mut counts, catalogue) = (MarkerCounts::default(), Arc::make_mut(&mut self.catalogue));
        for_each_block(&self.genotypes, &|_| true, &mut |group, _, block| {
            let mut used = Vec::new();
            for marker in block {
                let is_used = screen(&marker, &mut counts);
                if is_used {
                    used.push(marker.dosages);
                }
                if scope.includes(group) {
                    let listed = ListedVariant::new(marker.variant, chain, is_used);
                    catalogue.entry(group.clone()).or_default().push(listed);
                }
            }
            genomic.as_mut().map_or(Ok(()), |genomic| genomic.add(group, used))
        })?;
        if counts.used == 0 {
            let (total, percent) = (counts.total, 100.0 * LEAST_FREQUENCY);
            let cause =
                format!("none of the {total} markers has a minor allele frequency of {percent}%");
            return Err(Diagnostic::new(cause).remedy("give genotypes of common variants"));
        }
        if let Some(genomic) = genomic {
            genomic.check_chromosomes()?;
        }
        for member in &mut self.members {
            (member.results.markers, member.results.kinship) = (counts, self.relatedness.origin());
        }
        Ok(())
    }

    /// The members, in groups that can share a rotation: they were measured on the same individuals,
    /// and have the same covariates where the rotation absorbs those.
    pub fn sample_sets(&self) -> Vec<Vec<usize>> {
        let key = |index: usize| {
            let member = &self.members[index];
            (&member.samples, member.phenotype.absorbed())
        };
        let mut sets: Vec<Vec<usize>> = Vec::new();
        for index in 0..self.members.len() {
            match sets.iter_mut().find(|set| key(set[0]) == key(index)) {
                Some(set) => set.push(index),
                None => sets.push(vec![index]),
            }
        }
        sets
    }

    /// How many tasks that each hold a kinship may run together.
    pub fn tasks_at_once(&self) -> usize {
        let n = self.members.iter().map(|member| member.samples.len()).max().unwrap_or(1);
        match self.relatedness {
            Relatedness::Ignored => usize::MAX,
            _ => limits::tasks_at_once(n),
        }
    }
}
