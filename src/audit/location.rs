//! Where a spec's ledger is.

use std::path::{Path, PathBuf};

/// Linux follows no more than this, so a longer chain is a loop.
const MOST_LINKS: usize = 40;

/// The `chosen` path, or else `NAME.ledger.jsonl` beside `NAME.yaml`.
///
/// A symbolic link is another name for the same spec, so it shares the ledger of the file that it
/// leads to. A ledger stays beside the link only if it is there already, or if the file lies in a
/// read-only store, as under git-annex.
pub fn ledger_path(spec: &Path, chosen: Option<&Path>) -> PathBuf {
    if let Some(chosen) = chosen {
        return chosen.to_owned();
    }
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let names = std::iter::successors(Some(spec.to_owned()), follow).take(MOST_LINKS);
    let ledgers: Vec<PathBuf> = names.map(|name| name.with_extension("ledger.jsonl")).collect();
    let is_writable = |ledger: &&PathBuf| {
        let folder = Path::new(".").join(ledger.parent().unwrap_or(ledger));
        folder.metadata().is_ok_and(|folder| !folder.permissions().readonly())
    };
    let existing = ledgers.iter().rfind(|ledger| ledger.exists());
    existing.or_else(|| ledgers.iter().rfind(is_writable)).unwrap_or(&ledgers[0]).clone()
}
