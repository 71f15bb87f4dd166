//! What the additive model predicts for each genotype, beside what was observed.

use faer::Mat;
use serde::{Deserialize, Serialize};

use super::bases::{Basis, features};
use super::bayesian::CoefficientPosterior;
use super::design::{AdjustedDesign, Design};
use super::{LocusGenotypes, Whitener};
use crate::numeric::{Z_95, column, mean};

const BINS: usize = 24;
/// A report is shared, and the phenotypes of a smaller group would be somebody's own.
pub const SMALLEST_SHOWN_GROUP: usize = 5;

/// The trait, less its covariates' effects, by copies of the lead variant's effect allele.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub genotypes: [GenotypeGroup; 3],
    /// The ends of the first and last bin of every group's histogram.
    pub histogram_range: [f64; 2],
    /// The share of individuals inside the additive model's 95% interval.
    pub coverage: f64,
    /// The additive model's marginal likelihood, at its fitted residual variance.
    pub ln_evidence: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GenotypeGroup {
    pub individuals: usize,
    /// `None`, with an empty histogram, for a group too small to show.
    pub observed_mean: Option<f64>,
    pub histogram: Vec<usize>,
    pub additive_mean: f64,
    /// Holds a new individual with probability 0.95.
    pub additive_interval: [f64; 2],
    pub dominance_mean: f64,
}

impl Prediction {
    /// `all` has the four centred and whitened features, from which `means` were taken.
    /// `adjusted` is `all` with the fixed effects regressed out.
    pub(super) fn new(
        data: &LocusGenotypes,
        whitener: &Whitener,
        all: &Design,
        adjusted: &AdjustedDesign,
        means: [f64; 4],
    ) -> Self {
        let phenotype = data.phenotype;
        let (n, c) = (phenotype.individuals(), phenotype.fixed_effects());
        let fit = adjusted.fitted.with_terms(Basis::Additive.terms()).least_squares();
        let noise = (fit.rss / (n - fit.rank) as f64).max(1e-12 * phenotype.sd * phenotype.sd);
        let fixed_effects = adjusted.fixed_effects(&fit.estimates);
        // The first fixed effect is the intercept, which stays in.
        let covariates = phenotype.columns().get(.., 1..c) * column(&fixed_effects[1..]);
        let adjusted = phenotype.columns().get(.., c..) - covariates;
        let intercept = whitener.whiten(Mat::full(n, 1, 1.0));
        let response = whitener.whiten(adjusted.clone());
        let terms = all.columns.get(.., all.terms());
        let design = Design::new(intercept.as_ref(), terms, response.as_ref());

        let priors = [phenotype.sd, data.effect_sd * phenotype.sd];
        let [additive, dominance] = [Basis::Additive, Basis::AdditiveHeterozygote].map(|basis| {
            CoefficientPosterior::new(&design.with_terms(basis.terms()), priors, noise)
        });
        let observed: Vec<f64> = adjusted.col(0).iter().map(|y| y + phenotype.mean).collect();
        let histogram_range = [-4.0, 4.0].map(|z| phenotype.mean + z * phenotype.sd);
        let mut inside = 0;
        let genotypes = [0.0, 1.0, 2.0].map(|copies| {
            let row = [1.0, copies - means[0], features(copies)[1] - means[1]];
            let (centre, variance) = additive.predict(&row[..2]);
            // A new individual brings a polygenic value as well as noise.
            let sd = (variance + noise * (whitener.inflation - 1.0)).sqrt();
            let [low, high] = [-Z_95, Z_95].map(|z| phenotype.mean + centre + z * sd);
            let members = data.dosages.col(data.lead).iter().zip(&observed);
            let values: Vec<f64> =
                members.filter(|(x, _)| x.round() == copies).map(|(_, y)| *y).collect();
            inside += values.iter().filter(|y| (low..=high).contains(y)).count();
            let is_shown = values.len() >= SMALLEST_SHOWN_GROUP;
            GenotypeGroup {
                individuals: values.len(),
                observed_mean: is_shown.then(|| mean(&values)),
                histogram: if is_shown { histogram(&values, histogram_range) } else { Vec::new() },
                additive_mean: phenotype.mean + centre,
                additive_interval: [low, high],
                dominance_mean: phenotype.mean + dominance.predict(&row).0,
            }
        });
        let called: usize = genotypes.iter().map(|group| group.individuals).sum();
        let coverage = inside as f64 / called.max(1) as f64;
        Self { genotypes, histogram_range, coverage, ln_evidence: additive.ln_evidence }
    }
}

/// Values beyond the range count in the end bins.
fn histogram(values: &[f64], [low, high]: [f64; 2]) -> Vec<usize> {
    let mut counts = vec![0; BINS];
    for value in values {
        counts[(((value - low) / (high - low) * BINS as f64) as usize).min(BINS - 1)] += 1;
    }
    counts
}
