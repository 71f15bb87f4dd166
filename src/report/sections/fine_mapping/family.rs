//! The comparisons of two traits at one locus: one for each pair of signals, and the single-signal one.

use crate::per_trait::Trait;
use crate::report::Request;
use crate::report::subject::Subject;
use crate::results::{Comparison, CredibleSet, Detail, Fit};

pub struct Family<'a> {
    /// The first of them that has a detail, which describes every signal of both traits.
    pub first: Subject<'a>,
    pub detail: &'a Detail,
}

/// One of a family's two traits.
#[derive(Clone, Copy)]
pub struct FamilyTrait<'a> {
    pub family: &'a Family<'a>,
    pub side: Trait,
}

impl<'a> Family<'a> {
    /// `None` when neither trait is fine-mapped.
    pub fn of(request: &Request<'a>, member: &Subject<'_>) -> Option<Self> {
        let mut details = request.results.details.iter();
        let detail = details.find(|it| have_same_traits(&it.comparison, member.comparison))?;
        let is_fine_mapped = detail.traits.iter().any(|it| it.fit.is_some() || !it.sets.is_empty());
        is_fine_mapped.then(|| Self { first: request.subject(&detail.comparison), detail })
    }

    pub fn includes(&self, comparison: &Comparison) -> bool {
        have_same_traits(self.first.comparison, comparison)
    }

    pub fn id(&self, what: &str) -> String {
        self.first.id(what)
    }

    /// A trait's name without any signal.
    pub fn name(&self, side: Trait) -> String {
        self.first.names[side].without_signal().full()
    }
}

impl<'a> FamilyTrait<'a> {
    /// The families' traits, each once however many others it is compared with.
    pub fn distinct(families: &'a [Family<'a>]) -> Vec<Self> {
        let mut traits: Vec<Self> = Vec::new();
        for family in families {
            for side in Trait::BOTH {
                let new = Self { family, side };
                if traits.iter().all(|it| it.source_and_feature() != new.source_and_feature()) {
                    traits.push(new);
                }
            }
        }
        traits
    }

    pub fn name(self) -> String {
        self.family.name(self.side)
    }

    pub fn fit(self) -> Option<&'a Fit> {
        self.family.detail.traits[self.side].fit.as_deref()
    }

    /// Empty if the signals are withheld.
    pub fn sets(self) -> &'a [CredibleSet] {
        if self.fit().is_some_and(|fit| fit.withheld.is_some()) {
            return &[];
        }
        &self.family.detail.traits[self.side].sets
    }

    fn source_and_feature(self) -> (&'a str, &'a str) {
        let first = &self.family.first;
        (&first.traits[self.side].name, &first.comparison.sides[self.side].feature)
    }
}

fn have_same_traits(a: &Comparison, b: &Comparison) -> bool {
    (a.locus, a.pair) == (b.locus, b.pair)
        && Trait::BOTH.into_iter().all(|side| a.sides[side].feature == b.sides[side].feature)
}
