//! The only way in which an input file is opened, so that what is hashed is what was read.
//!
//! A file is read and hashed side by side, and an analysis may have more files than a process may
//! keep open. So a [`Resource`] keeps no descriptor. It remembers which version of the file was
//! opened first, refuses to open any other, and is asked at the end whether that version is still
//! in place.
//!
//! Where a spec has extracts beside it, a resource answers for the original file and reads those.

mod extracts;
mod input_resource;
mod open_file;
mod private_step;
mod recording;
mod stand_ins;
mod version;
mod versions;

pub use extracts::{
    Coverage, Derived, Extract, ExtractKind, ExtractList, Original, Purpose, RowCounts,
    unwritable_extract, write_line,
};
pub use input_resource::Resource;
pub use open_file::OpenFile;
pub use private_step::PrivateStep;
pub use recording::Recording;
pub use stand_ins::StandIns;
pub use versions::HeldVersions;
