//! Each chromosome's share of a trait's variance.

use super::style::{INK, RED, SKY, Stroke};
use super::{Area, Axis, Drawing, LegendKey, Panel};
use crate::bayes::cohort::Share;

const ERROR: Stroke = Stroke::solid(INK, 1.25);
const EVEN: Stroke = Stroke::dashed(RED, 1.5, 4.0, 2.0);
const HALF_A_BAR: f64 = 0.33;

/// `components` are names with numbers of markers, and `shares` begins with theirs.
pub fn draw(components: &[(String, usize)], shares: &[Share]) -> Drawing {
    let shares = &shares[..components.len()];
    let markers: usize = components.iter().map(|(_, markers)| markers).sum();
    let per_marker = 100.0 * shares.iter().map(|share| share.value).sum::<f64>() / markers as f64;
    let reach = |share: &Share, side: f64| 100.0 * (share.value + side * share.se.unwrap_or(0.0));
    let top = shares.iter().map(|share| reach(share, 1.0)).fold(1.0, f64::max);
    let names = components.iter().map(|(name, _)| name.trim_start_matches("chr").to_owned());
    let x = Axis {
        range: [-0.6, components.len() as f64 - 0.4],
        ticks: (0..).map(f64::from).zip(names).collect(),
        title: "Chromosome".to_owned(),
    };
    let y = Axis::linear("Share of the variance (%)", [0.0, 1.05 * top], 6);
    Drawing::at_both_widths(|width| {
        Panel::draw(width, 252.0, |canvas| {
            let area = Area { left: 60.0, top: 30.0, right: width - 16.0, bottom: 210.0 };
            let plot = canvas.plot(area, x.clone(), y.clone());
            plot.axes();
            for ((at, share), (_, markers)) in (0..).map(f64::from).zip(shares).zip(components) {
                let across = [at - HALF_A_BAR, at + HALF_A_BAR];
                plot.fill(across, [0.0, 100.0 * share.value], SKY);
                plot.line([-1.0, 1.0].map(|side| (at, reach(share, side))), ERROR);
                plot.line(across.map(|x| (x, per_marker * *markers as f64)), EVEN);
            }
            let entries = [
                (LegendKey::Shade(SKY), "Estimate"),
                (LegendKey::Line(EVEN), "If every marker gave the same"),
            ];
            canvas.legend((area.left, 14.0), &entries);
        })
    })
}
