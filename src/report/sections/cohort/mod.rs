//! What individual-level data add: a section on the cohorts, and a model check for each comparison.

mod check;
mod methods;
mod variance;

pub use check::model_check;
pub use methods::methods;

use crate::diagnostic::listed;
use crate::report::Request;
use crate::report::document::{Block, Table, Text, text};
use crate::report::numbers::{count, counted};
use crate::results::{CohortResults, KinshipOrigin};

const FEWEST_KINSHIP_MARKERS: usize = 1_000;

pub fn section(request: &Request<'_>) -> Option<Block> {
    let cohorts = &request.results.cohorts;
    if cohorts.is_empty() {
        return None;
    }
    let mut blocks = vec![Block::paragraph(text![
        Text::reference("tbl-individuals"),
        " and ",
        Text::reference("tbl-markers"),
        " account for the individuals and markers of each source that was analysed from \
         genotypes. Each variant's statistics are in the folder ",
        Text::code("associations/"),
        ", beside this report.",
    ])];
    blocks.extend([individuals(request), markers(request)]);
    blocks.extend(cohorts.iter().flat_map(|cohort| remarks(request, cohort)).map(Block::caution));
    blocks.extend(variance::heritability(request));
    blocks.extend(variance::loci(request));
    blocks.extend(cohorts.iter().flat_map(|cohort| variance::partitions(request, cohort)));
    Some(Block::section("cohorts", "Cohorts and heritability", blocks))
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
    let caption = "Individuals, joined by id. Each genotyped individual who was not analysed is \
                   counted under the first reason that applies.";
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
        Table::new("individuals", caption),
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
    let caption = "Markers, over all genotyped individuals. A rare marker has a minor allele \
                   frequency under 1%. An unplaced marker has no position: it may count towards \
                   kinship, but lies in no region. Missing calls are those of the used markers.";
    let titles = ["Markers", "Monomorphic", "Rare", "Used", "Unplaced", "Missing calls"];
    counts(
        request,
        Table::new("markers", caption),
        titles,
        |CohortResults { markers: n, .. }| {
            let [total, monomorphic, rare, used, unplaced] =
                [n.total, n.monomorphic, n.rare, n.used, n.unplaced].map(|count| count as u64);
            [total, monomorphic, rare, used, unplaced, n.missing_calls]
        },
    )
}

fn remarks(request: &Request<'_>, cohort: &CohortResults) -> Vec<String> {
    let (name, codes) = (label(request, cohort), cohort.samples.missing_codes);
    let codes = (codes > 0).then(|| {
        format!("For {name}, a code such as −9 was read as missing in {}.", counted(codes, "cell"))
    });
    let redundant = (!cohort.redundant_covariates.is_empty()).then(|| {
        let names = listed(&cohort.redundant_covariates);
        format!(
            "For {name}, these covariates add nothing to the others and were left out: {names}."
        )
    });
    let sparse = match cohort.kinship {
        KinshipOrigin::Markers { markers } if markers < FEWEST_KINSHIP_MARKERS => Some(format!(
            "The kinship of {name} rests on only {}, so it may miss relatedness and understate \
             heritability. Genome-wide genotypes can be given as its kinship.",
            counted(markers, "marker")
        )),
        _ => None,
    };
    codes.into_iter().chain(redundant).chain(sparse).collect()
}
