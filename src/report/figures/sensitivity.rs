//! The five posteriors, and the H4/H3 odds, against p12.

use std::f64::consts::LN_10;

use super::style::{BAND, BLUE, DECLARED, HYPOTHESES, Mark, MarkShape, THRESHOLD, TIPPING};
use super::{Area, Axis, Canvas, Drawing, HALF_WIDTH, LegendKey, P12_TITLE, Panel, Plot};
use crate::report::grid;
use crate::sensitivity::{Choice, Hypothesis, Posterior, Sensitivity};

const HEIGHT: f64 = 300.0;
const AREA: Area = Area { left: 60.0, top: 62.0, right: HALF_WIDTH - 16.0, bottom: HEIGHT - 42.0 };
const SEGMENTS: u32 = 60;
const AT_DECLARED: Mark = Mark::new(MarkShape::Ringed, BLUE, 4.0);

struct Curves<'a> {
    sensitivity: &'a Sensitivity,
    choice: &'a Choice,
    decades: [f64; 2],
    /// log₁₀ p12, and the posterior there.
    points: Vec<(f64, Posterior)>,
}

/// The odds get a panel only when they are finite.
pub fn draw(sensitivity: &Sensitivity, choice: &Choice) -> Drawing {
    let decades = grid::context(choice.priors().p12(), sensitivity.tipping_point());
    let along = (0..=SEGMENTS)
        .map(|step| decades[0] + (decades[1] - decades[0]) * f64::from(step) / f64::from(SEGMENTS));
    let points = along.map(|at| (at, sensitivity.at_ln_p12(at * LN_10).0)).collect();
    let curves = Curves { sensitivity, choice, decades, points };
    let has_odds = sensitivity.log10_odds().value.is_finite();
    let mut panels =
        vec![Panel::draw(HALF_WIDTH, HEIGHT, |canvas| curves.posteriors(canvas, has_odds))];
    if has_odds {
        panels.push(Panel::draw(HALF_WIDTH, HEIGHT, |canvas| curves.odds(canvas)));
    }
    Drawing::new(panels)
}

/// Where a p12 lies across either panel, as a share of its width.
pub fn across(decades: [f64; 2], p12: f64) -> f64 {
    (AREA.left + (AREA.right - AREA.left) * (p12.log10() - decades[0]) / (decades[1] - decades[0]))
        / HALF_WIDTH
}

impl Curves<'_> {
    fn posteriors(&self, canvas: &Canvas<'_>, has_odds: bool) {
        let plot = self.frame(
            canvas,
            Axis::probability("Posterior probability"),
            self.choice.rule().h4_threshold(),
        );
        // A published table may lack some of the hypotheses.
        let mut known = Hypothesis::ALL.to_vec();
        known.retain(|&it| !self.sensitivity.posterior(it).value.is_nan());
        for k in known.iter().map(|&it| it as usize) {
            plot.line(
                self.points.iter().map(|(at, posterior)| (*at, posterior.probabilities()[k])),
                HYPOTHESES[k],
            );
        }
        plot.marks([(self.declared(), self.sensitivity.h4().value)], AT_DECLARED);
        let hypotheses: Vec<_> = known
            .iter()
            .map(|&it| (LegendKey::Line(HYPOTHESES[it as usize]), it.symbol()))
            .collect();
        if has_odds {
            let heading = if known.len() == 5 { "The five hypotheses" } else { "The hypotheses" };
            plot.heading("a", heading, 50.0);
            canvas.legend((AREA.left, 32.0), &hypotheses);
        } else {
            canvas.legend((AREA.left, 14.0), &hypotheses);
            self.legend(canvas);
        }
    }

    fn odds(&self, canvas: &Canvas<'_>) {
        let line = [self.points[0], self.points[SEGMENTS as usize]]
            .map(|(at, posterior)| (at, posterior.log10_odds()));
        let threshold = self.choice.rule().odds_threshold().map(f64::log10);
        let y = Axis::logarithmic("Odds of H4 to H3", [line[0].1 - 0.15, line[1].1 + 0.15]);
        let plot = self.frame(canvas, y, threshold);
        plot.line(line, HYPOTHESES[4]);
        plot.marks([(self.declared(), self.sensitivity.log10_odds().value)], AT_DECLARED);
        plot.heading("b", "Shared against distinct", 50.0);
        self.legend(canvas);
    }

    fn frame<'c, 'a>(
        &self,
        canvas: &'c Canvas<'a>,
        y: Axis,
        threshold: Option<f64>,
    ) -> Plot<'c, 'a> {
        let plot = canvas.plot(AREA, Axis::logarithmic(P12_TITLE, self.decades), y);
        plot.band(self.choice.priors().p12().bounds().map(f64::log10), BAND);
        plot.axes();
        plot.threshold(threshold);
        plot.vertical(self.declared(), DECLARED);
        for at in self.tipping_points() {
            plot.vertical(at, TIPPING);
        }
        plot
    }

    fn legend(&self, canvas: &Canvas<'_>) {
        let rule = self.choice.rule();
        let mut entries = vec![
            (LegendKey::Shade(BAND), "Declared range"),
            (LegendKey::Line(DECLARED), "Declared value"),
        ];
        if self.tipping_points().next().is_some() {
            entries.push((LegendKey::Line(TIPPING), "Tipping point"));
        }
        if rule.h4_threshold().or(rule.odds_threshold()).is_some() {
            entries.push((LegendKey::Line(THRESHOLD), "Rule's threshold"));
        }
        canvas.legend((AREA.left, 32.0), &entries);
    }

    fn declared(&self) -> f64 {
        self.choice.priors().p12().value().log10()
    }

    fn tipping_points(&self) -> impl Iterator<Item = f64> {
        let edges = grid::passing(self.sensitivity).into_iter().flatten().map(f64::log10);
        edges.filter(|&at| self.decades[0] < at && at < self.decades[1])
    }
}
