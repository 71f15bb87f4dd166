use fastrand::Rng;

use super::*;
use crate::ids::LocusId;
use crate::prior::Prior;
use crate::sums::Evidence;

const TRUTH: [f64; 3] = [4e-3, 8e-3, 2e-3];
/// The variance of a causal variant's z score, less that of noise.
const EFFECT_VARIANCE: f64 = 25.0;

fn declared(p1: f64) -> Priors {
    let prior = |value| Prior::new(value, "Declared for this test.").unwrap();
    Priors::new(prior(p1), prior(1e-4), prior(1e-5).with_range(1e-6, 1e-4).unwrap()).unwrap()
}

fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

/// One locus of 20 to 80 independent variants, drawn from the five-hypothesis model.
fn simulate(rng: &mut Rng, locus: usize, [p1, p2, p12]: [f64; 3]) -> Sample {
    let variants = rng.usize(20..=80);
    let m = variants as f64;
    let weights = [1.0, m * p1, m * p2, m * (m - 1.0) * p1 * p2, m * p12];
    let mut left = rng.f64() * weights.iter().sum::<f64>();
    let hypothesis = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    let causal = [[None; 2], [Some(0), None], [None, Some(0)], [Some(0), Some(1)], [Some(0); 2]];
    let [first, second] = causal[hypothesis.unwrap()].map(|causal| {
        let shrinkage = EFFECT_VARIANCE / (1.0 + EFFECT_VARIANCE);
        let ln_factor = |variant| {
            let variance = if causal == Some(variant) { 1.0 + EFFECT_VARIANCE } else { 1.0 };
            0.5 * ((1.0 - shrinkage).ln() + shrinkage * variance * normal(rng).powi(2))
        };
        (0..variants).map(ln_factor).collect::<Vec<_>>()
    });
    let evidence = Evidence::from_ln_bayes_factors(&first, &second).unwrap();
    Sample { locus: LocusId(locus), evidence, known_associated: [false; 2] }
}

fn study(seed: u64, truth: [f64; 3]) -> impl Iterator<Item = Sample> {
    let mut rng = Rng::with_seed(seed);
    (0..).map(move |locus| simulate(&mut rng, locus, truth))
}

fn each(calibration: &Calibration) -> [&Prior; 3] {
    let priors = calibration.priors();
    [priors.p1(), priors.p2(), priors.p12()]
}

fn error_factor(prior: &Prior, truth: f64) -> f64 {
    (prior.value() / truth).ln().abs().exp()
}

/// The book's figures are this test's output, with `--nocapture`.
#[test]
fn intervals_cover_the_truth_in_95_of_100_studies() {
    let (mut covered, mut close, mut worst) = ([0; 3], [0; 3], [1.0_f64; 3]);
    for seed in 0..100 {
        let found =
            estimate(study(seed, TRUTH).take(2_000).collect(), &declared(1e-4), None).unwrap();
        for (k, prior) in each(&found).into_iter().enumerate() {
            let [low, high] = prior.bounds();
            covered[k] += usize::from((low..=high).contains(&TRUTH[k]));
            close[k] += usize::from(error_factor(prior, TRUTH[k]) < 1.5);
            worst[k] = worst[k].max(error_factor(prior, TRUTH[k]));
        }
    }
    println!("of 100: covered {covered:?}, within 1.5 {close:?}; worst factors {worst:.2?}");
    assert!(covered.iter().all(|count| (90..=99).contains(count)), "{covered:?}");
    assert!(close.iter().all(|&count| count >= 90), "{close:?}");
}

#[test]
fn the_estimate_maximises_the_stated_likelihood() {
    let samples: Vec<Sample> = study(1, TRUTH).take(2_000).collect();
    let height = |[p1, p2, p12]: [f64; 3]| -> f64 {
        let term = |sample: &Sample| {
            let [l1, l2, l3, l4] = sample.evidence.ln_sums().map(f64::exp);
            let m = sample.evidence.variants() as f64;
            (1.0 + p1 * l1 + p2 * l2 + p1 * p2 * l3 + p12 * l4).ln()
                - (1.0 + m * p1 + m * p2 + m * (m - 1.0) * p1 * p2 + m * p12).ln()
        };
        samples.iter().map(term).sum()
    };
    let best = fit(&samples, &declared(1e-4)).unwrap().estimates.map(|it| it.unwrap().value);
    for (k, factor) in (0..3).flat_map(|k| [(k, 0.999), (k, 1.001)]) {
        let mut nearby = best;
        nearby[k] *= factor;
        assert!(height(nearby) < height(best));
    }
}

#[test]
fn loci_chosen_for_trait_1_keep_p1_and_recover_the_others() {
    let is_significant = |sample: &Sample| sample.evidence.ln_sums()[0] > 12.0;
    let samples = study(2, TRUTH).filter(is_significant).take(2_000).collect();
    let found = estimate(samples, &declared(TRUTH[0]), None).unwrap();
    assert_eq!(found.is_estimated(), [false, true, true]);
    let [p1, p2, p12] = each(&found);
    assert_eq!(p1, declared(TRUTH[0]).p1());
    assert!(error_factor(p2, TRUTH[1]) < 1.2 && error_factor(p12, TRUTH[2]) < 1.2, "{found}");
    assert!(p12.justification().contains("p1 is kept as declared"));
}

#[test]
fn few_loci_and_no_sharing_are_refused() {
    let refusal = |truth, loci| {
        let samples = study(3, truth).take(loci).collect();
        estimate(samples, &declared(1e-4), None).unwrap_err().cause().to_owned()
    };
    assert!(refusal(TRUTH, 30).contains("it takes 10"));
    assert!(refusal([1e-9; 3], 2_000).contains("it takes 10"));
    assert!(refusal([1e-2, 1e-2, 1e-12], 500).contains("p12 reaches zero"));
}
