//! The findings of an output folder, read back from its tables.

use std::path::Path;

use compact_str::CompactString;
use indexmap::IndexMap;

use super::entry::RecordedFinding;
use crate::diagnostic::Result;
use crate::output::{SavedRow, SavedTable};

/// A finding, with what only `findings.tsv` says of it.
pub struct SavedFinding {
    pub recorded: RecordedFinding,
    /// Each is empty where it does not apply, or the table does not have it.
    pub conclusion: CompactString,
    pub direction: CompactString,
    pub variant: CompactString,
}

const COLUMNS: [&str; 10] = [
    "locus", "source1", "source2", "feature1", "feature2", "verdict", "H4", "H4_min", "H4_max",
    "notes",
];

pub fn of_findings(path: &Path) -> Result<Vec<SavedFinding>> {
    let table = SavedTable::open(path)?;
    let common = table.columns(COLUMNS)?;
    let own = table.columns(["gene1", "gene2", "conclusion", "direction", "shared_variant"])?;
    let read = |row: SavedRow| {
        let [gene1, gene2, conclusion, direction, variant] = own.map(|it| row.text(it));
        let recorded = RecordedFinding { genes: [gene1, gene2], ..finding(&row, common) };
        SavedFinding { recorded, conclusion, direction, variant }
    };
    table.map(|row| row.map(read)).collect()
}

/// Version 0.1.0 wrote no `findings.tsv`. Of the rows of one finding, that of the best pair of
/// signals speaks for it, or else the single-signal row.
pub fn of_results(path: &Path) -> Result<Vec<SavedFinding>> {
    let table = SavedTable::open(path)?;
    let (common, signals) = (table.columns(COLUMNS)?, table.columns(["signal1", "signal2"])?);
    let mut best = IndexMap::new();
    for row in table {
        let row = row?;
        let recorded = finding(&row, common);
        let has_signals = signals.iter().any(|&it| !row.field(it).is_empty());
        let verdict =
            ["fails", "prior-sensitive", "holds"].iter().position(|it| *it == recorded.verdict);
        let rank = (verdict.is_some(), has_signals, verdict, recorded.h4);
        let key = recorded.key().join("\t");
        if best.get(&key).is_none_or(|(held, _)| rank > *held) {
            best.insert(key, (rank, recorded));
        }
    }
    let saved = |(_, recorded)| {
        let (conclusion, direction, variant) = Default::default();
        SavedFinding { recorded, conclusion, direction, variant }
    };
    Ok(best.into_values().map(saved).collect())
}

fn finding(row: &SavedRow, columns: [usize; COLUMNS.len()]) -> RecordedFinding {
    let [names @ .., value, min, max, notes] = columns;
    let [locus, source1, source2, feature1, feature2, mut verdict] = names.map(|it| row.text(it));
    let [value, min, max] = [value, min, max].map(|column| row.field(column));
    if row.text(notes).split("; ").any(|note| note == "no joint signal") {
        verdict = "fails".into();
    }
    let h4 = || Some([value.parse().ok()?, min.parse().ok()?, max.parse().ok()?]);
    let (sources, features) = ([source1, source2], [feature1, feature2]);
    RecordedFinding { locus, sources, features, genes: Default::default(), verdict, h4: h4() }
}
