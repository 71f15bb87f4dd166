//! Each comparison's H4, with its range as a bar.

use foldhash::HashSet;

use super::style::{GRID, Mark, PAPER, Stroke, THRESHOLD};
use super::{Area, Axis, Drawing, FULL_WIDTH, Label, LegendKey, Panel, legend};
use crate::report::subject::Subject;
use crate::sensitivity::{Ranged, Verdict};

const VERDICTS: [(Verdict, &str); 3] = [
    (Verdict::Holds, "Shared"),
    (Verdict::PriorSensitive, "Prior-dependent"),
    (Verdict::Fails, "Any other conclusion"),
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
                let Some(sensitivity) = subject.sensitivity() else {
                    canvas.fill([(zero - 4.0, level - 2.0), (zero + 48.0, level + 2.0)], PAPER);
                    canvas.text((zero, level), "withheld", Label::TICK);
                    continue;
                };
                let (h4, mark) = (sensitivity.h4(), Mark::of(sensitivity.verdict_as_finding()));
                plot.line([(h4.min, y), (h4.max, y)], Stroke::solid(mark.colour, 3.0));
                plot.marks([(h4.value, y)], mark);
            }
            canvas.legend((left, 14.0), &keys);
        })
    })
}

/// For more comparisons than can be named: a column for each, from the highest H4 down.
pub fn ranked(subjects: &[Subject<'_>], threshold: Option<f64>) -> Drawing {
    let mut answered = Vec::from_iter(subjects.iter().filter_map(Subject::sensitivity));
    answered.sort_by(|a, b| b.h4().value.total_cmp(&a.h4().value));
    let end = answered.len() as f64 + 1.0;
    let x = Axis::linear("Findings, from the highest H4", [0.0, end], 10).counting(1.0, end);
    let bars = answered.iter().zip(1..).map(|(it, place)| H4Bar {
        x: f64::from(place),
        h4: it.h4(),
        verdict: it.verdict_as_finding(),
    });
    columns(x, "H4", &[], &Vec::from_iter(bars), threshold)
}

pub(super) struct H4Bar {
    pub x: f64,
    pub h4: Ranged,
    pub verdict: Verdict,
}

/// Upright bars, coloured by their verdicts. `shaded` are spans of `x`.
pub(super) fn columns(
    x: Axis,
    y: &str,
    shaded: &[[f64; 2]],
    bars: &[H4Bar],
    threshold: Option<f64>,
) -> Drawing {
    let scale = if bars.len() > 150 { 0.6 } else { 0.85 };
    Drawing::at_both_widths(|width| {
        Panel::draw(width, 272.0, |canvas| {
            let top = 15.0 + legend::height(width - 60.0, &keys(threshold));
            let area = Area { left: 60.0, top, right: width - 16.0, bottom: 230.0 };
            let plot = canvas.plot(area, x.clone(), Axis::probability(y));
            for &span in shaded {
                plot.band(span, GRID);
            }
            plot.axes();
            plot.threshold(threshold);
            for (verdict, _) in VERDICTS.into_iter().rev() {
                let (mark, bars) =
                    (Mark::of(verdict), bars.iter().filter(|bar| bar.verdict == verdict));
                let mut drawn = HashSet::default();
                for &H4Bar { x, h4, .. } in bars.clone() {
                    let ends = [(x, h4.min), (x, h4.max)];
                    // A bar is left out where one of about the same length stands already.
                    let rough =
                        ends.map(|end| plot.pixel(end)).map(|(x, y)| (x as i32, y as i32 / 12));
                    if drawn.insert(rough) {
                        plot.line(ends, Stroke::solid(mark.colour, 1.25 * scale));
                    }
                }
                plot.marks(
                    bars.map(|bar| (bar.x, bar.h4.value)),
                    Mark { radius: mark.radius * scale, ..mark },
                );
            }
            canvas.legend((area.left, 14.0), &keys(threshold));
        })
    })
}

fn keys(threshold: Option<f64>) -> Vec<(LegendKey, &'static str)> {
    let mut keys = Vec::from(VERDICTS.map(|(it, name)| (LegendKey::Mark(Mark::of(it)), name)));
    if threshold.is_some() {
        keys.push((LegendKey::Line(THRESHOLD), "Rule's threshold"));
    }
    keys
}
