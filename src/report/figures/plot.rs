//! Drawing in the data's units. What lies outside the axes is held at their edge, and NaN is skipped.

use foldhash::HashSet;
use plotters::coord::CoordTranslate;
use plotters::coord::cartesian::Cartesian2d;
use plotters::coord::types::RangedCoordf64;

use super::canvas::{Pixel, UNITS};
use super::style::{Colour, GRID, MUTED, Mark, Stroke, THRESHOLD};
use super::{Axis, Canvas, Label};

const TICK_LENGTH: f64 = 4.0;
/// An axis's title may have several lines.
const TITLE_LINE: f64 = 14.0;

/// Where a plot's axes stand on the canvas. Their labels need 56 pixels to the left and 42 below.
#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

pub struct Plot<'c, 'a> {
    pub canvas: &'c Canvas<'a>,
    pub area: Area,
    axes: [Axis; 2],
    coordinates: Cartesian2d<RangedCoordf64, RangedCoordf64>,
}

impl<'a> Canvas<'a> {
    /// Nothing is drawn yet: shade the background first, then call [`Plot::axes`], then draw the data.
    pub fn plot(&self, area: Area, x: Axis, y: Axis) -> Plot<'_, 'a> {
        let units = |from: f64, to: f64| (from * UNITS) as i32..(to * UNITS) as i32;
        let coordinates = Cartesian2d::new(
            x.range[0]..x.range[1],
            y.range[0]..y.range[1],
            (units(area.left, area.right), units(area.bottom, area.top)),
        );
        Plot { canvas: self, area, axes: [x, y], coordinates }
    }
}

impl Plot<'_, '_> {
    pub fn pixel(&self, (x, y): (f64, f64)) -> Pixel {
        let hold = |value: f64, axis: &Axis| value.max(axis.range[0]).min(axis.range[1]);
        let (x, y) = self.coordinates.translate(&(hold(x, &self.axes[0]), hold(y, &self.axes[1])));
        (f64::from(x) / UNITS, f64::from(y) / UNITS)
    }

    /// Draws the grid, the axes and their labels.
    pub fn axes(&self) {
        let (canvas, Area { left, top, right, bottom }, [x, y]) =
            (self.canvas, self.area, &self.axes);
        let across: Vec<_> =
            x.ticks.iter().map(|(at, name)| (self.pixel((*at, 0.0)).0, name)).collect();
        let up: Vec<_> =
            y.ticks.iter().map(|(at, name)| (self.pixel((0.0, *at)).1, name)).collect();
        for &(y, _) in &up {
            canvas.line([(left, y), (right, y)], Stroke::solid(GRID, 0.75));
        }
        let edge = Stroke::solid(MUTED, 0.75);
        canvas.line([(left, top), (left, bottom), (right, bottom)], edge);
        for &(x, _) in &across {
            canvas.line([(x, bottom), (x, bottom + TICK_LENGTH)], edge);
        }
        for &(y, _) in &up {
            canvas.line([(left - TICK_LENGTH, y), (left, y)], edge);
        }
        let mut taken: Vec<(f64, f64)> = Vec::new();
        for (x, name) in across {
            let half = Label::TICK.width(name) / 2.0;
            let is_clear = taken.iter().all(|(at, reach)| (x - at).abs() > half + reach + 3.0);
            if is_clear && x + half <= canvas.width + 3.0 {
                canvas.text((x, bottom + 14.0), name, Label::TICK.centred());
                taken.push((x, half));
            }
        }
        for &(y, name) in &up {
            canvas.text((left - 7.0, y), name, Label::TICK.before());
        }
        self.titles();
    }

    fn titles(&self) {
        let (canvas, Area { left, top, right, bottom }, [x, y]) =
            (self.canvas, self.area, &self.axes);
        let title = Label::PLAIN.centred();
        for (nth, line) in x.title.lines().enumerate() {
            let line = title.fit(line, canvas.width - 8.0);
            let middle =
                f64::midpoint(left, right).min(canvas.width - 2.0 - title.width(&line) / 2.0);
            canvas.text((middle, bottom + 32.0 + TITLE_LINE * nth as f64), &line, title);
        }
        let inner = (left - y.widest_tick() - 18.0)
            .max(8.0 + TITLE_LINE * y.title.matches('\n').count() as f64);
        for (nth, line) in y.title.lines().rev().enumerate() {
            let beside = (inner - TITLE_LINE * nth as f64, f64::midpoint(top, bottom));
            canvas.text(
                beside,
                &title.fit(line, (bottom - top + 70.0).min(top + bottom - 4.0)),
                title.upright(),
            );
        }
    }

    /// A heading above the plot, after the letter of its panel if it has one.
    pub fn heading(&self, letter: &str, heading: &str, above: f64) {
        let (left, y) = (self.area.left, self.area.top - above);
        self.canvas.letter(y, letter);
        self.canvas.text(
            (left, y),
            &Label::BOLD.fit(heading, self.canvas.width - left - 4.0),
            Label::BOLD,
        );
    }

    pub fn line(&self, through: impl IntoIterator<Item = (f64, f64)>, stroke: Stroke) {
        self.canvas.line(self.pixels(through), stroke);
    }

    pub fn vertical(&self, x: f64, stroke: Stroke) {
        if (self.axes[0].range[0]..=self.axes[0].range[1]).contains(&x) {
            self.line(self.axes[1].range.map(|y| (x, y)), stroke);
        }
    }

    pub fn horizontal(&self, y: f64, stroke: Stroke) {
        if (self.axes[1].range[0]..=self.axes[1].range[1]).contains(&y) {
            self.line(self.axes[0].range.map(|x| (x, y)), stroke);
        }
    }

    /// The line at which a rule changes, if the rule has one on this axis.
    pub fn threshold(&self, y: Option<f64>) {
        if let Some(y) = y {
            self.horizontal(y, THRESHOLD);
        }
    }

    /// A rectangle. An infinite side reaches the edge.
    pub fn fill(&self, [left, right]: [f64; 2], [bottom, top]: [f64; 2], colour: Colour) {
        self.canvas.fill([self.pixel((left, top)), self.pixel((right, bottom))], colour);
    }

    /// Shades from top to bottom.
    pub fn band(&self, across: [f64; 2], colour: Colour) {
        self.fill(across, self.axes[1].range, colour);
    }

    pub fn polygon(&self, corners: impl IntoIterator<Item = (f64, f64)>, colour: Colour) {
        self.canvas.polygon(self.pixels(corners), colour);
    }

    /// Skips each mark that an earlier one would all but cover.
    pub fn marks(&self, places: impl IntoIterator<Item = (f64, f64)>, mark: Mark) {
        self.thinned_marks(self.pixels(places), mark);
    }

    fn thinned_marks(&self, mut shown: Vec<Pixel>, mark: Mark) {
        let mut taken = HashSet::default();
        let cell = |at: f64| (at / mark.radius) as i32;

        shown.retain(|&(x, y)| taken.insert((cell(x), cell(y))));
        self.canvas.marks(&shown, mark);
    }

    /// Names a point just above the height `clear_of`, with a line down to it.
    pub fn name(&self, place: (f64, f64), clear_of: f64, name: &str) {
        let (x, y) = self.pixel((place.0, clear_of));
        self.canvas.line([self.pixel(place), (x, y - 6.0)], Stroke::solid(MUTED, 0.75));
        let name = Label::SMALL.fit(name, self.area.right - self.area.left - 12.0);
        let half = Label::SMALL.width(&name) / 2.0;
        let x = x.max(self.area.left + half + 4.0).min(self.area.right - half);
        self.canvas.text((x, y - 13.0), &name, Label::SMALL.centred());
    }

    fn pixels(&self, places: impl IntoIterator<Item = (f64, f64)>) -> Vec<Pixel> {
        places
            .into_iter()
            .filter(|(x, y)| !x.is_nan() && !y.is_nan())
            .map(|place| self.pixel(place))
            .collect()
    }
}
