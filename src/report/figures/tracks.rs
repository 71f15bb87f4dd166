//! Where each variant of a comparison stands, along the locus and in strength.

use std::f64::consts::LN_10;

use super::{Axis, extent};
use crate::genome::Chromosome;
use crate::numeric::{ln_two_sided_p, median};
use crate::per_trait::{PerTrait, Trait};
use crate::results::{Detail, MatchedBy, Point, TraitDetail};

pub struct Tracks {
    pub axis: Axis,
    /// Known only if the variants have positions.
    pub chromosome: Option<Chromosome>,
    /// For each trait and each of its points. NaN where it cannot be placed.
    pub places: PerTrait<Vec<f64>>,
    pub heights: PerTrait<Vec<f64>>,
    /// What the heights are.
    pub measures: PerTrait<&'static str>,
}

impl Tracks {
    /// In the coordinates of `guide`, unless only the other trait has any.
    pub fn guided_by(detail: &Detail, guide: Trait) -> Self {
        let points = detail.traits.each_ref().map(|it| &*it.points);
        let has_z = detail.traits.each_ref().map(TraitDetail::has_z);
        let height = |point: &Point, has_z: bool| {
            (if has_z { -ln_two_sided_p(point.z) } else { point.ln_bf }) / LN_10
        };
        let has_positions =
            |side: &Trait| points[*side].iter().any(|it| it.variant.position.is_some());
        let guide = [guide, guide.other()].into_iter().find(has_positions);
        let chromosome =
            guide.and_then(|side| points[side].iter().find_map(|it| it.variant.chromosome.clone()));
        let (axis, places) = match guide.map(|guide| by_position(detail, guide)) {
            Some(places) => (axis(chromosome.as_ref(), places.iter().flatten()), places),
            None => in_order(detail),
        };
        Self {
            axis,
            chromosome,
            places,
            heights: Trait::BOTH
                .map(|side| points[side].iter().map(|point| height(point, has_z[side])).collect()),
            measures: has_z.map(|has_z| if has_z { "−log₁₀ p" } else { "log₁₀ BF" }),
        }
    }

    pub fn at(&self, side: Trait, point: usize) -> (f64, f64) {
        (self.places[side][point], self.heights[side][point])
    }
}

/// An axis in megabases that covers some places.
pub fn axis<'a>(chromosome: Option<&Chromosome>, places: impl Iterator<Item = &'a f64>) -> Axis {
    let [low, high] = extent(places.copied());
    let margin = (0.02 * (high - low)).max(2e-6);
    let title = chromosome
        .map_or("Position (Mb)".to_owned(), |name| format!("Position on chromosome {name} (Mb)"));
    let mut axis = Axis::linear(&title, [low - margin, high + margin], 7);
    let decimals = axis.ticks.iter().filter_map(|(_, name)| Some(name.split_once('.')?.1.len()));
    let decimals = decimals.max().unwrap_or(0);
    for (at, name) in &mut axis.ticks {
        *name = format!("{:.decimals$}", at.max(0.0));
    }
    axis
}

/// In megabases, and in the coordinates of `guide`.
fn by_position(detail: &Detail, guide: Trait) -> PerTrait<Vec<f64>> {
    let megabases =
        |point: &Point| point.variant.position.map_or(f64::NAN, |at| f64::from(at) / 1e6);
    let mut places =
        detail.traits.each_ref().map(|it| it.points.iter().map(megabases).collect::<Vec<_>>());
    let other = guide.other();
    let partners =
        || detail.shared.iter().map(|shared| (shared.points[guide], shared.points[other]));
    if detail.matched_by == MatchedBy::IdAcrossBuilds {
        let shifts = partners().map(|(ours, theirs)| places[guide][ours] - places[other][theirs]);
        let shift = median(shifts.filter(|shift| !shift.is_nan())).unwrap_or(0.0);
        for at in &mut places[other] {
            *at += shift;
        }
    }
    for (ours, theirs) in partners() {
        places[other][theirs] = places[guide][ours];
    }
    places
}

/// The matched variants first, then each trait's others.
fn in_order(detail: &Detail) -> (Axis, PerTrait<Vec<f64>>) {
    let mut places = detail.traits.each_ref().map(|it| vec![f64::NAN; it.points.len()]);
    let mut last = 0.0;
    for shared in &detail.shared {
        last += 1.0;
        for side in Trait::BOTH {
            places[side][shared.points[side]] = last;
        }
    }
    for unplaced in places.iter_mut().flatten().filter(|at| at.is_nan()) {
        last += 1.0;
        *unplaced = last;
    }
    let margin = (0.02 * last).max(0.5);
    let title = "Variant, in order (no positions were given)";
    (Axis::linear(title, [1.0 - margin, last + margin], 7).counting(1.0, f64::INFINITY), places)
}
