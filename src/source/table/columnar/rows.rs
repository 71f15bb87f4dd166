//! Feeds a batch's rows to the reader. A file with features names each variant again and again,
//! and such rows are found a column at a time, which spares placing and looking up each.

use std::ops::Range;

use foldhash::HashMap;

use super::column::{BatchRow, Column};
use crate::source::format::Layout;
use crate::source::rows::{BadValue, KnownVariant, RowReader};
use crate::spec::Role;

/// Rows compared at a time, so that little is wasted on one column when another differs early.
const WINDOW: usize = 128;

/// An error comes with its row in the batch.
pub fn read(
    reader: &mut RowReader<'_>,
    layout: &Layout,
    first: BatchRow<'_>,
    count: usize,
) -> Result<(), (usize, BadValue)> {
    let columns = first.columns;
    let mut repeats = layout.columns.has(Role::Feature).then(|| {
        let of_features =
            [Role::Feature, Role::Tissue, Role::FittedRegion].map(|role| layout.columns.get(role));
        Repeats {
            identifying: reader.identifying_columns().map(|column| &columns[column]).collect(),
            of_features: of_features.iter().flatten().map(|&column| &columns[column]).collect(),
            known: Vec::with_capacity(count),
            last_row_of: HashMap::default(),
            lag: None,
        }
    });
    let (mut row, mut known) = (0, Vec::with_capacity(WINDOW));
    while row < count {
        known.clear();
        if let Some(repeats) = &mut repeats {
            repeats.find(row..count.min(row + WINDOW), &mut known);
        }
        if known.is_empty() {
            let record = BatchRow { row, ..first };
            let mut found = None;
            if reader.locate(&record).map_err(|bad| (row, bad))? {
                found = reader.keep(&record, None).map_err(|bad| (row, bad))?;
            }
            if let Some(repeats) = &mut repeats {
                repeats.note(found);
            }
            row += 1;
        } else {
            reader
                .keep_known(|nth| BatchRow { row: row + nth, ..first }, &known)
                .map_err(|(nth, bad)| (row + nth, bad))?;
            row += known.len();
        }
    }
    Ok(())
}

struct Repeats<'a> {
    identifying: Vec<&'a Column>,
    of_features: Vec<&'a Column>,
    /// For each row so far.
    known: Vec<Option<KnownVariant>>,
    /// Among the rows that were read one by one.
    last_row_of: HashMap<KnownVariant, usize>,
    /// How far above the last repeated variant was, which is where to look for the next.
    lag: Option<usize>,
}

impl Repeats<'_> {
    /// Notes the next row, which was read by itself.
    fn note(&mut self, found: Option<KnownVariant>) {
        let row = self.known.len();
        self.known.push(found);
        if let Some(above) = found.and_then(|found| self.last_row_of.insert(found, row)) {
            self.lag = Some(row - above);
        }
    }

    /// The variants of the next rows, for as long as they are of one feature and repeat earlier rows.
    #[inline]
    fn find(&mut self, rows: Range<usize>, known: &mut Vec<KnownVariant>) {
        let goes_on = |&lag: &usize| {
            self.known[rows.start - lag].is_some()
                && repeating(&self.identifying, rows.start..rows.start + 1, lag) == 1
        };
        let Some(lag) = self.lag.filter(goes_on) else { return };
        let after_first = rows.start + 1..rows.end.min(rows.start + lag);
        let end = rows.start + 1 + repeating(&self.of_features, after_first, 1);
        let length = 1 + repeating(&self.identifying, rows.start + 1..end, lag);
        let above = rows.start - lag;
        known.extend(self.known[above..above + length].iter().map_while(|&found| found));
        self.known.extend_from_within(above..above + known.len());
    }
}

fn repeating(columns: &[&Column], rows: Range<usize>, lag: usize) -> usize {
    let narrow = |length, column: &&Column| column.repeating(rows.start..rows.start + length, lag);
    columns.iter().fold(rows.len(), narrow)
}
