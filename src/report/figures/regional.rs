//! The two traits along the locus, the shared variant given H4, and one trait against the other.

use super::style::{BLUE, Colour, MUTED, Mark, ORANGE, PALE, PAPER, RED, Shape, Stroke};
use super::tracks::Tracks;
use super::{Area, Axis, Canvas, Drawing, FULL_WIDTH, Key, Label, Panel, Plot};
use crate::genome::Fate;
use crate::per_trait::Trait;
use crate::report::numbers::significant;
use crate::report::subject::Subject;
use crate::results::Detail;

const WIDTH: f64 = 460.0;
const TRACK: f64 = 104.0;
const GIVEN_H4_TRACK: f64 = 56.0;
const GAP: f64 = 30.0;

const DROPPED: Mark = Mark::new(Shape::Dot, PALE, 2.0);
const MATCHED: Mark = Mark::new(Shape::Dot, BLUE, 2.0);
const CREDIBLE: Mark = Mark::new(Shape::Ringed, ORANGE, 3.25);
const LEAD: Mark = Mark::new(Shape::Diamond, RED, 6.0);
const LOST_LEAD: Mark = Mark::new(Shape::Diamond, PAPER, 6.0);
/// Fifths of r², lighter as it rises.
const LD: [(Colour, &str); 5] = [
    (Colour(0x5B, 0x4B, 0x9E), "r² < 0.2"),
    (Colour(0x31, 0x78, 0x9E), "0.2–0.4"),
    (Colour(0x21, 0xA5, 0x85), "0.4–0.6"),
    (Colour(0x86, 0xCE, 0x4B), "0.6–0.8"),
    (Colour(0xF5, 0xD0, 0x1E), "≥ 0.8"),
];

/// For each of a trait's points, its r² with that trait's lead variant, NaN where unknown.
pub type Linkage = [Option<Vec<f64>>; 2];

struct Locus<'a> {
    subject: &'a Subject<'a>,
    detail: &'a Detail,
    linkage: &'a Linkage,
    tracks: Tracks,
    /// The traits that have something to draw.
    sides: Vec<Trait>,
}

/// Whether there is a probability for each variant given H4.
pub fn has_given_h4(detail: &Detail) -> bool {
    detail.shared.iter().any(|shared| !shared.given_h4.is_nan())
}

pub fn draw(subject: &Subject<'_>, detail: &Detail, linkage: &Linkage) -> Option<Drawing> {
    let tracks = Tracks::new(detail);
    let sides: Vec<Trait> = Trait::BOTH
        .into_iter()
        .filter(|&side| tracks.places[side].iter().any(|at| !at.is_nan()))
        .collect();
    if sides.is_empty() {
        return None;
    }
    let top = if linkage.iter().any(Option::is_some) { 66.0 } else { 51.0 };
    let given_h4 = if has_given_h4(detail) { GIVEN_H4_TRACK + GAP } else { 0.0 };
    let height = top + sides.len() as f64 * (TRACK + GAP) - GAP + given_h4 + 42.0;
    let locus = Locus { subject, detail, linkage, tracks, sides };
    let along = Panel::draw(WIDTH, height, |canvas| locus.along(canvas, top));
    let against = (!detail.shared.is_empty())
        .then(|| Panel::draw(FULL_WIDTH - WIDTH, top + 272.0, |canvas| locus.against(canvas, top)));
    Some(Drawing::new([along].into_iter().chain(against)))
}

impl Locus<'_> {
    fn along(&self, canvas: &Canvas<'_>, top: f64) {
        let area = |row: usize, height: f64| {
            let top = top + row as f64 * (TRACK + GAP);
            Area { left: 56.0, top, right: WIDTH - 14.0, bottom: top + height }
        };
        let has_given_h4 = has_given_h4(self.detail);
        for (row, &side) in self.sides.iter().enumerate() {
            let is_last = !has_given_h4 && row + 1 == self.sides.len();
            let x = if is_last { self.tracks.axis.clone() } else { self.tracks.axis.unlabelled() };
            let plot = canvas.plot(
                area(row, TRACK),
                x,
                self.strength(side, self.tracks.measures[side], 0.26),
            );
            let letter = if row == 0 && !self.detail.shared.is_empty() { "a" } else { "" };
            plot.heading(
                letter,
                &format!("Trait {}: {}", side.number(), self.subject.trait_name(side)),
                11.0,
            );
            self.track(&plot, side);
        }
        if has_given_h4 {
            self.given_h4(canvas, area(self.sides.len(), GIVEN_H4_TRACK));
        }
        self.legend(canvas);
    }

    fn strength(&self, side: Trait, title: &str, headroom: f64) -> Axis {
        Axis::covering(title, self.tracks.heights[side].iter().copied(), headroom)
    }

    fn track(&self, plot: &Plot<'_, '_>, side: Trait) {
        let of = &self.detail.traits[side];
        let at = |point: usize| self.tracks.at(side, point);
        plot.axes();
        plot.marks(
            (0..of.points.len()).filter(|&point| of.points[point].fate != Fate::Paired).map(at),
            DROPPED,
        );
        self.matched(plot, side, |points| at(points[side]));
        if let Some(lead) = of.lead.filter(|&lead| !at(lead).0.is_nan()) {
            let is_lost = of.points[lead].fate != Fate::Paired;

            // Above every point, since the largest Bayes factor need not have the smallest p.
            let highest =
                self.tracks.heights[side].iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let name = of.points[lead].variant.name() + if is_lost { " (dropped)" } else { "" };
            plot.name(at(lead), highest, &name);
            plot.marks([at(lead)], if is_lost { LOST_LEAD } else { LEAD });
        }
    }

    /// The matched variants, coloured by their LD with the lead of `side` if that is known.
    fn matched(&self, plot: &Plot<'_, '_>, side: Trait, at: impl Fn([usize; 2]) -> (f64, f64)) {
        let fifth = |points: [usize; 2]| {
            let r2 = self.linkage[side].as_ref()?[points[side]];
            (!r2.is_nan()).then(|| ((r2 * 5.0) as usize).min(4))
        };
        let unknown = if self.linkage[side].is_some() { MUTED } else { BLUE };
        let radius = if self.detail.shared.len() < 50 { 3.0 } else { MATCHED.radius };
        for is_credible in [false, true] {
            for bin in [None].into_iter().chain((0..5).map(Some)) {
                // The paler colours need larger dots.
                let radius = if bin >= Some(2) { 3.0 } else { radius };
                let mark = if is_credible {
                    CREDIBLE
                } else {
                    Mark { colour: unknown, radius, ..MATCHED }
                };
                let chosen = self
                    .detail
                    .shared
                    .iter()
                    .filter(|it| it.is_credible == is_credible && fifth(it.points) == bin);
                plot.marks(
                    chosen.map(|it| at(it.points)),
                    Mark { colour: bin.map_or(mark.colour, |bin| LD[bin].0), ..mark },
                );
            }
        }
    }

    fn given_h4(&self, canvas: &Canvas<'_>, area: Area) {
        let highest = self.detail.shared.iter().map(|shared| shared.given_h4).fold(0.0, f64::max);
        let top =
            [0.01, 0.02, 0.1, 0.2, 0.4, 0.6].into_iter().find(|&top| highest <= top).unwrap_or(1.0);
        let ticks =
            [0.0, top / 2.0, top].map(|at| (at, format!("{}%", significant(100.0 * at, 3))));
        let y = Axis { ticks: ticks.into(), ..Axis::bare([-0.08 * top, 1.08 * top]) };
        let plot = canvas.plot(area, self.tracks.axis.clone(), y);
        plot.axes();
        plot.heading("", "Which variant, if one is shared (this is not H4)", 11.0);
        let credible = self.detail.shared.iter().filter(|shared| shared.is_credible);
        let tops =
            credible.map(|shared| (self.tracks.places[0][shared.points[0]], shared.given_h4));
        for (x, y) in tops.clone().filter(|&(x, y)| y > 0.04 * top && !x.is_nan()) {
            plot.line([(x, 0.0), (x, y)], Stroke::solid(MUTED, 1.0));
        }
        plot.marks(tops, CREDIBLE);
    }

    fn against(&self, canvas: &Canvas<'_>, top: f64) {
        let axis = |side: Trait| {
            self.strength(
                side,
                &format!("Trait {}, {}", side.number(), self.tracks.measures[side]),
                0.08,
            )
        };
        let area = Area { left: 56.0, top, right: canvas.width - 14.0, bottom: top + 230.0 };
        let plot = canvas.plot(area, axis(Trait::One), axis(Trait::Two));
        plot.axes();
        plot.heading("b", "Trait against trait", 11.0);
        let at = |[first, second]: [usize; 2]| {
            (self.tracks.heights[0][first], self.tracks.heights[1][second])
        };
        self.matched(
            &plot,
            if self.linkage[0].is_none() && self.linkage[1].is_some() {
                Trait::Two
            } else {
                Trait::One
            },
            at,
        );
        let is_lead = |points: &[usize; 2]| {
            Trait::BOTH.into_iter().any(|side| self.detail.traits[side].lead == Some(points[side]))
        };
        plot.marks(
            self.detail.shared.iter().map(|shared| shared.points).filter(is_lead).map(at),
            LEAD,
        );
    }

    fn legend(&self, canvas: &Canvas<'_>) {
        let points = || self.detail.traits.iter().flat_map(|it| &it.points);
        let keys = [
            (
                MATCHED,
                "Matched",
                !self.detail.shared.is_empty() && self.linkage.iter().any(Option::is_none),
            ),
            (DROPPED, "Dropped", points().any(|point| point.fate != Fate::Paired)),
            (LEAD, "Lead variant", true),
            (CREDIBLE, "95% set given H4", has_given_h4(self.detail)),
        ];
        let key = |mark: Mark| Key::Mark(Mark { radius: mark.radius.max(3.0), ..mark });
        let shown: Vec<_> =
            keys.into_iter().filter(|it| it.2).map(|(mark, name, _)| (key(mark), name)).collect();
        canvas.legend((56.0, 13.0), &shown);
        if self.linkage.iter().any(Option::is_some) {
            canvas.text((52.0, 30.0), "LD", Label::SMALL.before());
            canvas.legend(
                (56.0, 30.0),
                &LD.map(|(colour, name)| (key(Mark { colour, ..MATCHED }), name)),
            );
        }
    }
}
