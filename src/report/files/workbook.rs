//! `results.xlsx`. Text is written as text, so no cell becomes a formula or a date.

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::companions::{self, TakeRow};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::document::Text;
use crate::report::numbers::count;
use crate::report::tables::{COLUMNS, Cell, FINDING_COLUMNS, Row, with_finding_cells};
use crate::report::{Request, sections};
use crate::results::Input;

/// Its two large sheets then hold 14 million cells, which Excel is slow to open.
const MOST_COMPARISONS: usize = 250_000;
/// Excel's own limit, in UTF-16 units, is twice this.
const LONGEST_CELL: usize = 16_000;

/// What each column of each sheet means.
const MEANINGS: &str = include_str!("../../../templates/workbook-columns.tsv");
const MEANINGS_SHEET: &str = "Columns";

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
    workbook.set_tempdir(request.scratch)?;
    // The usual level, 6, takes far longer, for a file that is hardly smaller.
    workbook.set_zip_compression_level(3);
    let (analysis, results) = (request.analysis, request.results);
    // Scripts read the first sheet when they name none.
    add_sheet(&mut workbook, "Results", &|sink| {
        sink(&COLUMNS.map(Cell::Text));
        let mut row = Row::new(analysis, &results.loci);
        for comparison in &results.all {
            sink(&Vec::from_iter(row.cells(comparison).all()));
        }
    })?;
    add_sheet(&mut workbook, "Findings", &|sink| {
        sink(&FINDING_COLUMNS.map(Cell::Text));
        for finding in &results.all_findings {
            with_finding_cells(analysis, &results.loci, finding, |cells| sink(&cells));
        }
    })?;
    add_sheet(&mut workbook, "Sensitivity", &|sink| companions::sensitivity(request, sink))?;
    add_sheet(&mut workbook, "Priors", &|sink| {
        sink(&["prior", "value", "min", "max", "justification"].map(Cell::Text));
        for (name, prior) in sections::declared_priors(request) {
            let (value, [min, max]) =
                (Cell::Number(prior.value()), prior.bounds().map(Cell::Number));
            sink(&[Cell::Text(&name), value, min, max, Cell::Text(prior.justification())]);
        }
        sink(&["rule", "", "", "", &analysis.choice.rule().to_string()].map(Cell::Text));
    })?;
    add_sheet(&mut workbook, "Inputs", &|sink| {
        sink(&["file", "bytes", "sha256"].map(Cell::Text));
        for Input { path, sha256, bytes } in inputs {
            sink(&[Cell::Text(path), Cell::Number(*bytes as f64), Cell::Text(sha256)]);
        }
    })?;
    add_sheet(&mut workbook, MEANINGS_SHEET, &|sink| {
        for line in MEANINGS.lines() {
            sink(&Vec::from_iter(line.split('\t').map(Cell::Text)));
        }
    })?;
    workbook.save_to_buffer()
}

fn add_sheet(
    workbook: &mut Workbook,
    name: &str,
    fill: &dyn Fn(&mut TakeRow<'_>),
) -> Result<(), XlsxError> {
    // Each row goes to a temporary file as soon as the next begins, so formats must be set first.
    let sheet = workbook.add_worksheet_with_low_memory()?;
    sheet.set_name(name)?.set_row_format(0, &Format::new().set_bold())?.set_freeze_panes(1, 0)?;
    if name == MEANINGS_SHEET {
        sheet.set_column_format(2, &Format::new().set_text_wrap())?;
    }
    let (mut rows, mut widths, mut outcome) = (0, Vec::new(), Ok(()));
    fill(&mut |cells| {
        widths.resize(widths.len().max(cells.len()), 0);
        for (column, &cell) in cells.iter().enumerate() {
            let width = if let Cell::Text(text) = cell { text.len().min(80) } else { 9 };
            widths[column] = widths[column].max(width);
            if outcome.is_ok() {
                outcome = write(sheet, rows, column as u16, cell);
            }
        }
        rows += 1;
    });
    outcome?;
    for (column, width) in widths.iter().enumerate() {
        sheet.set_column_width(column as u16, *width as f64 + 4.0)?;
    }
    sheet.autofilter(0, 0, rows - 1, widths.len() as u16 - 1)?;
    Ok(())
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
