//! `results.xlsx`. Text is written as text, so no cell becomes a formula or a date.

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::companions::{self, Sink};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::document::Text;
use crate::report::numbers::count;
use crate::report::tables::{COLUMNS, Cell, FINDING_COLUMNS, Row, with_finding_cells};
use crate::report::{Request, sections};
use crate::results::Input;

/// The workbook is built in memory, at about 6 kB a comparison.
const MOST_COMPARISONS: usize = 250_000;
/// Excel's own limit, in UTF-16 units, is twice this.
const LONGEST_CELL: usize = 16_000;

/// What each column of each sheet means.
const MEANINGS: &str = include_str!("../../../templates/workbook-columns.tsv");

/// Called as comparisons arrive, so that a scan which cannot fit stops early.
pub fn check_room(comparisons: u64) -> Result<()> {
    if comparisons <= MOST_COMPARISONS as u64 {
        return Ok(());
    }
    let cause = format!(
        "there are more comparisons than a workbook's limit of {}",
        count(MOST_COMPARISONS)
    );
    Err(Diagnostic::new(cause)
        .remedy("leave xlsx out of --format; results.tsv has the same columns"))
}

pub fn bytes(request: &Request<'_>, inputs: &[Input]) -> Result<Vec<u8>> {
    build(request, inputs)
        .map_err(|error| Diagnostic::new(format!("cannot make results.xlsx: {error}")))
}

fn build(request: &Request<'_>, inputs: &[Input]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // A fixed time, so that the same results give the same bytes.
    let properties =
        DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?);
    workbook.set_properties(&properties.set_title(Text::from(&request.analysis.title).plain()));
    // Scripts read the first sheet when they name none.
    workbook.push_worksheet(sheet("Results", |sink| {
        sink(&mut COLUMNS.into_iter().map(Cell::Text));
        let mut row = Row::new(request.analysis, &request.results.loci);
        request
            .every_comparison()
            .iter()
            .for_each(|comparison| sink(&mut row.cells(comparison).all()));
    })?);
    workbook.push_worksheet(sheet("Findings", |sink| {
        sink(&mut FINDING_COLUMNS.into_iter().map(Cell::Text));
        for finding in request.results.all_findings.iter().flatten() {
            let loci = &request.results.loci;
            with_finding_cells(request.analysis, loci, finding, |cells| {
                sink(&mut cells.into_iter())
            });
        }
    })?);
    workbook.push_worksheet(sheet("Sensitivity", |sink| companions::sensitivity(request, sink))?);
    workbook.push_worksheet(sheet("Priors", |sink| {
        sink(&mut ["prior", "value", "min", "max", "justification"].into_iter().map(Cell::Text));
        for (name, prior) in sections::declared_priors(request) {
            let [min, max] = prior.bounds().map(Cell::Number);
            sink(
                &mut [
                    Cell::Text(&name),
                    Cell::Number(prior.value()),
                    min,
                    max,
                    Cell::Text(prior.justification()),
                ]
                .into_iter(),
            );
        }
        sink(
            &mut ["rule", "", "", "", &request.analysis.choice.rule().to_string()]
                .into_iter()
                .map(Cell::Text),
        );
    })?);
    workbook.push_worksheet(sheet("Inputs", |sink| {
        sink(&mut ["file", "bytes", "sha256"].into_iter().map(Cell::Text));
        for Input { path, sha256, bytes } in inputs {
            sink(
                &mut [Cell::Text(path), Cell::Number(*bytes as f64), Cell::Text(sha256)]
                    .into_iter(),
            );
        }
    })?);
    let mut meanings = sheet("Columns", |sink| {
        for line in MEANINGS.lines() {
            sink(&mut line.split('\t').map(Cell::Text));
        }
    })?;
    meanings.set_column_format(2, &Format::new().set_text_wrap())?;
    workbook.push_worksheet(meanings);
    workbook.save_to_buffer()
}

fn sheet(name: &str, fill: impl FnOnce(&mut Sink<'_>)) -> Result<Worksheet, XlsxError> {
    let mut sheet = Worksheet::new();
    let (mut rows, mut widths, mut outcome) = (0, Vec::new(), Ok(()));
    fill(&mut |cells| {
        for (column, cell) in cells.enumerate() {
            widths.resize(widths.len().max(column + 1), 0);
            widths[column] = widths[column].max(if let Cell::Text(text) = cell {
                text.len().min(80)
            } else {
                9
            });
            if outcome.is_ok() {
                outcome = write(&mut sheet, rows, column as u16, cell);
            }
        }
        rows += 1;
    });
    outcome?;
    for (column, width) in widths.iter().enumerate() {
        sheet.set_column_width(column as u16, *width as f64 + 4.0)?;
    }
    sheet.set_name(name)?.set_row_format(0, &Format::new().set_bold())?.set_freeze_panes(1, 0)?;
    sheet.autofilter(0, 0, rows - 1, widths.len() as u16 - 1)?;
    Ok(sheet)
}

fn write(sheet: &mut Worksheet, row: u32, column: u16, cell: Cell<'_>) -> Result<(), XlsxError> {
    match cell {
        Cell::Text(text) => {
            sheet.write_string(row, column, &text[..text.floor_char_boundary(LONGEST_CELL)])
        }
        Cell::Count(count) => sheet.write_number(row, column, count as f64),
        Cell::Number(f64::INFINITY) => sheet.write_string(row, column, "Inf"),
        Cell::Number(f64::NEG_INFINITY) => sheet.write_string(row, column, "-Inf"),
        Cell::Number(number) if number.is_nan() => sheet.write_string(row, column, "NA"),
        // Excel has no subnormal numbers.
        Cell::Number(number) => {
            sheet.write_number(row, column, if number.is_subnormal() { 0.0 } else { number })
        }
    }
    .map(drop)
}
