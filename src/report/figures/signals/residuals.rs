//! Each variant's z-score against the one that the LD and all other variants predict.

use crate::report::figures::style::{BLUE, Mark, RED, Shape, THRESHOLD};
use crate::report::figures::{Area, Axis, Drawing, FULL_WIDTH, Key, Label, Panel};
use crate::results::Fit;

const WIDTH: f64 = FULL_WIDTH / 2.0;
const AREA: Area = Area { left: 60.0, top: 46.0, right: WIDTH - 24.0, bottom: 270.0 };
const VARIANT: Mark = Mark::new(Shape::Dot, BLUE, 2.0);
const FLIPPED: Mark = Mark::new(Shape::Diamond, RED, 5.5);
const MOST_NAMED: usize = 5;

/// A panel for each fit, under its heading.
pub fn draw(fits: &[(String, &Fit)]) -> Drawing {
    Drawing::new(fits.iter().map(|(heading, fit)| panel(heading, fit)))
}

fn panel(heading: &str, fit: &Fit) -> Panel {
    let points = || fit.residuals.iter().map(|it| (it.expected, it.observed));
    let values = points().flat_map(|(x, y)| [x, y]);
    let [low, high] = values.fold([-2.0_f64, 2.0], |[low, high], z| [low.min(z), high.max(z)]);
    let range = [low - 0.06 * (high - low), high + 0.12 * (high - low)];
    Panel::draw(WIDTH, AREA.bottom + 42.0, |canvas| {
        let [x, y] = ["Expected z", "Observed z"].map(|title| Axis::linear(title, range, 7));
        let plot = canvas.plot(AREA, x, y);
        plot.axes();
        plot.heading("", heading, 30.0);
        plot.line(range.map(|z| (z, z)), THRESHOLD);
        plot.marks(points(), VARIANT);
        let flipped =
            fit.flipped.iter().map(|it| ((it.residual.expected, it.residual.observed), &it.name));
        plot.marks(flipped.clone().map(|(at, _)| at), FLIPPED);
        let mut named: Vec<(f64, f64)> = Vec::new();
        for (at, name) in flipped.take(MOST_NAMED) {
            let (x, y) = plot.pixel(at);
            if named.iter().all(|it| {
                (it.1 - y).abs() > 14.0 || (it.0 - x).abs() > 2.0 * Label::SMALL.width(name)
            }) {
                plot.name(at, at.1, name);
                named.push((x, y));
            }
        }
        let keys = [
            (Key::Mark(VARIANT), "Variant"),
            (Key::Line(THRESHOLD), "Perfect agreement"),
            (Key::Mark(FLIPPED), "Looks flipped"),
        ];
        canvas.legend(
            (AREA.left, AREA.top - 13.0),
            &keys[..2 + usize::from(!fit.flipped.is_empty())],
        );
    })
}
