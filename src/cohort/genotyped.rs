//! Sources that share genotypes and kinship, and so can share the work.

use std::collections::{BTreeMap, BTreeSet};

use super::markers::{Catalogue, Group, Listed, Scope, for_each_block, screen, used};
use super::relatedness::{Genomic, Relatedness};
use crate::bayes::cohort::{Association, Outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::ids::SourceId;
use crate::results::{CohortResults, KinshipOrigin, MarkerCounts};
use crate::source::Chain;
use crate::source::genotypes::{Genotypes, Marker};
use crate::source::phenotypes::{KinshipMatrix, Phenotypes, Request};
use crate::spec::{CohortModel, CohortSpec, InputPath, SourceSpec};

pub struct Cohort {
    pub genotypes: Genotypes,
    pub members: Vec<Member>,
    pub relatedness: Relatedness,
    pub catalogue: Catalogue,
    pub liftover: Option<InputPath>,
}

/// One source of a cohort.
pub struct Member {
    /// Places among the genotyped samples.
    pub samples: Vec<usize>,
    pub families: Vec<Option<String>>,
    pub outcome: Outcome,
    pub effect_sd: f64,
    /// One for each variant of the cohort's catalogue, if it is used and varies.
    pub tests: BTreeMap<Group, Vec<Option<Test>>>,
    /// Without the model checks and partitions, which come later.
    pub results: CohortResults,
}

/// One variant's result for one trait.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub association: Association,
    /// Of the effect allele, among the analysed individuals.
    pub frequency: f64,
    pub missing_calls: usize,
}

/// A source with its index in the analysis.
pub type Declared<'a> = (SourceId, &'a SourceSpec, &'a CohortSpec);

impl Cohort {
    /// Reads the phenotypes, lists the variants and sums the kinship.
    pub fn read(sources: &[Declared], scope: &Scope) -> Result<Self> {
        let (_, first, spec) = sources[0];
        let genotypes = Genotypes::open(&spec.genotypes.full)
            .map_err(|error| first.place.at("genotypes").locate(error))?;
        let member = |&(index, source, cohort): &Declared| {
            Member::read(index, source, cohort, &genotypes)
                .map_err(|error| source.place.at("trait").locate(error))
        };
        let members = sources.iter().map(member).collect::<Result<Vec<_>>>()?;
        let mut cohort = Self {
            genotypes,
            members,
            relatedness: Relatedness::Ignored,
            catalogue: Catalogue::new(),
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
                    own.add(group, &used(&block, flags.iter().copied()));
                }
                if scope.includes(group) {
                    let list = |(marker, is_used): (Marker, _)| {
                        Listed::new(marker.variant, chain, is_used)
                    };
                    let listed = block.into_iter().zip(flags).map(list);
                    self.catalogue.entry(group.clone()).or_default().extend(listed);
                }
            },
        )?;
        if counts.used == 0 {
            let cause =
                format!("none of the {} markers has a minor allele frequency of 1%", counts.total);
            return Err(Diagnostic::new(cause).remedy("give genotypes of common variants"));
        }
        if let Some(own) = own {
            self.relatedness = own.finish()?;
        }
        for member in &mut self.members {
            (member.results.markers, member.results.kinship) = (counts, self.relatedness.origin());
        }
        Ok(())
    }

    /// The members, in groups that were measured on exactly the same individuals.
    pub fn sample_sets(&self) -> Vec<Vec<usize>> {
        let mut sets: BTreeMap<&[usize], Vec<usize>> = BTreeMap::new();
        for (index, member) in self.members.iter().enumerate() {
            sets.entry(&member.samples).or_default().push(index);
        }
        sets.into_values().collect()
    }

    /// How many tasks that each hold a few n × n matrices may run together.
    pub fn tasks_at_once(&self) -> usize {
        const BUDGET: usize = 4 << 30;
        let n = self.members.iter().map(|member| member.samples.len()).max().unwrap_or(1);
        match self.relatedness {
            Relatedness::Ignored => usize::MAX,
            _ => (BUDGET / (24 * n * n)).max(1),
        }
    }
}

impl Member {
    fn read(
        index: SourceId,
        source: &SourceSpec,
        cohort: &CohortSpec,
        genotypes: &Genotypes,
    ) -> Result<Self> {
        let tables: Vec<_> = cohort.phenotypes.iter().map(|own| own.full.clone()).collect();
        let request = Request {
            tables: &tables,
            trait_name: &cohort.trait_column,
            covariates: &cohort.covariates,
            families: cohort.families.as_deref(),
        };
        let phenotypes = Phenotypes::read(&request, genotypes.samples())?;
        let (names, covariates): (Vec<_>, Vec<_>) = phenotypes.covariates.into_iter().unzip();
        let outcome = Outcome::new(&phenotypes.values, &covariates)?;
        let results = CohortResults {
            source: index,
            name: source.name.clone(),
            samples: phenotypes.counts,
            markers: MarkerCounts::default(),
            redundant_covariates: outcome.redundant.iter().map(|&k| names[k].clone()).collect(),
            kinship: KinshipOrigin::None,
            heritability: None,
            without_chromosome: Vec::new(),
            partitions: Vec::new(),
            loci: Vec::new(),
        };
        Ok(Self {
            samples: phenotypes.samples,
            families: phenotypes.families,
            outcome,
            effect_sd: source.effect_sd_value(),
            tests: BTreeMap::new(),
            results,
        })
    }
}
