//! Each fine-mapped trait along the locus, with the credible set of every signal marked.

use crate::per_trait::Trait;
use crate::report::figures::style::{BLUE, Colour, GREEN, Mark, ORANGE, PALE, PINK, RED, Shape};
use crate::report::figures::tracks::Tracks;
use crate::report::figures::{Area, Axis, Canvas, Drawing, Key, Label, Panel};
use crate::results::{CredibleSet, Detail, TraitDetail};

const TRACK: f64 = 120.0;
/// Room for a heading and a legend.
const ABOVE: f64 = 46.0;
/// In an order that keeps the first marks unlike those of the verdicts.
const COLOURS: [Colour; 5] = [GREEN, PINK, ORANGE, BLUE, RED];
/// Of a diffuse set, only the variants with this share of the signal are drawn.
const LEAST_SHARE: f64 = 0.01;

/// `traits` are the sides to draw, each with its name.
pub fn draw(detail: &Detail, traits: &[(Trait, String)]) -> Drawing {
    let mut tracks = Tracks::new(detail);
    if traits.iter().all(|(side, _)| !has_z(&detail.traits[*side])) {
        // With nothing behind the sets, the rest of the locus would only crowd them together.
        let members = |side: Trait| {
            detail.traits[side].sets.iter().flat_map(drawn).map(move |it| (side, it.0))
        };
        let places = traits
            .iter()
            .flat_map(|(side, _)| members(*side))
            .map(|(side, at)| tracks.places[side][at]);
        let [low, high] = places.fold([f64::NAN; 2], |[low, high], at| [low.min(at), high.max(at)]);
        if high > low {
            let margin = 0.05 * (high - low);
            tracks.axis = Axis::linear(&tracks.axis.title, [low - margin, high + margin], 7);
        }
    }
    let height = traits.len() as f64 * (ABOVE + TRACK) + 44.0;
    Drawing::at_both_widths(|width| {
        Panel::draw(width, height, |canvas| {
            for (row, (side, name)) in traits.iter().enumerate() {
                let bottom = (row + 1) as f64 * (ABOVE + TRACK);
                let area = Area { left: 60.0, top: bottom - TRACK, right: width - 16.0, bottom };
                let x = if row + 1 == traits.len() {
                    tracks.axis.clone()
                } else {
                    tracks.axis.unlabelled()
                };
                track(canvas, area, x, (detail, &tracks), *side, name);
            }
        })
    })
}

fn track(
    canvas: &Canvas<'_>,
    area: Area,
    x: Axis,
    (detail, tracks): (&Detail, &Tracks),
    side: Trait,
    name: &str,
) {
    let of = &detail.traits[side];
    let has_z = has_z(of);
    let y = if has_z {
        Axis::covering(tracks.measures[side], tracks.heights[side].iter().copied(), 0.2)
    } else {
        Axis { range: [-0.05, 1.2], ..Axis::probability("Share of its signal") }
    };
    let plot = canvas.plot(area, x, y);
    plot.axes();
    plot.heading("", name, 28.0);
    if has_z {
        plot.marks(
            (0..of.points.len()).map(|at| tracks.at(side, at)),
            Mark::new(Shape::Dot, PALE, 2.0),
        );
    }
    let place = |&(at, share): &(usize, f64)| {
        if has_z { tracks.at(side, at) } else { (tracks.places[side][at], share) }
    };
    let sets: Vec<(&CredibleSet, Mark)> =
        of.sets.iter().enumerate().map(|(nth, set)| (set, mark(nth))).collect();
    sets.iter().rev().for_each(|(set, mark)| plot.marks(drawn(set).map(place), *mark));
    let mut numbered: Vec<(f64, f64)> = Vec::new();
    for set in &of.sets {
        let Some(lead) = set.members.first().map(place).filter(|at| !at.0.is_nan()) else {
            continue;
        };
        let (x, y) = plot.pixel(lead);
        if numbered.iter().all(|it| (it.0 - x).abs() > 9.0 || (it.1 - y).abs() > 12.0) {
            canvas.text((x, y - 12.0), &set.signal.to_string(), Label::BOLD.centred());
            numbered.push((x, y));
        }
    }
    let word = if 80.0 * (sets.len() as f64) < canvas.width - area.left { "Signal " } else { "" };
    let names: Vec<String> = sets.iter().map(|(set, _)| format!("{word}{}", set.signal)).collect();
    let keys: Vec<_> =
        sets.iter().zip(&names).map(|((_, mark), name)| (Key::Mark(*mark), &**name)).collect();
    canvas.legend((area.left, area.top - 11.0), &keys);
}

/// A file of SuSiE's Bayes factors has no association statistics to draw the sets on.
fn has_z(of: &TraitDetail) -> bool {
    of.points.iter().all(|point| point.z.is_some())
}

fn drawn(set: &CredibleSet) -> impl Iterator<Item = &(usize, f64)> {
    let least = if set.is_diffuse() { LEAST_SHARE.min(set.lead_share) } else { 0.0 };
    set.members.iter().filter(move |(_, share)| *share >= least)
}

/// Ten different marks, of which neighbours differ in shape as well as colour.
fn mark(nth: usize) -> Mark {
    let colour = COLOURS[nth % COLOURS.len()];
    match nth % 2 {
        0 => Mark::new(Shape::Ringed, colour, 4.0),
        _ => Mark::new(Shape::Diamond, colour, 5.0),
    }
}
