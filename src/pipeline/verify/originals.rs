//! Confirms a bundle's extracts against the files that they came from.

use std::collections::BTreeMap;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::audit::MOST_NAMED;
use crate::diagnostic::{Diagnostic, Result};
use crate::pipeline::bundle::{Used, files_in, write_extracts};
use crate::resource::{Extract, Original, Resource, StandIns};
use crate::source::text;
use crate::spec::Analysis;

const NOT_THE_ORIGINAL: &str = "check that this is the version of the file that the authors used";

/// The analysis, reading each original that is under `folder` in place of its extracts.
pub(super) fn with_originals(analysis: &Analysis, folder: &Path) -> Result<Analysis> {
    let Some(stand_ins) = analysis.folder().stand_ins() else {
        return Err(Diagnostic::new("this spec has no extracts to confirm")
            .in_file(&analysis.path)
            .remedy("leave out --originals, which is for the spec in a bundle"));
    };
    let own = stand_ins.folder.canonicalize().ok();
    let is_an_extract = |path: &PathBuf| path.parent().and_then(|it| it.canonicalize().ok()) == own;
    let files = files_in(folder)?.into_iter().map(|name| folder.join(name));
    let sized = files.filter_map(|path| Some((path.metadata().ok()?.len(), path)));
    let sized = Vec::from_iter(sized.filter(|(_, path)| !is_an_extract(path)));
    let find = |(typed, original): (&String, &Original)| {
        Ok(find(typed, original, folder, &sized)?.map(|path| (typed.clone(), path)))
    };
    let found =
        Diagnostic::gather(stand_ins.list.originals.par_iter().map(find).collect::<Vec<_>>())?;
    let supplied = BTreeMap::from_iter(found.into_iter().flatten());
    if supplied.is_empty() {
        return Err(Diagnostic::new("none of the original files is in this folder")
            .in_file(folder)
            .remedy("the bundle's README lists them, with their checksums"));
    }
    analysis.recording(supplied)
}

/// A file is known by its checksum, so it may have been moved or renamed. One that has only the
/// original's name is an error.
fn find(
    typed: &str,
    original: &Original,
    folder: &Path,
    sized: &[(u64, PathBuf)],
) -> Result<Option<PathBuf>> {
    let Some(sha256) = &original.sha256 else {
        // A remote file that was read in parts has no checksum, but its rows can still be compared.
        let is_it = |(bytes, path): &&(u64, PathBuf)| {
            *bytes == original.bytes && path.file_name() == Path::new(typed).file_name()
        };
        return Ok(sized
            .iter()
            .find(is_it)
            .filter(|_| original.was_read())
            .map(|(_, path)| path.clone()));
    };
    let in_place = Some(folder.join(typed)).filter(|path| path.is_file());
    let of_its_size =
        sized.iter().filter(|(bytes, _)| *bytes == original.bytes).map(|(_, path)| path);
    for path in in_place.iter().chain(of_its_size.filter(|&path| Some(path) != in_place.as_ref())) {
        if Resource::from(&**path).sha256()?.0 == *sha256 {
            return Ok(Some(path.clone()));
        }
    }
    let namesake = in_place
        .or_else(|| Some(folder.join(Path::new(typed).file_name()?)).filter(|it| it.is_file()));
    namesake.map_or(Ok(None), |path| {
        let cause = format!(
            "this is not the {typed} that the bundle was made from, whose SHA-256 is {sha256}"
        );
        Err(Diagnostic::new(cause).in_file(path).remedy(NOT_THE_ORIGINAL))
    })
}

/// Cuts the supplied originals again, and refuses an extract that holds anything else.
pub(super) fn confirm_extracts(analysis: &Analysis, used: &Used) -> Result<()> {
    let (Some(stand_ins), Some(_)) = (analysis.folder().stand_ins(), analysis.folder().recording())
    else {
        return Ok(());
    };
    let folder = tempfile::tempdir()
        .map_err(|error| Diagnostic::io("write to", &std::env::temp_dir(), &error))?;
    let fresh = write_extracts(analysis, used, folder.path())?;
    let mut outcomes = Vec::new();
    for (typed, original) in
        fresh.originals.iter().filter(|(typed, _)| stand_ins.is_supplied(typed))
    {
        for Extract { file, sha256, .. } in &original.extracts {
            let bundled = stand_ins.folder.join(file);
            let is_listed = stand_ins.list.originals[typed]
                .extracts
                .iter()
                .any(|it| it.file == *file && it.sha256 == *sha256);
            if !is_listed && !have_the_same_text(&bundled, &folder.path().join(file)) {
                let error = Diagnostic::new(format!("this extract is not what {typed} holds"))
                    .in_file(bundled);
                outcomes
                    .push(Err::<(), _>(error.remedy("ask the authors to make the bundle again")));
            }
        }
    }
    Diagnostic::gather(outcomes).map(drop)
}

/// Another computer may compress the same text to other bytes.
fn have_the_same_text(first: &Path, second: &Path) -> bool {
    let bytes =
        |path: &Path| Some(BufReader::new(text::open(&path.into()).ok()?).bytes().map(Result::ok));
    bytes(first).zip(bytes(second)).is_some_and(|(first, second)| first.eq(second))
}

/// What was checked of the extracts, and what could not be.
pub(super) fn remarks(stand_ins: &StandIns) -> Vec<String> {
    let read = stand_ins.list.originals.iter().filter(|(_, it)| it.was_read());
    let (supplied, absent): (Vec<String>, Vec<String>) =
        read.map(|(typed, _)| typed.clone()).partition(|it| stand_ins.is_supplied(it));
    let mut remarks = Vec::new();
    if supplied.is_empty() && !absent.is_empty() {
        remarks.push(format!(
            "The extracts in {} are unchanged. To confirm them against the original files, add `--originals FOLDER`.",
            stand_ins.folder.display()
        ));
    } else if !supplied.is_empty() {
        remarks
            .push(format!("The bundle agrees with these original files:\n- {}", listed(supplied)));
        if !absent.is_empty() {
            remarks.push(format!(
                "These originals were not found, so they could not be checked:\n- {}",
                listed(absent)
            ));
        }
    }
    let steps = stand_ins.steps_taken_on_trust();
    if !steps.is_empty() {
        remarks.push(format!(
            "These steps could not be repeated, because they need individuals' genotypes or phenotypes. Their stored results were used:\n- {}",
            listed(steps)
        ));
    }
    remarks
}

fn listed(mut names: Vec<String>) -> String {
    if names.len() > MOST_NAMED {
        let others = names.split_off(MOST_NAMED).len();
        names.push(format!("and {others} more"));
    }
    names.join("\n- ")
}
