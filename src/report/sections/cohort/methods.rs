//! The Methods paragraphs for sources that were analysed from genotypes.

use indexmap::IndexMap;
use serde_json::json;

use super::label;
use crate::bayes::cohort::SampleOverlap;
use crate::cohort::LEAST_FREQUENCY;
use crate::report::Request;
use crate::report::document::Block;
use crate::report::numbers::count;
use crate::report::wording::template;
use crate::results::KinshipOrigin;
use crate::spec::Data;

pub fn methods(request: &Request<'_>) -> Vec<Block> {
    let cohorts = &request.results.cohorts;
    if cohorts.is_empty() {
        return Vec::new();
    }
    // Each model once, with the traits that were fitted with it.
    let mut traits: IndexMap<_, Vec<String>> = IndexMap::new();
    for cohort in cohorts {
        let covariates = match &request.analysis.sources[cohort.source].data {
            Data::Cohort(own) => own.covariates.as_slice(),
            _ => &[],
        };
        let (kinship, markers) = match cohort.kinship {
            KinshipOrigin::None => ("none", 0),
            KinshipOrigin::Markers { markers } => ("markers", markers),
            KinshipOrigin::Matrix { has_ids: true } => ("matrix", 0),
            KinshipOrigin::Matrix { has_ids: false } => ("matrix without ids", 0),
        };

        let name = format!("{} (n = {})", label(request, cohort), count(cohort.samples.analysed));
        traits.entry((covariates, kinship, markers)).or_default().push(name);
    }
    let models = traits.into_iter().map(|((covariates, kinship, markers), traits)| {
        json!({ "traits": traits, "covariates": covariates, "kinship": kinship, "markers": markers })
    });
    let facts = json!({
        "models": Vec::from_iter(models),
        "has_several_traits": cohorts.len() > 1,
        "least_frequency": LEAST_FREQUENCY,
        "overlap_limit": SampleOverlap::LIMIT,
    });
    template!("sections/cohort.md", "methods").fill(&facts).blocks()
}
