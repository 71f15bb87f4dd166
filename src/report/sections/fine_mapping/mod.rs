//! What fine-mapping adds to a locus's section, and to the Methods.

mod credible_sets;
mod ld_check;
mod mapped_trait;
mod signal_pairs;

use indexmap::IndexMap;
use serde_json::json;

use crate::bayes::susie::{MOST_INCONSISTENCY, USUAL_PANEL_SIZE};
use crate::compare::LEAST_KEPT;
use crate::ids::PairId;
use crate::per_trait::{PerTrait, Trait};
use crate::report::Request;
use crate::report::document::Block;
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::spec::Ld;
use mapped_trait::MappedTrait;

/// One section for all the fine-mapped traits among a locus's detailed comparisons.
pub fn section(request: &Request<'_>, subjects: &[Subject<'_>]) -> Vec<Block> {
    let findings = fine_mapped_findings(request, subjects);
    let Some([first, _]) = findings.first() else { return Vec::new() };
    // Each trait once, however many others it is compared with.
    let mut traits = IndexMap::new();
    for it in findings.iter().flatten() {
        traits.entry(it.subject.trait_key(it.side)).or_insert(*it);
    }
    let traits: Vec<MappedTrait<'_>> = traits.into_values().collect();
    let describe = |it: &MappedTrait<'_>| {
        let withheld = it.fit().and_then(|fit| fit.withheld.as_ref());
        json!({
            "name": it.name(),
            "signals": it.sets().len(),
            "is_fitted_here": it.fit().is_some(),
            "withheld": withheld.map(ToString::to_string),
            "remedy": withheld.map(|reason| reason.remedy()),
        })
    };
    let facts = json!({
        "id": first.subject.id("signals"),
        "traits": Vec::from_iter(traits.iter().map(describe)),
    });
    template!("sections/fine-mapping.md")
        .fill(&facts)
        .place("sets", credible_sets::blocks(&traits))
        .place("pairs", findings.iter().flat_map(|both| signal_pairs::blocks(request, both)))
        .place("ld-check", ld_check::blocks(&traits))
        .blocks()
}

/// The two traits of each finding among these comparisons in which either trait is fine-mapped.
fn fine_mapped_findings<'a>(
    request: &Request<'a>,
    subjects: &[Subject<'_>],
) -> Vec<PerTrait<MappedTrait<'a>>> {
    let mut findings: Vec<PerTrait<MappedTrait<'a>>> = Vec::new();
    for Subject { comparison, .. } in subjects {
        let mut details = request.results.details.iter();
        let Some(detail) = details.find(|it| it.comparison.is_of_same_finding(comparison)) else {
            continue;
        };
        let is_fine_mapped = detail.traits.iter().any(|it| it.fit.is_some() || !it.sets.is_empty());
        if is_fine_mapped && !findings.iter().any(|[it, _]| std::ptr::eq(it.detail, detail)) {
            let subject = request.subject(&detail.comparison);
            findings.push(Trait::BOTH.map(|side| MappedTrait { subject, detail, side }));
        }
    }
    findings
}

pub fn methods(request: &Request<'_>) -> Vec<Block> {
    let analysis = request.analysis;
    let paired = PairId::all(analysis.pairs.len()).flat_map(|pair| analysis.traits(pair));
    let with_ld = Vec::from_iter(paired.filter(|source| source.ld.is_some()));
    if with_ld.is_empty() {
        return Vec::new();
    }
    let lacks_panel_size = with_ld.iter().any(|it| {
        !it.ld_sample.in_sample
            && it.ld_sample.n.is_none()
            && matches!(it.ld, Some(Ld::Matrix { .. }))
    });
    let facts = json!({
        "has_in_sample": with_ld.iter().any(|it| it.ld_sample.in_sample),
        "has_panel": with_ld.iter().any(|it| !it.ld_sample.in_sample),
        "assumed_size": lacks_panel_size.then_some(USUAL_PANEL_SIZE as u64),
        "most_inconsistency": MOST_INCONSISTENCY,
        "least_kept": LEAST_KEPT,
    });
    template!("sections/fine-mapping.md", "methods").fill(&facts).blocks()
}
