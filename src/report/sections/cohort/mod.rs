//! What individual-level data add: a section on the cohorts, and a model check for each comparison.

mod check;
mod methods;
mod variance;

pub use check::model_checks;
pub use methods::methods;

use serde_json::json;

use crate::cohort::LEAST_FREQUENCY;
use crate::report::Request;
use crate::report::document::{Block, Table, row};
use crate::report::numbers::count;
use crate::report::wording::template;
use crate::results::{CohortResults, KinshipOrigin, MOST_LISTED};

const FEWEST_KINSHIP_MARKERS: usize = 1_000;
/// A caution names at most this many covariates or categories.
const MOST_NAMED: usize = 10;

pub fn section(request: &Request<'_>) -> Vec<Block> {
    let cohorts = &request.results.cohorts;
    if cohorts.is_empty() {
        return Vec::new();
    }
    let (mut individuals, mut markers, mut cautions) = (Vec::new(), Vec::new(), Vec::new());
    for cohort in cohorts {
        let (name, n, m) = (label(request, cohort), &cohort.samples, &cohort.markers);
        individuals.push(row![
            name,
            count(n.genotyped),
            count(n.without_row),
            count(n.missing_trait),
            count(n.missing_covariate),
            count(n.analysed),
            count(n.rows_without_genotypes)
        ]);
        markers.push(row![
            name,
            count(m.total),
            count(m.monomorphic),
            count(m.rare),
            count(m.used),
            count(m.unplaced),
            count(m.missing_calls)
        ]);
        let few_kinship_markers = match cohort.kinship {
            KinshipOrigin::Markers { markers } if markers < FEWEST_KINSHIP_MARKERS => Some(markers),
            _ => None,
        };
        cautions.push(json!({
            "label": name,
            "missing_codes": n.missing_codes,
            "redundant_covariates": cohort.redundant_covariates,
            "singleton_levels": cohort.singleton_levels,
            "few_kinship_markers": few_kinship_markers,
        }));
    }
    let facts = json!({
        "cohorts": cautions,
        "loci": cohorts.iter().map(|cohort| cohort.loci.len()).sum::<usize>(),
        "least_frequency": LEAST_FREQUENCY,
        "most_listed": MOST_LISTED,
        "most_named": MOST_NAMED,
    });
    template!("sections/cohort.md", "section")
        .fill(&facts)
        .table("individuals", Table::new("individuals", individuals))
        .table("markers", Table::new("markers", markers))
        .table("heritability", variance::heritability(request))
        .table("loci", variance::loci(request))
        .place("partitions", cohorts.iter().flat_map(|own| variance::partitions(request, own)))
        .blocks()
}

fn label<'a>(request: &Request<'a>, cohort: &CohortResults) -> &'a str {
    &request.analysis.sources[cohort.source].label
}
