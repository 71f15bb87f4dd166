//! Where the rule is true, over p12 and each of p1 and p2 that has a range.

use std::f64::consts::LN_10;

use super::style::{DECLARED, INK, Mark, MarkShape, SKY, Stroke};
use super::{Area, Axis, Drawing, HALF_WIDTH, LegendKey, P12_TITLE, Panel};
use crate::per_trait::Trait;
use crate::prior::Prior;
use crate::report::grid;
use crate::report::subject::Subject;
use crate::sensitivity::Sensitivity;

const AREA: Area = Area { left: 72.0, top: 34.0, right: HALF_WIDTH - 16.0, bottom: 250.0 };
const COLUMNS: usize = 200;
const ROWS: usize = 144;
const DECLARED_POINT: Mark = Mark::new(MarkShape::Dot, INK, 3.5);

pub fn draw(subject: &Subject<'_>, sensitivity: &Sensitivity) -> Option<Drawing> {
    let mut panels = Vec::new();
    let priors = subject.choice.priors();
    for (side, prior) in [(Trait::One, priors.p1()), (Trait::Two, priors.p2())] {
        if prior.range().is_some() {
            panels.push(panel(subject, sensitivity, side, prior));
        }
    }
    (!panels.is_empty()).then(|| Drawing::new(panels))
}

/// p12 runs across, and `prior`, which is that of the trait on this side, runs up.
fn panel(subject: &Subject<'_>, sensitivity: &Sensitivity, side: Trait, prior: &Prior) -> Panel {
    let (priors, p12) = (subject.choice.priors(), subject.choice.priors().p12());
    let across = grid::context(p12, sensitivity.tipping_point());
    let up = grid::context(prior, None);
    let x_of = |column: f64| across[0] + (across[1] - across[0]) * column / COLUMNS as f64;
    let y_of = |row: f64| up[0] + (up[1] - up[0]) * row / ROWS as f64;
    let is_true = |column: usize, row: usize| {
        let mut ln_alone = [priors.p1().value().ln(), priors.p2().value().ln()];
        ln_alone[side] = y_of(row as f64 + 0.5) * LN_10;
        let ([ln_p1, ln_p2], ln_p12) = (ln_alone, x_of(column as f64 + 0.5) * LN_10);
        subject.choice.rule().is_true_at(sensitivity.evidence(), [ln_p1, ln_p2, ln_p12])
    };
    Panel::draw(HALF_WIDTH, AREA.bottom + 42.0, |canvas| {
        let title = format!("Prior weight p{}, for\n{}", side.number(), subject.trait_name(side));
        let plot =
            canvas.plot(AREA, Axis::logarithmic(P12_TITLE, across), Axis::logarithmic(&title, up));
        // At any p1 and p2 the rule is true on one interval of p12.
        for row in 0..ROWS {
            let mut columns = (0..COLUMNS).filter(|&column| is_true(column, row));
            let Some(first) = columns.next() else { continue };
            let end = columns.next_back().unwrap_or(first) + 1;
            plot.fill(
                [first, end].map(|it| x_of(it as f64)),
                [row, row + 1].map(|it| y_of(it as f64)),
                SKY,
            );
        }
        plot.axes();
        let [[left, right], [bottom, top]] = [p12, prior].map(|it| it.bounds().map(f64::log10));
        let outline = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)];
        plot.line(outline, Stroke { width: 1.5, ..DECLARED });
        plot.marks([(p12.value().log10(), prior.value().log10())], DECLARED_POINT);
        let entries = [
            (LegendKey::Shade(SKY), "Rule met"),
            (LegendKey::Line(DECLARED), "Declared ranges"),
            (LegendKey::Mark(DECLARED_POINT), "Values"),
        ];
        canvas.legend((AREA.left, 16.0), &entries);
    })
}
