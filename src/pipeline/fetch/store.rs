//! The folder `NAME.data`, and the extracts that a round adds to it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::round::Round;
use crate::diagnostic::{Diagnostic, Result};
use crate::pipeline::bundle::{copy_whole, cut_tables};
use crate::resource::{Coverage, Extract, ExtractKind, ExtractList, Original, Purpose, Resource};
use crate::source::genotypes::{Genotypes, write_panel_extracts};
use crate::spec::Data;

const DOWNLOADS: &str = "downloads";
const UNFINISHED: &str = "unfinished";
const LOCK: &str = "fetch.lock";

pub struct DataFolder {
    pub path: PathBuf,
    pub list: ExtractList,
    /// Held while this fetch runs.
    _lock: File,
}

/// What one round stored.
#[derive(Default)]
pub struct Written {
    pub addresses: Vec<String>,
    pub has_panel: bool,
}

impl DataFolder {
    /// A file whose extract is missing or damaged counts as not fetched.
    pub fn open(spec: &Path) -> Result<Self> {
        let path = ExtractList::folder_of(spec);
        let mut list = ExtractList::read(&path)?.unwrap_or(ExtractList::new(ExtractKind::Fetched));
        if list.kind == ExtractKind::Bundle {
            return Err(Diagnostic::new("this spec is in a bundle, whose data are never changed")
                .in_file(spec)
                .remedy("to fetch the data anew, copy the spec to another folder"));
        }
        let is_intact = |extract: &Extract| {
            Resource::from(path.join(&extract.file))
                .sha256()
                .is_ok_and(|(found, _)| found == extract.sha256)
        };
        list.originals.retain(|_, original| original.extracts.iter().all(is_intact));
        let lock = fs::create_dir_all(&path).and_then(|()| File::create(path.join(LOCK)));
        let lock = lock.map_err(|error| Diagnostic::io("write to", &path, &error))?;
        // Some network file systems have no locks, and a fetch must still work on them.
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(Diagnostic::new("another fetch is writing to this folder")
                .in_file(&path)
                .remedy("wait until it has finished"));
        }
        Ok(Self { path, list, _lock: lock })
    }

    pub fn downloads(&self) -> PathBuf {
        self.path.join(DOWNLOADS)
    }

    pub fn without(&self, addresses: &BTreeSet<String>) -> ExtractList {
        let mut list = self.list.clone();
        list.originals.retain(|address, _| !addresses.contains(address));
        list
    }

    /// Stores the extracts of every file that the round read from a server. They replace the old
    /// ones only when all are complete.
    pub fn store(&mut self, round: &Round) -> Result<Written> {
        if !round.inputs.iter().any(|input| input.path.full.is_online()) {
            return Ok(Written::default());
        }
        let unfinished = self.path.join(UNFINISHED);
        let unwritable = |error| Diagnostic::io("write to", &self.path, &error);
        fs::create_dir_all(&unfinished).map_err(unwritable)?;
        let mut originals = BTreeMap::new();
        let mut written = Written::default();
        for (file, extract) in cut(round, &unfinished)? {
            written.has_panel |=
                round.panels.iter().any(|it| Genotypes::files_at(&it.full).contains(&file));
            let Some(address) = file.address() else { continue };
            if !originals.contains_key(&address) {
                originals.insert(address.clone(), describe(&file, round)?);
            }
            originals.entry(address).or_default().extracts.push(extract);
        }
        let before = self.list.clone();
        for extract in originals.values().flat_map(|original: &Original| &original.extracts) {
            fs::rename(unfinished.join(&extract.file), self.path.join(&extract.file))
                .map_err(unwritable)?;
        }
        written.addresses.extend(originals.keys().cloned());
        self.list.originals.extend(originals);
        self.list.write(&self.path)?;
        let current: BTreeSet<&str> = self.list.files().map(|(name, _)| name).collect();
        for (name, _) in before.files().filter(|(name, _)| !current.contains(name)) {
            fs::remove_file(self.path.join(name)).map_err(unwritable)?;
        }
        Ok(written)
    }
}

impl Drop for DataFolder {
    /// A fetch that stored nothing leaves no folder behind.
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.path.join(UNFINISHED));
        let _ = fs::remove_file(self.path.join(LOCK));
        let _ = fs::remove_dir(&self.path);
    }
}

/// Tables and LD panels are cut to the loci. Any other file is needed whole.
fn cut(round: &Round, folder: &Path) -> Result<Vec<(Resource, Extract)>> {
    let analysis = &round.analysis;
    let Some(recording) = analysis.folder().recording() else { return Ok(Vec::new()) };
    let tables = cut_tables(analysis, recording, folder, |path| path.full.is_online())?;
    let mut cuts = Vec::from_iter(tables.into_iter().map(|(path, extract)| (path.full, extract)));

    let mut of_cohorts = BTreeSet::new();
    for source in analysis.used_sources().into_iter().map(|id| &analysis.sources[id]) {
        if let Data::Cohort(cohort) = &source.data {
            let sets = cohort.kinship.iter().chain([&cohort.genotypes]);
            of_cohorts.extend(sets.flat_map(|set| Genotypes::files_at(&set.full)));
        }
    }
    let mut of_panels = BTreeSet::new();
    for panel in &round.panels {
        let files = Genotypes::files_at(&panel.full);
        if !files[0].is_online() || of_cohorts.contains(&files[0]) || of_panels.contains(&files[0])
        {
            continue;
        }
        let covers: Coverage = recording.asked_of(&files[0], &Purpose::Genotypes);
        cuts.extend(write_panel_extracts(&panel.full, &covers, folder)?);
        of_panels.extend(files);
    }
    let done = BTreeSet::from_iter(cuts.iter().map(|(file, _)| file.clone()));
    for input in round.inputs.iter().filter(|it| it.is_read && it.path.full.is_online()) {
        if !done.contains(&input.path.full) {
            cuts.push((input.path.full.clone(), copy_whole(&input.path, folder)?));
        }
    }
    Ok(cuts)
}

/// A file's entry, still without its extracts. It has a checksum only if all of it has arrived.
fn describe(file: &Resource, round: &Round) -> Result<Original> {
    let remote = file.remote()?;
    let pinned = round.pinned().find(|(path, _)| path.full == *file).map(|(_, sha256)| sha256);
    let mut sha256 = None;
    if pinned.is_some() || remote.is_complete() {
        sha256 = Some(file.sha256()?.0);
    }
    if let Some(found) = &sha256
        && pinned.is_some_and(|pinned| pinned != found)
    {
        let cause = format!(
            "{} does not have the pinned `sha256`; its checksum is {found}",
            file.display()
        );
        return Err(
            Diagnostic::new(cause).remedy("if the file was meant to change, pin the new checksum")
        );
    }
    let version = remote.version.clone();
    Ok(Original {
        fetched_sha256: None,
        sha256,
        bytes: version.bytes,
        validator: version.validator,
        extracts: Vec::new(),
    })
}
