//! Sources that share genotypes and kinship, and so can share the work.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::genomic::Genomic;
use super::limits::{self, check_size};
use super::markers::{
    ChromosomeGroup, ListedVariant, Scope, VariantCatalogue, for_each_block, screen, used,
};
use super::relatedness::Relatedness;
use crate::bayes::cohort::{Association, Phenotype};
use crate::diagnostic::{Diagnostic, Result};
use crate::ids::SourceId;
use crate::results::{CohortResults, KinshipOrigin, MarkerCounts};
use crate::source::Chain;
use crate::source::genotypes::{Genotypes, Marker};
use crate::source::phenotypes::{KinshipMatrix, PhenotypeRequest, Phenotypes};
use crate::spec::{CohortModel, CohortSpec, InputPath, SourceSpec};

pub struct Cohort {
    pub genotypes: Genotypes,
    pub members: Vec<CohortTrait>,
    pub relatedness: Relatedness,
    pub catalogue: Arc<VariantCatalogue>,
    pub liftover: Option<InputPath>,
}

/// One source of a cohort.
pub struct CohortTrait {
    /// Places among the genotyped samples.
    pub samples: Vec<usize>,
    pub families: Vec<Option<String>>,
    pub phenotype: Phenotype,
    pub effect_sd: f64,
    /// One for each variant of the cohort's catalogue, if it is used and varies.
    pub tests: Arc<Tests>,
    /// Without the model checks and partitions, which come later.
    pub results: CohortResults,
}

pub type Tests = BTreeMap<ChromosomeGroup, Vec<Option<Test>>>;

/// One variant's result for one trait.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Test {
    pub association: Association,
    /// Of the effect allele, among the analysed individuals.
    pub frequency: f64,
    pub missing_calls: usize,
}

/// A source with its index in the analysis.
pub type CohortDeclaration<'a> = (SourceId, &'a SourceSpec, &'a CohortSpec);

impl Cohort {
    /// Reads the phenotypes, lists the variants and sums the kinship.
    pub fn read(sources: &[CohortDeclaration], scope: &Scope) -> Result<Self> {
        let (_, first, spec) = sources[0];
        let genotypes = Genotypes::open(&spec.genotypes.full)
            .map_err(|error| first.place.at("genotypes").locate(error))?;
        let member = |&(index, source, cohort): &CohortDeclaration| {
            CohortTrait::read(index, source, cohort, &genotypes)
                .map_err(|error| source.place.at("trait").locate(error))
        };
        let members = sources.iter().map(member).collect::<Result<Vec<_>>>()?;
        let mut cohort = Self {
            genotypes,
            members,
            relatedness: Relatedness::Ignored,
            catalogue: Arc::default(),
            liftover: first.liftover.clone(),
        };
        let chain = Chain::of(first)?;
        // A chain may lead to a locus from any chromosome.
        let scope = if chain.is_some() { &Scope::Genome } else { scope };
        let wants_every_chromosome = sources.iter().any(|(.., cohort)| cohort.partition);
        let kinship_scope = if wants_every_chromosome { Scope::Genome } else { scope.clone() };
        let key = if spec.kinship.is_some() { "kinship" } else { "genotypes" };
        cohort
            .survey(spec, chain.as_ref(), scope, kinship_scope)
            .map_err(|e| first.place.at(key).locate(e))?;
        if let Relatedness::Genomic(genomic) = &cohort.relatedness
            && wants_every_chromosome
        {
            limits::check_partition(genomic.individuals(), genomic.chromosomes().count())
                .map_err(|error| first.place.at("partition").locate(error))?;
        }
        Ok(cohort)
    }

    fn survey(
        &mut self,
        cohort: &CohortSpec,
        chain: Option<&Chain>,
        scope: &Scope,
        kinship_scope: Scope,
    ) -> Result<()> {
        let analysed: BTreeSet<usize> =
            self.members.iter().flat_map(|member| member.samples.iter().copied()).collect();
        let (analysed, samples) = (Vec::from_iter(analysed), self.genotypes.samples());
        let mut own = None;
        match (cohort.model, &cohort.kinship) {
            (CohortModel::Linear, _) => {}
            (_, None) => own = Some(Genomic::new(&analysed, analysed.clone(), kinship_scope)?),
            (_, Some(path)) if Genotypes::are_at(&path.full) => {
                let panel = Genotypes::open(&path.full)?;
                self.relatedness =
                    Relatedness::of_panel(&panel, samples, &analysed, kinship_scope)?;
            }
            (_, Some(path)) => {
                check_size(analysed.len(), 2)?;
                let matrix = KinshipMatrix::read(&path.full, samples)?;
                self.relatedness = Relatedness::of_matrix(matrix, samples, &analysed)?;
            }
        }

        let mut counts = MarkerCounts::default();
        for_each_block(
            &self.genotypes,
            |_| true,
            |group, _, block| {
                let flags: Vec<_> =
                    block.iter().map(|marker| screen(marker, &mut counts)).collect();
                if let Some(own) = &mut own {
                    own.add(group, &used(&block, flags.iter().copied()))?;
                }
                if scope.includes(group) {
                    let list = |(marker, is_used): (Marker, _)| {
                        ListedVariant::new(marker.variant, chain, is_used)
                    };
                    let listed = block.into_iter().zip(flags).map(list);
                    Arc::make_mut(&mut self.catalogue)
                        .entry(group.clone())
                        .or_default()
                        .extend(listed);
                }
                Ok(())
            },
        )?;
        if counts.used == 0 {
            let cause =
                format!("none of the {} markers has a minor allele frequency of 1%", counts.total);
            return Err(Diagnostic::new(cause).remedy("give genotypes of common variants"));
        }
        if let Some(own) = own {
            self.relatedness = Relatedness::Genomic(own.finish()?);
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

impl CohortTrait {
    fn read(
        index: SourceId,
        source: &SourceSpec,
        cohort: &CohortSpec,
        genotypes: &Genotypes,
    ) -> Result<Self> {
        let tables: Vec<_> = cohort.phenotypes.iter().map(|own| own.full.clone()).collect();
        let request = PhenotypeRequest {
            tables: &tables,
            trait_name: &cohort.trait_column,
            covariates: &cohort.covariates,
            families: cohort.families.as_deref(),
        };
        let phenotypes = Phenotypes::read(&request, genotypes.samples())?;
        let (names, covariates): (Vec<_>, Vec<_>) = phenotypes.covariates.into_iter().unzip();
        let phenotype = Phenotype::new(&phenotypes.values, &covariates)?;
        let results = CohortResults {
            source: index,
            name: source.name.clone(),
            samples: phenotypes.counts,
            markers: MarkerCounts::default(),
            redundant_covariates: phenotype.redundant.iter().map(|&k| names[k].clone()).collect(),
            singleton_levels: phenotypes.singleton_levels,
            kinship: KinshipOrigin::None,
            heritability: None,
            without_chromosome: Vec::new(),
            partitions: Vec::new(),
            loci: Vec::new(),
        };
        Ok(Self {
            samples: phenotypes.samples,
            families: phenotypes.families,
            phenotype,
            effect_sd: source.effect_sd_value(),
            tests: Arc::default(),
            results,
        })
    }
}
