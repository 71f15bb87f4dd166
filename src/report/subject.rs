//! A comparison with the names, the priors, the finding and the detail that a reader needs beside it.

use std::fmt::Display;

use super::document::{Style, Text, slug};
use super::numbers::{percent, with_range};
use super::trait_name::TraitName;
use crate::per_trait::{PerTrait, Trait, name_traits};
use crate::phrases::phrase;
use crate::prior::Prior;
use crate::results::{Comparison, Conclusion, Detail, Finding, Locus, Note, SharedSignal};
use crate::sensitivity::{Choice, Ranged, Sensitivity, Verdict};
use crate::spec::SourceSpec;

/// A trait by the names of its source and its feature, whichever of its signals is compared.
pub type TraitKey<'a> = (&'a str, &'a str);

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub comparison: &'a Comparison,
    pub locus: &'a Locus,
    pub traits: PerTrait<&'a SourceSpec>,
    pub names: PerTrait<TraitName<'a>>,
    pub choice: &'a Choice,
    /// The finding that it is a part of, if that is listed.
    pub finding: Option<&'a Finding>,
    /// Its variants, if they were kept.
    pub detail: Option<&'a Detail>,
    /// Its place among the details, which tells apart two whose names differ only in punctuation.
    pub(super) namesake: Option<usize>,
    pub(super) has_one_pair: bool,
}

impl<'a> Subject<'a> {
    pub fn sensitivity(&self) -> Option<&'a Sensitivity> {
        self.comparison.sensitivity()
    }

    pub fn h4(&self) -> Option<Ranged> {
        self.sensitivity().map(Sensitivity::h4)
    }

    /// `98.1% (range 91.2% to 99.0%)`.
    pub fn h4_with_range(&self) -> Option<String> {
        self.h4().map(|h4| with_range(h4, percent))
    }

    pub fn is(&self, other: &Subject<'_>) -> bool {
        self.comparison.is_same_row(other.comparison)
    }

    pub fn trait_key(&self, side: Trait) -> TraitKey<'a> {
        (&self.traits[side].name, &self.comparison.sides[side].feature)
    }

    /// Whether its finding stands for more comparisons than this one.
    pub fn has_siblings(&self) -> bool {
        self.finding.is_some_and(|finding| finding.comparisons > 1)
    }

    /// Whether this is the comparison that speaks for its finding.
    pub fn speaks(&self) -> bool {
        self.own_finding().is_some()
    }

    fn own_finding(&self) -> Option<&'a Finding> {
        self.finding.filter(|finding| finding.comparison.is_same_row(self.comparison))
    }

    pub fn conclusion(&self) -> Conclusion {
        self.own_finding().map_or_else(|| Conclusion::of(self.comparison), |it| it.conclusion)
    }

    /// The shared variant and its effects, where this speaks for a finding that has them.
    pub fn shared(&self) -> Option<&'a SharedSignal> {
        self.own_finding()?.shared.as_deref()
    }

    /// The id of its section, which also starts the ids of its figures and tables.
    pub fn anchor(&self) -> String {
        let side = |side: Trait| {
            let source = if self.has_one_pair { "" } else { &self.traits[side].name };
            let side = &self.comparison.sides[side];
            let signal = side.signal.map(|signal| signal.to_string()).unwrap_or_default();
            format!("{source} {} {signal}", side.feature)
        };
        let namesake = self.namesake.map(|place| format!("--{place}")).unwrap_or_default();
        slug(&format!("at {} {} {}", self.locus.name, side(Trait::One), side(Trait::Two)))
            + &namesake
    }

    /// The id for one of its figures or tables.
    pub fn id(&self, what: &str) -> String {
        format!("{what}-{}", self.anchor())
    }

    /// The trait's name in full, with its signal if it has one.
    pub fn trait_name(&self, side: Trait) -> String {
        self.names[side].full()
    }

    /// As [`Self::trait_name`], but a finding is about the traits and not about two of their signals.
    pub fn stated_name(&self, side: Trait) -> String {
        if self.speaks() { self.names[side].without_signal().full() } else { self.trait_name(side) }
    }

    /// Enough to tell one of its traits from the other.
    pub fn short_name(&self, side: Trait) -> String {
        let short = self.names[side].short();
        if short == self.names[side.other()].short() {
            return self.names[side].without_signal().full();
        }
        short
    }

    pub fn short_names(&self) -> PerTrait<String> {
        Trait::BOTH.map(|side| self.short_name(side))
    }

    /// `the 2q24 locus`, unless its name says that it is one.
    pub fn locus_name(&self) -> String {
        let name = &self.locus.name;
        if says_locus(name) { name.clone() } else { phrase!("name.locus", name) }
    }

    pub fn title(&self) -> String {
        let [first, second] = Trait::BOTH.map(|side| self.stated_name(side));
        phrase!("name.comparison", first, second)
    }

    /// Whether it passes the rule somewhere although H3 + H4 is small, which noise can do.
    pub fn passes_on_noise(&self) -> bool {
        self.comparison.verdict() != self.comparison.verdict_as_finding()
    }

    /// Whether it has a joint signal, and meets the rule under some prior in the ranges.
    pub fn ever_passes(&self) -> bool {
        self.comparison.verdict_as_finding() > Some(Verdict::Fails)
    }

    /// The priors other than p12 that have a range, by name.
    pub fn other_ranges(&self) -> Vec<(String, &'a Prior)> {
        let priors = self.choice.priors();
        let mut all = vec![("p1".to_owned(), priors.p1()), ("p2".to_owned(), priors.p2())];
        for source in self.traits {
            if let Some(prior) = &source.effect_sd {
                all.push((
                    phrase!("name.effect-sd-in-a-sentence", source = source.family_label()),
                    prior,
                ));
            }
        }
        all.retain(|(_, prior)| prior.range().is_some());
        all
    }

    /// Its own notes, after those of the finding that it speaks for.
    pub fn notes(&self) -> Vec<&'a Note> {
        let of_finding = self.own_finding().map_or(&[][..], |it| &it.notes);
        of_finding.iter().chain(&self.comparison.notes).collect()
    }

    /// A clause of `results.tsv`, with the traits' names in place of their numbers.
    pub fn with_names(&self, clause: &dyn Display) -> String {
        let [first, second] = self.short_names();
        name_traits(&clause.to_string(), [&first, &second])
    }
}

/// A conclusion in its colour, before the sentence that explains it.
pub fn badge(conclusion: Conclusion) -> Text {
    Text::styled(Style::Badge(conclusion.into()), conclusion.in_words())
}

pub fn says_locus(name: &str) -> bool {
    name.to_lowercase().contains("locus")
}

/// Orders by conclusion and then by the evidence for sharing, in which there is no prior.
pub fn best_first(mut subjects: Vec<Subject<'_>>) -> Vec<Subject<'_>> {
    subjects.sort_by(|a, b| {
        let by_interest = || b.comparison.interest().total_cmp(&a.comparison.interest());
        a.conclusion().cmp(&b.conclusion()).then_with(by_interest)
    });
    subjects
}
