//! One trait of a finding that has fine-mapped signals.

use crate::per_trait::Trait;
use crate::report::subject::Subject;
use crate::results::{CredibleSet, Detail, Fit};

#[derive(Clone, Copy)]
pub struct MappedTrait<'a> {
    /// The finding's first comparison that has a detail. That describes every signal of both traits.
    pub subject: Subject<'a>,
    pub detail: &'a Detail,
    pub side: Trait,
}

impl<'a> MappedTrait<'a> {
    /// Without any signal.
    pub fn name(&self) -> String {
        self.subject.names[self.side].without_signal().full()
    }

    pub fn fit(&self) -> Option<&'a Fit> {
        self.detail.traits[self.side].fit.as_deref()
    }

    /// Empty if the signals are withheld.
    pub fn sets(&self) -> &'a [CredibleSet] {
        if self.fit().is_some_and(|fit| fit.withheld.is_some()) {
            return &[];
        }
        &self.detail.traits[self.side].sets
    }
}
