//! The priors, their ranges and their reasons, and what they imply.

use crate::diagnostic::listed;
use crate::prior::{Prior, Priors};
use crate::report::Request;
use crate::report::document::{Block, Table, Text, text};
use crate::report::numbers::{count, percent, significant, span, typed};
use crate::spec::Pair;

/// A row names at most this many of the pairs or sources that it applies to.
const MOST_NAMED: usize = 3;

pub fn section(request: &Request<'_>) -> Block {
    let groups = groups(request);
    let explanation = text![
        "p1, p2 and p12 are ",
        Text::strong("per-configuration weights"),
        ", relative to a weight of 1 for no association: p1 for each variant that affects trait 1 \
         alone, p2 for each that affects trait 2 alone, and p12 for each that affects both. They \
         are not the prior probabilities of the hypotheses, which grow with the number of \
         variants and are given with each comparison. The authors declared them (",
        Text::reference("tbl-priors"),
        "), and the program never supplies or adjusts one.",
    ];
    let table =
        Table::new("priors", "The declared priors, their ranges, and the authors' justifications.")
            .column("Prior")
            .numbers("Value")
            .numbers("Range")
            .column("Justification")
            .rows(declared(request).into_iter().map(|(name, prior)| {
                let range = prior.range().map_or("none".to_owned(), span);
                [name, typed(prior.value()), range, prior.justification().to_owned()]
            }));
    let mut blocks = vec![Block::paragraph(explanation), table];
    for (scope, priors) in &groups {
        blocks.push(Block::paragraph(implied_share(scope, priors)));
        blocks.extend(remarks(scope, priors).map(Block::caution));
    }
    blocks.push(Block::paragraph(text![
        "The rule is ",
        Text::strong(request.analysis.choice.rule().to_string()),
        ". It ",
        Text::strong("holds"),
        " when it is true for every prior in the declared ranges, is ",
        Text::strong("prior-sensitive"),
        " when it is true for only some, and ",
        Text::strong("fails"),
        " when it is true for none. A comparison is ",
        Text::strong("withheld"),
        " when its data cannot give an honest answer. One in which H3 + H4 stays under 50% has no \
         joint signal, and is never counted as a colocalization.",
    ]));
    Block::section("priors", "Priors and rule", blocks)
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
        Some((format!("effect_sd of {}", family[0].key), family[0].effect_sd.as_ref()?))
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

fn implied_share(scope: &str, priors: &Priors) -> String {
    let share = |other: &Prior| {
        let (p12, [low, high], [least, most]) =
            (priors.p12().value(), priors.p12().bounds(), other.bounds());
        let [value, min, max] = [(p12, other.value()), (low, most), (high, least)]
            .map(|(p12, p)| percent(p12 / (p + p12)));
        format!("{value} (range {min} to {max})")
    };
    format!(
        "In plain terms, the priors{scope} say that of the variants that affect trait 2, a share \
         p12/(p2 + p12) = {} affect trait 1 too; and of those that affect trait 1, p12/(p1 + p12) \
         = {} affect trait 2 too.",
        share(priors.p2()),
        share(priors.p1()),
    )
}

fn remarks(scope: &str, priors: &Priors) -> impl Iterator<Item = String> {
    let (p1, p2) = (priors.p1().value(), priors.p2().value());
    let [is_low, is_high] = priors.p12_is_unusual();
    let narrow = format!(
        "The p12 range{scope} is narrow (under tenfold), so a verdict that holds has passed only \
         a mild test."
    );
    let low = format!(
        "The p12 range{scope} reaches below p1·p2 = {}, where a variant that affects one trait is \
         taken to be less likely than any other to affect the second.",
        significant(p1 * p2, 4)
    );
    let high = format!(
        "The p12 range{scope} reaches above the smaller of p1 and p2, {}, where most of one \
         trait's variants are taken to be shared.",
        typed(p1.min(p2))
    );
    [(priors.is_narrow(), narrow), (is_low, low), (is_high, high)]
        .into_iter()
        .filter(|it| it.0)
        .map(|it| it.1)
}
