//! Lines of text become records.

use std::path::Path;

use indexmap::IndexMap;

use super::MOST_COLUMNS;
use super::repeated_variant::RepeatedVariant;
use super::vcf::Vcf;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::format::{Header, Layout, is_column_name, normalised};
use crate::source::rows::{
    BadValue, LineRecord, Record, RowFilter, RowReader, RowsRead, Task, TextRecord,
};
use crate::spec::Role;
use crate::text::{Chunk, Chunks, Fields, Head, is_blank, is_comment, lines};

/// A VCF may list thousands of contigs above its header.
pub(super) const MOST_PREAMBLE_BYTES: usize = 32 << 20;
const OPENING_BYTES: usize = 4096;
/// The chromosome, the position and the id.
const VCF_FIELDS_TO_LOCATE: usize = 3;

pub(super) struct Delimited {
    head: Head,
    /// The first bytes of the file, by which a chunk is known to start at the top.
    opening: Vec<u8>,
    vcf: Option<Vcf>,
}

impl Delimited {
    pub fn open(
        mut chunks: Chunks,
        path: &Path,
        map: &IndexMap<Role, String>,
    ) -> Result<(Header, Self)> {
        let (mut top, mut lines_of_table) = (Vec::new(), 0);
        while let Some(chunk) = chunks.next().transpose()? {
            top.extend_from_slice(&chunk.bytes);
            lines_of_table += chunk.lines().filter(|(_, line)| !line.starts_with(b"##")).count();
            if lines_of_table > 1 {
                break;
            }
            if lines_of_table == 0 && top.len() > MOST_PREAMBLE_BYTES {
                return Err(Diagnostic::new(format!(
                    "the `##` lines above the header are longer than the limit of {} MiB",
                    MOST_PREAMBLE_BYTES >> 20
                ))
                .in_file(path)
                .remedy("remove the lines that are not needed, such as those of unused contigs"));
            }
        }
        if is_binary(&top) {
            return Err(Diagnostic::new("this is not a text table, a workbook, Parquet or Arrow")
                .in_file(path)
                .remedy(
                    "unpack it if it is a tar, bzip2 or xz archive, and export it as text if it \
                     is R's or another program's own format",
                ));
        }
        Head::check_column_count(&top, MOST_COLUMNS).map_err(|error| error.in_file(path))?;
        let is_mapped =
            |name: &str| map.values().any(|mapped| normalised(mapped) == normalised(name));
        let head = Head::find(&top, |name| is_column_name(name) || is_mapped(name));
        let mut head = head.filter(|head| !head.sample.is_empty()).ok_or_else(|| {
            Diagnostic::new("the file has no rows under a header")
                .in_file(path)
                .remedy("give a table with a header line and a row for each variant")
        })?;
        let vcf = Vcf::recognise(&head);
        let header = match &vcf {
            Some(vcf) => vcf.header(&head, &top),
            None => Header {
                names: head.names.clone(),
                sample: head.sample.iter().cloned().collect(),
                decimal_mark: head.decimal_mark,
                ..Header::default()
            },
        };
        head.sample = Vec::new();
        let opening = top[..top.len().min(OPENING_BYTES)].to_vec();
        Ok((header, Self { head, opening, vcf }))
    }

    pub fn header_line(&self) -> u64 {
        self.head.line
    }

    /// Whether the text from the top of the file reaches into its rows.
    pub fn holds_a_row(&self, top: &[u8]) -> bool {
        let mut under_header = lines(top).skip(self.head.line as usize);
        under_header.any(|line| !is_comment(line) && !is_blank(line) && !self.is_aside(line))
    }

    pub fn parse(&self, chunk: &Chunk, task: Task<'_>) -> Result<RowsRead> {
        let mut reader = RowReader::new(task);
        let mut row = self.record_for(chunk);
        let mut repeated = RepeatedVariant::new(reader.identifying_columns());
        // An index numbers lines from wherever it starts reading.
        let first_row = if chunk.first_line > 1 || chunk.bytes.starts_with(&self.opening) {
            self.head.line + 1
        } else {
            0
        };
        let to_locate =
            if self.vcf.is_some() { VCF_FIELDS_TO_LOCATE } else { reader.fields_to_locate() };
        let mut wanted = to_locate;
        let mut last_line = 0;
        let (mut rest, mut last_row) = (&chunk.bytes[..], &[][..]);
        for number in chunk.first_line.. {
            if rest.is_empty() {
                break;
            }
            rest = row.fields.split(rest, wanted);
            let line = row.fields.line();
            if (number < first_row && self.is_preamble(chunk, line))
                || is_comment(line)
                || is_blank(line)
            {
                continue;
            }
            (last_line, last_row) = (number, line);
            match self.parse_row(&mut row, wanted, &mut repeated, &mut reader, task.layout) {
                // Wanted rows come in runs, and splitting one twice would be a waste.
                Ok(is_wanted) => wanted = if is_wanted { usize::MAX } else { to_locate },
                Err(_) if self.is_aside(line) => last_line = 0,
                Err(error) => return Err(error.at_line(number)),
            }
        }
        if last_line > 0 && !chunk.bytes.ends_with(b"\n") && !self.is_aside(last_row) {
            row.fields.split(last_row, usize::MAX);
            self.head.check_width(row.fields.iter()).map_err(|error| error.at_line(last_line))?;
        }
        Ok(reader.finish())
    }

    /// Lets a filter judge some lines of a chunk.
    pub fn show_to<'a>(
        &self,
        filter: &mut RowFilter<'_>,
        chunk: &Chunk,
        rows: impl Iterator<Item = &'a [u8]>,
    ) {
        let mut row = self.record_for(chunk);
        let to_locate =
            if self.vcf.is_some() { VCF_FIELDS_TO_LOCATE } else { filter.fields_to_locate() };
        for line in rows {
            row.fields.split(line, to_locate);
            if !filter.locate(&row) {
                continue;
            }
            row.fields.split_whole();
            let Some(vcf) = &self.vcf else {
                filter.examine(&row);
                continue;
            };
            let _ = vcf.for_each_record(
                |column| row.fields.get(column),
                |values| {
                    filter.examine(&self.record_of(values));
                    Ok(())
                },
            );
        }
    }

    fn record_for<'a>(&self, chunk: &Chunk) -> LineRecord<'a> {
        let fields = Fields::new(self.head.separator, &chunk.bytes);
        LineRecord { fields, decimal_mark: self.head.decimal_mark }
    }

    fn record_of<'a>(&self, values: &'a [&'a [u8]]) -> impl Record + use<'a> {
        TextRecord { field: |column: usize| values[column], decimal_mark: self.head.decimal_mark }
    }

    /// Whether the row is wanted. Its first `split` fields have been found.
    #[inline(always)]
    fn parse_row<'a>(
        &self,
        row: &mut LineRecord<'a>,
        split: usize,
        repeated: &mut RepeatedVariant<'a>,
        reader: &mut RowReader<'_>,
        layout: &Layout,
    ) -> Result<bool> {
        let known = repeated.find(&row.fields).filter(|_| reader.stay());
        if known.is_none()
            && !reader.locate(row).map_err(|bad| point_at(bad, &row.fields, layout))?
        {
            return Ok(false);
        }
        if split != usize::MAX {
            row.fields.split_whole();
        }
        if row.fields.count() != self.head.names.len() {
            self.head.check_width(row.fields.iter())?;
        }
        if let Some(vcf) = &self.vcf {
            return self.keep_records_of(vcf, &row.fields, reader, layout).map(|()| true);
        }
        let found = reader.keep(row, known).map_err(|bad| point_at(bad, &row.fields, layout))?;
        if known.is_none() {
            repeated.note(&row.fields, found);
        }
        Ok(true)
    }

    #[inline(never)]
    fn keep_records_of(
        &self,
        vcf: &Vcf,
        fields: &Fields<'_>,
        reader: &mut RowReader<'_>,
        layout: &Layout,
    ) -> Result<()> {
        vcf.for_each_record(
            |column| fields.get(column),
            |values| match reader.keep(&self.record_of(values), None) {
                Ok(_) => Ok(()),
                Err(bad) => Err(bad.describe(layout, &String::from_utf8_lossy(values[bad.column]))),
            },
        )
    }

    /// Past the first chunk, only a long `##` block and the header under it are still preamble.
    fn is_preamble(&self, chunk: &Chunk, line: &[u8]) -> bool {
        chunk.first_line == 1 || self.is_aside(line)
    }

    /// A header repeated where files were joined, or a sentence under a spreadsheet's table.
    #[cold]
    fn is_aside(&self, line: &[u8]) -> bool {
        if Head::check_column_count(line, MOST_COLUMNS).is_err() {
            return false;
        }
        let fields = self.head.separator.split(line);
        let filled: Vec<&String> = fields.iter().filter(|field| !field.is_empty()).collect();
        if let [only] = filled[..] {
            let words = only.split(' ').count();
            let is_sentence = words > 1 && !only.starts_with(|first: char| first.is_ascii_digit());
            if is_sentence && words != self.head.names.len() {
                return true;
            }
        }
        filled.into_iter().eq(self.head.names.iter().filter(|name| !name.is_empty()))
    }
}

/// A tar archive is mostly text, and its members would run together as one table.
fn is_binary(text: &[u8]) -> bool {
    let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let start = &text[..text.len().min(512)];
    16 * start.iter().filter(is_control).count() > start.len()
}

#[cold]
fn point_at(bad: BadValue, fields: &Fields<'_>, layout: &Layout) -> Diagnostic {
    let value = String::from_utf8_lossy(fields.get(bad.column));
    bad.describe(layout, &value)
        .quoting(&String::from_utf8_lossy(fields.line()), fields.span(bad.column))
}
