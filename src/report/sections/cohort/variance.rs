//! Where a trait's variance lies: in the genome, in each locus and in each chromosome.

use serde_json::json;

use super::label;
use crate::bayes::cohort::Share;
use crate::phrases::phrase;
use crate::report::Request;
use crate::report::document::{Block, Table, row};
use crate::report::figures::partition;
use crate::report::numbers::{share, significant};
use crate::report::wording::template;
use crate::results::{CohortResults, LocusCheck, MOST_LISTED};

fn with_se(Share { value, se }: Share) -> String {
    se.map_or(share(value), |se| format!("{} ± {:.1}", share(value), 100.0 * se))
}

pub fn heritability(request: &Request<'_>) -> Table {
    let mut rows = Vec::new();
    for cohort in &request.results.cohorts {
        let Some(fit) = cohort.heritability else { continue };
        rows.push(row![
            label(request, cohort),
            format!("{:.4}", fit.h2.value),
            fit.h2.se.map_or(phrase!("cohort.h2-at-limit").to_owned(), |se| format!("{se:.4}")),
            significant(fit.genetic_variance * fit.tau, 3),
            significant(fit.residual_variance, 3),
            format!("{:.1}", fit.lrt),
        ]);
    }
    Table::new("heritability", rows)
}

pub fn loci(request: &Request<'_>) -> Table {
    let cohorts = request.results.cohorts.iter();
    let mut all: Vec<(&CohortResults, &LocusCheck)> =
        cohorts.flat_map(|cohort| cohort.loci.iter().map(move |own| (cohort, own))).collect();
    if all.len() > MOST_LISTED {
        all.sort_by(|a, b| b.1.check.lead_share.total_cmp(&a.1.check.lead_share));
        all.truncate(MOST_LISTED);
    }
    all.sort_by_key(|(cohort, own)| (own.locus, cohort.source));
    let mut rows = Vec::new();
    for (cohort, own) in all {
        let without_doubt = if own.check.has_signal() {
            phrase!("cohort.adequate")
        } else {
            phrase!("cohort.too-little-signal")
        };
        rows.push(row![
            &request.results.loci[own.locus].name,
            label(request, cohort),
            &own.lead,
            share(own.check.lead_share),
            with_se(own.check.locus_share),
            own.doubt().unwrap_or(without_doubt),
        ]);
    }
    Table::new("locus-shares", rows)
}

pub fn partitions(request: &Request<'_>, cohort: &CohortResults) -> Vec<Block> {
    let (name, id) = (label(request, cohort), format!("partition-{}", cohort.source.0 + 1));
    let Some((whole, pairs)) = cohort.partitions.split_first() else { return Vec::new() };
    let Some(fit) = &whole.fit else {
        return template!("sections/cohort.md", "no-partition")
            .fill(&json!({"label": name}))
            .blocks();
    };
    let parts = whole.components.iter().zip(&fit.shares);
    let largest = parts.max_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let mut against_the_rest = Vec::new();
    for pair in pairs {
        let Some(fit) = &pair.fit else { continue };
        let (own, rest) = (with_se(fit.shares[0]), with_se(fit.shares[1]));
        against_the_rest
            .push(json!({ "chromosome": pair.components[0].0, "own": own, "rest": rest }));
    }
    let facts = json!({
        "label": name,
        "id": id,
        "largest": largest.map(|((chromosome, _), _)| chromosome),
        "largest_share": largest.map(|(_, share)| with_se(*share)),
        "against_the_rest": against_the_rest,
    });
    let drawing = partition::draw(&whole.components, &fit.shares);
    template!("sections/cohort.md", "partition")
        .fill(&facts)
        .figure("figure", &id, drawing)
        .blocks()
}
