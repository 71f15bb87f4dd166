//! What was learned from one source's genotypes and phenotypes. No individual's data is in it.

use serde::{Deserialize, Serialize};

use crate::bayes::cohort::{Heritability, ModelCheck, Partition};
use crate::ids::{LocusId, SourceId};
use crate::phrases::phrase;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CohortResults {
    pub source: SourceId,
    pub name: String,
    pub samples: SampleCounts,
    pub markers: MarkerCounts,
    /// Covariates that repeat earlier ones, and so were left out.
    pub redundant_covariates: Vec<String>,
    /// The categories that only one analysed individual has, each as `covariate = level`.
    pub singleton_levels: Vec<String>,
    pub kinship: KinshipOrigin,
    /// With every marker in the kinship. `None` for the linear model.
    pub heritability: Option<Heritability>,
    /// For each scanned chromosome, the fit that leaves it out of the kinship.
    pub without_chromosome: Vec<(String, Heritability)>,
    /// On request: by chromosome, and then each locus's chromosome against the rest.
    pub partitions: Vec<VariancePartition>,
    /// In the order of the loci, for those where the source has a variant.
    pub loci: Vec<LocusCheck>,
}

impl CohortResults {
    pub fn at_locus(&self, locus: LocusId) -> Option<&LocusCheck> {
        Some(&self.loci[self.loci.binary_search_by_key(&locus, |own| own.locus).ok()?])
    }
}

/// Over all genotyped individuals. `total` is `used` plus `monomorphic` plus `rare`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MarkerCounts {
    pub total: usize,
    pub monomorphic: usize,
    pub rare: usize,
    pub used: usize,
    /// With no position, whether used or not. They belong to no region.
    pub unplaced: usize,
    /// In the used markers.
    pub missing_calls: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KinshipOrigin {
    /// The linear model.
    None,
    /// Computed here, leaving out the chromosome that is tested.
    Markers { markers: usize },
    /// A matrix that serves every chromosome.
    Matrix { has_ids: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariancePartition {
    /// Each component's name and number of markers. The residual is not among them.
    pub components: Vec<(String, usize)>,
    /// `None` when REML did not converge.
    pub fit: Option<Partition>,
}

/// The model check of one trait at one locus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocusCheck {
    pub locus: LocusId,
    /// The variant with the largest Bayes factor, and the allele that its genotypes count.
    pub lead: String,
    pub effect_allele: String,
    pub chromosome: String,
    /// How many variants the locus has, and how many of those nearest the lead were checked.
    pub variants: usize,
    pub checked: usize,
    /// The names of the cross-validation's candidates.
    pub candidates: Vec<String>,
    pub folds: usize,
    pub families: usize,
    pub check: ModelCheck,
}

impl LocusCheck {
    /// What is wrong with the model of one additive variant, as a clause, if anything is.
    pub fn doubt(&self) -> Option<&'static str> {
        match (self.check.suggests_several_variants(), self.check.suggests_dominance()) {
            (true, true) => Some(phrase!("cohort.several-and-dominance")),
            (true, false) => Some(phrase!("cohort.several-variants")),
            (false, true) => Some(phrase!("cohort.dominance")),
            (false, false) => None,
        }
    }
}

/// What became of the individuals. Each genotyped one is counted under its first reason.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SampleCounts {
    pub genotyped: usize,
    pub without_row: usize,
    pub missing_trait: usize,
    pub missing_covariate: usize,
    pub analysed: usize,
    /// Rows of the trait's table that belong to nobody with genotypes.
    pub rows_without_genotypes: usize,
    /// Cells such as −9 that were taken to mean "missing".
    pub missing_codes: usize,
}
