//! The section of one finding, or of one comparison that the spec or a narrative asks for.

use serde::Serialize;

use super::outline::{Depth, Outline};
use super::{arithmetic, cautions, cohort, effects, slider, variants};
use crate::per_trait::Trait;
use crate::report::document::{Block, Table, text};
use crate::report::figures::{effect_sd, sensitivity as curves, verdict_map};
use crate::report::numbers::{extremes, percent, with_range};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::report::{Request, sentences};
use crate::results::Detail;
use crate::sensitivity::Sensitivity;

#[derive(Serialize)]
struct OpeningFacts<'a> {
    /// Each gene symbol, with the id that its source gives the feature.
    ids: Vec<[&'a str; 2]>,
    /// The two signals that speak for the finding, and how many comparisons it stands for.
    speakers: Option<([String; 2], usize)>,
    is_single_signal: bool,
}

/// The blocks of the section at this place in the outline.
pub fn blocks(request: &Request<'_>, outline: &Outline<'_>, place: usize) -> Vec<Block> {
    let (subject, depth) = &outline.sections[place];
    let mut opening = sentences::statement_before_cautions(subject);
    let about = template!("sections/finding.md", "opening").fill(&opening_facts(subject)).text();
    let rule = subject
        .sensitivity()
        .filter(|_| *depth >= Depth::Full)
        .map(|it| sentences::rule(subject, it));
    for more in rule.into_iter().chain([about]).filter(|it| !it.is_empty()) {
        opening.push(text![" ", more]);
    }
    let mut blocks = vec![Block::paragraph(opening)];
    blocks.extend(cautions::of(outline, place));
    let is_first =
        |has: fn(&Subject<'_>) -> bool| !outline.sections[..place].iter().any(|(it, _)| has(it));
    let explains_figure = is_first(|it| it.detail.is_some());
    blocks.extend(variants::figure(request, &[*subject], &subject.id("locus"), explains_figure));
    if *depth >= Depth::Full {
        blocks.extend(variants::shared_variant(subject));
        blocks.extend(effects::blocks(subject, is_first(effects::has_ratio)));
        let is_of_this_finding = |it: &&Subject<'_>| {
            subject.speaks() && subject.finding.is_some_and(|own| own.includes(it.comparison))
        };
        let further = outline.further_signals.iter().filter(is_of_this_finding);
        blocks.extend(further.map(|it| Block::paragraph(sentences::statement(it))));
        if let Some(sensitivity) = subject.sensitivity() {
            blocks.extend(across_the_range(subject, sensitivity, *depth));
        }
    }
    if subject.detail.is_some() {
        blocks.extend(cohort::model_check(request, subject));
    }
    blocks
}

fn opening_facts<'a>(subject: &Subject<'a>) -> OpeningFacts<'a> {
    let ids = subject.names.iter().filter_map(|it| Some([it.gene?, it.id?]));
    let mut ids: Vec<_> = ids.filter(|[gene, id]| gene != id).collect();
    ids.dedup();
    let count = subject.finding.map_or(1, |it| it.comparisons);
    let signal = |side: Trait| match subject.names[side].signal {
        Some(signal) => format!("signal {signal} of {}", subject.short_name(side)),
        None => subject.short_name(side),
    };
    OpeningFacts {
        ids,
        speakers: (subject.speaks() && count > 1).then(|| (Trait::BOTH.map(signal), count)),
        is_single_signal: subject.names.iter().all(|it| it.signal.is_none()),
    }
}

#[derive(Serialize)]
struct RangeFacts {
    title: String,
    rule: String,
    h4: String,
    verdict: &'static str,
    has_odds: bool,
    has_all_hypotheses: bool,
    is_rounded: bool,
    has_other_ranges: bool,
    variants: usize,
    /// The extremes of H4 as `effect_sd` moves, where no figure shows them.
    over_effect_sds: Option<String>,
}

fn across_the_range(subject: &Subject<'_>, sensitivity: &Sensitivity, depth: Depth) -> Vec<Block> {
    let figure = |name: &str, drawing| Block::figure(&subject.id(name), drawing, "", "");
    let workings = subject.detail.filter(|_| depth == Depth::Workings);
    let is_declared = subject.traits.iter().any(|source| source.effect_sd.is_some());
    let effect_sds = subject.detail.filter(|_| workings.is_some() || is_declared);
    let effect_sds = effect_sds.filter(|it| !it.effect_sd_curves.is_empty());
    let effect_sds = effect_sds.and_then(|it| effect_sd::draw(subject, &it.effect_sd_curves));
    let facts = RangeFacts {
        title: subject.title(),
        rule: subject.choice.rule().to_string(),
        h4: with_range(sensitivity.h4(), percent),
        verdict: sensitivity.verdict().as_str(),
        has_all_hypotheses: sentences::has_all_hypotheses(sensitivity),
        is_rounded: sensitivity.is_rounded(),
        has_odds: sensitivity.log10_odds().value.is_finite(),
        has_other_ranges: !subject.other_ranges().is_empty(),
        variants: subject.comparison.variants,
        over_effect_sds: subject.detail.filter(|_| effect_sds.is_none()).and_then(over_effect_sds),
    };
    let is_whole = sentences::is_exact(sensitivity);
    let unweighted = subject.detail.and_then(|it| it.unweighted.as_ref());
    template!("sections/finding.md", "range")
        .fill(&facts)
        .place("tipping", [Block::paragraph(sentences::tipping(subject, sensitivity))])
        .place("curves", [figure("sensitivity", curves::draw(sensitivity, subject.choice))])
        .place("slider", is_whole.then(|| slider::block(subject, sensitivity)))
        .place("range", is_whole.then(|| arithmetic::across_the_range(subject, sensitivity)))
        .place("map", verdict_map::draw(subject).map(|it| figure("map", it)))
        .place("effect-sd", effect_sds.map(|it| figure("effect-sd", it)))
        .place("weights", unweighted.map(|it| weights(subject, sensitivity, it)))
        .place(
            "arithmetic",
            workings.map(|_| arithmetic::at_the_declared_priors(subject, sensitivity)),
        )
        .blocks()
}

fn over_effect_sds(detail: &Detail) -> Option<String> {
    let mut all =
        detail.effect_sd_curves.iter().flat_map(|curve| &curve.points).map(|point| point.1);
    let mut widest = all.next()?;
    for h4 in all {
        (widest.min, widest.max) = (widest.min.min(h4.min), widest.max.max(h4.max));
    }
    Some(extremes(widest, percent))
}

fn weights(subject: &Subject<'_>, weighted: &Sensitivity, unweighted: &Sensitivity) -> Block {
    let rows = [("As supplied", weighted), ("Equal", unweighted)].map(|(name, result)| {
        [name.to_owned(), with_range(result.h4(), percent), result.verdict().to_string()]
    });
    Table::new(&subject.id("weights"), "").column("Weights").numbers("H4").column("Rule").rows(rows)
}
