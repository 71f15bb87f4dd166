//! A failed liftover or merge can leave a file with columns for positions, and nothing in them.

use std::sync::atomic::{AtomicBool, Ordering};

use super::rows::{Extent, ReadPlan};
use super::table::TableFile;
use crate::diagnostic::{Diagnostic, Result};
use crate::results::SourceRemark;
use crate::spec::{Role, TableSpec};

/// Such files are read by their ids. Rows without a position may also just be sorted to the top,
/// so a file that starts with them is read to its end.
pub(super) fn give_up_empty_positions(files: &mut [TableFile], table: &TableSpec) -> Result<()> {
    let starts_without_places = |file: &TableFile| {
        let is_empty = |column| !file.layout.header.numbers(column).any(|number| number > 0.0);
        file.layout.columns.get(Role::Position).is_some_and(is_empty)
    };
    if !files.iter().all(starts_without_places) {
        return Ok(());
    }
    for (file, (chromosome, _)) in files.iter().zip(&table.files) {
        let has_places = AtomicBool::new(false);
        let plan = ReadPlan::sites_only();
        file.scan_as_written(Extent::Everything, &plan, chromosome.as_ref(), &|_, rows| {
            if rows.batches.iter().any(|(_, batch)| batch.variants.chromosomes().next().is_some()) {
                has_places.store(true, Ordering::Relaxed);
            }
            Ok(())
        })?;
        if has_places.into_inner() {
            return Ok(());
        }
    }
    for file in files {
        let path = file.path().to_owned();
        let layout = &mut file.layout;
        if !layout.columns.has_any(&[Role::Id, Role::Locator]) {
            return Err(Diagnostic::new("no row has a position, and the file has no variant ids")
                .in_file(&path)
                .remedy("use a copy of the file from before its positions were lost"));
        }
        layout.columns.set(Role::Chromosome, None);
        layout.columns.set(Role::Position, None);
        layout.remarks.push(SourceRemark::NoPositions);
    }
    Ok(())
}
