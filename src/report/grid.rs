//! The values of p12 that figures, the slider and `sensitivity.tsv` show. No verdict rests on them.

use crate::prior::Prior;
use crate::sensitivity::{Posterior, Sensitivity};

const MANTISSAS: [f64; 6] = [1.0, 1.5, 2.0, 3.0, 5.0, 7.0];
const MOST_STEPS: usize = 72;
/// A tipping point further than this many decades from the range is named but not drawn.
const FURTHEST_TIPPING: f64 = 3.0;

pub struct GridStep {
    pub p12: f64,
    pub posterior: Posterior,
    pub passes: bool,
    pub is_in_range: bool,
}

impl GridStep {
    pub fn new(sensitivity: &Sensitivity, prior: &Prior, p12: f64) -> Self {
        let (posterior, passes) = sensitivity.at_ln_p12(p12.ln());
        let [low, high] = prior.bounds();
        Self { p12, posterior, passes, is_in_range: (low..=high).contains(&p12) }
    }
}

/// log₁₀ of the ends of a prior's axis: about a decade past its range, and past a point `nearby`.
pub fn context(prior: &Prior, nearby: Option<f64>) -> [f64; 2] {
    let [low, high] = prior.bounds().map(f64::log10);
    let is_near = |at: &f64| (low - FURTHEST_TIPPING..high + FURTHEST_TIPPING).contains(at);
    let nearby = nearby.map(f64::log10).filter(is_near).unwrap_or(low);
    [(low - 0.69).min(nearby - 0.2).floor(), (high + 0.69).max(nearby + 0.2).ceil().min(0.0)]
}

pub fn steps(sensitivity: &Sensitivity, prior: &Prior) -> Vec<GridStep> {
    let values = values(prior, sensitivity.tipping_point());
    values.into_iter().map(|p12| GridStep::new(sensitivity, prior, p12)).collect()
}

/// Round numbers across the context, with the declared value and both ends of the range.
pub fn values(prior: &Prior, nearby: Option<f64>) -> Vec<f64> {
    let [first, last] = context(prior, nearby).map(|decade| decade as i32);
    let round: Vec<f64> = (first..last)
        .flat_map(|decade| MANTISSAS.map(|mantissa| (mantissa, decade)))
        .chain([(1.0, last)])
        .filter_map(|(mantissa, decade)| format!("{mantissa}e{decade}").parse().ok())
        .filter(|&p12| p12 > 0.0 && p12 < 1.0)
        .collect();
    let thinned = round.iter().copied().step_by(round.len().div_ceil(MOST_STEPS).max(1));
    let mut values: Vec<f64> = thinned.chain(prior.bounds()).chain([prior.value()]).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

/// The p12 between which the rule is true, with all else at its value. 0 and 1 are open ends.
pub fn passing(sensitivity: &Sensitivity) -> Option<[f64; 2]> {
    let passes = |ln_p12| sensitivity.passes_at_ln_p12(ln_p12);
    let Some(tipping) = sensitivity.tipping_point() else {
        return passes(-1.0).then_some([0.0, 1.0]);
    };
    let (mut inside, mut outside) = (tipping.max(f64::MIN_POSITIVE).ln() + 1e-9, 0.0);
    if !passes(inside) {
        return Some([0.0, tipping]);
    }
    // A rule of several conditions may turn false again further up.
    while !passes(outside) && outside - inside > 1e-9 {
        let middle = f64::midpoint(inside, outside);
        if passes(middle) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    Some([tipping, outside.exp()])
}
