//! H4 against the prior SD of a true effect.

use super::style::{BAND, DECLARED, HYPOTHESES, SKY};
use super::{Area, Axis, Drawing, HALF_WIDTH, LegendKey, Panel};
use crate::report::subject::Subject;
use crate::results::EffectSdCurve;

const AREA: Area = Area { left: 60.0, top: 44.0, right: HALF_WIDTH - 16.0, bottom: 180.0 };

pub fn draw(subject: &Subject<'_>) -> Option<Drawing> {
    let panel = |EffectSdCurve { side, points }: &EffectSdCurve| {
        let source = subject.traits[*side];
        let span = [points.first()?, points.last()?].map(|(effect_sd, _)| effect_sd.log10());
        Some(Panel::draw(HALF_WIDTH, AREA.bottom + 56.0, |canvas| {
            let x = Axis::logarithmic(
                &format!("Prior SD of an effect (effect_sd) on\n{}", subject.trait_name(*side)),
                span,
            );
            let plot = canvas.plot(AREA, x, Axis::probability("H4"));
            let mut entries = vec![
                (LegendKey::Line(HYPOTHESES[4]), "Declared priors"),
                (LegendKey::Shade(SKY), "Over their ranges"),
                (LegendKey::Line(DECLARED), "effect_sd used"),
            ];
            if let Some(range) = source.effect_sd.as_ref().and_then(|prior| prior.range()) {
                plot.band(range.map(f64::log10), BAND);
                entries.push((LegendKey::Shade(BAND), "Its declared range"));
            }
            plot.axes();
            let lower = points.iter().map(|(at, h4)| (at.log10(), h4.min));
            plot.polygon(
                lower.chain(points.iter().rev().map(|(at, h4)| (at.log10(), h4.max))),
                SKY,
            );
            plot.threshold(subject.choice.rule().h4_threshold());
            plot.vertical(source.effect_sd_value().log10(), DECLARED);
            plot.line(points.iter().map(|(at, h4)| (at.log10(), h4.value)), HYPOTHESES[4]);
            canvas.legend((AREA.left, 14.0), &entries);
        }))
    };
    let panels: Vec<Panel> = subject.detail?.effect_sd_curves.iter().filter_map(panel).collect();
    (!panels.is_empty()).then(|| Drawing::new(panels))
}
