//! Confirms a bundle's extracts against the files that they came from.

use std::collections::BTreeMap;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::diagnostic::{Diagnostic, Result};
use crate::output::temporary_folder;
use crate::parallel;
use crate::pipeline::bundle::{files_in, write_extracts};
use crate::pipeline::used::Used;
use crate::report::revision::first_few;
use crate::resource::{Extract, Original, Resource, StandIns};
use crate::spec::Analysis;
use crate::text;

const NOT_THE_ORIGINAL: &str = "check that this is the version of the file that the authors used";

/// A file of the folder that may be an original.
struct OfferedFile {
    path: PathBuf,
    /// Found once, since many originals may have one size.
    sha256: OnceLock<Result<String>>,
}

/// The analysis, reading each original that is under `folder` in place of its extracts.
pub(super) fn with_originals(analysis: &Analysis, folder: &Path) -> Result<Analysis> {
    let Some(stand_ins) = analysis.folder().stand_ins() else {
        return Err(Diagnostic::new("this spec has no extracts to confirm")
            .in_file(&analysis.path)
            .remedy("leave out --originals, which is for the spec in a bundle"));
    };
    let own = stand_ins.folder.canonicalize().ok();
    let mut by_size: BTreeMap<u64, Vec<OfferedFile>> = BTreeMap::new();
    for path in files_in(folder)?.into_iter().map(|name| folder.join(name)) {
        let is_an_extract = path.parent().and_then(|it| it.canonicalize().ok()) == own;
        if !is_an_extract && let Ok(metadata) = path.metadata() {
            let offered = OfferedFile { path, sha256: OnceLock::new() };
            by_size.entry(metadata.len()).or_default().push(offered);
        }
    }
    let find = |(typed, original): (&String, &Original)| {
        let of_its_size = by_size.get(&original.bytes).map_or(&[][..], Vec::as_slice);
        Ok(find(typed, original, folder, of_its_size)?.map(|path| (typed.clone(), path)))
    };
    let found = Diagnostic::gather(parallel::map(&stand_ins.list.originals, find))?;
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
    of_its_size: &[OfferedFile],
) -> Result<Option<PathBuf>> {
    let name = Path::new(typed).file_name();
    let Some(sha256) = &original.sha256 else {
        // A remote file that was read in parts has no checksum, but its rows can still be compared.
        let is_it = |file: &&OfferedFile| original.was_read() && file.path.file_name() == name;
        return Ok(of_its_size.iter().find(is_it).map(|file| file.path.clone()));
    };
    let checksum = |path: &Path| Resource::from(path).sha256().map(|(found, _)| found);
    let in_place = folder.join(typed);
    if in_place.is_file() && checksum(&in_place)? == *sha256 {
        return Ok(Some(in_place));
    }
    for file in of_its_size {
        if file.sha256.get_or_init(|| checksum(&file.path)).as_ref().map_err(Clone::clone)?
            == sha256
        {
            return Ok(Some(file.path.clone()));
        }
    }
    let namesakes = [in_place, folder.join(name.unwrap_or_default())];
    let Some(path) = namesakes.into_iter().find(|it| it.is_file()) else { return Ok(None) };
    let cause =
        format!("this is not the {typed} that the bundle was made from, whose SHA-256 is {sha256}");
    Err(Diagnostic::new(cause).in_file(path).remedy(NOT_THE_ORIGINAL))
}

/// Cuts the supplied originals again, and refuses an extract that holds anything else.
pub(super) fn confirm_extracts(analysis: &Analysis, used: &Used) -> Result<()> {
    let (Some(stand_ins), Some(_)) = (analysis.folder().stand_ins(), analysis.folder().recording())
    else {
        return Ok(());
    };
    let folder = temporary_folder()?;
    let fresh = write_extracts(analysis, used, folder.path())?;
    let mut errors = Vec::new();
    for (typed, original) in fresh.originals.iter().filter(|it| stand_ins.is_supplied(it.0)) {
        let listed = &stand_ins.list.originals[typed].extracts;
        for Extract { file, sha256, .. } in &original.extracts {
            let bundled = stand_ins.folder.join(file);
            let is_listed = listed.iter().any(|it| it.file == *file && it.sha256 == *sha256);
            if !is_listed && !have_the_same_text(&bundled, &folder.path().join(file)) {
                let error = Diagnostic::new(format!("this extract is not what {typed} holds"));
                errors.push(
                    error.in_file(bundled).remedy("ask the authors to make the bundle again"),
                );
            }
        }
    }
    Diagnostic::refuse_any(errors)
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

fn listed(names: Vec<String>) -> String {
    first_few(names.into_iter()).join("\n- ")
}
