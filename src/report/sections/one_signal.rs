//! Three or more traits whose pairwise findings run through one signal. No joint posterior is claimed.

use foldhash::HashSet;
use indexmap::IndexMap;
use serde_json::json;

use super::outline::Outline;
use super::variants;
use crate::ids::LocusId;
use crate::per_trait::Trait;
use crate::report::document::{Block, Text, text};
use crate::report::subject::{Subject, TraitKey, badge};
use crate::report::wording::template;
use crate::report::{Request, sentences};
use crate::results::{Conclusion, Direction};

/// A figure stacks the traits of at most this many links.
const MOST_STACKED: usize = 5;

/// Comparisons that claim a shared variant, joined by the signals that they have in common.
pub struct SignalGroup<'a> {
    /// The best first.
    pub links: Vec<Subject<'a>>,
}

/// The names of the variants that may be the shared one. Published posteriors have none.
fn credible_set(subject: &Subject<'_>) -> Vec<String> {
    match (subject.shared(), subject.detail) {
        (Some(shared), _) => shared.credible_set.iter().map(ToString::to_string).collect(),
        (None, Some(detail)) => detail.credible_set().iter().map(|it| detail.name_of(it)).collect(),
        (None, None) => Vec::new(),
    }
}

/// One signal of one trait. A trait that was not fine-mapped is taken to have one.
fn signals<'a>(subject: &Subject<'a>) -> [(TraitKey<'a>, Option<u16>); 2] {
    Trait::BOTH.map(|side| (subject.trait_key(side), subject.names[side].signal))
}

/// Moves out of `rest` the links that run through the same signal as `best`. Each must be reached
/// through signals in common, and have a variant of its credible set in that of `best`. The second
/// test keeps apart two signals of a trait that was not fine-mapped.
fn gather<'a>(best: Subject<'a>, rest: &mut Vec<Subject<'a>>) -> Vec<Subject<'a>> {
    let variants: HashSet<String> = credible_set(&best).into_iter().collect();
    let mut reached: HashSet<_> = signals(&best).into_iter().collect();
    let mut links = vec![best];
    loop {
        let before = links.len();
        rest.retain(|link| {
            let joins = link.comparison.locus == best.comparison.locus
                && signals(link).iter().any(|signal| reached.contains(signal))
                && credible_set(link).iter().any(|variant| variants.contains(variant));
            if joins {
                reached.extend(signals(link));
                links.push(*link);
            }
            !joins
        });
        if links.len() == before {
            return links;
        }
    }
}

/// The groups of three or more traits, at one locus or at all.
pub fn groups<'a>(outline: &Outline<'a>, locus: Option<LocusId>) -> Vec<SignalGroup<'a>> {
    let claims = outline.findings.iter().filter(|it| it.conclusion().claims_sharing());
    let is_wanted = |it: &&Subject<'_>| locus.is_none_or(|locus| it.comparison.locus == locus);
    let mut rest =
        Vec::from_iter(claims.chain(&outline.further_signals).filter(is_wanted).copied());
    let mut groups = Vec::new();
    while !rest.is_empty() {
        let group = SignalGroup { links: gather(rest.remove(0), &mut rest) };
        if group.traits().len() > 2 {
            groups.push(group);
        }
    }
    groups
}

impl<'a> SignalGroup<'a> {
    /// Each trait, with its links and its side in them.
    fn traits(&self) -> IndexMap<TraitKey<'a>, Vec<(&Subject<'a>, Trait)>> {
        let mut traits: IndexMap<_, Vec<_>> = IndexMap::new();
        for link in &self.links {
            for side in Trait::BOTH {
                traits.entry(link.trait_key(side)).or_default().push((link, side));
            }
        }
        traits
    }

    fn variant(&self) -> Option<String> {
        sentences::likeliest_variant(&self.links[0]).map(|(name, _)| name)
    }

    /// Its conclusion and its H4 are those of its weakest link.
    pub fn statement(&self, outline: &Outline<'_>) -> Text {
        let traits = self.traits();
        let hub =
            traits.values().rev().max_by_key(|links| links.len()).expect("a group has traits");
        let least = |link: &Subject<'_>| link.h4().map_or(0.0, |it| it.min);
        let weakest = self.links.iter().min_by(|a, b| least(a).total_cmp(&least(b)));
        let weakest = weakest.expect("a group has links");
        let conclusion =
            self.links.iter().map(Subject::conclusion).fold(Conclusion::Shared, Ord::max);
        let conflict = outline.findings.iter().find(|it| {
            it.comparison.locus == weakest.comparison.locus
                && it.conclusion() == Conclusion::Distinct
                && Trait::BOTH.into_iter().all(|side| traits.contains_key(&it.trait_key(side)))
        });
        let facts = json!({
            "traits": Vec::from_iter(traits.values().map(|links| links[0].0.short_name(links[0].1))),
            "locus": weakest.locus_name(),
            "is_certain": conclusion == Conclusion::Shared,
            "variant": self.variant(),
            // The trait with the most links, and those that move with it and against it.
            "hub": sentences::affected(hub[0].0, hub[0].1),
            "same": partners(hub, Direction::Same),
            "opposite": partners(hub, Direction::Opposite),
            "weakest": weakest.short_names(),
            "h4": weakest.h4_with_range(),
            // Two of its traits that were found to have distinct variants all the same.
            "conflict": conflict.map(Subject::title),
        });
        let sentence = template!("sections/one-signal.md", "statement").fill(&facts).text();
        text![badge(conclusion), " ", sentence]
    }
}

/// The traits that move in one direction with the trait whose links and sides these are.
fn partners(links: &[(&Subject<'_>, Trait)], direction: Direction) -> Vec<String> {
    let mut links = links.to_vec();
    links
        .retain(|(link, _)| sentences::likeliest_variant(link).is_some_and(|it| it.1 == direction));
    // "The risk of A and B" would read as the risk of both.
    links.sort_by_key(|(link, side)| link.names[side.other()].needs_risk());
    links.iter().map(|(link, side)| sentences::affected(link, side.other())).collect()
}

/// A section for each group at a locus whose traits can be stacked in one figure.
pub fn sections(request: &Request<'_>, outline: &Outline<'_>, locus: LocusId) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (group, number) in groups(outline, Some(locus)).into_iter().zip(1..) {
        let detailed = group.links.iter().filter(|it| it.detail.is_some());
        let drawn = Vec::from_iter(detailed.take(MOST_STACKED).copied());
        if drawn.len() < 2 {
            continue;
        }
        let id = format!("one-signal-{}-{number}", locus.0 + 1);
        let facts = json!({
            "id": id,
            "traits": group.traits().len(),
            "variant": group.variant(),
            "links": group.links.len(),
            "drawn": drawn.len(),
        });
        let section = template!("sections/one-signal.md")
            .fill(&facts)
            .place("statement", [Block::paragraph(group.statement(outline))])
            .place("figure", variants::figure(request, &drawn, &id, true));
        blocks.extend(section.blocks());
    }
    blocks
}
