//! The priors and the rule together, ready to be applied to a million comparisons.

use super::prior_box::PriorBox;
use super::{
    EffectExtremes, Posterior, Rule, Sensitivity, Verdict, effect_search, surface_search, verdict,
};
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
        let window = self.rule.window(evidence, &Posterior::new(evidence, self.in_logs.values()));
        verdict::decide(evidence, &self.in_logs, &self.rule, window)
    }

    /// `None` if the search on the surface did not settle.
    pub fn verdict_on(&self, surface: &EvidenceSurface<'_>) -> Option<Verdict> {
        surface_search::verdict(surface, self.in_logs, &self.rule)
    }

    /// `None` if the search on the surface did not settle.
    pub fn extremes_on(&self, surface: &EvidenceSurface<'_>) -> Option<EffectExtremes> {
        surface_search::extremes(surface, self.in_logs, &self.rule)
    }

    /// As [`Self::weigh`], where `evidence_at` depends on each trait's `effect_sd` within `bounds`.
    pub fn weigh_over_effect_sds(
        &self,
        declared: Evidence,
        bounds: [[f64; 2]; 2],
        evidence_at: impl FnMut([f64; 2]) -> Evidence,
    ) -> Sensitivity {
        effect_search::widen(self.weigh(declared), &self.rule, bounds, evidence_at)
    }
}
