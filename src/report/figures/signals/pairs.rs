//! A grid of H4 and its range, with a cell for each pair of signals.

use crate::per_trait::{PerTrait, Trait};
use crate::report::figures::style::{BAND, BLUE, GRID, INK, Mark, PALE, SKY, Stroke};
use crate::report::figures::{Canvas, Drawing, FULL_WIDTH, Label, LegendKey, NARROW_WIDTH, Panel};
use crate::report::numbers::{extremes, percent};
use crate::report::subject::Subject;
use crate::sensitivity::Verdict;

const LEFT: f64 = 124.0;
const TOP: f64 = 74.0;
const WIDEST_CELL: f64 = 190.0;
/// In a narrower cell the range takes two lines.
const ROOM_FOR_A_RANGE: f64 = 140.0;
const MOST_NARROW_COLUMNS: usize = 3;
const LINE: f64 = 14.0;

/// One trait's name, and the number and lead variant of each of its signals.
pub struct TraitSignals {
    pub name: String,
    pub signals: Vec<(Option<u16>, String)>,
}

pub fn draw(margins: &PerTrait<TraitSignals>, cells: &[Subject<'_>]) -> Drawing {
    // Rows have more room than columns, so the trait with more signals takes them.
    let down =
        if margins[1].signals.len() > margins[0].signals.len() { Trait::Two } else { Trait::One };
    let columns = &margins[down.other()];
    let mut drawing = Drawing::new([panel(FULL_WIDTH, margins, down, cells)]);
    // With more columns than fit on a phone, the wide figure scrolls sideways.
    if columns.signals.len() <= MOST_NARROW_COLUMNS {
        drawing.narrow.push(panel(NARROW_WIDTH, margins, down, cells));
    }
    drawing
}

fn panel(room: f64, margins: &PerTrait<TraitSignals>, down: Trait, cells: &[Subject<'_>]) -> Panel {
    let (rows, columns) = (&margins[down], &margins[down.other()]);
    let width = ((room - LEFT - 4.0) / columns.signals.len() as f64).min(WIDEST_CELL);
    let height = if width < ROOM_FOR_A_RANGE { 5.0 * LINE } else { 4.0 * LINE };
    let (right, bottom) =
        (LEFT + width * columns.signals.len() as f64, TOP + height * rows.signals.len() as f64);
    Panel::draw((right + 4.0).max(room.min(520.0)), bottom + 44.0, |canvas| {
        let heading = |side: Trait, way: &str| {
            Label::BOLD.fit(&format!("{way}: {}", margins[side].name), canvas.width - 8.0)
        };
        canvas.text((4.0, 11.0), &heading(down, "Rows"), Label::BOLD);
        canvas.text((4.0, 27.0), &heading(down.other(), "Columns"), Label::BOLD);
        for (nth, signal) in rows.signals.iter().enumerate() {
            name(canvas, (LEFT / 2.0, TOP + height * (nth as f64 + 0.5) - 7.0), signal, LEFT);
        }
        for (nth, signal) in columns.signals.iter().enumerate() {
            name(canvas, (LEFT + width * (nth as f64 + 0.5), TOP - 24.0), signal, width);
        }
        for subject in cells {
            let place = |side: Trait| {
                margins[side]
                    .signals
                    .iter()
                    .position(|it| it.0 == subject.comparison.sides[side].signal)
            };
            if let Some((row, column)) = place(down).zip(place(down.other())) {
                cell(
                    canvas,
                    (LEFT + width * column as f64, TOP + height * row as f64),
                    (width, height),
                    subject,
                );
            }
        }
        let verdicts = [Verdict::Holds, Verdict::PriorSensitive, Verdict::Fails];
        let mut keys = Vec::from(verdicts.map(|it| (LegendKey::Mark(Mark::of(it)), it.as_str())));
        keys.push((LegendKey::Shade(SKY), "Range of H4, from 0 to 100%"));
        canvas.legend((4.0, bottom + 16.0), &keys);
    })
}

fn name(
    canvas: &Canvas<'_>,
    (x, y): (f64, f64),
    (signal, lead): &(Option<u16>, String),
    room: f64,
) {
    let title = signal.map_or("Strongest".to_owned(), |signal| format!("Signal {signal}"));
    canvas.text((x, y), &title, Label::PLAIN.centred());
    canvas.text((x, y + LINE), &Label::TICK.fit(lead, room - 6.0), Label::TICK.centred());
}

fn cell(
    canvas: &Canvas<'_>,
    (left, top): (f64, f64),
    (width, height): (f64, f64),
    subject: &Subject<'_>,
) {
    let (right, bottom, middle) = (left + width, top + height, left + width / 2.0);
    if subject.ever_passes() {
        canvas.fill([(left, top), (right, bottom)], BAND);
    }
    let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
    canvas.line(corners, Stroke::solid(PALE, 0.75));
    let Some(sensitivity) = subject.sensitivity() else {
        return canvas.text((middle, top + height / 2.0), "withheld", Label::TICK.centred());
    };
    let h4 = sensitivity.h4();
    let value = if subject.ever_passes() { Label::BOLD } else { Label::PLAIN };
    canvas.text((middle, top + LINE), &percent(h4.value), value.centred());
    let range = extremes(h4, percent);
    let lines = match range.rsplit_once("% ") {
        Some((low, high)) if width < ROOM_FOR_A_RANGE => vec![format!("{low}%"), high.to_owned()],
        _ => vec![range],
    };
    for (nth, line) in lines.iter().enumerate() {
        canvas.text((middle, top + LINE * (nth as f64 + 2.05)), line, Label::TICK.centred());
    }
    let (y, start, end) = (bottom - 11.0, left + 22.0, right - 8.0);
    let x = |probability: f64| start + probability * (end - start);
    canvas.marks(&[(left + 11.0, y)], Mark::of(sensitivity.verdict_as_finding()));
    canvas.fill([(start, y - 2.5), (end, y + 2.5)], GRID);
    canvas.fill([(x(h4.min), y - 2.5), (x(h4.max), y + 2.5)], SKY);
    let tick = Stroke::solid(if subject.ever_passes() { BLUE } else { INK }, 1.5);
    canvas.line([(x(h4.value), y - 5.0), (x(h4.value), y + 5.0)], tick);
}
