//! Tells which rows some passes over a file would keep, without keeping anything.

use super::reader::RowReader;
use super::record::Record;
use super::task::Task;
use crate::resource::RowCounts;

/// A row without a position is put down to the locus among whose rows it stands. So where one is
/// this near to a wanted row, it is kept with this many neighbours on each side.
const NEIGHBOURS: usize = 20;

/// Is shown the rows of one stretch of a file, in order.
pub struct RowFilter<'a> {
    /// Each with whether it wants a row at the place of the last.
    readers: Vec<(RowReader<'a>, bool)>,
    /// For each row, how many rows with a position came before it, and whether it is wanted.
    rows: Vec<(usize, bool)>,
    placed: usize,
    unplaced: u64,
    /// The places in `rows` of those that may be a locus's lost lead.
    strong: Vec<usize>,
}

impl<'a> RowFilter<'a> {
    pub fn new(tasks: &[Task<'a>]) -> Self {
        let readers = tasks.iter().map(|&task| (RowReader::new(task), false)).collect();
        Self { readers, rows: Vec::new(), placed: 0, unplaced: 0, strong: Vec::new() }
    }

    /// How many leading fields [`Self::locate`] looks at.
    pub fn fields_to_locate(&self) -> usize {
        self.readers.iter().map(|(reader, _)| reader.fields_to_locate()).max().unwrap_or(1)
    }

    /// Takes the next row, and says whether [`Self::examine`] must see the rest of it.
    pub fn locate(&mut self, record: &impl Record) -> bool {
        for (reader, is_located) in &mut self.readers {
            // A line without a readable place is a title, a footnote or a repeated header.
            *is_located = reader.locate(record).unwrap_or(false);
        }
        self.rows.push((self.placed, false));
        if self.counts().unplaced > self.unplaced {
            self.unplaced += 1;
        } else {
            self.placed += 1;
        }
        self.readers.iter().any(|(_, is_located)| *is_located)
    }

    /// Looks at the row that was last located, or at one of its several records.
    pub fn examine(&mut self, record: &impl Record) {
        if self.readers.iter().any(|(reader, _)| reader.may_be_lost_lead(record)) {
            self.strong.push(self.rows.len() - 1);
        }
        let keeps = |(reader, is_located): &mut (RowReader<'_>, bool)| {
            *is_located && reader.would_keep(record)
        };
        if let Some((_, is_wanted)) = self.rows.last_mut() {
            *is_wanted |= self.readers.iter_mut().any(keeps);
        }
    }

    pub fn counts(&self) -> RowCounts {
        self.readers.first().map(|(reader, _)| reader.counts()).unwrap_or_default()
    }

    /// For each row, whether an extract needs it.
    pub fn needed(&self) -> Vec<bool> {
        let mut needed: Vec<bool> = self.rows.iter().map(|&(_, is_wanted)| is_wanted).collect();
        let mut places: Vec<usize> = self.strong.iter().map(|&row| self.rows[row].0).collect();
        places.dedup();
        for place in places {
            let start = self.rows.partition_point(|&(before, _)| before + NEIGHBOURS < place);
            let end = self.rows.partition_point(|&(before, _)| before <= place + NEIGHBOURS);
            if self.rows[start..end].iter().any(|&(_, is_wanted)| is_wanted) {
                needed[start..end].fill(true);
            }
        }
        needed
    }
}
