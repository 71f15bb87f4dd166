//! A report that another version wrote. Versions word things differently and add columns, so only
//! the keys, numbers and verdicts of `results.tsv` are compared.

use std::collections::BTreeMap;
use std::path::Path;

use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::output::{SavedRow, SavedTable, agree};

const KEYS: [&str; 7] =
    ["locus", "source1", "feature1", "signal1", "source2", "feature2", "signal2"];

/// A difference from what this version computes, with the change of version as its likely cause.
pub(super) fn blame_version(difference: &str, version: &str) -> Diagnostic {
    let own = env!("CARGO_PKG_VERSION");
    let cause = format!(
        "{difference}\nThe spec and the data are unchanged, so the likely cause is the change of \
         version: coloc-report {version} built the report, and this is {own}."
    );
    Diagnostic::new(cause).of_kind(ErrorKind::Verification).remedy(format!(
        "verify it with coloc-report {version}; or build it again with `--out NEW`, and \
         `coloc-report diff OLD NEW` shows what changed"
    ))
}

/// Refuses a `saved` table that differs from the `fresh` one. The rows may be in another order.
pub(super) fn compare_results(saved: &Path, fresh: &Path, version: &str) -> Result<()> {
    let (old_table, new_table) = (SavedTable::open(saved)?, SavedTable::open(fresh)?);
    let (old_keys, new_keys) = (old_table.columns(KEYS)?, new_table.columns(KEYS)?);
    let mut columns = Vec::new();
    for (old, name) in old_table.names().iter().enumerate().filter(|(_, name)| *name != "notes") {
        if let Ok(new) = new_table.column(name) {
            columns.push((name.clone(), old, new));
        }
    }
    // A row that differs in many columns is described by its verdict, if that is one of them.
    columns.sort_by_key(|(name, ..)| name != "verdict");
    let refuse = |difference: String| blame_version(&difference, version).in_file(saved);

    let key_of = |row: &SavedRow, keys: [usize; 7]| keys.map(|it| row.field(it).to_owned());
    // New rows are read until the old row's partner is met, so tables in one order need no memory.
    let (mut new_rows, mut waiting) = (new_table, BTreeMap::new());
    for old in old_table {
        let old = old?;
        let key = key_of(&old, old_keys);
        while !waiting.contains_key(&key)
            && let Some(new) = new_rows.next().transpose()?
        {
            waiting.insert(key_of(&new, new_keys), new);
        }
        let Some(new) = waiting.remove(&key) else {
            let difference = "this comparison of results.tsv is no longer made";
            return Err(refuse(difference.to_owned()).at_line(old.line));
        };
        for (name, old_column, new_column) in &columns {
            let (was, is) = (old.field(*old_column), new.field(*new_column));
            if !agree(was.as_bytes(), is.as_bytes()) {
                let difference =
                    format!("`{name}` is {was} in results.tsv, but {is} when computed again");
                return Err(refuse(difference).at_line(old.line));
            }
        }
    }
    let unread = new_rows.next().transpose()?.map(|new| key_of(&new, new_keys));
    if let Some(key) = waiting.into_keys().next().or(unread) {
        let names: Vec<&str> = key.iter().map(String::as_str).filter(|it| !it.is_empty()).collect();
        return Err(refuse(format!("results.tsv lacks the comparison {}", names.join(", "))));
    }
    Ok(())
}
