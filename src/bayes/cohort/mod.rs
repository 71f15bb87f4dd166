//! Linear and mixed models of a trait measured on genotyped individuals.
//!
//! The model is y ~ N(Wα + xβ, σ²H) with H = λK + I, where W holds the covariates, x one
//! variant and K the kinship. The linear model is the case λ = 0.

mod association;
mod check;
mod cross_products;
mod kinship;
mod least_squares;
mod overlap;
mod partition;
mod phenotype;
mod reml;
#[cfg(test)]
mod tests;

pub use association::{Association, NullModel, impute};
pub use check::{
    Basis, CrossValidation, Folds, LocusGenotypes, ModelCheck, PenaltyPath, Prediction,
    SMALLEST_SHOWN_GROUP, Whitener,
};
pub use kinship::{Kinship, KinshipSum};
pub use overlap::SampleOverlap;
pub use partition::{Partition, Share};
pub use phenotype::Phenotype;
pub use reml::Heritability;
