//! Which paths a build may touch.

use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use crate::diagnostic::{Diagnostic, Result};

/// A new folder among the system's temporary files, which goes when it is dropped.
pub fn temporary_folder() -> Result<TempDir> {
    tempfile::tempdir().map_err(|error| Diagnostic::io("write to", &std::env::temp_dir(), &error))
}

/// `folder/name`, unless the name or a symbolic link on the way to it could lead elsewhere.
/// The last part may be a link: renaming over one, or removing it, does not follow it.
pub fn path_within(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for (depth, part) in name.split('/').enumerate() {
        let is_plain = Path::new(part).components().eq([Component::Normal(part.as_ref())]);
        let is_blocked = depth > 0 && path.symlink_metadata().is_ok_and(|it| !it.is_dir());
        // No output is hidden, and the lock and the staging folder are.
        if !is_plain || is_blocked || part.starts_with('.') {
            return None;
        }
        path.push(part);
    }
    Some(path)
}

/// Where a path's own directory entry is, and where it leads. It need not exist.
pub(super) fn identities(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entry = || {
        let folder = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    entry().into_iter().chain(path.canonicalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_relative_names_are_within_a_folder() {
        let folder = Path::new("out");
        assert_eq!(path_within(folder, "figures/a.svg"), Some(folder.join("figures/a.svg")));
        for name in ["", "/a", "../a", "a/../../b", "a//b", "a/", ".", "./a", ".git/config"] {
            assert_eq!(path_within(folder, name), None, "{name}");
        }
    }
}
