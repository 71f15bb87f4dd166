//! Each fine-mapped trait along the locus, with the credible set of every signal marked.

use crate::per_trait::Trait;
use crate::report::figures::style::{
    BLUE, Colour, GREEN, Mark, MarkShape, ORANGE, PALE, PINK, RED,
};
use crate::report::figures::tracks::Tracks;
use crate::report::figures::{
    Area, Axis, Canvas, Drawing, Label, LegendKey, Panel, extent, padded,
};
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
    let mut tracks = Tracks::guided_by(detail, Trait::One);
    if traits.iter().all(|(side, _)| !detail.traits[*side].has_z()) {
        // With nothing behind the sets, the rest of the locus would only crowd them together.
        let mut places = Vec::new();
        for &(side, _) in traits {
            let members = detail.traits[side].sets.iter().flat_map(drawn);
            places.extend(members.map(|&(point, _)| tracks.places[side][point]));
        }
        let [low, high] = extent(places);
        if high > low {
            tracks.axis = Axis::linear(&tracks.axis.title, padded([low, high], 0.05, 0.05), 7);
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
                track(canvas, area, x, &detail.traits[*side], &tracks, *side, name);
            }
        })
    })
}

fn track(
    canvas: &Canvas<'_>,
    area: Area,
    x: Axis,
    of: &TraitDetail,
    tracks: &Tracks,
    side: Trait,
    name: &str,
) {
    let has_z = of.has_z();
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
            Mark::new(MarkShape::Dot, PALE, 2.0),
        );
    }
    let place = |&(at, share): &(usize, f64)| {
        if has_z { tracks.at(side, at) } else { (tracks.places[side][at], share) }
    };
    for (nth, set) in of.sets.iter().enumerate().rev() {
        plot.marks(drawn(set).map(place), mark(nth));
    }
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
    let word =
        if 80.0 * (of.sets.len() as f64) < canvas.width - area.left { "Signal " } else { "" };
    let names: Vec<String> = of.sets.iter().map(|set| format!("{word}{}", set.signal)).collect();
    let keys = names.iter().enumerate().map(|(nth, name)| (LegendKey::Mark(mark(nth)), &**name));
    canvas.legend((area.left, area.top - 11.0), &Vec::from_iter(keys));
}

fn drawn(set: &CredibleSet) -> impl Iterator<Item = &(usize, f64)> {
    let least = if set.is_diffuse() { LEAST_SHARE.min(set.lead_share) } else { 0.0 };
    set.members.iter().filter(move |(_, share)| *share >= least)
}

/// Ten different marks, of which neighbours differ in shape as well as colour.
fn mark(nth: usize) -> Mark {
    let colour = COLOURS[nth % COLOURS.len()];
    match nth % 2 {
        0 => Mark::new(MarkShape::Ringed, colour, 4.0),
        _ => Mark::new(MarkShape::Diamond, colour, 5.0),
    }
}
