//! The checksum of every file that an analysis reads.

use super::analysis_plan::Plan;
use crate::diagnostic::Result;
use crate::parallel;
use crate::results::Input;
use crate::spec::Data;

/// Sorted by path. A file that differs from its pinned `sha256` is an error.
pub fn checksums(plan: &Plan<'_>) -> Result<Vec<Input>> {
    let inputs = parallel::try_map(plan.inputs.iter().filter(|it| it.is_read), |file| {
        let (sha256, bytes) = file.path.full.sha256()?;
        Ok(Input { path: file.path.shown.clone(), sha256, bytes })
    })?;
    for source in &plan.analysis.sources {
        let Data::Table(table) = &source.data else { continue };
        let Some(pinned) = &table.sha256 else { continue };
        if let Some(input) = inputs
            .iter()
            .find(|input| input.path == table.files[0].1.shown && input.sha256 != *pinned)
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
