//! The search over `effect_sd`, against a grid of 1,000 steps.

use super::{Choice, Rule};
use crate::bayes::EffectModel;
use crate::bayes::approximate::Approximate;
use crate::prior::{Prior, Priors};
use crate::sums::{Evidence, EvidenceSurface, FactorCurves, NodeSpacing};

/// Strong variants whose standard errors differ, so that the lead changes with `effect_sd`.
fn rivals(random: &mut fastrand::Rng) -> Approximate {
    let peak = 4.0 + 26.0 * random.f64();
    let z = (0..6).map(|_| peak * (1.0 - 0.4 * random.f64())).collect();
    Approximate { z, variance: (0..6).map(|_| (0.1 + 0.2 * random.f64()).powi(2)).collect() }
}

/// How far the search falls short of the fine grid, at the worse end of log₁₀(H4/H3).
fn shortfall(seed: u64) -> f64 {
    let prior = |value| Prior::new(value, "For this test.").unwrap();
    let priors = Priors::new(prior(1e-4), prior(1e-4), prior(1e-5).with_range(1e-6, 1e-4).unwrap());
    let choice = Choice::new(priors.unwrap(), Rule::default());
    let mut random = fastrand::Rng::with_seed(seed);
    let (first, second) = (rivals(&mut random), rivals(&mut random));

    let (mut lowest, mut highest) = (f64::INFINITY, f64::NEG_INFINITY);
    for step in 0..=1000 {
        let effect_sd = 0.05 * 10_f64.powf(f64::from(step) / 1000.0);
        let factors = [first.ln_bayes_factors(effect_sd), second.ln_bayes_factors(0.05)];
        let evidence = Evidence::from_ln_bayes_factors(&factors[0], &factors[1]).unwrap();
        let odds = choice.weigh(evidence).log10_odds();
        (lowest, highest) = (lowest.min(odds.min), highest.max(odds.max));
    }

    let [first, second] = [(first, 0.5), (second, 0.05)].map(|(model, top)| {
        let spacing = NodeSpacing::new([0.05, top]);
        [FactorCurves::new(spacing, Box::new(move |effect_sd| model.with_derivatives(effect_sd)))]
    });
    let mut found = [f64::NAN; 2];
    EvidenceSurface::visit_all([&first, &second], &mut |_, surface| {
        found = choice.extremes_on(surface).unwrap().log10_odds;
    });
    (found[0] - lowest).max(highest - found[1])
}

#[test]
fn narrow_peaks_between_the_nodes_are_found() {
    // The last two have their peak where a steep slope levels off.
    for seed in [0, 1, 2, 293, 1771] {
        assert!((-1e-3..1e-6).contains(&shortfall(seed)), "seed {seed}: {}", shortfall(seed));
    }
}
