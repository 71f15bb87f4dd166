//! Statistics become ln Bayes factors.

pub mod approximate;
pub mod cohort;
mod effect_model;
pub mod susie;

pub use effect_model::{EffectModel, LnFactors};
