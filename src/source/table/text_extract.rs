//! Copies the wanted lines of a text table as they were written.

use std::io::Write;

use super::delimited::Delimited;
use crate::diagnostic::Result;
use crate::resource::{RowCounts, write_line};
use crate::source::rows::{RowFilter, Task};
use crate::text::{Chunk, Chunks, is_blank, is_comment, parse_in_parallel};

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
                write_line(self.out, line)?;
                copied.last_line = number;
            }
            let (wanted, _) = select(self.table, self.tasks, &chunk, self.table.header_line());
            copied.wanted += wanted.partition_point(|(number, _)| *number <= copied.last_line);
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
        let parse = |chunk: &Chunk| Ok(select(table, tasks, chunk, header_line));
        parse_in_parallel(&mut chunks, &parse, &mut |(lines, more)| {
            counts += more;
            for (number, line) in lines {
                if is_new(number) {
                    write_line(self.out, &line)?;
                }
            }
            Ok(())
        })?;
        Ok(counts)
    }
}

/// The wanted lines of a chunk with their numbers, and how many rows belong to no region.
fn select(
    table: &Delimited,
    tasks: &[Task<'_>],
    chunk: &Chunk,
    header_line: u64,
) -> (Vec<(u64, Vec<u8>)>, RowCounts) {
    let rows = Vec::from_iter(
        whole_lines(chunk).filter(|&(number, line)| number > header_line && is_row(line)),
    );
    let mut filter = RowFilter::new(tasks);
    table.show_to(&mut filter, chunk, rows.iter().map(|&(_, line)| line));
    let mut wanted = Vec::new();
    for ((number, line), is_needed) in rows.into_iter().zip(filter.needed()) {
        if is_needed {
            wanted.push((number, line.to_vec()));
        }
    }
    (wanted, filter.counts())
}

/// Unlike [`Chunk::lines`], this leaves a carriage return on its line.
fn whole_lines(chunk: &Chunk) -> impl Iterator<Item = (u64, &[u8])> {
    let ends = memchr::memchr_iter(b'\n', &chunk.bytes).map(|at| at + 1).chain([chunk.bytes.len()]);
    let mut start = 0;
    let lines = ends.map(move |end| &chunk.bytes[std::mem::replace(&mut start, end)..end]);
    let lines = lines.filter(|line| !line.is_empty());
    (chunk.first_line..).zip(lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line)))
}

fn is_row(line: &[u8]) -> bool {
    !is_comment(line) && !is_blank(line.trim_ascii_end())
}
