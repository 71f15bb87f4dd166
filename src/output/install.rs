//! Moves staged files into the output folder: all of them, or after an error none.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::lock::MadeFolders;
use super::{MANIFEST, Manifest, path_within};
use crate::diagnostic::{Diagnostic, Result};

/// What an install will do, worked out before anything is touched.
pub(super) struct Install<'a> {
    pub out: &'a Path,
    pub staging: &'a Path,
    pub manifest: &'a Manifest,
    /// An earlier build's files that this one does not write.
    pub stale: Vec<PathBuf>,
}

/// A path that was changed.
struct Undo {
    path: PathBuf,
    /// Where its earlier file is kept, if it had one.
    earlier: Option<PathBuf>,
}

impl Install<'_> {
    /// Files that are no longer staged are passed over, so this also finishes an interrupted install.
    pub fn run(&self) -> Result<()> {
        let (mut undo, mut folders) = (Vec::new(), MadeFolders::default());
        let result = self.apply(&mut undo, &mut folders);
        if result.is_err() {
            let _ = fs::remove_file(self.staging.join(MANIFEST));
            for Undo { path, earlier } in undo.iter().rev() {
                let _ = match earlier {
                    Some(earlier) => fs::rename(earlier, path),
                    None => fs::remove_file(path),
                };
            }
            return result;
        }
        for path in &self.stale {
            let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != self.out);
            let _ = folders.try_for_each(fs::remove_dir);
        }
        Ok(())
    }

    fn apply(&self, undo: &mut Vec<Undo>, folders: &mut MadeFolders) -> Result<()> {
        for name in self.manifest.files.keys() {
            self.put(name, undo, folders)?;
        }
        for path in &self.stale {
            let aside = self.aside(undo);
            fs::rename(path, &aside).map_err(|error| Diagnostic::io("remove", path, &error))?;
            undo.push(Undo { path: path.clone(), earlier: Some(aside) });
        }
        self.put(MANIFEST, undo, folders)
    }

    fn put(&self, name: &str, undo: &mut Vec<Undo>, folders: &mut MadeFolders) -> Result<()> {
        let Some(staged) = path_within(self.staging, name).filter(|path| path.is_file()) else {
            return Ok(());
        };
        let path = target(self.out, name)?;
        let mut replace = || -> io::Result<()> {
            folders.make(path.parent().unwrap_or(self.out))?;
            let aside = path.symlink_metadata().is_ok().then(|| self.aside(undo));
            if let Some(aside) = &aside {
                // With a second link, the name never stops being a whole file.
                fs::hard_link(&path, aside).or_else(|_| fs::rename(&path, aside))?;
            }
            undo.push(Undo { path: path.clone(), earlier: aside });
            fs::rename(&staged, &path)
        };
        replace().map_err(|error| Diagnostic::io("write", &path, &error))
    }

    fn aside(&self, undo: &[Undo]) -> PathBuf {
        self.staging.join(format!(".earlier-{}-{}", std::process::id(), undo.len()))
    }
}

/// Where a file goes, if it can go there.
pub(super) fn target(out: &Path, name: &str) -> Result<PathBuf> {
    let is_folder = |path: &PathBuf| path.symlink_metadata().is_ok_and(|it| it.is_dir());
    let obstacle = match path_within(out, name) {
        Some(path) if !is_folder(&path) => return Ok(path),
        Some(_) => "a folder has that name",
        None => "its folder is a symbolic link or a file",
    };
    Err(Diagnostic::new(format!("cannot write {}: {obstacle}", out.join(name).display()))
        .remedy("move that out of the way, or choose another folder with --out"))
}
