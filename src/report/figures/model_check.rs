//! A trait by genotype, held-out errors, and the ridge and lasso paths.

use super::style::{BAND, BLUE, GREEN, INK, MUTED, Mark, MarkShape, ORANGE, PALE, RED, Stroke};
use super::{Area, Axis, Canvas, Drawing, HALF_WIDTH, Label, LegendKey, Panel, extent, padded};
use crate::bayes::cohort::{CrossValidation, PenaltyPath, Prediction};
use crate::report::numbers::count;
use crate::results::LocusCheck;

const UPPER: Area = Area { left: 60.0, top: 58.0, right: HALF_WIDTH - 16.0, bottom: 200.0 };
const LOWER: Area = Area { top: 312.0, bottom: 454.0, ..UPPER };
const HEADING_RISE: f64 = 46.0;
const ADDITIVE: Stroke = Stroke::solid(BLUE, 2.0);
const DOMINANCE: Stroke = Stroke::dashed(RED, 1.5, 5.0, 3.0);
const OBSERVED: Mark = Mark::new(MarkShape::Dot, INK, 2.75);
const RIDGE: Stroke = Stroke::solid(GREEN, 2.0);
const LASSO: Stroke = Stroke::dashed(ORANGE, 2.0, 7.0, 2.0);
const SINGLE: Stroke = Stroke::solid(BLUE, 1.25);
const NULL: Stroke = Stroke::dashed(MUTED, 1.25, 1.5, 2.5);
const OTHER: Stroke = Stroke::solid(PALE, 1.0);
const CHOSEN: Stroke = Stroke::dashed(INK, 0.75, 2.0, 2.0);
/// More paths than this only thicken the band around zero.
const MOST_PATHS: usize = 30;

pub fn draw(name: &str, found: &LocusCheck) -> Drawing {
    let (cross_validation, height) = (&found.check.cross_validation, LOWER.bottom + 42.0);
    Drawing::new([
        Panel::draw(HALF_WIDTH, height, |canvas| {
            by_genotype(canvas, name, found);
            errors(canvas, cross_validation);
        }),
        Panel::draw(HALF_WIDTH, height, |canvas| {
            path(canvas, UPPER, ["c", "Ridge path"], &cross_validation.ridge, found);
            path(canvas, LOWER, ["d", "Lasso path"], &cross_validation.lasso, found);
        }),
    ])
}

fn by_genotype(canvas: &Canvas<'_>, name: &str, found: &LocusCheck) {
    let Prediction { genotypes, histogram_range: [low, high], .. } = &found.check.prediction;
    let groups = || (0..).map(f64::from).zip(genotypes);

    let x = Axis {
        range: [-0.5, 2.5],
        ticks: groups()
            .map(|(at, it)| (at, format!("{at} (n = {})", count(it.individuals))))
            .collect(),
        title: format!("Copies of {} at {}", found.effect_allele, found.lead),
    };
    let plot = canvas.plot(UPPER, x, Axis::linear(name, [*low, *high], 6));
    for (at, group) in groups() {
        plot.fill([at - 0.42, at + 0.42], group.additive_interval, BAND);
    }
    plot.axes();
    for (at, group) in groups() {
        let fullest = group.histogram.iter().max().map_or(1.0, |&count| count as f64);
        let edge = |bin: usize| low + (high - low) * bin as f64 / group.histogram.len() as f64;
        for (bin, &count) in group.histogram.iter().enumerate().filter(|(_, count)| **count > 0) {
            let half = 0.3 * count as f64 / fullest;
            plot.fill([at - half, at + half], [edge(bin), edge(bin + 1)], PALE);
        }
    }
    plot.line(groups().map(|(at, group)| (at, group.additive_mean)), ADDITIVE);
    plot.line(groups().map(|(at, group)| (at, group.dominance_mean)), DOMINANCE);
    plot.marks(groups().filter_map(|(at, group)| Some((at, group.observed_mean?))), OBSERVED);
    plot.heading("a", "Prediction by genotype", HEADING_RISE);
    let entries = [
        (LegendKey::Shade(PALE), "Observed"),
        (LegendKey::Mark(OBSERVED), "Their mean"),
        (LegendKey::Line(DOMINANCE), "With dominance"),
        (LegendKey::Line(ADDITIVE), "Additive mean"),
        (LegendKey::Shade(BAND), "Its 95% interval"),
    ];
    legend(canvas, UPPER, &entries);
}

fn errors(canvas: &Canvas<'_>, cross_validation: &CrossValidation) {
    let paths = [(&cross_validation.ridge, RIDGE), (&cross_validation.lasso, LASSO)];
    let steps = || paths.iter().flat_map(|(path, _)| &path.steps);
    let [single, null] = [cross_validation.single_variant.mean, cross_validation.null.mean];
    let errors = around(steps().map(|step| step.held_out.mean).chain([single, null]));
    let x = Axis::logarithmic("Penalty", around(steps().map(|step| step.penalty.log10())));
    let plot = canvas.plot(LOWER, x, Axis::linear("Mean squared error", errors, 6));
    plot.axes();
    plot.horizontal(null, NULL);
    plot.horizontal(single, SINGLE);
    for (path, stroke) in paths {
        let points: Vec<_> =
            path.steps.iter().map(|step| (step.penalty.log10(), step.held_out.mean)).collect();
        plot.line(points.iter().copied(), stroke);
        plot.marks([points[path.chosen]], Mark::new(MarkShape::Ringed, stroke.colour, 4.0));
    }
    plot.heading("b", "Held-out error", HEADING_RISE);
    let entries = [(RIDGE, "Ridge"), (LASSO, "Lasso"), (SINGLE, "One variant"), (NULL, "None")];
    legend(canvas, LOWER, &entries.map(|(stroke, name)| (LegendKey::Line(stroke), name)));
}

fn path(
    canvas: &Canvas<'_>,
    area: Area,
    [letter, heading]: [&str; 2],
    path: &PenaltyPath,
    found: &LocusCheck,
) {
    let slopes =
        |j: usize| path.steps.iter().map(move |step| (step.penalty.log10(), step.coefficients[j]));
    let size = |j: usize| slopes(j).map(|(_, slope)| slope.abs()).sum::<f64>();
    let mut drawn: Vec<usize> = (1..found.candidates.len()).collect();
    drawn.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
    drawn.truncate(MOST_PATHS);
    let effects = path.steps.iter().flat_map(|step| step.coefficients.iter().copied());
    let x =
        Axis::logarithmic("Penalty", around(path.steps.iter().map(|step| step.penalty.log10())));
    let plot =
        canvas.plot(area, x, Axis::linear("Effect of one copy", around(effects.chain([0.0])), 6));
    plot.axes();
    for j in drawn {
        plot.line(slopes(j), OTHER);
    }
    plot.vertical(path.best().penalty.log10(), CHOSEN);
    plot.heading(letter, heading, HEADING_RISE);
    if let Some(strongest) = found.candidates.first() {
        plot.line(slopes(0), ADDITIVE);
        let strongest = Label::SMALL.fit(strongest, HALF_WIDTH / 2.0);
        let entries =
            [(ADDITIVE, &*strongest), (OTHER, "Other variants"), (CHOSEN, "Chosen penalty")];
        legend(canvas, area, &entries.map(|(stroke, name)| (LegendKey::Line(stroke), name)));
    }
}

fn legend(canvas: &Canvas<'_>, area: Area, entries: &[(LegendKey, &str)]) {
    canvas.legend((area.left, area.top - 28.0), entries);
}

/// The values' range, with a little room at each end.
fn around(values: impl Iterator<Item = f64>) -> [f64; 2] {
    padded(extent(values), 0.04, 0.04)
}
