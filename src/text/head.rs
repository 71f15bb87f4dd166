//! The top of a text table: where its header is, and how its rows are written.

use super::{DecimalMark, Fields, Separator, is_missing, lines};
use crate::diagnostic::{Diagnostic, Result};

/// The header must be this close to the top, not counting `##` lines and blank ones.
pub const MOST_TITLE_LINES: usize = 200;
/// Rows looked at to learn how a file is written.
const SAMPLE_ROWS: usize = 200;

/// A table's header and first rows.
#[derive(Clone, Debug)]
pub struct Head {
    /// One for each field of a row, without a leading `#`.
    pub names: Vec<String>,
    /// The header's line, counted from 1.
    pub line: u64,
    pub separator: Separator,
    pub decimal_mark: DecimalMark,
    pub sample: Vec<Vec<String>>,
}

/// A line that might be the header, as one separator splits it.
struct HeaderCandidate {
    head: Head,
    known_names: usize,
    /// Whether it has several names, and is as wide as the row under it.
    fits: bool,
}

impl HeaderCandidate {
    fn new(
        (line, text): (u64, &[u8]),
        first_row: Option<&[u8]>,
        separator: Separator,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Self {
        let mut names = separator.split(text.strip_prefix(b"#").unwrap_or(text));
        let known_names = names.iter().filter(|name| is_known(name)).count();
        let mut fits = filled(&names) > 1;
        if let Some(row) = first_row.map(|row| separator.split(row)) {
            // R's write.table leaves the column of row names out of the header.
            if row.len() == names.len() + 1 && filled(&row) == row.len() {
                names.insert(0, String::new());
            }
            fits &= row.len() == names.len() || filled(&row) == filled(&names);
        }
        let (decimal_mark, sample) = Default::default();
        Self { head: Head { names, line, separator, decimal_mark, sample }, known_names, fits }
    }

    fn beats(&self, rival: &Self) -> bool {
        // Between lines, a title has fewer known names than the header, however wide it is. Between
        // separators, two known names are enough, and then the width decides.
        let most = if self.head.line == rival.head.line { 2 } else { usize::MAX };
        (self.known_names.min(most), self.fits) > (rival.known_names.min(most), rival.fits)
    }
}

impl Head {
    /// Finds the header in the first part of a text: the line, and the separator, that give
    /// the most names for which `is_known` holds. Titles and comments may stand above it.
    pub fn find(text: &[u8], is_known: impl Fn(&str) -> bool) -> Option<Self> {
        let top = (1..).zip(lines(text)).filter(|(_, it)| !it.starts_with(b"##") && !is_blank(it));
        let top: Vec<(u64, &[u8])> = top.take(MOST_TITLE_LINES + SAMPLE_ROWS).collect();
        let rows_under = |header: u64| {
            let rows = top.iter().filter(move |(line, row)| *line > header && !is_comment(row));
            rows.map(|(_, row)| *row)
        };
        let mut best: Option<HeaderCandidate> = None;
        for &line in top.iter().take(MOST_TITLE_LINES) {
            let first_row = rows_under(line.0).next();
            for separator in Separator::ALL {
                let candidate = HeaderCandidate::new(line, first_row, separator, &is_known);
                if best.as_ref().is_none_or(|best| candidate.beats(best)) {
                    best = Some(candidate);
                }
            }
            if best.as_ref().is_some_and(|best| best.fits && best.known_names >= 3) {
                break;
            }
        }
        let mut head = best?.head;
        let rows = rows_under(head.line).take(SAMPLE_ROWS);
        head.sample = rows.map(|row| head.separator.split(row)).collect();
        head.decimal_mark =
            DecimalMark::of(head.sample.iter().take(20).flatten().map(String::as_str));
        Some(head)
    }

    /// Refuses a text with more than `most` columns, before anything is allocated for each.
    pub fn check_column_count(text: &[u8], most: usize) -> Result<()> {
        for (line, number) in lines(text).zip(1..).filter(|(line, _)| line.len() > most) {
            for separator in Separator::ALL {
                let mut fields = Fields::new(separator, line);
                fields.split(line, most + 1);
                if fields.count() > most && !line.starts_with(b"##") {
                    return Err(too_many_columns(most).at_line(number));
                }
            }
        }
        Ok(())
    }

    /// Refuses a row that is wider or narrower than the header, since its values may have
    /// slid into other columns. Empty fields at the end of either do not count.
    pub fn check_width<'a>(&self, fields: impl Iterator<Item = &'a [u8]>) -> Result<()> {
        let (mut count, mut used, mut has_lone_quote) = (0, 0, false);
        for field in fields {
            count += 1;
            if !field.is_empty() {
                used = count;
            }
            has_lone_quote |= field.starts_with(b"\"") != field.ends_with(b"\"");
        }
        let named = filled(&self.names);
        if count >= named && used <= self.names.len() {
            return Ok(());
        }
        let line = self.line;
        let cause =
            format!("this row has {count} fields, but the header on line {line} has {named}");
        Err(Diagnostic::new(cause).remedy(if has_lone_quote {
            "a quotation mark has no partner on this line; if a cell holds a line break, remove it"
        } else {
            "write NA for a missing value and quote text that holds the separator; if this is the \
             last line, the file may be truncated"
        }))
    }
}

pub fn too_many_columns(most: usize) -> Diagnostic {
    Diagnostic::new(format!("the table has more columns than the limit of {most}")).remedy(
        "keep only the columns that are needed, and check that each row is on a line of its own",
    )
}

/// Whether a line holds nothing but separators, as a spreadsheet saves an empty row.
#[inline]
pub fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|byte| b" \t,;|\"\x1a".contains(byte))
}

/// Whether a line is a comment, and not a row that opens with a spreadsheet's `#N/A`.
#[inline]
pub fn is_comment(line: &[u8]) -> bool {
    let first_field = || line.split(|byte| b" \t,;|".contains(byte)).next().unwrap_or_default();
    line.starts_with(b"#") && !is_missing(first_field())
}

/// The width of a row without its trailing empty fields.
fn filled(fields: &[String]) -> usize {
    fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(text: &str) -> Head {
        Head::find(text.as_bytes(), |name| ["id", "beta", "se"].contains(&name)).unwrap()
    }

    #[test]
    fn titles_and_comments_are_passed_over() {
        let head = find("Table 2: beta by id;;\n;;\n# made today\nid;beta;se\nrs1;0,5;0,25\n");
        assert_eq!(
            (head.line, head.separator, head.decimal_mark),
            (4, Separator::Byte(b';'), DecimalMark::Comma)
        );
    }

    #[test]
    fn a_header_of_tabs_over_rows_of_spaces() {
        assert_eq!(find("id\tbeta\tse\nrs1 0.5 0.25\n").separator, Separator::Whitespace);
    }

    #[test]
    fn a_line_break_inside_a_cell_is_named() {
        let head = find("id,beta,se\nrs1,0.5,0.25\n");
        let error = head.check_width([&b"rs2"[..], b"\"see"].into_iter()).unwrap_err();
        assert!(error.to_string().contains("line break"));
    }

    #[test]
    fn row_names_shift_the_header() {
        assert_eq!(
            find("\"id\" \"beta\" \"se\"\n\"1\" \"rs1\" 0.5 0.25\n").names,
            ["", "id", "beta", "se"]
        );
    }
}
