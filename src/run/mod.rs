//! The one driver: it compares every pair at every locus, in parallel, and hands the comparisons
//! on in spec order. Each command that needs comparisons is a consumer of it.

mod batch;
mod driver;
mod fold;
mod options;
mod published;
mod selection;
mod shard;
mod shortlist;
mod sources_read;

pub use batch::ComparisonBatch;
pub use driver::{run, run_past_errors};
pub use fold::{Digest, Fold};
pub use options::{Progress, RunOptions};
pub use selection::selects;
pub use shard::Shard;
pub use sources_read::SourcesRead;
