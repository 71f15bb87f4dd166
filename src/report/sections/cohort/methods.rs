//! The Methods paragraphs for sources that were analysed from genotypes.

use indexmap::IndexMap;
use serde::Serialize;

use super::label;
use crate::bayes::cohort::SampleOverlap;
use crate::cohort::LEAST_FREQUENCY;
use crate::report::Request;
use crate::report::document::Block;
use crate::report::numbers::count;
use crate::report::wording::template;
use crate::results::KinshipOrigin;
use crate::spec::Data;

#[derive(Serialize)]
struct CohortMethods<'a> {
    models: Vec<SharedModel<'a>>,
    has_several_traits: bool,
    least_frequency: f64,
    overlap_limit: f64,
}

/// A model, and the traits that were fitted with it.
#[derive(Serialize)]
struct SharedModel<'a> {
    traits: Vec<String>,
    covariates: &'a [String],
    kinship: &'static str,
    markers: usize,
}

pub fn methods(request: &Request<'_>) -> Vec<Block> {
    let cohorts = &request.results.cohorts;
    if cohorts.is_empty() {
        return Vec::new();
    }
    let mut models = IndexMap::new();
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
        let model = SharedModel { traits: Vec::new(), covariates, kinship, markers };
        let name = format!("{} (n = {})", label(request, cohort), count(cohort.samples.analysed));
        models.entry((covariates, kinship, markers)).or_insert(model).traits.push(name);
    }
    let facts = CohortMethods {
        models: models.into_values().collect(),
        has_several_traits: cohorts.len() > 1,
        least_frequency: LEAST_FREQUENCY,
        overlap_limit: SampleOverlap::LIMIT,
    };
    template!("sections/cohort.md", "methods").fill(&facts).blocks()
}
