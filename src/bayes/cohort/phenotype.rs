//! A trait with its covariates, for the individuals who have them all.

use faer::{Mat, MatRef};

use super::least_squares::{COLLINEAR, OrthonormalBasis, regress_out};
use crate::diagnostic::{Diagnostic, Result};
use crate::numeric::{beside, centred, column, dot, mean};

/// Fewer degrees of freedom than this leave nothing to cross-validate.
const FEWEST_DEGREES_OF_FREEDOM: usize = 10;
/// With more fixed effects than this, a trait gains more from a rotation of its own that
/// absorbs them than from sharing one with traits that have other covariates.
const MOST_UNABSORBED: usize = 24;

/// The response and the fixed effects of a model.
#[derive(Clone)]
pub struct Phenotype {
    /// An orthonormal basis of the intercept and covariates, and then the centred trait.
    columns: Mat<f64>,
    pub mean: f64,
    /// With divisor n − 1, before covariates.
    pub sd: f64,
    /// The covariates that repeat earlier ones, and so were left out.
    pub redundant: Vec<usize>,
}

impl Phenotype {
    pub fn new(values: &[f64], covariates: &[Vec<f64>]) -> Result<Self> {
        let n = values.len();
        let mut given = Mat::full(n, 1 + covariates.len(), 1.0);
        for (k, covariate) in covariates.iter().enumerate() {
            given.col_as_slice_mut(1 + k).copy_from_slice(&centred(covariate));
        }
        let basis = OrthonormalBasis::of(given.as_ref());
        let needed = basis.columns.ncols().max(1) + FEWEST_DEGREES_OF_FREEDOM;
        if n < needed {
            return Err(Diagnostic::new(format!(
                "only {n} individuals have genotypes, the trait and every covariate, and the \
                 model needs {needed}"
            ))
            .remedy("check for missing values, and for a covariate with a level for everyone"));
        }
        let redundant = basis.redundant.iter().map(|column| column - 1).collect();
        let y = centred(values);
        let mut residuals = column(&y).to_owned();
        regress_out(basis.columns.as_ref(), residuals.as_mut());
        if residuals.squared_norm_l2() <= COLLINEAR * dot(&y, &y) {
            return Err(Diagnostic::new("the trait does not vary once the covariates are fitted")
                .remedy("check the trait's column, and that no covariate is a copy of it"));
        }
        let columns = beside(&[basis.columns.as_ref(), column(&y)]);
        let sd = (dot(&y, &y) / (n - 1) as f64).sqrt();
        Ok(Self { columns, mean: mean(values), sd, redundant })
    }

    pub fn individuals(&self) -> usize {
        self.columns.nrows()
    }

    /// The number of fixed effects, with the intercept. It is also the trait's column.
    pub fn fixed_effects(&self) -> usize {
        self.columns.ncols() - 1
    }

    pub fn degrees_of_freedom(&self) -> usize {
        self.individuals() - self.fixed_effects()
    }

    /// The fixed effects that its rotation is to absorb: all of them, or none.
    pub fn absorbed(&self) -> MatRef<'_, f64> {
        let count = self.fixed_effects();
        self.columns.get(.., ..if count > MOST_UNABSORBED { count } else { 0 })
    }

    /// The fixed effects and then the trait.
    pub(super) fn columns(&self) -> MatRef<'_, f64> {
        self.columns.as_ref()
    }
}
