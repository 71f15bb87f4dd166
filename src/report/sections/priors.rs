//! The priors, their ranges and their reasons, and what they imply.

use serde::Serialize;

use crate::diagnostic::listed;
use crate::per_trait::{PerTrait, Trait};
use crate::prior::{Prior, Priors};
use crate::report::Request;
use crate::report::document::{Block, Table};
use crate::report::numbers::{Notation, count, percent, significant, typed};
use crate::report::wording::template;
use crate::results::Conclusion;
use crate::spec::Pair;

/// A row names at most this many of the pairs or sources that it applies to.
const MOST_NAMED: usize = 3;

#[derive(Serialize)]
struct PriorFacts<'a> {
    /// Each side's label, if it is the same in every pair.
    traits: PerTrait<Option<&'a str>>,
    groups: Vec<PriorGroup>,
    rule: String,
    /// Those that any finding has, which alone are explained.
    conclusions: Vec<Conclusion>,
}

/// One set of priors, and what is unusual about it.
#[derive(Serialize)]
struct PriorGroup {
    scope: String,
    /// Of each trait's causal variants, the share that the priors take to affect the other too.
    shares: PerTrait<String>,
    is_narrow: bool,
    /// The ends of p12's usual interval, where the range reaches past them.
    below: Option<String>,
    above: Option<String>,
}

pub fn section(request: &Request<'_>) -> Vec<Block> {
    let facts = PriorFacts {
        traits: Trait::BOTH.map(|side| request.side_label(side)),
        groups: groups(request).into_iter().map(|(scope, it)| describe(scope, it)).collect(),
        rule: request.analysis.choice.rule().to_string(),
        conclusions: request.results.tally.conclusions.keys().copied().collect(),
    };
    let declared = declared(request);
    let notation = Notation::of(declared.iter().flat_map(|(_, prior)| prior.bounds()));
    let rows = declared.into_iter().map(|(name, prior)| {
        let range = prior.range().map_or("none".to_owned(), |range| notation.span(range));
        [name, notation.typed(prior.value()), range, prior.justification().to_owned()]
    });
    let table = Table::new("priors", "").column("Prior").numbers("Value").numbers("Range");
    let table = table.column("Justification").rows(rows);
    template!("sections/priors.md").fill(&facts).place("table", [table]).blocks()
}

/// Every declared prior by name, each `effect_sd` included.
pub fn declared<'a>(request: &Request<'a>) -> Vec<(String, &'a Prior)> {
    let mut all = Vec::new();
    for (scope, priors) in groups(request) {
        let three = [("p1", priors.p1()), ("p2", priors.p2()), ("p12", priors.p12())];
        all.extend(three.map(|(name, prior)| (format!("{name}{scope}"), prior)));
    }
    let families = request.analysis.sources.chunk_by(|a, b| a.key == b.key);
    all.extend(families.filter_map(|family| {
        Some((format!("effect_sd of {}", family[0].family_label()), family[0].effect_sd.as_ref()?))
    }));
    all
}

/// Each distinct set of priors, after words that say which pairs have it when there are several.
fn groups<'a>(request: &Request<'a>) -> Vec<(String, &'a Priors)> {
    let mut groups: Vec<(&Priors, Vec<&Pair>)> = Vec::new();
    for pair in &request.analysis.pairs {
        match groups.iter_mut().find(|(priors, _)| *priors == pair.choice.priors()) {
            Some((_, pairs)) => pairs.push(pair),
            None => groups.push((pair.choice.priors(), vec![pair])),
        }
    }
    let scope = |pairs: &[&Pair]| {
        let name = |pair: &&Pair| {
            pair.sources.map(|source| request.analysis.sources[source].label.as_str()).join(" × ")
        };
        let mut names: Vec<String> = pairs.iter().take(MOST_NAMED).map(name).collect();
        names.extend(
            (pairs.len() > MOST_NAMED).then(|| format!("{} more", count(pairs.len() - MOST_NAMED))),
        );
        if groups.len() > 1 { format!(" for {}", listed(&names)) } else { String::new() }
    };
    groups.iter().map(|(priors, pairs)| (scope(pairs), *priors)).collect()
}

fn describe(scope: String, priors: &Priors) -> PriorGroup {
    let share = |other: &Prior| {
        let (p12, [low, high], [least, most]) =
            (priors.p12().value(), priors.p12().bounds(), other.bounds());
        let [value, min, max] = [(p12, other.value()), (low, most), (high, least)]
            .map(|(p12, p)| percent(p12 / (p + p12)));
        format!("{value} (range {min} to {max})")
    };
    let (p1, p2) = (priors.p1().value(), priors.p2().value());
    let [is_low, is_high] = priors.p12_is_unusual();
    PriorGroup {
        scope,
        shares: [priors.p1(), priors.p2()].map(share),
        is_narrow: priors.is_narrow(),
        below: is_low.then(|| significant(p1 * p2, 4)),
        above: is_high.then(|| typed(p1.min(p2))),
    }
}
