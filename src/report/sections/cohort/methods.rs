//! The Methods paragraphs for sources that were analysed from genotypes.

use indexmap::IndexMap;

use super::label;
use crate::bayes::cohort::SampleOverlap;
use crate::diagnostic::listed;
use crate::report::Request;
use crate::report::document::Block;
use crate::report::numbers::count;
use crate::results::{CohortResults, KinshipOrigin};
use crate::spec::Data;

const SHARED: &str = "Markers with a minor allele frequency under 1% were left out, and a missing \
                      call took the marker's mean. Each variant's Bayes factor is that of \
                      Bayesian linear regression, with the covariates and the residual variance \
                      integrated out and a normal prior on the effect. At each locus the lead \
                      variant's additive model was compared with dominance and polynomial bases \
                      by their Bayes factors, and with ridge and lasso regression on the locus's \
                      variants by cross-validation, keeping families in one fold.";

pub fn methods(request: &Request<'_>) -> Vec<Block> {
    let mut by_model: IndexMap<String, Vec<String>> = IndexMap::new();
    for cohort in &request.results.cohorts {
        let name = format!("{} (n = {})", label(request, cohort), count(cohort.samples.analysed));
        by_model.entry(model(request, cohort)).or_default().push(name);
    }
    let sentence = |(model, names): (&String, &Vec<String>)| {
        format!("Genotypes were tested against {} with {model}. ", listed(names))
    };
    let mut text: String = by_model.iter().map(sentence).chain([SHARED.to_owned()]).collect();
    if request.results.cohorts.len() > 1 {
        text += &format!(
            " Where two traits share individuals, a comparison was withheld if their residual \
             correlation times the shared fraction exceeded {} in size.",
            SampleOverlap::LIMIT
        );
    }
    Vec::from_iter((!by_model.is_empty()).then(|| Block::paragraph(text)))
}

fn model(request: &Request<'_>, cohort: &CohortResults) -> String {
    let covariates = match &request.analysis.sources[cohort.source].data {
        Data::Cohort(own) if !own.covariates.is_empty() => {
            format!(", adjusted for {}", listed(&own.covariates))
        }
        _ => String::new(),
    };
    let kinship = match cohort.kinship {
        KinshipOrigin::None => {
            return format!(
                "a linear model that takes the individuals to be unrelated{covariates}"
            );
        }
        KinshipOrigin::Markers { markers } => {
            format!("from {} centred markers, less those on the tested chromosome", count(markers))
        }
        KinshipOrigin::Matrix { has_ids: true } => "from the given matrix".to_owned(),
        KinshipOrigin::Matrix { has_ids: false } => "from the given matrix, which has no ids and \
                                                     was read in the genotypes' order"
            .to_owned(),
    };
    format!(
        "a linear mixed model{covariates}. Kinship came {kinship}, and the variance ratio was \
         held at its REML estimate without the variant"
    )
}
