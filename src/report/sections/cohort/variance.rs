//! Where a trait's variance lies: in the genome, in each locus and in each chromosome.

use serde_json::json;

use super::label;
use crate::bayes::cohort::Share;
use crate::report::Request;
use crate::report::document::{Block, Table};
use crate::report::figures::partition;
use crate::report::numbers::significant;
use crate::report::wording::template;
use crate::results::{CohortResults, LocusCheck, MOST_LISTED, VariancePartition};

fn share(value: f64) -> String {
    format!("{:.1}%", 100.0 * value)
}

fn with_se(Share { value, se }: Share) -> String {
    se.map_or(share(value), |se| format!("{} ± {:.1}", share(value), 100.0 * se))
}

pub fn heritability(request: &Request<'_>) -> Option<Block> {
    let row = |cohort: &CohortResults| {
        let fit = cohort.heritability?;
        Some([
            label(request, cohort).to_owned(),
            format!("{:.4}", fit.h2.value),
            fit.h2.se.map_or("at the limit".to_owned(), |se| format!("{se:.4}")),
            significant(fit.genetic_variance * fit.tau, 3),
            significant(fit.residual_variance, 3),
            format!("{:.1}", fit.lrt),
        ])
    };
    let rows: Vec<_> = request.results.cohorts.iter().filter_map(row).collect();
    let titles =
        ["h²", "Standard error", "Genetic variance", "Residual variance", "Likelihood ratio"];
    let table = Table::new("heritability", "").column("Source");
    (!rows.is_empty()).then(|| titles.into_iter().fold(table, Table::numbers).rows(rows))
}

pub fn loci(request: &Request<'_>) -> Option<Block> {
    let cohorts = request.results.cohorts.iter();
    let mut all: Vec<(&CohortResults, &LocusCheck)> =
        cohorts.flat_map(|cohort| cohort.loci.iter().map(move |own| (cohort, own))).collect();
    if all.len() > MOST_LISTED {
        all.sort_by(|a, b| b.1.check.lead_share.total_cmp(&a.1.check.lead_share));
        all.truncate(MOST_LISTED);
    }
    all.sort_by_key(|(cohort, own)| (own.locus, cohort.source));
    let row = |&(cohort, own): &(&CohortResults, &LocusCheck)| {
        let fine = if own.check.has_signal() {
            "one additive variant is adequate"
        } else {
            "too little signal"
        };
        [
            request.results.loci[own.locus].name.clone(),
            label(request, cohort).to_owned(),
            own.lead.clone(),
            share(own.check.lead_share),
            with_se(own.check.locus_share),
            own.doubt().unwrap_or(fine).to_owned(),
        ]
    };
    let table =
        Table::new("locus-shares", "").column("Locus").column("Source").column("Lead variant");
    let table = table.numbers("Lead's share").numbers("Locus's share").column("Model check");
    (!all.is_empty()).then(|| table.rows(all.iter().map(row)))
}

pub fn partitions(request: &Request<'_>, cohort: &CohortResults) -> Vec<Block> {
    let (name, id) = (label(request, cohort), format!("partition-{}", cohort.source.0 + 1));
    let Some((whole, pairs)) = cohort.partitions.split_first() else { return Vec::new() };
    let Some(fit) = &whole.fit else {
        return template!("sections/cohort.md", "no-partition")
            .fill(&json!({"label": name}))
            .blocks();
    };
    let parts = || whole.components.iter().zip(&fit.shares);
    let largest = parts().max_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let largest = largest
        .map_or(String::new(), |((own, _), share)| format!("{own}, with {}", with_se(*share)));
    let against_the_rest = |pair: &VariancePartition| {
        let (shares, (own, _)) = (&pair.fit.as_ref()?.shares, &pair.components[0]);
        Some(json!({"chromosome": own, "own": with_se(shares[0]), "rest": with_se(shares[1])}))
    };
    let pairs = Vec::from_iter(pairs.iter().filter_map(against_the_rest));
    let facts = json!({"label": name, "id": id, "largest": largest, "against_the_rest": pairs});
    let figure = Block::figure(&id, partition::draw(&whole.components, &fit.shares), "", "");
    template!("sections/cohort.md", "partition").fill(&facts).place("figure", [figure]).blocks()
}
