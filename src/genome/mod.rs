//! Places in a genome, and when two records describe the same variant.

mod alleles;
mod build;
mod chromosome;
mod indel;
mod intervals;
mod locator;
mod pairing;
mod region;
mod variant;

pub use alleles::{Alleles, Orientation, Reference};
pub use build::Build;
pub use chromosome::Chromosome;
pub use intervals::{Interval, Intervals};
pub use locator::Locator;
pub use pairing::{Fate, Link, MatchBy, Pairing};
pub use region::{Region, parse_length};
pub use variant::{Variant, is_rsid};
