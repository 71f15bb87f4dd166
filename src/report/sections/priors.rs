//! The priors, their ranges and their reasons, and what they imply.

use serde_json::{Value, json};

use crate::diagnostic::listed;
use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::prior::{Prior, Priors};
use crate::report::Request;
use crate::report::document::{Block, Table, row};
use crate::report::numbers::{Notation, count, percent, significant, typed};
use crate::report::wording::template;
use crate::spec::Pair;

/// A row names at most this many of the pairs that it applies to.
const MOST_NAMED: usize = 3;

pub fn section(request: &Request<'_>) -> Vec<Block> {
    let facts = json!({
        "traits": Trait::BOTH.map(|side| request.side_label(side)),
        "groups": Vec::from_iter(groups(request).iter().map(PriorGroup::facts)),
        "rule": request.analysis.choice.rule().to_string(),
        // Only those that some finding has are explained.
        "conclusions": Vec::from_iter(request.results.tally.conclusions.keys()),
    });
    let declared = declared(request);
    let notation = Notation::of(declared.iter().flat_map(|(_, prior)| prior.bounds()));
    let mut rows = Vec::new();
    for (name, prior) in declared {
        let range = prior.range().map_or(phrase!("cell.none").to_owned(), |it| notation.span(it));
        rows.push(row![name, notation.typed(prior.value()), range, prior.justification()]);
    }
    template!("sections/priors.md").fill(&facts).table("table", Table::new("priors", rows)).blocks()
}

/// Every declared prior by name, each `effect_sd` included.
pub fn declared<'a>(request: &Request<'a>) -> Vec<(String, &'a Prior)> {
    let mut all = Vec::new();
    for PriorGroup { priors, pairs } in groups(request) {
        for (name, prior) in [("p1", priors.p1()), ("p2", priors.p2()), ("p12", priors.p12())] {
            let name = match &pairs {
                Some(pairs) => phrase!("name.prior-for-pairs", prior = name, pairs),
                None => name.to_owned(),
            };
            all.push((name, prior));
        }
    }
    for family in request.analysis.sources.chunk_by(|a, b| a.key == b.key) {
        if let Some(prior) = &family[0].effect_sd {
            all.push((phrase!("name.effect-sd", source = family[0].family_label()), prior));
        }
    }
    all
}

/// One set of priors.
struct PriorGroup<'a> {
    priors: &'a Priors,
    /// The pairs that have it, unless all do.
    pairs: Option<String>,
}

fn groups<'a>(request: &Request<'a>) -> Vec<PriorGroup<'a>> {
    let mut groups: Vec<(&Priors, Vec<&Pair>)> = Vec::new();
    for pair in &request.analysis.pairs {
        match groups.iter_mut().find(|(priors, _)| *priors == pair.choice.priors()) {
            Some((_, pairs)) => pairs.push(pair),
            None => groups.push((pair.choice.priors(), vec![pair])),
        }
    }
    let group = |(priors, pairs): &(&'a Priors, Vec<&Pair>)| PriorGroup {
        priors,
        pairs: (groups.len() > 1).then(|| names(request, pairs)),
    };
    groups.iter().map(group).collect()
}

fn names(request: &Request<'_>, pairs: &[&Pair]) -> String {
    let mut names = Vec::new();
    for pair in pairs.iter().take(MOST_NAMED) {
        names.push(pair.sources.map(|id| request.analysis.sources[id].label.as_str()).join(" × "));
    }
    if pairs.len() > MOST_NAMED {
        names.push(phrase!("cell.more", count = count(pairs.len() - MOST_NAMED)));
    }
    listed(&names)
}

impl PriorGroup<'_> {
    fn facts(&self) -> Value {
        let priors = self.priors;
        let share = |alone: &Prior| {
            let ([low, high], [least, most]) = (priors.p12().bounds(), alone.bounds());
            let [value, min, max] =
                [(priors.p12().value(), alone.value()), (low, most), (high, least)]
                    .map(|(p12, alone)| percent(p12 / (alone + p12)));
            format!("{value} (range {min} to {max})")
        };
        let (p1, p2) = (priors.p1().value(), priors.p2().value());
        let [is_low, is_high] = priors.p12_is_unusual();
        json!({
            "pairs": self.pairs,
            // Of each trait's causal variants, the share that the priors take to affect the other too.
            "shares": [share(priors.p1()), share(priors.p2())],
            "is_narrow": priors.is_narrow(),
            // The ends of p12's usual interval, where the range reaches past them.
            "below": is_low.then(|| significant(p1 * p2, 4)),
            "above": is_high.then(|| typed(p1.min(p2))),
        })
    }
}
