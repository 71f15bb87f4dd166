//! The numbers of a text matrix, parsed in parallel as they stream past.

use std::io::{Read, Write};
use std::path::Path;

use super::layout::{MatrixLayout, TOP_LINES};
use super::list::VariantList;
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::write_line;
use crate::text::{CellValue, Chunk, Chunks, Fields, is_blank, parse_in_parallel};

pub(super) struct TextMatrix {
    pub layout: MatrixLayout,
    /// From the top of the file.
    chunks: Box<dyn Iterator<Item = Result<Chunk>> + Send>,
}

impl TextMatrix {
    pub fn open(bytes: Box<dyn Read + Send>, path: &Path) -> Result<Self> {
        let mut rest = Chunks::new(bytes, path);
        // A chunk holds at least one line.
        let top = rest.by_ref().take(TOP_LINES).collect::<Result<Vec<Chunk>>>()?;
        let lines = top.iter().flat_map(Chunk::lines).filter(|(_, text)| !is_blank(text));
        let layout = MatrixLayout::find(&Vec::from_iter(lines.take(TOP_LINES)))?;
        Ok(Self { layout, chunks: Box::new(top.into_iter().map(Ok).chain(rest)) })
    }

    pub fn for_each_row(mut self, list: &VariantList, each: &mut dyn FnMut(&[f64])) -> Result<()> {
        let (layout, size, mut count) = (&self.layout, list.variants.len(), 0);
        let parse = |chunk: &Chunk| {
            let rows = layout.rows(chunk).map(|(line, text)| (line, parse_row(text, layout, list)));
            Ok(Vec::from_iter(rows))
        };
        parse_in_parallel(&mut self.chunks, &parse, &mut |rows| {
            for (line, values) in rows {
                if count == size {
                    return Err(list.wrong_size(&format!("more than {count} rows")).at_line(line));
                }
                each(&values.map_err(|error| error.at_line(line))?);
                count += 1;
            }
            Ok(())
        })?;
        if count < size {
            return Err(list.wrong_size(&format!("{count} rows")));
        }
        Ok(())
    }

    /// Writes some of its `size` rows, and the same columns, with each number as it was written.
    /// Says whether any of those numbers is negative.
    pub fn copy(self, size: usize, rows: &[usize], out: &mut dyn Write) -> Result<bool> {
        let Self { layout, chunks } = self;
        let (indent, mut count, mut has_negative) = (layout.indent(size), 0, false);
        let is_negative = |field: &&[u8]| matches!(layout.decimal_mark.parse(field), CellValue::Number(r) if r < 0.0);
        for chunk in chunks {
            let chunk = chunk?;
            let mut fields = Fields::new(layout.separator, &chunk.bytes);
            for (_, text) in layout.rows(&chunk) {
                if rows.binary_search(&count).is_ok() {
                    fields.split(text, usize::MAX);
                    let values = rows.iter().map(|column| fields.get(indent + column));
                    let values = values.map(|it| if it.is_empty() { b"NA" } else { it });
                    let values = Vec::from_iter(values);
                    has_negative = has_negative || values.iter().any(is_negative);
                    write_line(out, &values.join(&b'\t'))?;
                }
                count += 1;
            }
        }
        Ok(has_negative)
    }
}

fn parse_row(text: &[u8], layout: &MatrixLayout, list: &VariantList) -> Result<Vec<f64>> {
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
        values.push(match fields.number(index, layout.decimal_mark) {
            CellValue::Number(value) => value,
            CellValue::Missing => f64::NAN,
            CellValue::NotANumber => {
                return Err(Diagnostic::new(format!("field {} is not a number", index + 1))
                    .quoting(&String::from_utf8_lossy(fields.line()), fields.span(index))
                    .remedy("write a correlation, or NA where there is none"));
            }
        });
    }
    Ok(values)
}
