//! The priors and the rule together, ready to be applied to a million comparisons.

use super::prior_box::PriorBox;
use super::{Rule, Sensitivity, effect_search};
use crate::prior::Priors;
use crate::sums::Evidence;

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
