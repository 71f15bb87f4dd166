//! The covariance (1 − s)R + sI by the eigendecomposition of R, which many traits can share.

use faer::linalg::solvers::Llt;
use faer::{Mat, Side};

use super::covariance::{Covariance, InverseCovariance, LEAST_EIGENVALUE};
use crate::numeric::{add_multiple, dot, ln_determinant};

pub(super) struct Spectrum {
    values: Vec<f64>,
    /// With fewer people than variants, those of the null space are left out.
    vectors: Mat<f64>,
}

/// One trait's z-scores in the basis of the eigenvectors, with 0 for the variants that it lacks.
pub(super) struct RotatedScores<'a> {
    spectrum: &'a Spectrum,
    along: Vec<f64>,
    /// The part that lies outside the eigenvectors.
    rest: Vec<f64>,
    present: &'a [usize],
    lacking: Vec<usize>,
    /// The eigenvectors' entries for the lacking variants, a column for each variant.
    lacking_entries: Mat<f64>,
}

impl Spectrum {
    pub fn of_matrix(ld: &Mat<f64>) -> Self {
        let eigen = ld.self_adjoint_eigen(Side::Lower).expect("correlations are finite");
        let clip = |&value: &f64| if value < LEAST_EIGENVALUE { 0.0 } else { value };
        let values = eigen.S().column_vector().iter().map(clip).collect();
        Self { values, vectors: eigen.U().to_owned() }
    }

    /// R = X′X has the nonzero eigenvalues of XX′, which is smaller when people are few.
    pub fn of_genotypes(genotypes: &Mat<f64>) -> Self {
        let Self { mut values, vectors } = Self::of_matrix(&(genotypes * genotypes.transpose()));
        let zeros = values.partition_point(|&value| value == 0.0);
        values.drain(..zeros);
        let mut vectors = genotypes.transpose() * vectors.get(.., zeros..);
        for (axis, value) in values.iter().enumerate() {
            let length = value.sqrt();
            for entry in vectors.col_as_slice_mut(axis) {
                *entry /= length;
            }
        }
        Self { values, vectors }
    }

    /// `present` has the rising place of each z-score among the variants.
    pub fn rotate<'a>(&'a self, z: &[f64], present: &'a [usize]) -> RotatedScores<'a> {
        let (size, axes) = self.vectors.shape();
        let mut rest = vec![0.0; size];
        for (&at, z) in present.iter().zip(z) {
            rest[at] = *z;
        }
        let along: Vec<f64> =
            (0..axes).map(|axis| dot(self.vectors.col_as_slice(axis), &rest)).collect();
        if axes < size {
            for (axis, along) in along.iter().enumerate() {
                add_multiple(&mut rest, -along, self.vectors.col_as_slice(axis));
            }
        }
        let lacking: Vec<usize> =
            (0..size).filter(|at| present.binary_search(at).is_err()).collect();
        let lacking_entries =
            Mat::from_fn(axes, lacking.len(), |axis, at| self.vectors[(lacking[at], axis)]);
        RotatedScores { spectrum: self, along, rest, present, lacking, lacking_entries }
    }

    /// The eigenvalues of Ω, the inverse of the covariance: one for each vector, and the one of
    /// the null space, which is 0 if no vector is left out.
    fn weights(&self, s: f64) -> (Vec<f64>, f64) {
        let weights = self.values.iter().map(|value| 1.0 / ((1.0 - s) * value + s)).collect();
        (weights, if self.values.len() < self.vectors.nrows() { 1.0 / s } else { 0.0 })
    }
}

/// What leaving out the lacking variants m needs. The precision of the others is the Schur
/// complement Ω − Ω·ₘ Ωₘₘ⁻¹ Ωₘ·, so R need not be decomposed again.
struct Omission {
    /// Ω·ₘ in the basis of the eigenvectors, less the null space's weight.
    weighted: Mat<f64>,
    /// LL′ = Ωₘₘ.
    factor: Llt<f64>,
    /// L⁻¹(Ωz)ₘ.
    whitened: Mat<f64>,
}

impl RotatedScores<'_> {
    /// `None` if no variant is lacking, or rounding has left Ωₘₘ without an inverse.
    fn omission(&self, weights: &[f64], null_weight: f64) -> Option<Omission> {
        if self.lacking.is_empty() {
            return None;
        }
        let entries = &self.lacking_entries;
        let mut weighted = entries.clone();
        let mut whitened = Mat::zeros(self.lacking.len(), 1);
        let times_z: Vec<f64> = weights.iter().zip(&self.along).map(|(a, b)| a * b).collect();
        for (at, &variant) in self.lacking.iter().enumerate() {
            let column = weighted.col_as_slice_mut(at);
            whitened[(at, 0)] = dot(column, &times_z) + null_weight * self.rest[variant];
            for (entry, weight) in column.iter_mut().zip(weights) {
                *entry *= weight - null_weight;
            }
        }
        let mut corner = entries.transpose() * &weighted;
        for at in 0..corner.nrows() {
            corner[(at, at)] += null_weight;
        }
        let factor = corner.llt(Side::Lower).ok()?;
        factor.L().solve_lower_triangular_in_place(whitened.as_mut());
        Some(Omission { weighted, factor, whitened })
    }
}

impl Covariance for RotatedScores<'_> {
    fn deviance(&self, s: f64) -> f64 {
        let (weights, null_weight) = self.spectrum.weights(s);
        let term = |(weight, z): (&f64, &f64)| weight * z * z - weight.ln();
        let mut deviance: f64 = weights.iter().zip(&self.along).map(term).sum();
        deviance += (self.rest.len() - weights.len()) as f64 * s.ln();
        deviance += null_weight * dot(&self.rest, &self.rest);
        match self.omission(&weights, null_weight) {
            Some(Omission { factor, whitened, .. }) => {
                deviance + ln_determinant(&factor) - whitened.squared_norm_l2()
            }
            None if self.lacking.is_empty() => deviance,
            None => f64::MAX,
        }
    }

    fn inverse(&self, s: f64) -> InverseCovariance {
        let (weights, null_weight) = self.spectrum.weights(s);
        let vectors = &self.spectrum.vectors;
        let mut diagonal = vec![null_weight; vectors.nrows()];
        let mut times_z: Vec<f64> = self.rest.iter().map(|z| null_weight * z).collect();
        for (axis, weight) in weights.iter().enumerate() {
            let vector = vectors.col_as_slice(axis);
            for (sum, u) in diagonal.iter_mut().zip(vector) {
                *sum += (weight - null_weight) * u * u;
            }
            add_multiple(&mut times_z, weight * self.along[axis], vector);
        }
        if let Some(Omission { weighted, factor, whitened }) = self.omission(&weights, null_weight)
        {
            let mut across = weighted.transpose() * vectors.transpose();
            factor.L().solve_lower_triangular_in_place(across.as_mut());
            for &variant in self.present {
                let column = across.col_as_slice(variant);
                diagonal[variant] -= dot(column, column);
                times_z[variant] -= dot(column, whitened.col_as_slice(0));
            }
        }
        let of_present = |all: Vec<f64>| self.present.iter().map(|&at| all[at]).collect();
        InverseCovariance { diagonal: of_present(diagonal), times_z: of_present(times_z) }
    }
}
