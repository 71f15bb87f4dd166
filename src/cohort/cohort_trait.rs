use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::declaration::CohortDeclaration;
use super::markers::ChromosomeGroup;
use crate::bayes::cohort::{Association, Phenotype};
use crate::diagnostic::Result;
use crate::results::{CohortResults, KinshipOrigin, MarkerCounts};
use crate::source::genotypes::Genotypes;
use crate::source::phenotypes::{PhenotypeRequest, Phenotypes};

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

impl CohortTrait {
    pub fn read(declared: &CohortDeclaration, genotypes: &Genotypes) -> Result<Self> {
        let &CohortDeclaration { id, source, cohort } = declared;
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
            source: id,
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
