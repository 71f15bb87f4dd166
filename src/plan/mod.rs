//! Whatever needs more than one locus is decided here, once and from the data alone: where the
//! loci are, which files are inputs, and how each pair's genome builds line up. A locus then
//! depends on nothing but the plan, so threads, shards and `check` cannot disagree.

mod analysis_plan;
mod builds;
mod checksums;
mod genes;
mod inputs;
mod ld_files;
mod leads;
mod loci;
mod look_up;
mod pair_groups;
mod planning;
mod probe;
mod reader;
mod readings;
mod sources;
mod window;

pub use analysis_plan::Plan;
pub use checksums::{checksums, with_checksums};
pub use inputs::InputFile;
pub use ld_files::LdFiles;
pub use pair_groups::groups_to_load;
pub use planning::{named_files, plan};
pub use reader::{PairAlignment, Reader};
pub use sources::weight_column;
pub use window::{Edge, MARGIN};
