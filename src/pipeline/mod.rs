//! What the commands do, as library calls.

mod build;
mod build_options;
mod bundle;
mod calibrate;
mod check;
mod compute;
mod diff;
mod fetch;
mod folder;
mod init;
mod load;
mod rebuild;
mod scan;
mod shard;
mod shard_files;
mod trail;
mod used;
mod verify;

pub use build::build;
pub use build_options::{BuildOptions, Built};
pub use bundle::{BundleOptions, Bundled, bundle};
pub use calibrate::{CalibrateOptions, calibrate};
pub use check::{Checked, check};
pub use compute::{Computed, compute};
pub use diff::{Revision, diff};
pub use fetch::{FetchOptions, Fetched, fetch};
pub use init::{Draft, init};
pub use rebuild::Rebuilder;
pub use shard::{build_shard, merge};
pub use trail::{Registration, amend, lock, log};
pub use verify::{Verified, VerifyOptions, verify};
