//! One variant against one trait: the effect, the test and the Bayes factor.

use faer::Mat;
use serde::{Deserialize, Serialize};

use super::Phenotype;
use super::least_squares::{COLLINEAR, OrthonormalBasis, regress_out};
use crate::bayes::EffectModel;
use crate::numeric::{BandFactor, Rotation, dot, ln_two_sided_p};

/// Centres dosages on the mean of those that are known, which the missing ones then take.
/// Returns that mean and the number missing.
pub fn impute(dosages: &mut [f64]) -> (f64, usize) {
    let known = dosages.iter().filter(|dosage| !dosage.is_nan());
    let first = known.clone().next().copied().unwrap_or(0.0);
    let (sum, count) = known.fold((0.0, 0), |(sum, count), own| (sum + (own - first), count + 1));
    let mean = first + sum / count.max(1) as f64;
    for dosage in dosages.iter_mut() {
        *dosage = if dosage.is_nan() { 0.0 } else { *dosage - mean };
    }
    (mean, dosages.len() - count)
}

/// A trait's model with no variant in it, ready to test variants against.
pub struct NullModel {
    /// `None` for the linear model.
    factor: Option<BandFactor>,
    /// Orthonormal, and without those that the rotation has absorbed.
    fixed_effects: Mat<f64>,
    residuals: Vec<f64>,
    /// The test of a variant that has no information.
    blank: Association,
    residual_variance: f64,
    /// A variant that keeps less of its sum of squares than this is a copy of the covariates.
    least_share: f64,
}

impl NullModel {
    pub fn linear(phenotype: &Phenotype) -> Self {
        Self::new(phenotype, phenotype.columns().to_owned(), None)
    }

    /// The mixed model at a variance ratio that [`super::Heritability::fit`] found.
    pub fn mixed(phenotype: &Phenotype, rotation: &Rotation, lambda: f64) -> Self {
        let mut columns = phenotype.columns().get(.., rotation.absorbed()..).to_owned();
        rotation.apply(&mut columns);
        // Whitening alone shrinks a sum of squares by about this much.
        let least_share = COLLINEAR / (1.0 + lambda * rotation.mean_diagonal);
        Self { least_share, ..Self::new(phenotype, columns, rotation.factor(lambda, 1.0)) }
    }

    fn new(phenotype: &Phenotype, mut columns: Mat<f64>, factor: Option<BandFactor>) -> Self {
        if let Some(factor) = &factor {
            factor.whiten(&mut columns);
        }
        let y = columns.ncols() - 1;
        let fixed_effects = OrthonormalBasis::of(columns.get(.., ..y)).columns;
        regress_out(fixed_effects.as_ref(), columns.subcols_mut(y, 1));
        let residuals = columns.col_as_slice(y).to_vec();
        let residual_variance = dot(&residuals, &residuals) / phenotype.degrees_of_freedom() as f64;
        let blank = Association {
            score: 0.0,
            information: 0.0,
            trait_sd: phenotype.sd,
            individuals: phenotype.individuals() as u32,
            degrees_of_freedom: phenotype.degrees_of_freedom() as u32,
        };
        Self { factor, fixed_effects, residuals, blank, residual_variance, least_share: COLLINEAR }
    }

    /// Tests each column of centred dosages, which a mixed model takes after [`Rotation::apply`].
    /// `None` for a column that does not vary apart from the covariates.
    pub fn test(&self, dosages: &Mat<f64>) -> Vec<Option<Association>> {
        let mut adjusted = dosages.clone();
        if let Some(factor) = &self.factor {
            factor.whiten(&mut adjusted);
        }
        regress_out(self.fixed_effects.as_ref(), adjusted.as_mut());
        let test = |j: usize| {
            let (x, before) = (adjusted.col_as_slice(j), dosages.col_as_slice(j));
            let (xx, xy) = (dot(x, x), dot(x, &self.residuals));
            (xx > self.least_share * dot(before, before)).then(|| Association {
                score: xy / self.residual_variance,
                information: xx / self.residual_variance,
                ..self.blank
            })
        };
        (0..dosages.ncols()).map(test).collect()
    }
}

/// All that the data say about one variant's effect, from which any prior's Bayes factor follows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Association {
    /// x′Py and x′Px, over the null model's residual variance.
    score: f64,
    information: f64,
    trait_sd: f64,
    individuals: u32,
    degrees_of_freedom: u32,
}

impl Association {
    /// The generalised least-squares effect of one copy of the effect allele.
    pub fn beta(&self) -> f64 {
        self.score / self.information
    }

    pub fn se(&self) -> f64 {
        let m = f64::from(self.degrees_of_freedom);
        (self.ln_unexplained(self.information).exp() * m / (m - 1.0) / self.information).sqrt()
    }

    /// The likelihood-ratio statistic, on one degree of freedom.
    pub fn lrt(&self) -> f64 {
        -f64::from(self.individuals) * self.ln_unexplained(self.information)
    }

    pub fn ln_p(&self) -> f64 {
        ln_two_sided_p(self.lrt().sqrt())
    }

    /// The exact Bayes factor, with the covariates and the residual variance integrated out.
    /// `effect_sd` is in standard deviations of the trait.
    pub fn ln_bayes_factor(&self, effect_sd: f64) -> f64 {
        let prior = (effect_sd * self.trait_sd).powi(2);
        let fit = self.ln_unexplained(self.information + prior.recip());
        -0.5 * ((prior * self.information).ln_1p() + f64::from(self.degrees_of_freedom) * fit)
    }

    /// The Bayes factor if the residual variance were known to be the null model's.
    pub fn ln_bayes_factor_at_fixed_variance(&self, effect_sd: f64) -> f64 {
        let prior = (effect_sd * self.trait_sd).powi(2);
        let fit = self.score * self.score / (self.information + prior.recip());
        0.5 * (fit - (prior * self.information).ln_1p())
    }

    /// The posterior probability of association, for a prior probability of it.
    pub fn posterior_probability(&self, effect_sd: f64, prior: f64) -> f64 {
        let ln_odds = self.ln_bayes_factor(effect_sd) + prior.ln() - (-prior).ln_1p();
        1.0 / (1.0 + (-ln_odds).exp())
    }

    /// The `effect_sd` with the largest Bayes factor, which falls steadily to each side of it.
    pub fn likeliest_effect_sd(&self) -> f64 {
        let excess = (self.score * self.beta() - 1.0).max(0.0);
        (excess / self.ln_unexplained(self.information).exp() / self.information).sqrt()
            / self.trait_sd
    }

    /// The log of the share of the residual sum of squares that an effect of this precision leaves.
    fn ln_unexplained(&self, precision: f64) -> f64 {
        let explained = self.score * self.score / precision / f64::from(self.degrees_of_freedom);
        (-explained.min(1.0 - f64::EPSILON)).ln_1p()
    }
}

impl EffectModel for Vec<Association> {
    fn ln_bayes_factors(&self, effect_sd: f64) -> Vec<f64> {
        self.iter().map(|own| own.ln_bayes_factor(effect_sd)).collect()
    }

    fn subset(&self, variants: &[u32]) -> Box<dyn EffectModel> {
        Box::new(Self::from_iter(variants.iter().map(|&variant| self[variant as usize])))
    }

    fn standard_error(&self, variant: usize) -> Option<f64> {
        Some(self[variant].se())
    }
}
