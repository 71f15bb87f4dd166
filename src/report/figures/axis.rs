//! The range, ticks and title of one axis.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::Label;
use crate::report::numbers::{power_of_ten, significant};

#[derive(Clone)]
pub struct Axis {
    pub range: [f64; 2],
    pub ticks: Vec<(f64, String)>,
    pub title: String,
}

impl Axis {
    /// With at most `ticks` round ticks.
    pub fn linear(title: &str, [low, high]: [f64; 2], ticks: usize) -> Self {
        let range = if !(low.is_finite() && high.is_finite()) {
            [0.0, 1.0]
        } else if high - low > 1e-9 * high.abs() {
            [low, high]
        } else {
            [low - 1.0, low + 1.0 + low.abs() * 1e-6]
        };
        let places = RangedCoordf64::from(range[0]..range[1]).key_points(ticks);
        let is_zero = |at: f64| at.abs() < 1e-9 * (range[1] - range[0]);
        let ticks = places
            .into_iter()
            .map(|at| (at, significant(if is_zero(at) { 0.0 } else { at }, 10).replace(',', "")));
        Self { range, ticks: ticks.collect(), title: title.to_owned() }
    }

    /// Wide enough for the finite `values` and for zero, with a share of room above.
    pub fn covering(title: &str, values: impl IntoIterator<Item = f64>, headroom: f64) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        Self::linear(title, padded(extent(finite.chain([0.0, 1.0])), 0.04, headroom), 6)
    }

    /// For values that are given as log₁₀.
    pub fn logarithmic(title: &str, range: [f64; 2]) -> Self {
        let [first, last] = [range[0].ceil() as i64, range[1].floor() as i64];
        let stride = (last.saturating_sub(first) / 7 + 1).max(1) as usize;
        let name = |decade: i64| match (first >= -3 && last <= 3, decade) {
            (true, _) | (_, 0) => significant(10f64.powi(decade as i32), 1),
            _ => power_of_ten(decade),
        };
        let mut ticks: Vec<_> =
            (first..=last).step_by(stride).map(|decade| (decade as f64, name(decade))).collect();
        if range[1] - range[0] < 2.0 && first.abs() < 300 {
            let between = (first - 1..=last)
                .flat_map(|decade| [2.0, 5.0].map(|it| it * 10f64.powi(decade as i32)));
            let between = between.map(|value| (value.log10(), significant(value, 1)));
            ticks.extend(between.filter(|(at, _)| (range[0]..=range[1]).contains(at)));
        }
        Self { range, ticks, title: title.to_owned() }
    }

    /// From 0% to 100%.
    pub fn probability(title: &str) -> Self {
        let ticks = (0..=4).map(|quarter| (f64::from(quarter) / 4.0, format!("{}%", 25 * quarter)));
        Self { range: [-0.03, 1.03], ticks: ticks.collect(), title: title.to_owned() }
    }

    /// With no ticks and no title.
    pub fn bare(range: [f64; 2]) -> Self {
        Self { range, ticks: Vec::new(), title: String::new() }
    }

    /// For an axis that counts: only the ticks at whole numbers from `first` to `last`.
    pub fn counting(mut self, first: f64, last: f64) -> Self {
        let is_kept =
            |at: f64| (at - at.round()).abs() < 1e-6 && (first..=last).contains(&at.round());
        self.ticks.retain(|(at, _)| is_kept(*at));
        self
    }

    /// The room that the names of its ticks need, in pixels.
    pub fn widest_tick(&self) -> f64 {
        self.ticks.iter().map(|(_, name)| Label::TICK.width(name)).fold(30.0, f64::max)
    }

    /// The same ticks without words, for a plot that shares the axis of the one below it.
    pub fn unlabelled(&self) -> Self {
        let ticks = self.ticks.iter().map(|&(at, _)| (at, String::new())).collect();
        Self { range: self.range, ticks, title: String::new() }
    }
}

/// The least and the greatest of the values that are not NaN. Without any, both are NaN.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let (mut low, mut high) = (f64::NAN, f64::NAN);
    for value in values {
        (low, high) = (low.min(value), high.max(value));
    }
    [low, high]
}

/// A range with room below and above it, each given as a share of its length.
pub fn padded([low, high]: [f64; 2], below: f64, above: f64) -> [f64; 2] {
    [low - below * (high - low), high + above * (high - low)]
}
