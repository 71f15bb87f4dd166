//! The Parquet, Arrow, workbook and index libraries panic on some damaged files, which is bad
//! input and no bug of ours.

use std::panic::{self, AssertUnwindSafe};

/// Runs one call of such a library.
pub(super) fn guarded<T, E: ToString>(call: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    outcome.map_err(|_| "its contents are inconsistent")?.map_err(|error| error.to_string())
}
