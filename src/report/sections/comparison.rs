//! The section of one finding, or of one comparison that the spec or a narrative asks for.

use serde_json::json;

use super::outline::{Depth, Outline};
use super::{arithmetic, cautions, cohort, effects, sliders, variants};
use crate::report::document::{Block, Text, text};
use crate::report::figures::{effect_sd, sensitivity as curves, verdict_map};
use crate::report::numbers::{extremes, percent};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::report::{Request, sentences};
use crate::results::Detail;
use crate::sensitivity::Sensitivity;

/// The blocks of the section at this place in the outline.
pub fn blocks(request: &Request<'_>, outline: &Outline<'_>, place: usize) -> Vec<Block> {
    let (subject, depth) = (&outline.sections[place], outline.depths[place]);
    let earlier = &outline.sections[..place];
    let mut blocks = vec![Block::paragraph(opening(subject, depth))];
    blocks.extend(cautions::of(outline, subject, earlier));
    let explains_figure = earlier.iter().all(|it| it.detail.is_none());
    blocks.extend(variants::figure(request, &[*subject], &subject.id("locus"), explains_figure));
    if depth >= Depth::Full {
        blocks.extend(variants::shared_variant(subject));
        blocks.extend(effects::blocks(subject, !earlier.iter().any(effects::has_ratio)));
        for further in &outline.further_signals {
            if subject.speaks() && subject.comparison.is_of_same_finding(further.comparison) {
                blocks.push(Block::paragraph(sentences::statement(further)));
            }
        }
        if let Some(sensitivity) = subject.sensitivity() {
            blocks.extend(across_the_range(subject, sensitivity, depth));
        }
    }
    if subject.detail.is_some() {
        blocks.extend(cohort::model_checks(request, subject, earlier));
    }
    blocks
}

fn opening(subject: &Subject<'_>, depth: Depth) -> Text {
    let mut opening = sentences::statement_before_cautions(subject);
    if let Some(sensitivity) = subject.sensitivity().filter(|_| depth >= Depth::Full) {
        opening.push(text![" ", sentences::rule(subject, sensitivity)]);
    }
    let ids = subject.names.iter().filter_map(|it| Some([it.gene?, it.id?]));
    let mut ids: Vec<_> = ids.filter(|[gene, id]| gene != id).collect();
    ids.dedup();
    let facts = json!({
        "comparisons": subject.finding.filter(|_| subject.speaks()).map_or(1, |it| it.comparisons),
        "traits": subject.short_names(),
        "signals": subject.names.map(|name| name.signal),
        // Each gene symbol, with the id that its source gives the feature.
        "ids": ids,
    });
    let about = template!("sections/finding.md", "opening").fill(&facts).text();
    if !about.is_empty() {
        opening.push(text![" ", about]);
    }
    opening
}

fn across_the_range(subject: &Subject<'_>, sensitivity: &Sensitivity, depth: Depth) -> Vec<Block> {
    let has_workings = depth == Depth::Workings && subject.detail.is_some();
    let draws_effect_sds = has_workings || subject.traits.iter().any(|it| it.effect_sd.is_some());
    let effect_sds = if draws_effect_sds { effect_sd::draw(subject) } else { None };
    let facts = json!({
        "title": subject.title(),
        "rule": subject.choice.rule().to_string(),
        "h4": subject.h4_with_range(),
        "verdict": sensitivity.verdict(),
        "has_all_hypotheses": sentences::has_all_hypotheses(sensitivity),
        "is_rounded": sensitivity.is_rounded(),
        "has_odds": sensitivity.log10_odds().value.is_finite(),
        "has_other_ranges": !subject.other_ranges().is_empty(),
        "variants": subject.comparison.variants,
        "over_effect_sds": subject.detail.filter(|_| effect_sds.is_none()).and_then(over_effect_sds),
    });
    let is_exact = sentences::is_exact(sensitivity);
    let workings = has_workings.then(|| arithmetic::at_the_declared_priors(subject, sensitivity));
    template!("sections/finding.md", "range")
        .fill(&facts)
        .place("tipping", [Block::paragraph(sentences::tipping(subject, sensitivity))])
        .figure("curves", &subject.id("sensitivity"), curves::draw(sensitivity, subject.choice))
        .place("slider", is_exact.then(|| sliders::of_comparison(subject, sensitivity)))
        .table("range", is_exact.then(|| arithmetic::across_the_range(subject, sensitivity)))
        .figure("map", &subject.id("map"), verdict_map::draw(subject, sensitivity))
        .figure("effect-sd", &subject.id("effect-sd"), effect_sds)
        .table("weights", arithmetic::weights(subject))
        .table("arithmetic", workings)
        .blocks()
}

/// The extremes of H4 as `effect_sd` moves.
fn over_effect_sds(detail: &Detail) -> Option<String> {
    let mut all =
        detail.effect_sd_curves.iter().flat_map(|curve| &curve.points).map(|point| point.1);
    let mut widest = all.next()?;
    for h4 in all {
        (widest.min, widest.max) = (widest.min.min(h4.min), widest.max.max(h4.max));
    }
    Some(extremes(widest, percent))
}
