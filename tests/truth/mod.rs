//! Conclusions against causal variants that are known, because the studies are simulated.

mod directions;
mod edges;
mod population;
mod rates;
pub mod study;
