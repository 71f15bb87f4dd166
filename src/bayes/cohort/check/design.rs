//! The columns of a regression with independent errors, and its least-squares fit.

use std::f64::consts::TAU;
use std::ops::Range;

use faer::{Mat, MatRef};
use serde::{Deserialize, Serialize};

use super::whitener::Whitener;
use crate::bayes::cohort::cross_products::CrossProducts;
use crate::bayes::cohort::least_squares::{COLLINEAR, regress};
use crate::numeric::{add_multiple, add_product, beside, column};

/// Fixed effects, which are never penalised, then terms, then the response.
#[derive(Clone)]
pub struct Design {
    pub columns: Mat<f64>,
    fixed_effects: usize,
    /// The rank of the fixed effects that have been regressed out of the columns.
    pub removed_rank: usize,
}

/// A design's terms and response, less what the fixed effects explain of them in some rows.
/// Fitting the terms to these gives the same slopes and residuals as fitting everything at once.
pub struct AdjustedDesign {
    pub fitted: Design,
    /// Other rows, adjusted with the same coefficients.
    pub held_out: Design,
    /// A row for each fixed effect, and a column for each term and then the response.
    coefficients: Mat<f64>,
}

impl AdjustedDesign {
    /// The fixed effects' estimates that go with these slopes of the first terms.
    pub fn fixed_effects(&self, slopes: &[f64]) -> Vec<f64> {
        let response = self.coefficients.subcols(self.fitted.response(), 1);
        let explained = self.coefficients.get(.., ..slopes.len()) * column(slopes);
        (response - explained).col_as_slice(0).to_vec()
    }
}

impl Design {
    pub fn new(fixed: MatRef<f64>, terms: MatRef<f64>, response: MatRef<f64>) -> Self {
        Self {
            columns: beside(&[fixed, terms, response]),
            fixed_effects: fixed.ncols(),
            removed_rank: 0,
        }
    }

    pub fn rows(&self) -> usize {
        self.columns.nrows()
    }

    pub fn fixed(&self) -> Range<usize> {
        0..self.fixed_effects
    }

    pub fn terms(&self) -> Range<usize> {
        self.fixed_effects..self.response()
    }

    pub fn response(&self) -> usize {
        self.columns.ncols() - 1
    }

    /// The same regression on some of its terms, counted from 0.
    pub fn with_terms(&self, terms: &[usize]) -> Self {
        let terms = terms.iter().map(|term| self.fixed_effects + term);
        let kept = self.fixed().chain(terms).chain([self.response()]);
        let blocks: Vec<_> = kept.map(|j| self.columns.subcols(j, 1)).collect();
        Self { columns: beside(&blocks), ..*self }
    }

    /// A slope for every term, from the `slopes` of the first of the `chosen` terms.
    pub fn among_all_terms(&self, chosen: &[usize], slopes: &[f64]) -> Vec<f64> {
        let mut all = vec![0.0; self.terms().len()];
        for (&term, &slope) in chosen.iter().zip(slopes) {
            all[term] = slope;
        }
        all
    }

    /// Regresses the fixed effects out, with coefficients from the rows `fitted` alone.
    pub fn adjust(&self, fitted: &[usize], held_out: &[usize]) -> AdjustedDesign {
        let take = |rows: &[usize]| {
            [self.fixed(), self.fixed_effects..self.columns.ncols()].map(|columns| {
                let entry = |i: usize, j: usize| self.columns[(rows[i], columns.start + j)];
                Mat::from_fn(rows.len(), columns.len(), entry)
            })
        };
        let parts = [take(fitted), take(held_out)];
        let [fixed, others] = &parts[0];
        let (coefficients, removed_rank) = regress(fixed.as_ref(), others.as_ref());
        let squares: Vec<f64> = others.col_iter().map(|column| column.squared_norm_l2()).collect();
        let [mut fitted, held_out] = parts.map(|[fixed, mut columns]| {
            add_product(columns.as_mut(), fixed.as_ref(), coefficients.as_ref(), -1.0);
            Self { columns, fixed_effects: 0, removed_rank }
        });
        // Only rounding is left of a term that copies the fixed effects.
        for term in fitted.terms() {
            if fitted.columns.col(term).squared_norm_l2() <= COLLINEAR * squares[term] {
                fitted.columns.col_mut(term).fill(0.0);
            }
        }
        AdjustedDesign { fitted, held_out, coefficients }
    }

    pub fn adjust_all_rows(&self) -> AdjustedDesign {
        self.adjust(&Vec::from_iter(0..self.rows()), &[])
    }

    /// Whitens the terms, where the fixed effects and the response are whitened already.
    pub fn whiten_terms(mut self, whitener: &Whitener) -> Self {
        let terms = self.terms();
        whitener.whiten_in_place(self.columns.get_mut(.., terms));
        self
    }

    /// The cross-products once the fixed effects are accounted for.
    pub fn products(&self) -> CrossProducts {
        CrossProducts::of(self.columns.as_ref()).given(self.fixed())
    }

    /// What coefficients of the fixed effects and terms leave of the response.
    pub fn residuals(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut residuals = self.columns.col_as_slice(self.response()).to_vec();
        for (j, slope) in coefficients.iter().enumerate().filter(|(_, slope)| **slope != 0.0) {
            add_multiple(&mut residuals, -slope, self.columns.col_as_slice(j));
        }
        residuals
    }

    pub fn least_squares(&self) -> LeastSquares {
        let (products, y, n) = (self.products().given(self.terms()), self.response(), self.rows());
        let (rank, rss) =
            (self.removed_rank + products.rank(), products.product(y, y).max(f64::MIN_POSITIVE));
        let variance = rss / n.saturating_sub(rank).max(1) as f64;
        let se = |j| products.inverse(j, j).map(|inverse| (inverse * variance).sqrt());
        LeastSquares {
            estimates: (0..y).map(|j| products.coefficient(j, y)).collect(),
            standard_errors: (0..y).map(se).collect(),
            rank,
            rss,
            ln_likelihood: -0.5 * n as f64 * ((TAU * rss / n as f64).ln() + 1.0),
        }
    }
}

/// The maximum-likelihood fit. A redundant column has estimate 0 and no standard error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeastSquares {
    /// Of the fixed effects and then the terms.
    pub estimates: Vec<f64>,
    pub standard_errors: Vec<Option<f64>>,
    pub rank: usize,
    pub rss: f64,
    pub ln_likelihood: f64,
}
