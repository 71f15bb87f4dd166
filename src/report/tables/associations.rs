//! The summary statistics of a cohort, as a table that other tools and this one can read.

use std::collections::BTreeSet;
use std::f64::consts::LN_10;

use super::{Cell, Tsv};
use crate::cohort::{CheckedTrait, Cohorts, Test};
use crate::genome::Variant;
use crate::ids::SourceId;
use crate::prior::Prior;
use crate::spec::Analysis;

const HEADER: &str = "id\tchromosome\tposition\teffect_allele\tother_allele\tn\tmissing_calls\tp\t\
    frequency\tbeta\tse\tlrt\tln_bf\tln_bf_fixed_variance\tppa\tppa_min\tppa_max\n";

/// A declared value, and then the ends of its range.
type Declared = (f64, [f64; 2]);

/// Each cohort's table of variants, and its fitted models as JSON, by path in the output folder.
pub fn association_files(
    analysis: &Analysis,
    cohorts: &Cohorts,
) -> impl Iterator<Item = (String, Vec<u8>)> {
    let mut taken = BTreeSet::new();
    cohorts.traits.values().flat_map(move |own| {
        let cohort = &own.results;
        let is_safe = |c: char| c.is_ascii_alphanumeric() || c == '-';
        let mut stem: String =
            cohort.name.chars().take(100).map(|c| if is_safe(c) { c } else { '_' }).collect();
        // Some file systems ignore case.
        while !taken.insert(stem.to_ascii_lowercase()) {
            stem += &format!("-{}", cohort.source.0 + 1);
        }
        let models = format!("{:#}\n", serde_json::json!(cohort)).into_bytes();
        [
            (format!("associations/{stem}.tsv"), table(analysis, own)),
            (format!("associations/{stem}.json"), models),
        ]
    })
}

fn table(analysis: &Analysis, own: &CheckedTrait) -> Vec<u8> {
    let cohort = &own.results;
    let source = &analysis.sources[cohort.source];
    let value = source.effect_sd_value();
    let effect_sd = (value, source.effect_sd.as_ref().map_or([value; 2], Prior::bounds));
    let prior = prior_of_association(analysis, cohort.source);
    let mut rows = Tsv::default();
    for (variant, test) in own.tested.tests() {
        let counts = [cohort.samples.analysed, test.missing_calls].map(|count| count.to_string());
        let p = p_value(test.association.ln_p());
        let identity = identity(variant);
        let words = identity.iter().chain(&counts).chain([&p]).map(|words| Cell::Text(words));
        rows.push(words.chain(statistics(test, effect_sd, prior).map(Cell::Number)));
    }
    [HEADER.as_bytes(), &rows.into_bytes()].concat()
}

/// p1 or p2 of the source's first pair, within the widest range that any of its pairs declares.
fn prior_of_association(analysis: &Analysis, source: SourceId) -> Declared {
    let priors = analysis.pairs.iter().filter_map(|pair| {
        let side = pair.sources.iter().position(|&own| own == source)?;
        Some([pair.choice.priors().p1(), pair.choice.priors().p2()][side])
    });
    let declared = |prior: &Prior| (prior.value(), prior.bounds());
    (priors.map(declared))
        .reduce(|(value, held), (_, next)| (value, [held[0].min(next[0]), held[1].max(next[1])]))
        .unwrap_or(declared(analysis.choice.priors().p1()))
}

fn identity(variant: &Variant) -> [String; 5] {
    [
        Some(variant.name()),
        variant.chromosome.as_ref().map(ToString::to_string),
        variant.position.map(|position| position.to_string()),
        Some(variant.alleles.effect.to_string()),
        Some(variant.alleles.other.to_string()),
    ]
    .map(|field| field.filter(|field| !field.is_empty()).unwrap_or_else(|| "NA".to_owned()))
}

fn statistics(test: &Test, effect_sd: Declared, prior: Declared) -> [f64; 9] {
    let ((sd, [least_sd, most_sd]), (prior, [least, most])) = (effect_sd, prior);
    let own = &test.association;
    let ppa = |sd, prior| own.posterior_probability(sd, prior);
    [
        test.frequency,
        own.beta(),
        own.se(),
        own.lrt(),
        own.ln_bayes_factor(sd),
        own.ln_bayes_factor_at_fixed_variance(sd),
        ppa(sd, prior),
        ppa(least_sd, least).min(ppa(most_sd, least)),
        ppa(own.likeliest_effect_sd().clamp(least_sd, most_sd), most),
    ]
}

/// Written from its logarithm, so that it may be smaller than any double.
fn p_value(ln_p: f64) -> String {
    let exponent = (ln_p / LN_10).floor();
    format!("{:.12}e{}", (ln_p - exponent * LN_10).exp(), exponent as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_p_value_never_underflows() {
        assert_eq!(p_value(0.025_f64.ln()), "2.500000000000e-2");
        let tiny = p_value(3.0_f64.ln() - 400.0 * LN_10);
        let (mantissa, exponent) = tiny.split_once('e').unwrap();
        assert!((mantissa.parse::<f64>().unwrap() - 3.0).abs() < 1e-9 && exponent == "-400");
    }
}
