//! One part of a large scan, and the join. A merge feeds the shards' batches to the same fold as a
//! whole build, and so gives the same bytes.

use std::path::PathBuf;

use super::build::publish;
use super::build_options::{BuildOptions, Built};
use super::folder::protected;
use super::scan::BuildKind;
use super::shard_files::{self, FinishedShards};
use super::trail::checked_trail;
use crate::audit::{self, Ledger};
use crate::diagnostic::{Diagnostic, Result};
use crate::output::Staging;
use crate::plan;
use crate::run::Shard;
use crate::spec::Analysis;

/// Computes one part of an analysis, for [`merge`] to join. It writes no ledger entry, so it shows no
/// result: there is no report, and no verdict is counted.
pub fn build_shard(analysis: &Analysis, shard: Shard, options: &BuildOptions<'_>) -> Result<Built> {
    let out = options.out.clone().ok_or_else(|| {
        Diagnostic::new("a shard needs a folder of its own").remedy("give one with --out")
    })?;
    let plan = plan::plan(analysis)?;
    let ledger = audit::ledger_path(&analysis.path, options.ledger.as_deref());
    let trail = checked_trail(&plan, Ledger::read(&ledger)?)?;
    let mut staging = Staging::begin(&out, &protected(&plan, &ledger))?;
    // The merge may be asked for a report.
    let run_options = options.run_options(&trail, &staging, true);
    shard_files::write(&plan, shard, run_options, &mut staging)?;
    let (files, _) = staging.commit(None, &|| Ok(()))?;
    Ok(Built { files, out, ..Built::default() })
}

/// Joins every shard of an analysis, in any order, into the report that [`build`](super::build) would write.
pub fn merge(analysis: &Analysis, shards: &[PathBuf], options: &BuildOptions<'_>) -> Result<Built> {
    let shards = FinishedShards::open(analysis, shards)?;
    Ok(publish(analysis, options, BuildKind::Merge(shards))?.0)
}
