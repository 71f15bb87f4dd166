//! The tables from which a reader can redo a comparison by hand.

use std::f64::consts::LN_10;

use crate::per_trait::Trait;
use crate::report::document::{Block, Table};
use crate::report::grid::Step;
use crate::report::numbers::{Notation, percent, with_range};
use crate::report::subject::Subject;
use crate::sensitivity::{Hypothesis, Ranged, Sensitivity};

pub fn across_the_range(subject: &Subject<'_>, sensitivity: &Sensitivity) -> Block {
    let prior = subject.choice.priors().p12();
    let [low, high] = prior.bounds();
    let odds = sensitivity.log10_odds();
    let (p12_notation, odds_notation) =
        (Notation::of([low, high]), Notation::of_log10([odds.min, odds.max]));
    let mut rows = Vec::new();
    for (name, p12) in [("Low end", low), ("Declared", prior.value()), ("High end", high)] {
        let Step { posterior, passes, .. } = Step::new(sensitivity, prior, p12);
        let mut row = vec![name.to_owned(), p12_notation.typed(p12)];
        row.extend(posterior.probabilities().map(percent));
        row.push(odds_notation.print_log10(posterior.log10_odds()));
        row.push(if passes { "met" } else { "not met" }.to_owned());
        rows.push(row);
    }
    if !subject.other_ranges().is_empty() {
        let extreme = |name: &str, pick: fn(Ranged) -> f64| {
            let mut row = vec![name.to_owned(), "–".to_owned()];
            row.extend(Hypothesis::ALL.map(|it| percent(pick(sensitivity.posterior(it)))));
            row.extend([odds_notation.print_log10(pick(odds)), "–".to_owned()]);
            row
        };
        rows.extend([extreme("Least", |ranged| ranged.min), extreme("Most", |ranged| ranged.max)]);
    }
    let mut table = Table::new(&subject.id("range"), "").column("Prior").numbers("p12");
    for hypothesis in Hypothesis::ALL {
        table = table.numbers(hypothesis.symbol());
    }
    table.numbers("H4/H3").numbers("Rule").rows(rows)
}

pub fn at_the_declared_priors(subject: &Subject<'_>, sensitivity: &Sensitivity) -> Block {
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
    let [first, second] = Trait::BOTH.map(|side| format!("{} only", subject.short_name(side)));
    let meanings = ["neither", &first, &second, "distinct", "shared"];
    let rows = Hypothesis::ALL.map(|hypothesis| {
        let k = hypothesis as usize;
        let mut row = vec![format!("{hypothesis}: {}", meanings[k])];
        row.extend(log10_columns.map(|column| Notation::of_log10(column).print_log10(column[k])));
        row.push(with_range(sensitivity.posterior(hypothesis), percent));
        row
    });
    let table =
        Table::new(&subject.id("arithmetic"), "").column("Hypothesis").numbers("Aggregate weight");
    table.numbers("Prior weight").numbers("L").numbers("W").numbers("Posterior").rows(rows)
}
