//! A strong row without a position may be a locus's true lead. Nothing in the row says so, but a
//! file keeps a region's rows together, so the rows around it do.

use std::ops::Range;

use compact_str::CompactString;

use crate::source::quality::LostRow;

/// This many rows are looked at on each side.
const REACH: usize = 20;
/// So many of them in one locus do not happen by chance in a shuffled genome.
const FEWEST_NEIGHBOURS: usize = 5;

/// The strong rows without a place in one stretch of a file, and where each locus's rows stand.
#[derive(Default)]
pub(super) struct UnplacedRows {
    /// Rows so far. In a file with positions, only the rows that have one are counted.
    pub count: usize,
    /// Each row from which on the extents differ, and its part of `extents`.
    changes: Vec<(usize, Range<usize>)>,
    extents: Vec<usize>,
    strong: Vec<UnplacedRow>,
}

pub(super) struct UnplacedRow {
    /// The number of counted rows before the next one.
    pub after: usize,
    /// The extents that took the row all the same.
    pub taken_by: Vec<usize>,
    pub feature: CompactString,
    pub tissue: CompactString,
    pub row: LostRow,
}

impl UnplacedRows {
    /// Counts rows whose extents may not be those of the row before.
    #[inline]
    pub fn count_rows_in(&mut self, extents: &[usize], rows: usize) {
        let last = self.changes.last().map_or(0..0, |(_, part)| part.clone());
        if !self.extents[last].iter().eq(extents) {
            let start = self.extents.len();
            self.extents.extend_from_slice(extents);
            self.changes.push((self.count, start..self.extents.len()));
        }
        self.count += rows;
    }

    pub fn add(&mut self, row: UnplacedRow) {
        self.strong.push(row);
    }

    /// Each strong row, with each extent among whose rows it stands.
    pub fn with_extents(&self) -> Vec<(usize, &UnplacedRow)> {
        let mut found = Vec::new();
        for row in &self.strong {
            let sides = [
                row.after.saturating_sub(REACH)..row.after,
                row.after..self.count.min(row.after + REACH),
            ];
            let members = sides.clone().map(|rows| self.extents_of(rows));
            let mut nearby = members.concat();
            nearby.sort_unstable();
            nearby.dedup();
            for extent in nearby.into_iter().filter(|extent| !row.taken_by.contains(extent)) {
                let counts =
                    members.each_ref().map(|all| all.iter().filter(|&&it| it == extent).count());
                // A side may be short, or empty, where the file ends.
                let is_between = (0..2).all(|side| counts[side] >= (sides[side].len() / 4).min(3));
                if is_between && counts[0] + counts[1] >= FEWEST_NEIGHBOURS {
                    found.push((extent, row));
                }
            }
        }
        found
    }

    /// An extent is listed once for each of these rows that it holds.
    fn extents_of(&self, rows: Range<usize>) -> Vec<usize> {
        let mut all = Vec::new();
        for row in rows {
            let changes = &self.changes[..self.changes.partition_point(|(from, _)| *from <= row)];
            if let Some((_, part)) = changes.last() {
                all.extend_from_slice(&self.extents[part.clone()]);
            }
        }
        all
    }
}
