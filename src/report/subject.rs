//! A comparison with the names, the priors, the finding and the detail that a reader needs beside it.

use foldhash::HashSet;

use super::Request;
use super::document::{Style, Text, slug};
use super::trait_name::TraitName;
use crate::per_trait::{PerTrait, Trait, name_traits};
use crate::prior::Prior;
use crate::results::{Comparison, Conclusion, Detail, Finding, Locus, Note, SharedSignal};
use crate::run::selects;
use crate::sensitivity::{Choice, Sensitivity, Verdict};
use crate::spec::{Data, Selector, SourceSpec};

/// Anchors are cut short, so two that agree in this many letters and digits may be the same.
const ANCHOR_LETTERS: usize = 40;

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
    namesake: Option<usize>,
    has_one_pair: bool,
}

impl<'a> Request<'a> {
    pub(super) fn subject(&self, comparison: &'a Comparison) -> Subject<'a> {
        let key = |it: &Comparison| (it.locus, it.pair);
        let findings = &self.results.findings;
        let first = findings.partition_point(|it| key(&it.comparison) < key(comparison));
        let of_the_pair =
            findings[first..].iter().take_while(|it| key(&it.comparison) == key(comparison));
        self.subject_in(comparison, of_the_pair.into_iter().find(|it| it.includes(comparison)))
    }

    /// The comparison that speaks for a finding.
    pub(super) fn subject_of(&self, finding: &'a Finding) -> Subject<'a> {
        self.subject_in(&finding.comparison, Some(finding))
    }

    fn subject_in(&self, comparison: &'a Comparison, finding: Option<&'a Finding>) -> Subject<'a> {
        let (details, traits) = (&self.results.details, self.analysis.traits(comparison.pair));
        let place = details.iter().position(|detail| detail.comparison.is_same_row(comparison));
        let is_namesake = |other: &Detail| {
            self.anchor_letters(&other.comparison).eq(self.anchor_letters(comparison))
        };
        Subject {
            comparison,
            locus: &self.results.loci[comparison.locus],
            traits,
            names: Trait::BOTH.map(|side| {
                let of = &comparison.sides[side];
                TraitName::new(traits[side], of, side, finding, &self.results.genes)
            }),
            choice: &self.analysis.pairs[comparison.pair].choice,
            finding,
            detail: place.map(|place| &details[place]),
            namesake: place.filter(|&place| details[..place].iter().any(is_namesake)),
            has_one_pair: self.analysis.pairs.len() == 1,
        }
    }

    /// The letters and digits of an anchor, without building it.
    fn anchor_letters(&self, comparison: &'a Comparison) -> impl Iterator<Item = u8> {
        let has_one_pair = self.analysis.pairs.len() == 1;
        let sides = self.analysis.traits(comparison.pair).into_iter().zip(&comparison.sides);
        let sides = sides.flat_map(move |(source, side)| {
            let source = if has_one_pair { "" } else { &source.name };
            let signal = side.signal.map(|signal| b'0' + (signal % 10) as u8);
            source.bytes().chain(side.feature.bytes()).chain(signal)
        });
        let all = self.results.loci[comparison.locus].name.bytes().chain(sides);
        all.filter(u8::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).take(ANCHOR_LETTERS)
    }

    /// The listed findings, in the order in which a report gives them.
    pub(super) fn findings(&self) -> Vec<Subject<'a>> {
        let mut all: Vec<_> = self.results.findings.iter().map(|it| self.subject_of(it)).collect();
        sort(&mut all);
        all
    }

    /// The comparisons that have a section, in the order of the page. A narrative may ask for more.
    pub(super) fn detailed(&self) -> Vec<Subject<'a>> {
        let mut all: Vec<_> =
            self.results.details.iter().map(|it| self.subject(&it.comparison)).collect();
        sort(&mut all);
        if all.is_empty() {
            // Published posteriors come without variants.
            let count = self.analysis.details.count;
            let ranked = self.findings().into_iter().enumerate();
            all =
                ranked.filter(|(at, it)| *at < count || self.is_named(it)).map(|it| it.1).collect();
        }
        let best = all.iter().copied().find(Subject::speaks);
        let mut distinct_genes = HashSet::default();
        all.retain(|it| {
            // A cohort's model check matters most where the additive model sees nothing.
            let has_cohort = it.traits.iter().any(|source| matches!(source.data, Data::Cohort(_)));
            // Without variants or a claim, a section would only repeat the table's row.
            let has_more = it.detail.is_some() || it.conclusion().claims_sharing();
            let has_signal = has_more && it.conclusion() != Conclusion::NoSignal;
            // One tissue is enough to show that a gene has a causal variant of its own.
            let traits = Trait::BOTH.map(|side| match it.names[side].id {
                Some(id) => (&it.traits[side].key, id),
                None => (&it.traits[side].name, &*it.comparison.sides[side].feature),
            });
            let is_repeat = it.speaks()
                && it.conclusion() == Conclusion::Distinct
                && !distinct_genes.insert((it.comparison.locus, traits));
            self.is_named(it) || (it.speaks() && !is_repeat && (has_signal || has_cohort))
        });
        if all.is_empty() {
            all.extend(best);
        }
        all.sort_by_key(|it| it.comparison.locus);
        all
    }

    /// Whether the spec's `details` names it.
    pub(super) fn is_named(&self, subject: &Subject<'_>) -> bool {
        self.analysis.details.named.iter().any(|(selector, _)| self.names(selector, subject))
    }

    pub(super) fn names(&self, selector: &Selector, subject: &Subject<'_>) -> bool {
        let Subject { locus, comparison, .. } = subject;
        subject.finding.is_some_and(|it| selects(selector, self.analysis, locus, it, comparison))
    }

    /// The label of the source on this side, if it is the same in every pair.
    pub(super) fn side_label(&self, side: Trait) -> Option<&'a str> {
        let mut sources =
            self.analysis.pairs.iter().map(|it| &self.analysis.sources[it.sources[side]]);
        let first = sources.next()?;
        sources.all(|it| it.key == first.key).then(|| first.family_label())
    }
}

impl<'a> Subject<'a> {
    pub fn sensitivity(&self) -> Option<&'a Sensitivity> {
        self.comparison.sensitivity()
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

    /// `the 2q24 locus`, unless its name says that it is one.
    pub fn locus_name(&self) -> String {
        let name = &self.locus.name;
        if says_locus(name) { name.clone() } else { format!("the {name} locus") }
    }

    pub fn title(&self) -> String {
        format!("{} and {}", self.stated_name(Trait::One), self.stated_name(Trait::Two))
    }

    /// Whether it passes the rule somewhere although H3 + H4 is small, which noise can do.
    pub fn passes_on_noise(&self) -> bool {
        self.sensitivity()
            .is_some_and(|it| it.verdict() != Verdict::Fails && !it.has_joint_signal())
    }

    /// The verdict whose colour it takes. Passing on noise never gets the colour of a finding.
    pub fn tone(&self) -> &'static str {
        if self.passes_on_noise() { "fails" } else { self.comparison.verdict_word() }
    }

    /// Its conclusion, in that conclusion's colour.
    pub fn badge(&self) -> Text {
        let conclusion = self.conclusion();
        Text::styled(Style::Badge(conclusion.into()), conclusion.in_words())
    }

    /// 0 if the rule holds, 1 if that depends on the prior, 2 if it fails, and 3 if it is withheld.
    pub fn rank(&self) -> usize {
        match self.sensitivity().map(Sensitivity::verdict_as_finding) {
            Some(Verdict::Holds) => 0,
            Some(Verdict::PriorSensitive) => 1,
            Some(Verdict::Fails) => 2,
            None => 3,
        }
    }

    /// The priors other than p12 that have a range, by name.
    pub fn other_ranges(&self) -> Vec<(String, &'a Prior)> {
        let priors = self.choice.priors();
        let mut all = vec![("p1".to_owned(), priors.p1()), ("p2".to_owned(), priors.p2())];
        for source in self.traits {
            if let Some(prior) = &source.effect_sd {
                all.push((format!("the effect_sd of {}", source.family_label()), prior));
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
    pub fn with_names(&self, clause: &impl ToString) -> String {
        let [first, second] = Trait::BOTH.map(|side| self.short_name(side));
        name_traits(&clause.to_string(), [&first, &second])
    }
}

pub fn says_locus(name: &str) -> bool {
    name.to_lowercase().contains("locus")
}

/// Orders by conclusion and then by the evidence for sharing, in which there is no prior.
pub fn sort(subjects: &mut [Subject<'_>]) {
    subjects.sort_by(|a, b| {
        let by_interest = || b.comparison.interest().total_cmp(&a.comparison.interest());
        a.conclusion().cmp(&b.conclusion()).then_with(by_interest)
    });
}
