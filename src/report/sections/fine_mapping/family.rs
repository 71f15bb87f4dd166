//! The comparisons of two traits at one locus: one for each pair of signals, and the single-signal one.

use crate::per_trait::Trait;
use crate::report::Request;
use crate::report::subject::Subject;
use crate::results::{Comparison, Detail, Fit};

pub struct Family<'a> {
    /// The first of them that has a section. Its detail describes every signal of both traits.
    pub first: Subject<'a>,
    pub detail: &'a Detail,
}

impl<'a> Family<'a> {
    /// `None` when neither trait is fine-mapped.
    pub fn of(request: &Request<'a>, member: &Subject<'_>) -> Option<Self> {
        let mut details = request.results.details.iter();
        let detail = details.find(|it| are_kin(&it.comparison, member.comparison))?;
        let is_fine_mapped = detail.traits.iter().any(|it| it.fit.is_some() || !it.sets.is_empty());
        is_fine_mapped.then(|| Self { first: request.subject(&detail.comparison), detail })
    }

    pub fn includes(&self, comparison: &Comparison) -> bool {
        are_kin(self.first.comparison, comparison)
    }

    pub fn id(&self, what: &str) -> String {
        self.first.id(what)
    }

    /// A trait's name without any signal.
    pub fn name(&self, side: Trait) -> String {
        match (&self.first.traits[side].label, &*self.first.comparison.sides[side].feature) {
            (label, "") => label.clone(),
            (label, feature) => format!("{label} ({feature})"),
        }
    }

    pub fn fit(&self, side: Trait) -> Option<&'a Fit> {
        self.detail.traits[side].fit.as_deref()
    }

    /// Whether the trait has signals, and they are believed.
    pub fn has_sets(&self, side: Trait) -> bool {
        !self.detail.traits[side].sets.is_empty()
            && self.fit(side).is_none_or(|fit| fit.withheld.is_none())
    }
}

fn are_kin(a: &Comparison, b: &Comparison) -> bool {
    (a.locus, a.pair) == (b.locus, b.pair)
        && Trait::BOTH.into_iter().all(|side| a.sides[side].feature == b.sides[side].feature)
}
