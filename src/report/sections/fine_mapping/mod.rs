//! What fine-mapping adds to a locus's section, and to the Methods.

mod credible_sets;
mod family;
mod ld_check;
mod signal_pairs;

use serde::Serialize;

use crate::bayes::susie::{MOST_INCONSISTENCY, USUAL_PANEL_SIZE};
use crate::compare::LEAST_KEPT;
use crate::ids::PairId;
use crate::report::Request;
use crate::report::document::Block;
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::spec::Ld;
use family::{Family, FamilyTrait};

#[derive(Serialize)]
struct SignalsFacts {
    id: String,
    traits: Vec<TraitSignals>,
}

#[derive(Serialize)]
struct TraitSignals {
    name: String,
    signals: usize,
    is_fitted_here: bool,
    /// Why its signals are withheld, and the remedy.
    withheld: Option<[String; 2]>,
}

#[derive(Serialize)]
struct FineMappingMethods {
    has_in_sample: bool,
    has_panel: bool,
    /// The size that a panel of unknown size was taken to have, if there is one.
    assumed_size: Option<u64>,
    most_inconsistency: f64,
    least_kept: f64,
}

/// One section for all the fine-mapped traits among a locus's detailed comparisons.
pub fn sections(request: &Request<'_>, subjects: &[Subject<'_>]) -> Vec<Block> {
    let mut families: Vec<Family<'_>> = Vec::new();
    for subject in subjects {
        if !families.iter().any(|family| family.includes(subject.comparison)) {
            families.extend(Family::of(request, subject));
        }
    }
    let Some(first) = families.first() else { return Vec::new() };
    let traits = FamilyTrait::distinct(&families);
    let describe = |it: &FamilyTrait<'_>| TraitSignals {
        name: it.name(),
        signals: it.sets().len(),
        is_fitted_here: it.fit().is_some(),
        withheld: it
            .fit()
            .and_then(|fit| fit.withheld.as_ref())
            .map(|reason| [reason.to_string(), reason.remedy().to_string()]),
    };
    let facts =
        SignalsFacts { id: first.id("signals"), traits: traits.iter().map(describe).collect() };
    template!("sections/fine-mapping.md")
        .fill(&facts)
        .place("sets", credible_sets::blocks(&traits))
        .place("pairs", families.iter().flat_map(|family| signal_pairs::blocks(request, family)))
        .place("ld-check", ld_check::blocks(&traits))
        .blocks()
}

pub fn methods(request: &Request<'_>) -> Vec<Block> {
    let analysis = request.analysis;
    let paired = PairId::all(analysis.pairs.len()).flat_map(|pair| analysis.traits(pair));
    let mut facts = FineMappingMethods {
        has_in_sample: false,
        has_panel: false,
        assumed_size: None,
        most_inconsistency: MOST_INCONSISTENCY,
        least_kept: LEAST_KEPT,
    };
    for source in paired {
        let Some(ld) = &source.ld else { continue };
        if source.ld_sample.in_sample {
            facts.has_in_sample = true;
            continue;
        }
        facts.has_panel = true;
        if source.ld_sample.n.is_none() && matches!(ld, Ld::Matrix { .. }) {
            facts.assumed_size = Some(USUAL_PANEL_SIZE as u64);
        }
    }
    if !facts.has_in_sample && !facts.has_panel {
        return Vec::new();
    }
    template!("sections/fine-mapping.md", "methods").fill(&facts).blocks()
}
