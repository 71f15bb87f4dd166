//! The parts of one remote file that have arrived, kept on disk so that nothing is asked for twice.
//!
//! Each part is a file that is named after its first byte's place and only ever grows. Its length
//! says how much of it is there, so an interruption at any moment leaves a true record.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use super::reply::RemoteVersion;

const VERSION_FILE: &str = "version.json";

pub struct Download {
    folder: PathBuf,
    /// Each part's end, by its start. No two overlap.
    parts: BTreeMap<u64, u64>,
}

impl Download {
    /// The version of which a folder holds parts.
    pub fn version_in(folder: &std::path::Path) -> Option<RemoteVersion> {
        serde_json::from_slice(&fs::read(folder.join(VERSION_FILE)).ok()?).ok()
    }

    /// Takes up the parts in a folder if they are surely of this version, and otherwise starts afresh.
    pub fn open(folder: PathBuf, version: &RemoteVersion) -> io::Result<Self> {
        let mut download = Self { folder, parts: BTreeMap::new() };
        if version.validator.is_none()
            || Self::version_in(&download.folder).as_ref() != Some(version)
        {
            download.discard()?;
            fs::create_dir_all(&download.folder)?;
            fs::write(download.folder.join(VERSION_FILE), serde_json::to_vec(version)?)?;
        }
        for entry in download.folder.read_dir()? {
            let entry = entry?;
            if let Some(start) =
                entry.file_name().to_str().and_then(|name| name.parse::<u64>().ok())
            {
                download.parts.insert(start, start.saturating_add(entry.metadata()?.len()));
            }
        }
        Ok(download)
    }

    pub fn discard(&mut self) -> io::Result<()> {
        self.parts.clear();
        if self.folder.exists() { fs::remove_dir_all(&self.folder) } else { Ok(()) }
    }

    pub fn bytes(&self) -> u64 {
        self.parts.iter().map(|(start, end)| end - start).sum()
    }

    /// The last part that starts at or before a place.
    fn part_before(&self, position: u64) -> Option<Range<u64>> {
        self.parts.range(..=position).next_back().map(|(&start, &end)| start..end)
    }

    pub fn has(&self, position: u64) -> bool {
        self.part_before(position).is_some_and(|part| position < part.end)
    }

    /// How many bytes have arrived in one piece, ending just before a place.
    pub fn run_before(&self, position: u64) -> u64 {
        self.part_before(position)
            .filter(|part| part.end == position)
            .map_or(0, |part| position - part.start)
    }

    /// The missing bytes around a missing one, as far as they reach.
    pub fn gap_around(&self, position: u64) -> Range<u64> {
        let next = self.parts.range(position + 1..).next();
        self.part_before(position).map_or(0, |part| part.end)
            ..next.map_or(u64::MAX, |(&start, _)| start)
    }

    /// Reads no further than the part that has this place.
    pub fn read(&self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let part = self.part_before(position).unwrap_or_default();
        let mut file = File::open(self.folder.join(part.start.to_string()))?;
        file.seek(SeekFrom::Start(position - part.start))?;
        file.read(buffer)
    }

    /// Whether other bytes than these have arrived for the same place.
    pub fn contradicts(&self, position: u64, bytes: &[u8]) -> io::Result<bool> {
        if !self.has(position) {
            return Ok(false);
        }
        let mut held = vec![0; bytes.len()];
        let count = self.read(position, &mut held)?;
        Ok(held[..count] != bytes[..count])
    }

    /// Keeps those of the bytes that are missing.
    pub fn write(&mut self, mut position: u64, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let before = self.part_before(position).filter(|part| position <= part.end);
            let part = before.unwrap_or(position..position);
            let is_missing = position == part.end;
            let until = if is_missing { self.gap_around(position).end } else { part.end };
            let (now, later) = bytes.split_at((until - position).min(bytes.len() as u64) as usize);
            position += now.len() as u64;
            if is_missing {
                let path = self.folder.join(part.start.to_string());
                File::options().create(true).append(true).open(path)?.write_all(now)?;
                self.parts.insert(part.start, position);
            }
            bytes = later;
        }
        Ok(())
    }
}
