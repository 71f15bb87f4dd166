//! Three or more traits whose pairwise findings run through one signal. No joint posterior is claimed.

use foldhash::HashSet;
use indexmap::IndexMap;
use serde::Serialize;

use super::outline::Outline;
use super::variants;
use crate::ids::LocusId;
use crate::per_trait::Trait;
use crate::report::document::{Block, Style, Text, text};
use crate::report::numbers::{percent, with_range};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::report::{Request, sentences};
use crate::results::{Conclusion, Direction};

/// A figure stacks the traits of at most this many links.
const MOST_STACKED: usize = 5;

/// Comparisons that claim a shared variant, joined by the signals that they have in common.
pub struct SignalGroup<'a> {
    /// The best first.
    pub links: Vec<Subject<'a>>,
    /// Pairs of its traits that were found to have distinct variants all the same.
    conflicts: Vec<String>,
}

/// A trait, by its source and its feature.
type TraitKey<'a> = (&'a str, &'a str);

fn trait_key<'a>(subject: &Subject<'a>, side: Trait) -> TraitKey<'a> {
    (&subject.traits[side].name, &subject.comparison.sides[side].feature)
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
    Trait::BOTH.map(|side| (trait_key(subject, side), subject.names[side].signal))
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

pub fn groups<'a>(outline: &Outline<'a>) -> Vec<SignalGroup<'a>> {
    groups_among(outline, |_| true)
}

fn groups_among<'a>(
    outline: &Outline<'a>,
    is_wanted: impl Fn(LocusId) -> bool,
) -> Vec<SignalGroup<'a>> {
    let claims = outline.findings.iter().filter(|it| it.conclusion().claims_sharing());
    let mut rest: Vec<Subject<'a>> = claims.chain(&outline.further_signals).copied().collect();
    rest.retain(|it| is_wanted(it.comparison.locus));
    let mut groups = Vec::new();
    while !rest.is_empty() {
        let links = gather(rest.remove(0), &mut rest);
        if links.len() > 1 {
            groups.push(SignalGroup::new(links, outline));
        }
    }
    groups.retain(|group| group.traits().len() > 2);
    groups
}

#[derive(Serialize)]
struct GroupFacts {
    traits: Vec<String>,
    locus: String,
    is_certain: bool,
    variant: Option<String>,
    /// The trait with the most links, and those that move with it and against it.
    hub: String,
    same: Vec<String>,
    opposite: Vec<String>,
    weakest: [String; 2],
    h4: Option<String>,
    conflicts: Vec<String>,
}

impl<'a> SignalGroup<'a> {
    fn new(links: Vec<Subject<'a>>, outline: &Outline<'a>) -> Self {
        let mut group = Self { links, conflicts: Vec::new() };
        let traits = group.traits();
        let is_conflict = |it: &&Subject<'_>| {
            it.comparison.locus == group.links[0].comparison.locus
                && it.conclusion() == Conclusion::Distinct
                && Trait::BOTH.into_iter().all(|side| traits.contains_key(&trait_key(it, side)))
        };
        group.conflicts = outline.findings.iter().filter(is_conflict).map(Subject::title).collect();
        group
    }

    /// Each trait, with its links and its side in them.
    fn traits(&self) -> IndexMap<TraitKey<'a>, Vec<(Subject<'a>, Trait)>> {
        let mut traits: IndexMap<_, Vec<_>> = IndexMap::new();
        for link in &self.links {
            for side in Trait::BOTH {
                traits.entry(trait_key(link, side)).or_default().push((*link, side));
            }
        }
        traits
    }

    fn facts(&self) -> GroupFacts {
        let traits = self.traits();
        let hub =
            traits.values().rev().max_by_key(|links| links.len()).expect("a group has traits");
        let moving = |direction: Direction| {
            let has_it = |link: &Subject<'_>| {
                sentences::likeliest_variant(link).is_some_and(|it| it.1 == direction)
            };
            let mut links: Vec<_> = hub.iter().filter(|(link, _)| has_it(link)).collect();
            // "The risk of A and B" would read as the risk of both.
            links.sort_by_key(|(link, side)| link.names[side.other()].needs_risk());
            links.iter().map(|(link, side)| sentences::affected(link, side.other())).collect()
        };
        let h4 = |link: &Subject<'_>| link.sensitivity().map(|it| it.h4());
        let least = |link: &Subject<'_>| h4(link).map_or(0.0, |it| it.min);
        let weakest = self
            .links
            .iter()
            .min_by(|a, b| least(a).total_cmp(&least(b)))
            .expect("a group has links");
        GroupFacts {
            traits: traits.values().map(|links| links[0].0.short_name(links[0].1)).collect(),
            locus: weakest.locus_name(),
            is_certain: self.conclusion() == Conclusion::Shared,
            variant: sentences::likeliest_variant(&self.links[0]).map(|(name, _)| name),
            hub: sentences::affected(&hub[0].0, hub[0].1),
            same: moving(Direction::Same),
            opposite: moving(Direction::Opposite),
            weakest: Trait::BOTH.map(|side| weakest.short_name(side)),
            h4: h4(weakest).map(|it| with_range(it, percent)),
            conflicts: self.conflicts.clone(),
        }
    }

    /// That of its weakest link.
    fn conclusion(&self) -> Conclusion {
        self.links.iter().map(Subject::conclusion).max().unwrap_or(Conclusion::Inconclusive)
    }

    pub fn statement(&self) -> Text {
        let conclusion = self.conclusion();
        let badge = Text::styled(Style::Badge(conclusion.into()), conclusion.in_words());
        text![
            badge,
            " ",
            template!("sections/one-signal.md", "statement").fill(&self.facts()).text()
        ]
    }
}

/// A section for each group at a locus whose traits can be stacked in one figure.
pub fn sections(request: &Request<'_>, outline: &Outline<'_>, locus: LocusId) -> Vec<Block> {
    let section = |(group, number): (SignalGroup<'_>, usize)| {
        let id = format!("one-signal-{}-{number}", locus.0 + 1);
        let drawn: Vec<_> = group
            .links
            .iter()
            .copied()
            .filter(|it| it.detail.is_some())
            .take(MOST_STACKED)
            .collect();
        if drawn.len() < 2 {
            return Vec::new();
        }
        let facts = serde_json::json!({
            "id": id,
            "traits": group.traits().len(),
            "variant": sentences::likeliest_variant(&group.links[0]).map(|(name, _)| name),
            "links": group.links.len(),
            "drawn": drawn.len(),
        });
        let figure = variants::figure(request, &drawn, &id, true);
        let draft = template!("sections/one-signal.md").fill(&facts);
        draft
            .place("statement", [Block::paragraph(group.statement())])
            .place("figure", figure)
            .blocks()
    };
    groups_among(outline, |it| it == locus).into_iter().zip(1..).flat_map(section).collect()
}
