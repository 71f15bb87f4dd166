/// Smaller eigenvalues of R count as zero, as in susieR.
pub(super) const LEAST_EIGENVALUE: f64 = 1e-8;

/// The covariance (1 − s)R + sI of one trait's z-scores, prepared so that trying another s is cheap.
pub(super) trait Covariance {
    /// −2 ln likelihood of the z-scores, up to a constant.
    fn deviance(&self, s: f64) -> f64;
    fn inverse(&self, s: f64) -> InverseCovariance;
}

/// What it takes of Ω, the inverse of the covariance, to predict each z-score from the others.
pub(super) struct InverseCovariance {
    pub diagonal: Vec<f64>,
    pub times_z: Vec<f64>,
}
