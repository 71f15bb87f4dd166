//! Credible sets, and which of them are tight enough to count as signals.

use serde::{Deserialize, Serialize};

use super::Scores;
use super::effect::SingleEffect;
use crate::bayes::credible_set;
use crate::numeric::{Submatrix, add_multiple};

/// A set with two variants less correlated than this locates nothing.
const LEAST_PURITY: f64 = 0.5;
/// Members of a set whose correlations are computed at once.
const TILE: usize = 256;
/// Even the lead of another signal is taken to have this much variance of its own.
const LEAST_OWN_VARIANCE: f64 = 0.01;

/// An effect with a credible set.
#[derive(Serialize, Deserialize)]
pub struct Signal {
    /// The effect's number in the fit, from 1.
    pub number: u16,
    /// For every variant, given the other effects: susieR's `lbf_variable`.
    pub ln_bayes_factors: Vec<f64>,
    /// The credible set, the most probable variant first.
    pub members: Vec<usize>,
    /// The smallest |r| between two members.
    pub purity: f64,
    /// Each variant's effect given the other effects, in units of its marginal standard error.
    pub own_effects: Vec<f64>,
    /// The standard errors of those, in the same units.
    pub own_errors: Vec<f64>,
}

/// `effects` are those present in a fit, each with its number.
pub(super) fn signals(
    effects: &[(u16, &SingleEffect)],
    ld: Submatrix<'_>,
    scores: &Scores,
) -> Vec<Signal> {
    let mut signals: Vec<Signal> = Vec::new();
    // Each signal's lead, and every variant's r with it.
    let mut leads: Vec<(usize, Vec<f64>)> = Vec::new();
    for &(number, effect) in effects {
        let members = credible_set(&effect.shares);
        let is_repeat = |earlier: &Signal| {
            earlier.members.len() == members.len()
                && members.iter().all(|member| earlier.members.contains(member))
        };
        let Some(&lead) = members.first() else { continue };
        let lead_correlations = ld.column(lead);
        let is_near_lead = |&member: &usize| lead_correlations[member].abs() >= LEAST_PURITY;
        if !members.iter().all(is_near_lead) || signals.iter().any(is_repeat) {
            continue;
        }
        let Some(purity) = purity(&members, ld) else { continue };
        leads.push((lead, lead_correlations));
        signals.push(Signal {
            number,
            ln_bayes_factors: effect.ln_bayes_factors.clone(),
            members,
            purity,
            own_effects: (0..ld.size()).map(|at| effect.z[at] * scores.unshrinking(at)).collect(),
            own_errors: effect.variances.iter().map(|variance| variance.sqrt()).collect(),
        });
    }
    for (index, signal) in signals.iter_mut().enumerate() {
        let unexplained = unexplained_by_other_leads(&leads, index);
        for (error, share) in signal.own_errors.iter_mut().zip(unexplained) {
            *error /= share.max(LEAST_OWN_VARIANCE).sqrt();
        }
    }
    signals
}

/// `None` for an impure set. Every pair counts, where susieR samples 100 members at random.
fn purity(members: &[usize], ld: Submatrix<'_>) -> Option<f64> {
    let mut least: f64 = 1.0;
    for (index, rows) in members.chunks(TILE).enumerate() {
        for columns in members.chunks(TILE).skip(index) {
            for column in ld.block(rows, columns).col_iter() {
                least = column.iter().fold(least, |least, r| least.min(r.abs()));
            }
            if least < LEAST_PURITY {
                return None;
            }
        }
    }
    Some(least)
}

/// Each variant's 1 − R² on the leads of all signals but one. In a joint regression on those
/// leads, the variance of the variant's effect is divided by it.
fn unexplained_by_other_leads(leads: &[(usize, Vec<f64>)], own: usize) -> Vec<f64> {
    let mut unexplained = vec![1.0; leads[own].1.len()];
    // Columns of the Cholesky factor of the LD, pivoted on the other leads.
    let mut factor: Vec<Vec<f64>> = Vec::new();
    for (index, &(lead, ref correlations)) in leads.iter().enumerate() {
        if index == own || unexplained[lead] < LEAST_OWN_VARIANCE {
            continue;
        }
        let mut column = correlations.clone();
        for earlier in &factor {
            add_multiple(&mut column, -earlier[lead], earlier);
        }
        let length = unexplained[lead].sqrt();
        for (entry, share) in column.iter_mut().zip(&mut unexplained) {
            *entry /= length;
            *share -= *entry * *entry;
        }
        factor.push(column);
    }
    unexplained
}
