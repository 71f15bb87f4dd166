//! The tables from which a reader can redo a comparison by hand.

use std::f64::consts::LN_10;

use crate::phrases::phrase;
use crate::report::document::{DASH, Table, row};
use crate::report::numbers::{Notation, percent, with_range};
use crate::report::subject::Subject;
use crate::sensitivity::{Hypothesis, Ranged, Sensitivity};

pub fn across_the_range(subject: &Subject<'_>, sensitivity: &Sensitivity) -> Table {
    let prior = subject.choice.priors().p12();
    let [low, high] = prior.bounds();
    let odds = sensitivity.log10_odds();
    let p12_notation = Notation::of([low, high]);
    let odds_notation = Notation::of_log10([odds.min, odds.max]);
    let row = |name: &str, p12: &str, posteriors: [f64; 5], log10_odds: f64, rule: &str| {
        let [h0, h1, h2, h3, h4] = posteriors.map(percent);
        row![name, p12, h0, h1, h2, h3, h4, odds_notation.print_log10(log10_odds), rule]
    };
    let at = |name: &str, p12: f64| {
        let (posterior, passes) = sensitivity.at_ln_p12(p12.ln());
        let rule = if passes { phrase!("range.met") } else { phrase!("range.not-met") };
        row(name, &p12_notation.typed(p12), posterior.probabilities(), posterior.log10_odds(), rule)
    };
    let mut rows = vec![
        at(phrase!("range.low"), low),
        at(phrase!("range.declared"), prior.value()),
        at(phrase!("range.high"), high),
    ];
    if !subject.other_ranges().is_empty() {
        let all: [Ranged; 5] = Hypothesis::ALL.map(|it| sensitivity.posterior(it));
        rows.push(row(phrase!("range.least"), DASH, all.map(|it| it.min), odds.min, DASH));
        rows.push(row(phrase!("range.most"), DASH, all.map(|it| it.max), odds.max, DASH));
    }
    Table::new(&subject.id("range"), rows)
}

pub fn at_the_declared_priors(subject: &Subject<'_>, sensitivity: &Sensitivity) -> Table {
    let priors = subject.choice.priors();
    let [p1, p2, p12] = [priors.p1(), priors.p2(), priors.p12()].map(|prior| prior.value());
    let m = subject.comparison.variants as f64;
    let [l1, l2, l3, l4] = sensitivity.evidence().ln_sums();
    let log10_columns = [
        [1.0, m * p1, m * p2, m * (m - 1.0) * p1 * p2, m * p12].map(f64::log10),
        [1.0, p1, p2, p1 * p2, p12].map(f64::log10),
        [0.0, l1, l2, l3, l4].map(|ln| ln / LN_10),
        sensitivity.at_ln_p12(p12.ln()).0.ln_weights().map(|ln| ln / LN_10),
    ];
    let [first, second] = subject.short_names().map(|name| phrase!("arithmetic.only", name));
    let meanings = [
        phrase!("arithmetic.neither"),
        &first,
        &second,
        phrase!("arithmetic.distinct"),
        phrase!("arithmetic.shared"),
    ];
    let rows = Hypothesis::ALL.map(|hypothesis| {
        let k = hypothesis as usize;
        let [aggregate, prior, sum, weight] =
            log10_columns.map(|column| Notation::of_log10(column).print_log10(column[k]));
        let posterior = with_range(sensitivity.posterior(hypothesis), percent);
        row![format!("{hypothesis}: {}", meanings[k]), aggregate, prior, sum, weight, posterior]
    });
    Table::new(&subject.id("arithmetic"), rows.into())
}

/// The result with the sources' weights, and with equal ones.
pub fn weights(subject: &Subject<'_>) -> Option<Table> {
    let (supplied, equal) = (subject.sensitivity()?, subject.detail?.unweighted.as_ref()?);
    let rows = [(phrase!("weights.supplied"), supplied), (phrase!("weights.equal"), equal)]
        .map(|(name, it)| row![name, with_range(it.h4(), percent), it.verdict().as_str()]);
    Some(Table::new(&subject.id("weights"), rows.into()))
}
