//! A Methods section, written from the steps that any comparison went through.

use serde::Serialize;

use super::outline::Outline;
use super::{cohort, fine_mapping};
use crate::compare::LEAST_KEPT;
use crate::report::Request;
use crate::report::document::{self, Block};
use crate::report::numbers::{self, typed};
use crate::report::wording::template;
use crate::results::{MatchedBy, Procedure};
use crate::spec::{SourceSpec, TraitType};

#[derive(Serialize)]
struct MethodsFacts<'a> {
    version: &'static str,
    comparisons: u64,
    findings: u64,
    loci: usize,
    /// Each route once, after the labels of the sources that took it.
    sources: Vec<(Vec<&'a str>, Route)>,
    matched_by: Vec<MatchedBy>,
    /// The name of every other [`Procedure`] that was used.
    used: Vec<Procedure>,
    least_kept: f64,
    has_effect_sd_range: bool,
    /// p1, p2 and p12, unless pairs differ.
    priors: Option<[String; 3]>,
    rule: String,
    has_effects: bool,
    has_rate: bool,
    is_selective: bool,
}

/// How one source's Bayes factors were obtained.
#[derive(PartialEq, Serialize)]
struct Route {
    procedure: Procedure,
    effect_sd: String,
    is_case_control: bool,
    sd: Option<String>,
}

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
        let facts = serde_json::json!({ "prose": prose });
        methods.blocks.extend(template!("sections/methods.md", "references").fill(&facts).blocks());
    }
    blocks
}

fn facts<'a>(request: &Request<'a>, outline: &Outline<'_>) -> MethodsFacts<'a> {
    let (analysis, results) = (request.analysis, request.results);
    let mut all: Vec<Procedure> =
        results.procedures.iter().map(|(_, procedure)| *procedure).collect();
    all.sort();
    all.dedup();
    let (mut matched_by, mut used) = (Vec::new(), Vec::new());
    for procedure in all {
        match procedure {
            Procedure::Matching(way) => matched_by.push(way),
            other => used.push(other),
        }
    }
    let mut effect_sds = analysis.sources.iter().filter_map(|it| it.effect_sd.as_ref());
    MethodsFacts {
        version: env!("CARGO_PKG_VERSION"),
        comparisons: results.tally.verdicts.total(),
        findings: outline.total,
        loci: results.loci.len(),
        sources: routes(request),
        matched_by,
        used,
        least_kept: LEAST_KEPT,
        has_effect_sd_range: effect_sds.any(|prior| prior.range().is_some()),
        priors: request.shared_priors().map(|it| [it.p1(), it.p2(), it.p12()].map(numbers::prior)),
        rule: analysis.choice.rule().to_string(),
        has_effects: outline.findings.iter().any(super::effects::has_ratio),
        has_rate: results.tally.passing.iter().any(|&count| count > 1),
        is_selective: !outline.is_complete() || outline.total > analysis.details.count as u64,
    }
}

fn routes<'a>(request: &Request<'a>) -> Vec<(Vec<&'a str>, Route)> {
    let mut routes: Vec<(Vec<&str>, Route)> = Vec::new();
    for &(id, procedure) in &request.results.procedures {
        let source = &request.analysis.sources[id];
        let Some(route) = route(source, procedure) else { continue };
        let label = source.family_label();
        match routes.iter_mut().find(|(_, known)| *known == route) {
            Some((labels, _)) if labels.last() == Some(&label) => {}
            Some((labels, _)) => labels.push(label),
            None => routes.push((vec![label], route)),
        }
    }
    routes
}

/// `None` for a step that gives no Bayes factors, or that has a paragraph of its own.
fn route(source: &SourceSpec, procedure: Procedure) -> Option<Route> {
    use Procedure::{Estimates, GivenFactors, GivenSignals, Scores};
    matches!(procedure, GivenFactors | GivenSignals | Estimates | Scores).then(|| Route {
        procedure,
        effect_sd: source
            .effect_sd
            .as_ref()
            .map_or(typed(source.effect_sd_value()), numbers::prior),
        is_case_control: source.kind == Some(TraitType::CaseControl),
        sd: source.sd.map(typed),
    })
}
