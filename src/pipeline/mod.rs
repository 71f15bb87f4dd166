//! What the commands do, as library calls.

mod build;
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
mod shard;
mod trail;
mod verify;
mod writer;

pub use build::{BuildOptions, Built, build};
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
