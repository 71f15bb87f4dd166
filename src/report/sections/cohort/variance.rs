//! Where a trait's variance lies: in the genome, in each locus and in each chromosome.

use super::label;
use crate::bayes::cohort::Share;
use crate::report::Request;
use crate::report::document::{Block, Table, Text, text};
use crate::report::figures::partition;
use crate::report::numbers::{count, significant};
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
    let caption = "Heritability h² by REML with the whole kinship: the genetic share of the \
                   variance that the covariates leave. Whatever else relatives have in common \
                   counts as genetic. The likelihood-ratio statistic tests h² = 0.";
    let titles =
        ["h²", "Standard error", "Genetic variance", "Residual variance", "Likelihood ratio"];
    let table = Table::new("heritability", caption).column("Source");
    (!rows.is_empty()).then(|| titles.into_iter().fold(table, Table::numbers).rows(rows))
}

pub fn loci(request: &Request<'_>) -> Option<Block> {
    let cohorts = request.results.cohorts.iter();
    let mut all: Vec<(&CohortResults, &LocusCheck)> =
        cohorts.flat_map(|cohort| cohort.loci.iter().map(move |own| (cohort, own))).collect();
    let mut caption = "The share of each trait's variance that a locus explains, by its lead \
                       variant alone and by all its variants as one variance component (± its \
                       standard error). The lead was chosen for its size, so its share runs high."
        .to_owned();
    if all.len() > MOST_LISTED {
        caption +=
            &format!(" These are the largest {} of {}.", count(MOST_LISTED), count(all.len()));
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
        Table::new("locus-shares", caption).column("Locus").column("Source").column("Lead variant");
    let table = table.numbers("Lead's share").numbers("Locus's share").column("Model check");
    (!all.is_empty()).then(|| table.rows(all.iter().map(row)))
}

pub fn partitions(request: &Request<'_>, cohort: &CohortResults) -> Vec<Block> {
    let (name, id) = (label(request, cohort), format!("partition-{}", cohort.source.0 + 1));
    let Some((whole, pairs)) = cohort.partitions.split_first() else { return Vec::new() };
    let Some(fit) = &whole.fit else {
        return vec![Block::caution(format!(
            "The partition of {name} by chromosome did not converge, so none is given. It takes \
             many individuals to tell so many components apart."
        ))];
    };
    let parts = || whole.components.iter().zip(&fit.shares);
    let largest = parts().max_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let largest = largest
        .map_or(String::new(), |((own, _), share)| format!("{own}, with {}", with_se(*share)));
    let against_the_rest = |pair: &VariancePartition| {
        let (shares, (own, _)) = (&pair.fit.as_ref()?.shares, &pair.components[0]);
        Some(format!("{own} has {} and the rest {}", with_se(shares[0]), with_se(shares[1])))
    };
    let mut prose = text![
        format!("Of the variance of {name}, the chromosome that explains most is {largest} ("),
        Text::reference(&format!("fig-{id}")),
        ").",
    ];
    let pairs: Vec<String> = pairs.iter().filter_map(against_the_rest).collect();
    if !pairs.is_empty() {
        prose.push(format!(" Fitted alone against the rest of the genome, {}.", pairs.join("; ")));
    }
    let caption = format!(
        "The variance of {name} by chromosome, all fitted together. Bars reach one standard error \
         to each side; a share of exactly zero has none. The dashes show the heritability spread \
         evenly over the markers."
    );
    let alt =
        format!("Each chromosome's share of the variance of {name}. The largest is {largest}.");
    let drawing = partition::draw(&whole.components, &fit.shares);
    vec![Block::paragraph(prose), Block::figure(&id, drawing, caption, &alt)]
}
