//! Each comparison's H4, with its range as a bar.

use foldhash::HashSet;

use super::style::{GRID, Mark, PAPER, Stroke, THRESHOLD};
use super::{Area, Axis, Drawing, FULL_WIDTH, Key, Label, Panel, legend};
use crate::report::subject::Subject;
use crate::sensitivity::Ranged;

const VERDICTS: [(&str, &str); 3] = [
    ("holds", "Shared"),
    ("prior-sensitive", "Prior-dependent"),
    ("fails", "Any other conclusion"),
];
const ROW: f64 = 19.0;
const WIDEST_NAME: f64 = 300.0;

/// A row for each, after its name. In the narrow layout each name stands above its row.
pub fn named(subjects: &[Subject<'_>], names: &[String], threshold: Option<f64>) -> Drawing {
    Drawing::at_both_widths(|width| {
        let is_narrow = width < FULL_WIDTH;
        let room = if is_narrow { width - 30.0 } else { WIDEST_NAME };
        let names: Vec<String> = names.iter().map(|name| Label::SMALL.fit(name, room)).collect();
        let widest = names.iter().map(|name| Label::SMALL.width(name)).fold(40.0, f64::max);
        let (left, pitch, above) =
            if is_narrow { (14.0, ROW + 11.0, 0.85) } else { (1.08 * widest + 14.0, ROW, 0.7) };
        let (rows, keys) = (subjects.len() as f64, keys(threshold));
        let top = 15.0 + legend::height(width - left, &keys);
        let area = Area { left, top, right: width - 16.0, bottom: top + pitch * (rows + 0.4) };
        Panel::draw(width, area.bottom + 42.0, |canvas| {
            let x = Axis::probability("Posterior probability of a shared variant, H4");
            let plot = canvas.plot(area, x, Axis::bare([above - 0.4 - rows, above]));
            for row in 0..subjects.len() {
                plot.horizontal(-(row as f64), Stroke::solid(GRID, 0.75));
            }
            plot.axes();
            if let Some(threshold) = threshold {
                plot.vertical(threshold, THRESHOLD);
            }
            for (row, (subject, name)) in subjects.iter().zip(&names).enumerate() {
                let y = -(row as f64);
                let (zero, level) = plot.pixel((0.0, y));
                if is_narrow {
                    canvas.text((left + 6.0, level - 12.0), name, Label::SMALL);
                } else {
                    canvas.text((left - 7.0, level), name, Label::SMALL.before());
                }
                let Some(h4) = subject.sensitivity().map(|sensitivity| sensitivity.h4()) else {
                    canvas.fill([(zero - 4.0, level - 2.0), (zero + 48.0, level + 2.0)], PAPER);
                    canvas.text((zero, level), "withheld", Label::TICK);
                    continue;
                };
                let mark = Mark::of(subject.tone());
                plot.line([(h4.min, y), (h4.max, y)], Stroke::solid(mark.colour, 3.0));
                plot.marks([(h4.value, y)], mark);
            }
            canvas.legend((left, 14.0), &keys);
        })
    })
}

/// For more comparisons than can be named: a column for each, from the highest H4 down.
pub fn ranked(subjects: &[Subject<'_>], threshold: Option<f64>) -> Drawing {
    let mut answered: Vec<_> =
        subjects.iter().filter_map(|it| Some((it.sensitivity()?.h4(), it.tone()))).collect();
    answered.sort_by(|a, b| b.0.value.total_cmp(&a.0.value));
    let mut x =
        Axis::linear("Findings, from the highest H4", [0.0, answered.len() as f64 + 1.0], 10);
    x.ticks.retain(|(at, _)| *at >= 1.0 && at.fract() == 0.0);
    let bars = answered.iter().zip(1..).map(|(&(h4, tone), place)| (f64::from(place), h4, tone));
    columns(x, "H4", &[], &bars.collect::<Vec<_>>(), threshold)
}

/// Upright bars: a place on `x`, H4, and the verdict that colours it. `shaded` are spans of `x`.
pub(super) fn columns(
    x: Axis,
    y: &str,
    shaded: &[[f64; 2]],
    bars: &[(f64, Ranged, &str)],
    threshold: Option<f64>,
) -> Drawing {
    let scale = if bars.len() > 150 { 0.6 } else { 0.85 };
    Drawing::at_both_widths(|width| {
        Panel::draw(width, 272.0, |canvas| {
            let top = 15.0 + legend::height(width - 60.0, &keys(threshold));
            let area = Area { left: 60.0, top, right: width - 16.0, bottom: 230.0 };
            let plot = canvas.plot(area, x.clone(), Axis::probability(y));
            shaded.iter().for_each(|&span| plot.band(span, GRID));
            plot.axes();
            threshold.into_iter().for_each(|threshold| plot.horizontal(threshold, THRESHOLD));
            for (verdict, _) in VERDICTS.into_iter().rev() {
                let (mark, bars) = (Mark::of(verdict), bars.iter().filter(|bar| bar.2 == verdict));
                let mut drawn = HashSet::default();
                for &(x, h4, _) in bars.clone() {
                    let ends = [(x, h4.min), (x, h4.max)];
                    if drawn.insert(
                        ends.map(|end| plot.pixel(end)).map(|(x, y)| (x as i32, y as i32 / 12)),
                    ) {
                        plot.line(ends, Stroke::solid(mark.colour, 1.25 * scale));
                    }
                }
                plot.marks(
                    bars.map(|&(x, h4, _)| (x, h4.value)),
                    Mark { radius: mark.radius * scale, ..mark },
                );
            }
            canvas.legend((area.left, 14.0), &keys(threshold));
        })
    })
}

fn keys(threshold: Option<f64>) -> Vec<(Key, &'static str)> {
    let verdicts = VERDICTS.map(|(verdict, name)| (Key::Mark(Mark::of(verdict)), name));
    verdicts
        .into_iter()
        .chain(threshold.map(|_| (Key::Line(THRESHOLD), "Rule's threshold")))
        .collect()
}
