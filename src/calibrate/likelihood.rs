//! The marginal likelihood of the priors, Σ ln[ΣW / Σ prior weights], and its maximum.

use crate::numeric::solve_for;
use crate::per_trait::PerTrait;
use crate::sensitivity::LnPriors;
use crate::sums::Evidence;

/// Where the search for each ln prior stops. An estimate that gets there is no estimate.
pub const BOUNDS: [f64; 2] = [-32.0, -0.01];
const MOST_STEPS: usize = 200;
const LONGEST_STEP: f64 = 1.0;
/// Newton's method squares its error, so a last step this short leaves none that is printed.
const LAST_STEP: f64 = 2e-3;

/// One comparison: for H0 to H4, the summed evidence and the number of configurations.
#[derive(Clone, Copy)]
pub struct Observation {
    /// Divided by the largest, which moves the log likelihood by a constant.
    sums: [f64; 5],
    configurations: [f64; 5],
}

impl Observation {
    /// Hypotheses in which a trait that is `known_associated` has no causal variant are left out.
    /// `None` if the data rule out all the others.
    pub fn new(evidence: &Evidence, known_associated: PerTrait<bool>) -> Option<Self> {
        let ([first, second], m) = (known_associated, evidence.variants() as f64);
        let is_possible = [!first && !second, !second, !first, true, true];
        let [l1, l2, l3, l4] = evidence.ln_sums();
        let only_possible = |values: [f64; 5], otherwise: f64| {
            std::array::from_fn(|k| if is_possible[k] { values[k] } else { otherwise })
        };
        let ln_sums: [f64; 5] = only_possible([0.0, l1, l2, l3, l4], f64::NEG_INFINITY);
        let top = ln_sums.into_iter().fold(f64::NEG_INFINITY, f64::max);
        top.is_finite().then(|| Self {
            sums: ln_sums.map(|ln| (ln - top).exp()),
            configurations: only_possible([1.0, m, m, m * (m - 1.0), m], 0.0),
        })
    }
}

/// The priors that maximise the likelihood, when each locus counts as many `times` as it was drawn.
/// Those that are not `free` stay at `start`.
pub fn maximise(
    loci: &[Vec<Observation>],
    times: &[f64],
    start: LnPriors,
    free: [bool; 3],
) -> LnPriors {
    let (mut at, mut here) = (start, Likelihood::at(loci, times, start));
    for _ in 0..MOST_STEPS {
        let may_move = |k: usize| {
            free[k] && if here.slope(k) < 0.0 { at[k] > BOUNDS[0] } else { at[k] < BOUNDS[1] }
        };
        let moving: Vec<usize> = (0..3).filter(|&k| may_move(k)).collect();
        // Where the surface is not concave, Newton's step gives way to shorter ones, down to EM's.
        let Some(step) = [1.0, 0.99, 0.9, 0.0].into_iter().find_map(|it| here.step(&moving, it))
        else {
            break;
        };
        let length = step.iter().fold(0.0_f64, |longest, it| longest.max(it.abs()));
        let mut scale = (LONGEST_STEP / length).min(1.0);
        loop {
            let next = [0, 1, 2].map(|k| {
                if free[k] { (at[k] + scale * step[k]).clamp(BOUNDS[0], BOUNDS[1]) } else { at[k] }
            });
            if scale * length < LAST_STEP {
                return next;
            }
            let there = Likelihood::at(loci, times, next);
            if there.height >= here.height {
                (at, here) = (next, there);
                break;
            }
            scale /= 2.0;
        }
    }
    at
}

/// The log likelihood at a point, and what its derivatives are made of.
struct Likelihood {
    height: f64,
    posterior: Moments,
    prior: Moments,
}

/// Summed over comparisons, the mean and covariance of the powers of p1, p2 and p12 in a weight.
#[derive(Default)]
struct Moments {
    mean: [f64; 3],
    /// The lower triangle.
    covariance: [[f64; 3]; 3],
}

impl Moments {
    /// Adds the distribution over H0 to H4 with these weights, and returns their sum.
    #[inline]
    fn add(&mut self, factors: &[f64; 5], [p1, p2, p12]: [f64; 3], times: f64) -> f64 {
        let (w1, w2) = (factors[1] * p1, factors[2] * p2);
        let (w3, w4) = (factors[3] * p1 * p2, factors[4] * p12);
        let total = factors[0] + w1 + w2 + w3 + w4;
        let share = 1.0 / total;
        let (a, b, c) = ((w1 + w3) * share, (w2 + w3) * share, w4 * share);
        self.mean[0] += times * a;
        self.mean[1] += times * b;
        self.mean[2] += times * c;
        self.covariance[0][0] += times * a * (1.0 - a);
        self.covariance[1][1] += times * b * (1.0 - b);
        self.covariance[2][2] += times * c * (1.0 - c);
        self.covariance[1][0] += times * (w3 * share - a * b);
        self.covariance[2][0] -= times * a * c;
        self.covariance[2][1] -= times * b * c;
        total
    }
}

impl Likelihood {
    fn at(loci: &[Vec<Observation>], times: &[f64], ln_priors: LnPriors) -> Self {
        let priors = ln_priors.map(f64::exp);
        let (mut height, mut posterior, mut prior) = (0.0, Moments::default(), Moments::default());
        for (observations, &times) in loci.iter().zip(times).filter(|(_, times)| **times > 0.0) {
            for observation in observations {
                let evidence = posterior.add(&observation.sums, priors, times);
                let normaliser = prior.add(&observation.configurations, priors, times);
                height += times * (evidence / normaliser).ln();
            }
        }
        Self { height, posterior, prior }
    }

    fn slope(&self, k: usize) -> f64 {
        self.posterior.mean[k] - self.prior.mean[k]
    }

    /// Newton's step for a `trust` of 1, if the curvature allows one.
    fn step(&self, moving: &[usize], trust: f64) -> Option<LnPriors> {
        let curvature = |i: usize, j: usize| {
            self.prior.covariance[i][j] - trust * self.posterior.covariance[i][j]
        };
        let mut step = [0.0; 3];
        for (&k, solved) in moving.iter().zip(solve_for(moving, &curvature, &|k| self.slope(k))?) {
            step[k] = solved;
        }
        step.iter().all(|it| it.is_finite()).then_some(step)
    }
}
