//! How a text matrix is written: its separator, its header, and whether its rows have names.

use crate::diagnostic::{Diagnostic, Result};
use crate::text::{CellValue, Chunk, DecimalMark, Separator, is_blank, is_missing};

/// Lines among which the first row of numbers must be.
pub(super) const TOP_LINES: usize = 12;

pub(super) struct MatrixLayout {
    pub separator: Separator,
    pub decimal_mark: DecimalMark,
    /// The rows are the lines from this one on.
    first_line: u64,
    /// Without the corner above the row names, where that is blank.
    header: Option<Vec<String>>,
    first_row: Vec<String>,
}

impl MatrixLayout {
    /// Learns the layout from the first lines that are not blank.
    pub fn find(top: &[(u64, &[u8])]) -> Result<Self> {
        let no_numbers = || {
            Diagnostic::new("the file holds no matrix of numbers")
                .remedy("give a square matrix of signed correlations, one row a line")
        };
        let (_, sample) = top.last().ok_or_else(no_numbers)?;
        let style = |separator: Separator| {
            let fields = separator.split(sample);
            let mark = DecimalMark::of(fields.iter().take(200).map(String::as_str));
            (separator, mark, fields.iter().filter(|field| is_value(field, mark)).count())
        };
        let styles = Separator::ALL.map(style).into_iter().rev();
        let (separator, decimal_mark, _) =
            styles.max_by_key(|style| style.2).ok_or_else(no_numbers)?;
        let mut titles: Vec<(u64, Vec<String>)> = Vec::new();
        for &(line, text) in top {
            let fields = trimmed(separator.split(text.strip_prefix(b"#").unwrap_or(text)));
            if !is_row(&fields, decimal_mark) {
                // A header may have spaces where its rows have tabs.
                let names = if fields.len() == 1 {
                    Separator::Whitespace.split(fields[0].as_bytes())
                } else {
                    fields
                };
                titles.push((line, names));
                continue;
            }
            let widest = titles.into_iter().max_by_key(|(_, names)| names.len());
            let header = widest.filter(|(_, names)| 2 * names.len() > fields.len());
            let first_line = header.as_ref().map_or(line, |(line, _)| line + 1);
            let header =
                header.map(|(_, mut names)| names.split_off(usize::from(names[0].is_empty())));
            refuse_list_of_pairs(header.as_deref())?;
            return Ok(Self { separator, decimal_mark, first_line, header, first_row: fields });
        }
        refuse_list_of_pairs(titles.first().map(|(_, names)| &names[..]))?;
        Err(no_numbers())
    }

    /// The lines of a chunk that are rows of the matrix.
    pub fn rows<'a>(&self, chunk: &'a Chunk) -> impl Iterator<Item = (u64, &'a [u8])> {
        let under_header = chunk.lines().filter(|(line, _)| *line >= self.first_line);
        under_header.filter(|(_, text)| !is_blank(text) && !text.starts_with(b"#"))
    }

    /// Fields before a row's first value: 1 for a row name, else 0.
    pub fn indent(&self, size: usize) -> usize {
        let is_one_too_wide = self.first_row.len() == size + 1 && self.header.is_some();
        usize::from(is_one_too_wide || !is_value(&self.first_row[0], self.decimal_mark))
    }

    pub fn ids(&self) -> Option<&[String]> {
        let (names, first) = (self.header.as_deref()?, &self.first_row[0]);
        let has_row_names = !is_value(first, self.decimal_mark)
            || (names.get(1) == Some(first) && !is_value(&names[0], self.decimal_mark));
        let has_corner = has_row_names && names.len() == self.first_row.len() && names[0] != *first;
        Some(&names[usize::from(has_corner)..])
    }
}

fn trimmed(mut fields: Vec<String>) -> Vec<String> {
    fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
    fields
}

fn is_value(field: &str, mark: DecimalMark) -> bool {
    is_missing(field.as_bytes()) || mark.parse(field.as_bytes()) != CellValue::NotANumber
}

/// Whether a line is mostly values, and not a header of positions or of pandas' 0, 1, 2.
fn is_row(fields: &[String], mark: DecimalMark) -> bool {
    let rest = &fields[usize::from(fields.len() > 1)..];
    let labels: Option<Vec<u64>> = rest.iter().map(|field| field.parse().ok()).collect();
    let is_labels = labels.is_some_and(|labels| labels.iter().any(|&label| label > 1));
    !is_labels && 2 * rest.iter().filter(|field| is_value(field, mark)).count() > rest.len()
}

fn refuse_list_of_pairs(header: Option<&[String]>) -> Result<()> {
    let is_telling = |name: &String| ["SNP_A", "ID_A"].contains(&name.as_str());
    if header.is_some_and(|names| names.iter().any(is_telling)) {
        return Err(Diagnostic::new("this is PLINK's list of pairs of variants, not a matrix")
            .remedy("write it with `plink --r square --keep-allele-order`"));
    }
    Ok(())
}
