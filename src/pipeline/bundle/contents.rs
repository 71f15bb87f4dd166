//! The files of a bundle.

use std::io;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Result};

pub const SPEC: &str = "analysis.yaml";
pub const LEDGER: &str = "analysis.ledger.jsonl";
pub const EXTRACTS: &str = "analysis.data";
pub const REPORT: &str = "report";
pub const README: &str = "README.md";
pub const METADATA: &str = "ro-crate-metadata.json";

/// The names at the top of a bundle that no file of the authors' may take.
pub const RESERVED: [&str; 6] = [SPEC, LEDGER, EXTRACTS, REPORT, README, METADATA];

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| std::fs::write(path, bytes))
        .map_err(|error| Diagnostic::io("write", path, &error))
}

/// Every file under a folder by its path from there, sorted. Links are listed and not followed.
pub fn files_in(root: &Path) -> Result<Vec<String>> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    let mut list = || -> io::Result<()> {
        while let Some(folder) = folders.pop() {
            for entry in root.join(&folder).read_dir()? {
                let entry = entry?;
                let name = format!("{folder}{}", entry.file_name().to_string_lossy());
                if entry.file_type()?.is_dir() {
                    folders.push(name + "/");
                } else {
                    files.push(name);
                }
            }
        }
        Ok(())
    };
    list().map_err(|error| Diagnostic::io("read", root, &error))?;
    files.sort();
    Ok(files)
}
