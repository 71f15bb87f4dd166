//! Whether one additive variant is an adequate model of a locus.

mod bases;
mod bayesian;
mod cross_validation;
mod design;
mod folds;
mod penalised;
mod prediction;
#[cfg(test)]
mod tests;
mod whitener;

use faer::{Mat, MatRef};
use serde::{Deserialize, Serialize};

pub use bases::{Basis, BasisFit};
pub use cross_validation::{CrossValidation, PenaltyPath};
pub use folds::Folds;
pub use prediction::{Prediction, SMALLEST_SHOWN_GROUP};
pub use whitener::Whitener;

use super::reml::RestrictedLikelihood;
use super::{Phenotype, Share, impute};
use crate::numeric::{LowerHalf, Rotation, add_lower_product};
use design::Design;

/// A lead variant with less evidence than this, in every basis, leaves nothing to check.
const SIGNAL_BAYES_FACTOR: f64 = 100.0;
/// Of the heterozygote term beside the additive one.
const DOMINANCE_BAYES_FACTOR: f64 = 20.0;
/// Of ridge or lasso over the single variant, in standard errors.
const CLEAR_ADVANTAGE: f64 = 2.0;

/// One trait at one locus.
pub struct LocusGenotypes<'a> {
    pub phenotype: &'a Phenotype,
    /// A row for each individual and a column for each variant. A missing call is NaN.
    pub dosages: MatRef<'a, f64>,
    /// The column of the variant with the largest Bayes factor.
    pub lead: usize,
    /// In standard deviations of the trait.
    pub effect_sd: f64,
    pub folds: &'a Folds,
}

/// The evidence for and against one additive variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelCheck {
    /// The share of the trait's variance that the lead variant explains.
    pub lead_share: f64,
    /// The share that all the locus's variants explain, as a variance component.
    pub locus_share: Share,
    pub bases: [BasisFit; 6],
    pub cross_validation: CrossValidation,
    pub prediction: Prediction,
}

impl ModelCheck {
    /// Also gives each individual's residual after covariates, relatives and the lead variant.
    pub fn new(data: &LocusGenotypes, whitener: &Whitener) -> (Self, Vec<f64>) {
        let phenotype = data.phenotype;
        let whitened = whitener.whiten(phenotype.columns().to_owned());
        let (fixed, y) = whitened.split_at_col(phenotype.fixed_effects());
        let lead: Vec<f64> = data.dosages.col(data.lead).iter().copied().collect();
        let (features, means) = bases::centred_features(&lead);
        let at_lead = Design::new(fixed, features.as_ref(), y).whiten_terms(whitener);
        let mut dosages = data.dosages.to_owned();
        for j in 0..dosages.ncols() {
            impute(dosages.col_as_slice_mut(j));
        }
        let locus = Design::new(fixed, dosages.as_ref(), y).whiten_terms(whitener);
        let (lead_adjusted, locus_adjusted) =
            (at_lead.adjust_all_rows(), locus.adjust_all_rows().fitted);

        let additive = lead_adjusted.fitted.with_terms(Basis::Additive.terms());
        let fit = additive.least_squares();
        let beta = fit.estimates[0];
        let lead_variance = dosages.col(data.lead).squared_norm_l2() / (lead.len() - 1) as f64;
        let prior_sd = data.effect_sd * phenotype.sd;
        let check = Self {
            lead_share: ((beta / phenotype.sd).powi(2) * lead_variance).min(1.0),
            locus_share: locus_share(&locus_adjusted, &dosages, whitener),
            bases: BasisFit::all(&at_lead, &lead_adjusted.fitted, prior_sd, data.folds),
            cross_validation: CrossValidation::new(
                &locus,
                &locus_adjusted,
                dosages.as_ref(),
                phenotype.sd,
                data.folds,
            ),
            prediction: Prediction::new(data, whitener, &at_lead, &lead_adjusted, means),
        };
        (check, whitener.to_individuals(additive.residuals(&fit.estimates)))
    }

    pub fn has_signal(&self) -> bool {
        self.bases.iter().any(|fit| fit.ln_bayes_factor > SIGNAL_BAYES_FACTOR.ln())
    }

    /// The evidence for a heterozygote term beside the additive one.
    pub fn ln_dominance_bayes_factor(&self) -> f64 {
        let evidence = |basis: Basis| self.bases[basis as usize].ln_bayes_factor;
        evidence(Basis::AdditiveHeterozygote) - evidence(Basis::Additive)
    }

    pub fn suggests_dominance(&self) -> bool {
        self.has_signal() && self.ln_dominance_bayes_factor() > DOMINANCE_BAYES_FACTOR.ln()
    }

    pub fn suggests_several_variants(&self) -> bool {
        self.has_signal() && self.cross_validation.advantage > CLEAR_ADVANTAGE
    }
}

/// REML for a kinship made of the locus's variants, with the polygenic ratio λ held where it is.
/// The fixed effects have been regressed out of `locus`.
fn locus_share(locus: &Design, dosages: &Mat<f64>, whitener: &Whitener) -> Share {
    // The triangle of a QR decomposition has the same cross-products in fewer rows.
    let columns = if locus.columns.ncols() < locus.rows() {
        locus.columns.qr().thin_R().to_owned()
    } else {
        locus.columns.clone()
    };
    let (terms, response) = columns.split_at_col(locus.response());
    let mut kinship = LowerHalf::zeros(terms.nrows());
    add_lower_product(kinship.matrix_mut(), terms, terms.transpose(), 1.0);
    let rotation = Rotation::new(kinship, terms.get(.., ..0));
    let tau = dosages.squared_norm_l2() / locus.rows() as f64 / whitener.inflation;
    let degrees_of_freedom = locus.rows() - locus.removed_rank;
    RestrictedLikelihood::new(&rotation, response.to_owned(), degrees_of_freedom).maximise(tau).h2
}
