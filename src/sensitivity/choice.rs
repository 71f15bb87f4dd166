//! The priors and the rule together, ready to be applied to a million comparisons.

use super::effect_search::EffectSearch;
use super::prior_box::PriorBox;
use super::{EffectExtremes, Rule, Sensitivity, Verdict, verdict};
use crate::prior::Priors;
use crate::sums::{Evidence, EvidenceSurface};

/// Priors and a rule: the spec's, a pair's own, or an earlier one from the ledger.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    priors: Priors,
    rule: Rule,
    in_logs: PriorBox,
}

impl Choice {
    pub fn new(priors: Priors, rule: Rule) -> Self {
        Self { in_logs: PriorBox::new(&priors), priors, rule }
    }

    pub fn priors(&self) -> &Priors {
        &self.priors
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn weigh(&self, evidence: Evidence) -> Sensitivity {
        Sensitivity::in_box(evidence, self.in_logs, &self.rule)
    }

    /// The verdict of [`Self::weigh`], without the rest.
    pub fn verdict(&self, evidence: &Evidence) -> Verdict {
        verdict::of(evidence, &self.in_logs, &self.rule)
    }

    /// The verdict over the ranges of `effect_sd` too.
    pub fn verdict_on(&self, surface: &EvidenceSurface<'_>) -> Verdict {
        EffectSearch::new(surface, &self.in_logs).verdict(&self.rule)
    }

    /// `None` if neither trait's Bayes factors have a range.
    pub fn extremes_on(&self, surface: &EvidenceSurface<'_>) -> Option<EffectExtremes> {
        let search = EffectSearch::new(surface, &self.in_logs);
        (surface.node_count() > 1).then(|| search.extremes(&self.rule))
    }
}
