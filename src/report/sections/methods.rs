//! A Methods section, written from the steps that any comparison went through.

use serde_json::{Value, json};

use super::outline::Outline;
use super::{cohort, fine_mapping};
use crate::compare::LEAST_KEPT;
use crate::report::Request;
use crate::report::document::{self, Block};
use crate::report::numbers::{self, typed};
use crate::report::wording::template;
use crate::results::Procedure;
use crate::spec::TraitType;

pub fn section(request: &Request<'_>, outline: &Outline<'_>) -> Vec<Block> {
    let mut blocks = template!("sections/methods.md")
        .fill(&facts(request, outline))
        .place("cohorts", cohort::methods(request))
        .place("fine-mapping", fine_mapping::methods(request))
        .blocks();
    let mut prose = String::new();
    document::walk(&mut blocks, |block, _| {
        if let Block::Paragraph { text } = block {
            prose += &text.plain();
        }
    });
    if let Some(Block::Section(methods)) = blocks.first_mut() {
        let facts = json!({ "prose": prose });
        methods.blocks.extend(template!("sections/methods.md", "references").fill(&facts).blocks());
    }
    blocks
}

fn facts(request: &Request<'_>, outline: &Outline<'_>) -> Value {
    let (analysis, results) = (request.analysis, request.results);
    let mut used = Vec::from_iter(results.procedures.iter().map(|(_, procedure)| *procedure));
    used.sort_unstable();
    used.dedup();
    let matched_by = used.iter().filter_map(|procedure| match procedure {
        Procedure::Matching(way) => Some(way),
        _ => None,
    });
    let mut effect_sds = analysis.sources.iter().filter_map(|it| it.effect_sd.as_ref());
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "comparisons": results.tally.verdicts.total(),
        "findings": outline.total,
        "loci": results.loci.len(),
        "sources": routes(request),
        "matched_by": Vec::from_iter(matched_by),
        "used": used,
        "least_kept": LEAST_KEPT,
        "has_effect_sd_range": effect_sds.any(|prior| prior.range().is_some()),
        "priors": request.shared_priors().map(|it| [it.p1(), it.p2(), it.p12()].map(numbers::prior)),
        "rule": analysis.choice.rule().to_string(),
        "has_effects": outline.findings.iter().any(super::effects::has_ratio),
        "has_rate": results.tally.passing.iter().any(|&count| count > 1),
        "is_selective": !outline.is_complete() || outline.total > analysis.details.count as u64,
    })
}

/// Each route to Bayes factors once, after the labels of the sources that took it. Cohorts and
/// fine-mapping have paragraphs of their own.
fn routes<'a>(request: &Request<'a>) -> Vec<(Vec<&'a str>, Value)> {
    use Procedure::{Estimates, GivenFactors, GivenSignals, Scores};
    let mut routes: Vec<(Vec<&str>, Value)> = Vec::new();
    for &(id, procedure) in &request.results.procedures {
        if !matches!(procedure, GivenFactors | GivenSignals | Estimates | Scores) {
            continue;
        }
        let source = &request.analysis.sources[id];
        let route = json!({
            "procedure": procedure,
            "effect_sd": source.effect_sd.as_ref().map_or(typed(source.effect_sd_value()), numbers::prior),
            "is_case_control": source.kind == Some(TraitType::CaseControl),
            "sd": source.sd.map(typed),
        });
        let label = source.family_label();
        match routes.iter_mut().find(|(_, known)| *known == route) {
            Some((labels, _)) if labels.last() == Some(&label) => {}
            Some((labels, _)) => labels.push(label),
            None => routes.push((vec![label], route)),
        }
    }
    routes
}
