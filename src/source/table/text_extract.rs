//! Copies the wanted lines of a text table as they were written.

use std::io::Write;

use rayon::prelude::*;

use super::delimited::Delimited;
use crate::diagnostic::Result;
use crate::resource::{RowCounts, unwritable_extract};
use crate::source::rows::{RowFilter, Task};
use crate::source::text::{Chunk, Chunks, is_blank, is_comment};

/// Chunks in memory at once.
const BATCH: usize = 16;

pub(super) struct TextExtract<'a> {
    pub table: &'a Delimited,
    pub tasks: &'a [Task<'a>],
    pub out: &'a mut dyn Write,
}

/// What the top of an extract already holds.
#[derive(Default)]
pub(super) struct Copied {
    /// The last line of the file that it has, where lines are counted from the top of the file.
    last_line: u64,
    /// How many of its rows are wanted, for where they are not.
    wanted: usize,
}

impl TextExtract<'_> {
    /// Copies everything down to the header, and some rows after it whether or not they are wanted.
    pub fn copy_top(&mut self, chunks: Chunks, first_rows: usize) -> Result<Copied> {
        let (mut copied, mut rows) = (Copied::default(), 0);
        for chunk in chunks {
            let chunk = chunk?;
            for (number, line) in whole_lines(&chunk) {
                if number > self.table.header_line() {
                    if rows == first_rows {
                        break;
                    }
                    rows += usize::from(is_row(line));
                }
                self.write(line)?;
                copied.last_line = number;
            }
            let (wanted, _) = select(self.table, self.tasks, &chunk, self.table.header_line());
            copied.wanted += wanted.partition_point(|&(number, _)| number <= copied.last_line);
            if rows == first_rows && copied.last_line >= self.table.header_line() {
                break;
            }
        }
        Ok(copied)
    }

    /// Copies the wanted rows of the whole file.
    pub fn copy_streamed(&mut self, chunks: Chunks, top: &Copied) -> Result<RowCounts> {
        self.copy_rows(chunks, self.table.header_line(), |number| number > top.last_line)
    }

    /// Copies the wanted rows among those that an index found, which knows no line numbers.
    pub fn copy_indexed(&mut self, chunks: Chunks, top: &Copied) -> Result<()> {
        let mut seen = 0;
        let is_new = |_| {
            seen += 1;
            seen > top.wanted
        };
        self.copy_rows(chunks, 0, is_new).map(drop)
    }

    fn copy_rows(
        &mut self,
        mut chunks: Chunks,
        header_line: u64,
        mut is_new: impl FnMut(u64) -> bool,
    ) -> Result<RowCounts> {
        let (table, tasks, mut counts) = (self.table, self.tasks, RowCounts::default());
        let mut next_batch = || chunks.by_ref().take(BATCH).collect::<Result<Vec<Chunk>>>();
        let mut batch = next_batch()?;
        while !batch.is_empty() {
            let (next, selected): (_, Vec<_>) = rayon::join(&mut next_batch, || {
                batch.par_iter().map(|chunk| select(table, tasks, chunk, header_line)).collect()
            });
            for (lines, more) in selected {
                counts += more;
                for (number, line) in lines {
                    if is_new(number) {
                        self.write(line)?;
                    }
                }
            }
            batch = next?;
        }
        Ok(counts)
    }

    fn write(&mut self, line: &[u8]) -> Result<()> {
        let ending: &[u8] = if line.ends_with(b"\n") { b"" } else { b"\n" };
        let written = self.out.write_all(line).and_then(|()| self.out.write_all(ending));
        written.map_err(unwritable_extract)
    }
}

/// A line's number, and its text with its ending.
type NumberedLine<'a> = (u64, &'a [u8]);

fn select<'a>(
    table: &Delimited,
    tasks: &[Task<'_>],
    chunk: &'a Chunk,
    header_line: u64,
) -> (Vec<NumberedLine<'a>>, RowCounts) {
    let mut rows = Vec::from_iter(
        whole_lines(chunk).filter(|&(number, line)| number > header_line && is_row(line)),
    );
    let mut filter = RowFilter::new(tasks);
    table.show_to(&mut filter, chunk, rows.iter().map(|&(_, line)| line));
    let mut needed = filter.needed().into_iter();
    rows.retain(|_| needed.next() == Some(true));
    (rows, filter.counts())
}

fn whole_lines(chunk: &Chunk) -> impl Iterator<Item = NumberedLine<'_>> {
    let ends = memchr::memchr_iter(b'\n', &chunk.bytes).map(|at| at + 1).chain([chunk.bytes.len()]);
    let mut start = 0;
    let lines = ends.map(move |end| &chunk.bytes[std::mem::replace(&mut start, end)..end]);
    (chunk.first_line..).zip(lines.filter(|line| !line.is_empty()))
}

fn is_row(line: &[u8]) -> bool {
    !is_comment(line) && !is_blank(line.trim_ascii_end())
}
