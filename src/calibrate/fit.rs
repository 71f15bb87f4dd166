//! The likeliest priors, with intervals from resampling the loci.

use super::likelihood::{BOUNDS, Observation, maximise};
use super::sample::{Sample, loci_where};
use crate::diagnostic::{Diagnostic, Result};
use crate::parallel;
use crate::per_trait::{PerTrait, Trait};
use crate::prior::Priors;
use crate::sensitivity::{LnPriors, Ranged};

pub const NAMES: [&str; 3] = ["p1", "p2", "p12"];
const FEWEST_INFORMATIVE: usize = 10;
const SEED: u64 = 12;
/// Past 200,000 comparisons there are fewer resamples, down to the lower of these.
const RESAMPLES: [usize; 2] = [200, 1_000];
const MOST_RESAMPLED_COMPARISONS: usize = 200_000_000;
/// The search may stall this far above its floor, where a prior no longer moves the likelihood.
const NEAR_ZERO: f64 = 6.0;

/// What was estimated, and from what.
pub struct PriorFit {
    /// Each value with its 95% interval, unless the prior is kept as declared.
    pub estimates: [Option<Ranged>; 3],
    pub is_conditional: PerTrait<bool>,
    pub comparisons: usize,
    pub loci: usize,
    pub informative: usize,
    pub resamples: usize,
}

pub fn fit(samples: &[Sample], declared: &Priors) -> Result<PriorFit> {
    let informative =
        loci_where(samples, |sample| sample.shows(Trait::One) && sample.shows(Trait::Two));
    if informative < FEWEST_INFORMATIVE {
        return Err(too_few(format!(
            "it takes {FEWEST_INFORMATIVE} at which both traits show an association, and there \
             are {informative}"
        )));
    }
    let is_free = |side: Trait| {
        let shows_unprompted = |it: &Sample| !it.known_associated[side] && it.shows(side);
        loci_where(samples, shows_unprompted) >= FEWEST_INFORMATIVE
    };
    let free = [is_free(Trait::One), is_free(Trait::Two), true];
    let observe = |sample: &Sample| Observation::new(&sample.evidence, sample.known_associated);
    let loci: Vec<Vec<Observation>> = samples
        .chunk_by(|a, b| a.locus == b.locus)
        .map(|locus| locus.iter().filter_map(observe).collect())
        .collect();
    let declared = [declared.p1(), declared.p2(), declared.p12()].map(|prior| prior.value().ln());
    // A start at which each hypothesis has some weight keeps the declared values out of the answer.
    let variants = samples.iter().map(|it| it.evidence.variants() as f64).sum::<f64>();
    let even = (samples.len() as f64 / variants / 4.0).ln();
    let mut start = [0, 1, 2].map(|k| if free[k] { even } else { declared[k] });
    start[2] = (start[0] + start[1] - even).clamp(BOUNDS[0], even);
    let best = maximise(&loci, &vec![1.0; loci.len()], start, free);
    let resamples = (MOST_RESAMPLED_COMPARISONS / samples.len()).clamp(RESAMPLES[0], RESAMPLES[1]);
    let intervals = bootstrap(&loci, best, free, resamples);
    let mut estimates = [None; 3];
    for k in (0..3).filter(|&k| free[k]) {
        let [low, high] = [intervals[k][0].min(best[k]), intervals[k][1].max(best[k])];
        if low < BOUNDS[0] + NEAR_ZERO || high >= BOUNDS[1] {
            let end = if high >= BOUNDS[1] { "one" } else { "zero" };
            return Err(too_few(format!("the 95% interval of {} reaches {end}", NAMES[k])));
        }
        estimates[k] = Some(Ranged { value: best[k].exp(), min: low.exp(), max: high.exp() });
    }
    Ok(PriorFit {
        estimates,
        is_conditional: Trait::BOTH.map(|side| samples.iter().any(|it| it.known_associated[side])),
        comparisons: loci.iter().map(Vec::len).sum(),
        loci: loci.len(),
        informative,
        resamples,
    })
}

/// Percentile intervals. Comparisons at one locus share data, so whole loci are drawn.
fn bootstrap(
    loci: &[Vec<Observation>],
    best: LnPriors,
    free: [bool; 3],
    resamples: usize,
) -> [[f64; 2]; 3] {
    let mut seeds = fastrand::Rng::with_seed(SEED);
    let fits = parallel::map((0..resamples).map(|_| seeds.fork()), |mut generator| {
        let mut times = vec![0.0; loci.len()];
        for _ in 0..loci.len() {
            times[generator.u64(..loci.len() as u64) as usize] += 1.0;
        }
        maximise(loci, &times, best, free)
    });
    [0, 1, 2].map(|k| {
        let mut values: Vec<f64> = fits.iter().map(|fit| fit[k]).collect();
        values.sort_unstable_by(f64::total_cmp);
        let tail = resamples / 40;
        [values[tail - 1], values[resamples - tail]]
    })
}

fn too_few(why: String) -> Diagnostic {
    Diagnostic::new(format!("too few informative loci to calibrate the priors: {why}"))
        .remedy("calibrate on a wider scan of these traits, or justify the priors from other work")
}
