//! Each variant's z-score against the one that the LD and all other variants predict.

use crate::report::figures::style::{BLUE, Mark, MarkShape, RED, THRESHOLD};
use crate::report::figures::{
    Area, Axis, Drawing, HALF_WIDTH, Label, LegendKey, Panel, extent, padded,
};
use crate::results::Fit;

const AREA: Area = Area { left: 60.0, top: 46.0, right: HALF_WIDTH - 24.0, bottom: 270.0 };
const VARIANT: Mark = Mark::new(MarkShape::Dot, BLUE, 2.0);
const FLIPPED: Mark = Mark::new(MarkShape::Diamond, RED, 5.5);
const MOST_NAMED: usize = 5;

/// A panel for each fit, under its heading.
pub fn draw(fits: &[(String, &Fit)]) -> Drawing {
    Drawing::new(fits.iter().map(|(heading, fit)| panel(heading, fit)))
}

fn panel(heading: &str, fit: &Fit) -> Panel {
    let points = || fit.residuals.iter().map(|it| (it.expected, it.observed));
    let values = points().flat_map(|(x, y)| [x, y]);
    let range = padded(extent(values.chain([-2.0, 2.0])), 0.06, 0.12);
    Panel::draw(HALF_WIDTH, AREA.bottom + 42.0, |canvas| {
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
            (LegendKey::Mark(VARIANT), "Variant"),
            (LegendKey::Line(THRESHOLD), "Perfect agreement"),
            (LegendKey::Mark(FLIPPED), "Looks flipped"),
        ];
        canvas.legend(
            (AREA.left, AREA.top - 13.0),
            &keys[..2 + usize::from(!fit.flipped.is_empty())],
        );
    })
}
