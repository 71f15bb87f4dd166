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
    let mut tables = [SavedTable::open(saved)?, SavedTable::open(fresh)?];
    let keys = [tables[0].columns(KEYS)?, tables[1].columns(KEYS)?];
    let mut columns: Vec<(String, [usize; 2])> = Vec::new();
    for (old, name) in tables[0].names().iter().enumerate().filter(|(_, name)| *name != "notes") {
        if let Ok(new) = tables[1].column(name) {
            columns.push((name.clone(), [old, new]));
        }
    }
    // A row that differs in many columns is described by its verdict, if that is one of them.
    columns.sort_by_key(|(name, _)| name != "verdict");
    let refuse = |difference: String| blame_version(&difference, version).in_file(saved);

    let mut unpaired: [BTreeMap<[String; 7], SavedRow>; 2] = Default::default();
    let mut has_more = true;
    while std::mem::take(&mut has_more) {
        for (side, table) in tables.iter_mut().enumerate() {
            let Some(row) = table.next().transpose()? else { continue };
            has_more = true;
            let key = keys[side].map(|column| row.fields[column].clone());
            let Some(partner) = unpaired[1 - side].remove(&key) else {
                unpaired[side].insert(key, row);
                continue;
            };
            let (old, new) = if side == 0 { (row, partner) } else { (partner, row) };
            for (name, [old_column, new_column]) in &columns {
                let (was, is) = (&old.fields[*old_column], &new.fields[*new_column]);
                if !agree(was.as_bytes(), is.as_bytes()) {
                    let difference =
                        format!("`{name}` is {was} in results.tsv, but {is} when computed again");
                    return Err(refuse(difference).at_line(old.line));
                }
            }
        }
    }
    if let Some(line) = unpaired[0].values().map(|row| row.line).min() {
        return Err(refuse("this comparison of results.tsv is no longer made".into()).at_line(line));
    }
    if let Some(key) = unpaired[1].keys().next() {
        let names: Vec<&str> = key.iter().map(String::as_str).filter(|it| !it.is_empty()).collect();
        return Err(refuse(format!("results.tsv lacks the comparison {}", names.join(", "))));
    }
    Ok(())
}
