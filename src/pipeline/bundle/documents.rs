//! The files that the authors wrote themselves: narratives, their images and lists of loci.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use super::contents::{self, RESERVED};
use super::extracts::{copy_whole, original};
use crate::diagnostic::{Diagnostic, Result};
use crate::pipeline::folder::narratives;
use crate::resource::{ExtractList, Recording};
use crate::spec::{Analysis, InputPath, LocusForm};

/// Each goes where the spec says that it is, so that a reader finds it and may edit it. If that
/// place is outside the bundle or is taken, the file goes among the extracts.
pub fn write(
    analysis: &Analysis,
    root: &Path,
    extracts: &Path,
    list: &mut ExtractList,
) -> Result<()> {
    let read = analysis.folder().recording().map(Recording::documents).unwrap_or_default();
    let mut documents: BTreeSet<InputPath> =
        read.iter().map(|typed| InputPath::new(analysis.folder(), typed)).collect();
    documents.extend(narratives(analysis).cloned());
    for entry in &analysis.loci {
        if let LocusForm::Bed(path) = &entry.form {
            documents.insert(path.clone());
        }
    }
    for path in documents {
        if fits_in_place(&path.shown) {
            let bytes =
                path.full.read().map_err(|error| Diagnostic::io("read", &path.full, &error))?;
            contents::write(&root.join(&path.shown), &bytes)?;
            list.originals.remove(&path.shown);
        } else {
            let mut entry = original(&path.full, path.full.sha256()?);
            entry.extracts.push(copy_whole(&path, extracts)?);
            list.originals.insert(path.shown, entry);
        }
    }
    Ok(())
}

fn fits_in_place(typed: &str) -> bool {
    let parts = Vec::from_iter(Path::new(typed).components().filter(|it| *it != Component::CurDir));
    let is_taken =
        |top: &Component| RESERVED.iter().any(|name| top.as_os_str().eq_ignore_ascii_case(name));
    parts.iter().all(|it| matches!(it, Component::Normal(_)))
        && parts.first().is_some_and(|top| !is_taken(top))
}
