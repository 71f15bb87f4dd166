use super::canvas::Pixel;
use super::style::{Colour, Mark, Stroke};
use super::{Canvas, Label};

/// The sample that stands before a name in a legend.
#[derive(Clone, Copy)]
pub enum LegendKey {
    Line(Stroke),
    Mark(Mark),
    Shade(Colour),
}

const LINE_HEIGHT: f64 = 15.0;

impl LegendKey {
    fn width(self) -> f64 {
        if let Self::Line(_) = self { 21.0 } else { 11.0 }
    }
}

/// How far each entry is from the first. Entries go on to the next line when a line is full.
fn offsets(room: f64, entries: &[(LegendKey, &str)]) -> Vec<Pixel> {
    let (mut x, mut y, mut offsets) = (0.0, 0.0, Vec::new());
    for &(key, name) in entries {
        let width = key.width() + 4.0 + Label::SMALL.width(name);
        if x > 0.0 && x + width > room {
            (x, y) = (0.0, y + LINE_HEIGHT);
        }
        offsets.push((x, y));
        x += width + 9.0;
    }
    offsets
}

/// The height of a legend that has `room` from its left edge to the edge of the canvas.
pub fn height(room: f64, entries: &[(LegendKey, &str)]) -> f64 {
    offsets(room, entries).last().map_or(0.0, |(_, y)| y + LINE_HEIGHT)
}

impl Canvas<'_> {
    pub fn legend(&self, (left, top): Pixel, entries: &[(LegendKey, &str)]) {
        for (&(key, name), (x, y)) in entries.iter().zip(offsets(self.width - left, entries)) {
            let (x, y, sample) = (left + x, top + y, key.width());
            match key {
                LegendKey::Line(stroke) => self.line([(x, y), (x + sample, y)], stroke),
                LegendKey::Mark(mark) => self.marks(&[(x + sample / 2.0, y)], mark),
                LegendKey::Shade(colour) => {
                    self.fill([(x, y - 5.5), (x + sample, y + 5.5)], colour)
                }
            }
            self.text((x + sample + 4.0, y), name, Label::SMALL);
        }
    }
}
