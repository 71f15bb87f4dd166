//! What each row of a published table is called. No two rows may have one name.

use std::hash::{BuildHasher, Hash, Hasher};

use compact_str::CompactString;
use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet, HashSetExt};

use super::header::{ColumnPlaces, is_free};
use crate::spec::PublishedColumn::{self, *};
use crate::text::WholeTable;

/// The text of a row in the columns that make up one name. It is empty if there are none.
pub fn name(
    table: &WholeTable,
    columns: &ColumnPlaces,
    row: usize,
    column: PublishedColumn,
) -> CompactString {
    let Some(places) = columns.get(&column) else { return CompactString::default() };
    if let [place] = places[..] {
        return table.cell(row, place).unwrap_or_default().into();
    }
    let cells: Vec<&str> = places.iter().filter_map(|&place| table.cell(row, place)).collect();
    // A chromosome and a position read best as 2:160468964.
    let is_place = matches!(cells[..], [_, position] if position.parse::<u32>().is_ok());
    cells.join(if column == Locus && is_place { ":" } else { " " }).into()
}

/// Adds unrecognised columns to the names for as long as that tells more rows apart. The result
/// says for each row whether another still has its name.
pub fn tell_rows_apart(table: &WholeTable, columns: &mut ColumnPlaces) -> Vec<bool> {
    let keys = Vec::from_iter(
        PublishedColumn::KEYS.iter().filter_map(|key| columns.get(key)).flatten().copied(),
    );
    if surely_differ(table, &keys) {
        return vec![false; table.row_count()];
    }
    let mut groups = vec![0; table.row_count()];
    for place in keys {
        groups = split(table, &groups, place);
    }
    let count = |groups: &[usize]| groups.iter().max().map_or(0, |last| last + 1);
    while count(&groups) < table.row_count() {
        let candidates =
            (0..table.names.len()).filter(|&it| is_free(columns, it) && holds_names(table, it));
        let splits = candidates.map(|place| (place, split(table, &groups, place)));
        let best = splits.rev().max_by_key(|(_, finer)| count(finer));
        let Some((place, finer)) = best.filter(|(_, finer)| count(finer) > count(&groups)) else {
            break;
        };
        let unused =
            [Locus, Feature2, Source2, Feature1].into_iter().find(|it| !columns.contains_key(it));
        columns.entry(unused.unwrap_or(Feature2)).or_default().push(place);
        groups = finer;
    }
    let mut sizes = vec![0; count(&groups)];
    for &group in &groups {
        sizes[group] += 1;
    }
    groups.iter().map(|&group| sizes[group] > 1).collect()
}

/// Whether every row's cells in these columns have a hash of their own. In most tables they do, and
/// one pass shows it.
fn surely_differ(table: &WholeTable, places: &[usize]) -> bool {
    let (state, mut seen) = (RandomState::default(), HashSet::with_capacity(table.row_count()));
    (0..table.row_count()).all(|row| {
        let mut hasher = state.build_hasher();
        for &place in places {
            table.cell(row, place).hash(&mut hasher);
        }
        seen.insert(hasher.finish())
    })
}

/// Numbers the rows so that two share a number if they did before and agree in this column.
fn split(table: &WholeTable, groups: &[usize], place: usize) -> Vec<usize> {
    let mut numbers = HashMap::default();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    groups.iter().zip(table.column(place)).map(number).collect()
}

/// Numbers are statistics, or the row numbers that R adds, and name nothing.
fn holds_names(table: &WholeTable, place: usize) -> bool {
    let is_text = |cell: &str| {
        cell.contains(|it: char| it.is_alphabetic() && !"eExX".contains(it) || it == ':')
    };
    table.column(place).flatten().any(is_text)
}
