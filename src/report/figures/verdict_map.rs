//! Where the rule is true, over p12 and each of p1 and p2 that has a range.

use std::f64::consts::LN_10;

use super::style::{DECLARED, INK, Mark, MarkShape, SKY, Stroke};
use super::{Area, Axis, Drawing, HALF_WIDTH, LegendKey, P12_TITLE, Panel};
use crate::per_trait::Trait;
use crate::report::grid;
use crate::report::subject::Subject;

const AREA: Area = Area { left: 72.0, top: 34.0, right: HALF_WIDTH - 16.0, bottom: 250.0 };
const CELLS: [usize; 2] = [200, 144];
const DECLARED_POINT: Mark = Mark::new(MarkShape::Dot, INK, 3.5);

pub fn draw(subject: &Subject<'_>) -> Option<Drawing> {
    let (sensitivity, choice) = (subject.sensitivity()?, subject.choice);
    let priors = [choice.priors().p1(), choice.priors().p2(), choice.priors().p12()];
    let ranged: Vec<usize> = (0..2).filter(|&k| priors[k].range().is_some()).collect();
    let panel = |&k: &usize| {
        let spans =
            [grid::context(priors[2], sensitivity.tipping_point()), grid::context(priors[k], None)];
        let edge = |axis: usize, cell: f64| {
            spans[axis][0] + (spans[axis][1] - spans[axis][0]) * cell / CELLS[axis] as f64
        };
        let is_true = |column: usize, row: usize| {
            let mut ln_priors = priors.map(|prior| prior.value().ln());
            ln_priors[2] = edge(0, column as f64 + 0.5) * LN_10;
            ln_priors[k] = edge(1, row as f64 + 0.5) * LN_10;
            choice.rule().is_true_at(sensitivity.evidence(), ln_priors)
        };
        Panel::draw(HALF_WIDTH, AREA.bottom + 42.0, |canvas| {
            let x = Axis::logarithmic(P12_TITLE, spans[0]);
            let title =
                format!("Prior weight p{}, for\n{}", k + 1, subject.trait_name(Trait::BOTH[k]));
            let y = Axis::logarithmic(&title, spans[1]);
            let plot = canvas.plot(AREA, x, y);
            // At any p1 and p2 the rule is true on one interval of p12.
            for row in 0..CELLS[1] {
                let mut columns = (0..CELLS[0]).filter(|&column| is_true(column, row));
                let Some(first) = columns.next() else { continue };
                let across = [first, columns.next_back().unwrap_or(first) + 1]
                    .map(|column| edge(0, column as f64));
                plot.fill(across, [row, row + 1].map(|row| edge(1, row as f64)), SKY);
            }
            plot.axes();
            let [[left, right], [bottom, top]] = [2, k].map(|k| priors[k].bounds().map(f64::log10));
            let outline =
                [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)];
            plot.line(outline, Stroke { width: 1.5, ..DECLARED });
            plot.marks([(priors[2].value().log10(), priors[k].value().log10())], DECLARED_POINT);
            let entries = [
                (LegendKey::Shade(SKY), "Rule met"),
                (LegendKey::Line(DECLARED), "Declared ranges"),
                (LegendKey::Mark(DECLARED_POINT), "Values"),
            ];
            canvas.legend((AREA.left, 16.0), &entries);
        })
    };
    (!ranged.is_empty()).then(|| Drawing::new(ranged.iter().map(panel)))
}
