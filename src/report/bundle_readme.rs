//! The README of a bundle.

use serde_json::json;

use super::document::Text;
use super::wording::template;
use crate::audit::Ledger;
use crate::resource::ExtractList;
use crate::spec::Analysis;

/// With more files than this, the README leaves the list to `extracts.json`.
const MOST_FILES_LISTED: usize = 20;

pub fn bundle_readme(
    analysis: &Analysis,
    ledger: &Ledger,
    list: &ExtractList,
    license: Option<&str>,
) -> String {
    let escaped = |words: &str| Text::from(words).markdown();
    let read = Vec::from_iter(list.originals.iter().filter(|(_, it)| it.was_read()));
    let files = read.iter().take(MOST_FILES_LISTED).map(|(typed, original)| {
        json!({
            "path": escaped(typed),
            "sha256": original.sha256,
            "extracts": Vec::from_iter(original.extracts.iter().map(|it| &it.file)),
        })
    });
    let readme = template!("bundle/readme.txt").plain(&json!({
        "title": escaped(&analysis.title),
        "authors": Vec::from_iter(analysis.authors.iter().map(|it| escaped(it))),
        "version": env!("CARGO_PKG_VERSION"),
        "is_locked": ledger.registration().is_some(),
        "files": Vec::from_iter(files),
        "unlisted": read.len().saturating_sub(MOST_FILES_LISTED),
        "steps": Vec::from_iter(list.stored_steps().iter().map(|it| escaped(&it.replace('`', "")))),
        "license": license.map(escaped),
    }));
    format!("{}\n", readme.trim_end())
}
