//! The numbers of a text matrix, parsed in parallel as they stream past.

use std::io::{Read, Write};
use std::path::Path;

use faer::Mat;
use rayon::prelude::*;

use super::align::Selection;
use super::layout::{Layout, TOP_LINES};
use super::list::VariantList;
use super::matrix::Row;
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::unwritable_extract;
use crate::source::text::{Cell, Chunk, Chunks, Fields, is_blank};

/// Chunks in memory at once.
const BATCH: usize = 8;

pub(super) struct TextMatrix {
    pub layout: Layout,
    batch: Vec<Chunk>,
    chunks: Chunks,
}

impl TextMatrix {
    pub fn open(bytes: Box<dyn Read + Send>, path: &Path) -> Result<Self> {
        let mut chunks = Chunks::new(bytes, path);
        let batch = next_batch(&mut chunks)?;
        let layout = Layout::find(&lines(&batch).take(TOP_LINES).collect::<Vec<_>>())?;
        Ok(Self { layout, batch, chunks })
    }

    /// The selected rows and columns, and whether any value at all is negative.
    pub fn read(self, list: &VariantList, selection: &Selection) -> Result<(Mat<f64>, bool)> {
        let Self { layout, mut batch, mut chunks } = self;
        let mut matrix = Mat::zeros(selection.rows.len(), selection.rows.len());
        let mut targets = selection.rows.iter().zip(matrix.col_iter_mut()).peekable();
        let (mut count, mut has_negative) = (0, false);
        while !batch.is_empty() {
            let mut rows = Vec::new();
            for (line, text) in lines(&batch).filter(|(line, _)| *line >= layout.first_line) {
                if count == list.variants.len() {
                    return Err(list.wrong_size(&format!("more than {count} rows")).at_line(line));
                }
                if !text.starts_with(b"#") {
                    rows.push((line, text, targets.next_if(|(row, _)| **row == count)));
                    count += 1;
                }
            }
            let parse = |(line, text, target): (u64, &[u8], Option<(_, _)>)| {
                let row = parse_row(text, &layout, list).map_err(|error| error.at_line(line))?;
                Ok(row.keep(selection, target.map(|(_, target)| target)))
            };
            let (next, parsed): (_, Vec<Result<bool>>) = rayon::join(
                || next_batch(&mut chunks),
                || rows.into_par_iter().map(parse).collect(),
            );
            for is_negative in parsed {
                has_negative |= is_negative?;
            }
            batch = next?;
        }
        drop(targets);
        if count < list.variants.len() {
            return Err(list.wrong_size(&format!("{count} rows")));
        }
        Ok((matrix, has_negative))
    }

    /// Writes some rows and the same columns, with each number as it was written, and says whether
    /// any is negative.
    pub fn copy(self, list: &VariantList, rows: &[usize], out: &mut dyn Write) -> Result<bool> {
        let Self { layout, batch, chunks } = self;
        let (indent, mut count, mut has_negative) = (layout.indent(list.variants.len()), 0, false);
        for chunk in batch.into_iter().map(Ok).chain(chunks) {
            let chunk = [chunk?];
            let mut fields = Fields::new(layout.separator, &chunk[0].bytes);
            let is_row =
                |&(line, text): &(u64, &[u8])| line >= layout.first_line && !text.starts_with(b"#");
            for (_, text) in lines(&chunk).filter(is_row) {
                if rows.binary_search(&count).is_ok() {
                    fields.split(text, usize::MAX);
                    let value = |at: &usize| {
                        Some(fields.get(indent + at)).filter(|it| !it.is_empty()).unwrap_or(b"NA")
                    };
                    let values = Vec::from_iter(rows.iter().map(value));
                    let is_negative = |field: &&[u8]| matches!(layout.decimal_mark.parse(field), Cell::Number(r) if r < 0.0);
                    has_negative = has_negative || values.iter().any(is_negative);
                    let line = values.join(&b'\t');
                    out.write_all(&line)
                        .and_then(|()| out.write_all(b"\n"))
                        .map_err(unwritable_extract)?;
                }
                count += 1;
            }
        }
        Ok(has_negative)
    }
}

fn next_batch(chunks: &mut Chunks) -> Result<Vec<Chunk>> {
    chunks.take(BATCH).collect()
}

fn lines(batch: &[Chunk]) -> impl Iterator<Item = (u64, &[u8])> {
    batch.iter().flat_map(Chunk::lines).filter(|(_, text)| !is_blank(text))
}

fn parse_row(text: &[u8], layout: &Layout, list: &VariantList) -> Result<Row> {
    let size = list.variants.len();
    let indent = layout.indent(size);
    let mut fields = Fields::new(layout.separator, text);
    fields.split(text, usize::MAX);
    let surplus = indent + size..fields.count();
    if fields.count() < indent + size || surplus.into_iter().any(|at| !fields.get(at).is_empty()) {
        return Err(list.wrong_size(&format!("a row of {} values", fields.count() - indent)));
    }
    let mut values = Vec::with_capacity(size);
    for index in indent..indent + size {
        values.push(match layout.decimal_mark.parse(fields.get(index)) {
            Cell::Number(value) => value,
            Cell::Missing => f64::NAN,
            Cell::NotANumber => {
                return Err(Diagnostic::new(format!("field {} is not a number", index + 1))
                    .quoting(&String::from_utf8_lossy(fields.line()), fields.span(index))
                    .remedy("write a correlation, or NA where there is none"));
            }
        });
    }
    Ok(Row(values))
}
