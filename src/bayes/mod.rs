//! Statistics become ln Bayes factors.

pub mod approximate;
pub mod cohort;
mod credible_set;
mod effect_model;
pub mod susie;

pub use credible_set::credible_set;
pub use effect_model::{EffectModel, LnFactors};
