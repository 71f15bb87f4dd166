//! A table with rules above and below, as journals set them.

use docx_rs::{
    AlignmentType, Shading, TableBorder, TableBorderPosition, TableBorders, TableCell,
    TableCellBorder, TableCellBorderPosition, TableCellBorders, TableCellMargins, TableLayoutType,
    TableRow, WidthType,
};

use super::runs::RunWriter;
use super::styles;
use crate::report::document::{Align, Span, Style, Table, Text};

/// A table of at most this many rows is kept on one page.
const SHORT: usize = 8;
/// In twips: the width of a digit in the table's font, and the space at each side of a cell.
const CHARACTER: usize = 102;
const PADDING: usize = 75;

/// `room` is the width of the page's text, in twips.
pub fn convert(table: &Table, room: usize, runs: &mut RunWriter) -> docx_rs::Table {
    let widths = widths(table, room);
    let mut cell = |text: &Text, column: usize, keeps_next: bool| {
        let align = match table.columns[column].align {
            Align::Left if table.is_grid && column > 0 => AlignmentType::Center,
            Align::Left => AlignmentType::Left,
            Align::Centre => AlignmentType::Center,
            Align::Right => AlignmentType::Right,
        };
        let paragraph = runs.paragraph(text, styles::CELL).align(align).keep_next(keeps_next);
        TableCell::new().width(widths[column], WidthType::Dxa).add_paragraph(paragraph)
    };
    let rule = TableCellBorders::with_empty()
        .set(TableCellBorder::new(TableCellBorderPosition::Bottom).size(4));
    let titles = table.columns.iter().enumerate().map(|(column, it)| {
        cell(&Text::strong(it.title.clone()), column, true).set_borders(rule.clone())
    });
    let mut rows = vec![TableRow::new(titles.collect()).cant_split()];
    for (nth, row) in table.rows.iter().enumerate() {
        let keeps_next = table.rows.len() <= SHORT && nth + 1 < table.rows.len();
        let mut cells = Vec::new();
        for (column, own) in row.iter().enumerate() {
            let plain = cell(&own.text, column, keeps_next);
            cells.push(match tint(&own.text).filter(|_| table.is_grid) {
                Some(colour) => plain.shading(Shading::new().fill(colour)),
                None => plain,
            });
        }
        rows.push(TableRow::new(cells).cant_split());
    }
    let borders = TableBorders::with_empty()
        .set(TableBorder::new(TableBorderPosition::Top).size(8))
        .set(TableBorder::new(TableBorderPosition::Bottom).size(8))
        .set(TableBorder::new(TableBorderPosition::InsideH).size(2).color("C6CBD1"));
    docx_rs::Table::new(rows)
        .set_borders(borders)
        .layout(TableLayoutType::Fixed)
        .margins(TableCellMargins::new().margin(0, PADDING, 0, PADDING))
        .width(widths.iter().sum(), WidthType::Dxa)
        .set_grid(widths)
}

fn tint(text: &Text) -> Option<&'static str> {
    text.0.iter().find_map(|span| match span {
        Span::Styled(Style::Badge("shared" | "holds"), _) => Some("E1EDF7"),
        Span::Styled(Style::Badge("prior-dependent" | "prior-sensitive"), _) => Some("FDF3DC"),
        _ => None,
    })
}

/// A remark starts a line of its own.
fn lines(text: &Text) -> impl Iterator<Item = String> {
    let lines =
        text.0.chunk_by(|_, next| !matches!(next, Span::Break | Span::Styled(Style::Aside, _)));
    lines.map(|spans| Text(spans.to_vec()).plain())
}

/// Each column gets room for its longest word, or for its longest number with the range. What is
/// left goes to the columns in proportion to how much more they could use.
fn widths(table: &Table, room: usize) -> Vec<usize> {
    const LONGEST_WORD: usize = 24;
    const LONGEST_LINE: usize = 90;
    if table.is_grid {
        return vec![room / table.columns.len(); table.columns.len()];
    }
    let (mut least, mut most) = (Vec::new(), Vec::new());
    for (column, own) in table.columns.iter().enumerate() {
        let cells = table.rows.iter().filter_map(|row| row.get(column));
        let cells: Vec<String> = cells.flat_map(|cell| lines(&cell.text)).collect();
        let title = own.title.plain();
        let length = |text: &str| text.chars().count();
        let line = cells.iter().map(|it| length(it)).max().unwrap_or(0);
        let words = cells.iter().chain([&title]).flat_map(|it| it.split(' '));
        let word = words.map(length).max().unwrap_or(0) + 1;
        let unbroken =
            if let Align::Right = own.align { word.max(line) } else { word }.min(LONGEST_WORD);
        least.push(CHARACTER * unbroken + 2 * PADDING);
        most.push(CHARACTER * line.max(length(&title)).clamp(unbroken, LONGEST_LINE) + 2 * PADDING);
    }
    let (needed, wanted): (usize, usize) = (least.iter().sum(), most.iter().sum());
    let width = |(least, most): (usize, usize)| {
        if needed >= room {
            least * room / needed
        } else if wanted <= room {
            most * room / wanted
        } else {
            least + (most - least) * (room - needed) / (wanted - needed)
        }
    };
    least.into_iter().zip(most).map(width).collect()
}
