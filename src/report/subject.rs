//! A comparison with the names, the priors and the detail that a reader needs beside it.

use super::Request;
use super::document::{Style, Text, slug};
use crate::per_trait::Trait;
use crate::prior::Prior;
use crate::results::{Comparison, Detail, Locus, Note};
use crate::sensitivity::{Choice, Sensitivity, Verdict};
use crate::spec::SourceSpec;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub comparison: &'a Comparison,
    pub locus: &'a Locus,
    pub traits: [&'a SourceSpec; 2],
    pub choice: &'a Choice,
    /// Present when it has a section of its own.
    pub detail: Option<&'a Detail>,
    /// Its place among the details, which tells apart two whose names differ only in punctuation.
    namesake: Option<usize>,
    has_one_pair: bool,
}

impl<'a> Request<'a> {
    pub(super) fn subject(&self, comparison: &'a Comparison) -> Subject<'a> {
        let details = &self.results.details;
        let place = details.iter().position(|detail| detail.comparison.is_same_row(comparison));
        let mut subject = self.undetailed(comparison);
        if let Some(place) = place {
            let anchor = subject.anchor();
            let is_namesake =
                |other: &Detail| self.undetailed(&other.comparison).anchor() == anchor;
            subject.namesake = details[..place].iter().any(is_namesake).then_some(place);
            subject.detail = Some(&details[place]);
        }
        subject
    }

    fn undetailed(&self, comparison: &'a Comparison) -> Subject<'a> {
        Subject {
            comparison,
            locus: &self.results.loci[comparison.locus],
            traits: self.analysis.traits(comparison.pair),
            choice: &self.analysis.pairs[comparison.pair].choice,
            detail: None,
            namesake: None,
            has_one_pair: self.analysis.pairs.len() == 1,
        }
    }

    /// The comparisons that have a section, in spec order.
    pub(super) fn detailed(&self) -> Vec<Subject<'a>> {
        self.results.details.iter().map(|detail| self.subject(&detail.comparison)).collect()
    }
}

impl<'a> Subject<'a> {
    pub fn sensitivity(&self) -> Option<&'a Sensitivity> {
        self.comparison.sensitivity()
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

    /// The source's label, with the feature and the signal where there are any.
    pub fn trait_name(&self, side: Trait) -> String {
        let [label, feature, signal] = self.name_parts(side);
        match [feature, signal].join(", ").trim_matches([',', ' ']) {
            "" => label,
            rest => format!("{label} ({rest})"),
        }
    }

    fn name_parts(&self, side: Trait) -> [String; 3] {
        let of = &self.comparison.sides[side];
        let signal = of.signal.map(|signal| format!("signal {signal}")).unwrap_or_default();
        [self.traits[side].label.clone(), of.feature.to_string(), signal]
    }

    /// `the 2q24 locus`, unless its name says that it is one.
    pub fn locus_name(&self) -> String {
        let name = &self.locus.name;
        if says_locus(name) { name.clone() } else { format!("the {name} locus") }
    }

    pub fn title(&self) -> String {
        format!("{} and {}", self.trait_name(Trait::One), self.trait_name(Trait::Two))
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

    pub fn badge(&self) -> Text {
        Text::styled(Style::Badge(self.tone()), self.comparison.verdict_word())
    }

    /// Its place in a table: results first, and withheld ones last.
    pub fn rank(&self) -> usize {
        ["holds", "prior-sensitive", "fails"]
            .iter()
            .position(|&tone| tone == self.tone())
            .unwrap_or(3)
    }

    /// The priors other than p12 that have a range, by name.
    pub fn other_ranges(&self) -> Vec<(String, &'a Prior)> {
        let priors = self.choice.priors();
        let weights =
            [("p1", priors.p1()), ("p2", priors.p2())].map(|(name, it)| (name.to_owned(), it));
        let effect_sds = Trait::BOTH.into_iter().filter_map(|side| {
            Some((
                format!("trait {}'s effect_sd", side.number()),
                self.traits[side].effect_sd.as_ref()?,
            ))
        });
        weights.into_iter().chain(effect_sds).filter(|(_, prior)| prior.range().is_some()).collect()
    }

    /// Who lacks a signal, when H4 rests on the prior for that reason.
    pub fn without_signal(&self) -> Option<String> {
        match Trait::BOTH.map(|side| self.notes().contains(&Note::RestsOnPrior { side })) {
            [false, false] => None,
            [true, true] => Some("neither trait has a signal".to_owned()),
            [true, false] => Some(format!("{} has no signal", self.trait_name(Trait::One))),
            [false, true] => Some(format!("{} has no signal", self.trait_name(Trait::Two))),
        }
    }

    pub fn notes(&self) -> &'a [Note] {
        &self.comparison.notes
    }
}

pub fn says_locus(name: &str) -> bool {
    name.to_lowercase().contains("locus")
}

/// Orders by verdict and then by the evidence for sharing, in which there is no prior.
pub fn sort(subjects: &mut [Subject<'_>]) {
    subjects.sort_by(|a, b| {
        a.rank().cmp(&b.rank()).then(b.comparison.interest().total_cmp(&a.comparison.interest()))
    });
}

/// For each subject, only the parts of its name that tell it from the others.
pub fn short_names(subjects: &[Subject<'_>]) -> Vec<String> {
    let parts = |subject: &Subject<'_>| {
        [
            vec![subject.locus.name.clone()],
            subject.name_parts(Trait::One).to_vec(),
            subject.name_parts(Trait::Two).to_vec(),
        ]
    };
    let all: Vec<_> = subjects.iter().map(parts).collect();
    let varies =
        |group: usize, part: usize| all.iter().any(|name| name[group][part] != all[0][group][part]);
    let kept: Vec<Vec<usize>> = [1, 3, 3]
        .iter()
        .enumerate()
        .map(|(group, &n)| (0..n).filter(|&part| varies(group, part)).collect())
        .collect();
    let join = |parts: Vec<String>, with: &str| {
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(with)
    };
    let shorten = |(subject, name): (&Subject<'_>, &[Vec<String>; 3])| {
        let [locus, first, second] = [0, 1, 2].map(|group| {
            join(kept[group].iter().map(|&part| name[group][part].clone()).collect(), " ")
        });
        let short = join(vec![locus, join(vec![first, second], " × ")], ": ");
        let has_signals = kept[1..].iter().any(|parts| parts.contains(&2));
        if has_signals && subject.comparison.sides.iter().all(|side| side.signal.is_none()) {
            return join(vec![short, "single-signal model".to_owned()], ", ");
        }
        let features = join(vec![name[1][1].clone(), name[2][1].clone()], " × ");
        [short, features]
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or_else(|| subject.title())
    };
    subjects.iter().zip(&all).map(shorten).collect()
}
