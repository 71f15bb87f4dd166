//! The checksum of every file that an analysis reads.

use std::sync::atomic::{AtomicBool, Ordering};

use super::analysis_plan::Plan;
use crate::diagnostic::Result;
use crate::parallel;
use crate::results::Input;
use crate::spec::Data;

/// Sorted by path. A file that differs from its pinned `sha256` is an error.
pub fn checksums(plan: &Plan<'_>) -> Result<Vec<Input>> {
    checksums_unless(plan, &AtomicBool::new(false))
}

/// Does some work while the checksums are taken. If the work fails, its error does not wait for
/// gigabytes to be hashed. Only a pinned checksum is then finished, since a wrong one explains
/// whatever else went wrong with its file.
pub fn with_checksums<T: Send>(
    plan: &Plan<'_>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<(T, Vec<Input>)> {
    let has_failed = AtomicBool::new(false);
    let (outcome, inputs) = parallel::join(
        || work().inspect_err(|_| has_failed.store(true, Ordering::Relaxed)),
        || checksums_unless(plan, &has_failed),
    );
    let inputs = plan.versions.confirming(inputs)?;
    Ok((outcome?, inputs))
}

fn checksums_unless(plan: &Plan<'_>, has_failed: &AtomicBool) -> Result<Vec<Input>> {
    let mut pins = Vec::new();
    for source in &plan.analysis.sources {
        if let Data::Table(table) = &source.data
            && let Some(pinned) = &table.sha256
        {
            pins.push((source, &table.files[0].1.shown, pinned));
        }
    }
    let inputs = parallel::try_map(plan.inputs.iter().filter(|it| it.is_read), |file| {
        let is_pinned = pins.iter().any(|(_, path, _)| **path == file.path.shown);
        let is_wanted = || is_pinned || !has_failed.load(Ordering::Relaxed);
        match file.path.full.sha256_while(&is_wanted) {
            Ok((sha256, bytes)) => Ok(Some(Input { path: file.path.shown.clone(), sha256, bytes })),
            Err(error) if is_wanted() => Err(error),
            Err(_) => Ok(None),
        }
    })?;
    let inputs = Vec::from_iter(inputs.into_iter().flatten());
    for (source, path, pinned) in pins {
        if let Some(input) =
            inputs.iter().find(|input| input.path == *path && input.sha256 != *pinned)
        {
            let cause = format!(
                "{} does not have the pinned `sha256`; its checksum is {}",
                input.path, input.sha256
            );
            return Err(source.place.at("sha256").error(cause).remedy(
                "download the file again or, if it was meant to change, pin the new checksum",
            ));
        }
    }
    Ok(inputs)
}
