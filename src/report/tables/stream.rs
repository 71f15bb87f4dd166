//! A batch of comparisons as rows of `results.tsv` and of `results.json`.

use std::marker::PhantomData;

use super::bytes::RowBuffer;
use super::digits::Digits;
use super::json::Json;
use super::row::{Cell, Cells, OPENING, Row, open_alike};
use super::syntax::Syntax;
use super::tsv::Tsv;
use crate::report::Format;
use crate::results::Comparison;

/// The rows of each file. A format that is not wanted has none.
pub fn encode_rows(
    mut row: Row<'_>,
    comparisons: &[Comparison],
    formats: &[Format],
) -> [Vec<u8>; 2] {
    let mut tsv = Rows::<Tsv>::if_wanted(formats, comparisons.len());
    let mut json = Rows::<Json>::if_wanted(formats, comparisons.len());
    if tsv.is_none() && json.is_none() {
        return Default::default();
    }
    let mut digits = Digits::new();
    for alike in comparisons.chunk_by(open_alike) {
        let opening = row.cells(&alike[0]).opening;
        tsv.iter_mut().for_each(|rows| rows.open_with(&opening));
        json.iter_mut().for_each(|rows| rows.open_with(&opening));
        for comparison in alike {
            let cells = row.cells(comparison);
            digits.update(&cells.numbers);
            if let Some(rows) = &mut tsv {
                rows.push(&cells, &digits);
            }
            if let Some(rows) = &mut json {
                rows.push(&cells, &digits);
            }
        }
    }
    [tsv.map(|rows| rows.buffer), json.map(|rows| rows.buffer)]
        .map(|buffer| buffer.unwrap_or_default().into_bytes())
}

struct Rows<S> {
    buffer: RowBuffer,
    opening: RowBuffer,
    syntax: PhantomData<S>,
}

impl<S: Syntax> Rows<S> {
    fn if_wanted(formats: &[Format], count: usize) -> Option<Self> {
        formats.contains(&S::FORMAT).then(|| Self {
            buffer: RowBuffer::with_capacity(S::ROW_BYTES * count),
            opening: RowBuffer::default(),
            syntax: PhantomData,
        })
    }

    fn open_with(&mut self, cells: &[Cell<'_>; OPENING]) {
        self.opening.clear();
        self.opening.write(cells.iter().map(Cell::room).sum(), |out| S::opening(out, cells));
    }

    #[inline(always)]
    fn push(&mut self, cells: &Cells<'_>, digits: &Digits) {
        let opening = self.opening.as_bytes();
        self.buffer.write(
            opening.len() + cells.room(),
            #[inline(always)]
            |out| {
                out.bytes(opening);
                S::rest(out, cells, digits);
            },
        );
    }
}
