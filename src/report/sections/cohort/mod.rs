//! What individual-level data add: a section on the cohorts, and a model check for each comparison.

mod check;
mod methods;
mod variance;

pub use check::model_check;
pub use methods::methods;

use serde::Serialize;

use crate::cohort::LEAST_FREQUENCY;
use crate::report::Request;
use crate::report::document::{Block, Table};
use crate::report::numbers::count;
use crate::report::wording::template;
use crate::results::{CohortResults, KinshipOrigin, MOST_LISTED};

const FEWEST_KINSHIP_MARKERS: usize = 1_000;
/// A caution names at most this many covariates or categories.
const MOST_NAMED: usize = 10;

#[derive(Serialize)]
struct CohortFacts<'a> {
    cohorts: Vec<CohortCautions<'a>>,
    loci: usize,
    least_frequency: f64,
    most_listed: usize,
    most_named: usize,
}

#[derive(Serialize)]
struct CohortCautions<'a> {
    label: &'a str,
    missing_codes: usize,
    redundant_covariates: &'a [String],
    singleton_levels: &'a [String],
    few_kinship_markers: Option<usize>,
}

pub fn section(request: &Request<'_>) -> Option<Block> {
    let cohorts = &request.results.cohorts;
    if cohorts.is_empty() {
        return None;
    }
    let facts = CohortFacts {
        cohorts: cohorts.iter().map(|cohort| cautions(request, cohort)).collect(),
        loci: cohorts.iter().map(|cohort| cohort.loci.len()).sum(),
        least_frequency: LEAST_FREQUENCY,
        most_listed: MOST_LISTED,
        most_named: MOST_NAMED,
    };
    let draft = template!("sections/cohort.md", "section")
        .fill(&facts)
        .place("individuals", [individuals(request)])
        .place("markers", [markers(request)])
        .place("heritability", variance::heritability(request))
        .place("loci", variance::loci(request))
        .place("partitions", cohorts.iter().flat_map(|own| variance::partitions(request, own)));
    draft.blocks().pop()
}

fn label<'a>(request: &Request<'a>, cohort: &CohortResults) -> &'a str {
    &request.analysis.sources[cohort.source].label
}

/// A row for each cohort: its name and then some counts.
fn counts<const N: usize>(
    request: &Request<'_>,
    table: Table,
    titles: [&str; N],
    of: impl Fn(&CohortResults) -> [u64; N],
) -> Block {
    let row = |own| std::iter::once(label(request, own).to_owned()).chain(of(own).map(count));
    let table = titles.into_iter().fold(table.column("Source"), Table::numbers);
    table.rows(request.results.cohorts.iter().map(row))
}

fn individuals(request: &Request<'_>) -> Block {
    let titles = [
        "Genotyped",
        "Not in the table",
        "Missing trait",
        "Missing covariate",
        "Analysed",
        "Rows without genotypes",
    ];
    counts(
        request,
        Table::new("individuals", ""),
        titles,
        |CohortResults { samples: n, .. }| {
            [
                n.genotyped,
                n.without_row,
                n.missing_trait,
                n.missing_covariate,
                n.analysed,
                n.rows_without_genotypes,
            ]
            .map(|count| count as u64)
        },
    )
}

fn markers(request: &Request<'_>) -> Block {
    let titles = ["Markers", "Monomorphic", "Rare", "Used", "Unplaced", "Missing calls"];
    counts(request, Table::new("markers", ""), titles, |CohortResults { markers: n, .. }| {
        let [total, monomorphic, rare, used, unplaced] =
            [n.total, n.monomorphic, n.rare, n.used, n.unplaced].map(|count| count as u64);
        [total, monomorphic, rare, used, unplaced, n.missing_calls]
    })
}

fn cautions<'a>(request: &Request<'a>, cohort: &'a CohortResults) -> CohortCautions<'a> {
    CohortCautions {
        label: label(request, cohort),
        missing_codes: cohort.samples.missing_codes,
        redundant_covariates: &cohort.redundant_covariates,
        singleton_levels: &cohort.singleton_levels,
        few_kinship_markers: match cohort.kinship {
            KinshipOrigin::Markers { markers } if markers < FEWEST_KINSHIP_MARKERS => Some(markers),
            _ => None,
        },
    }
}
