//! Sources with `genotypes`: reads a cohort, fits its models and serves the result as a table.
//!
//! [`Cohorts::scan`] tests the variants, which is enough to place loci.
//! [`Cohorts::check`] then examines each locus.

mod all;
mod checked;
mod cohort_trait;
mod declaration;
mod genomic;
mod genotyped;
mod individuals;
mod limits;
mod loci;
mod markers;
mod partition;
mod relatedness;
mod remarks;
mod rows;
mod scan;
mod source;

pub use all::Cohorts;
pub use checked::CheckedTrait;
pub use cohort_trait::Test;
pub use markers::{LEAST_FREQUENCY, Scope};
pub use source::CohortSource;
