/// One trait's association statistics, in the order and with the signs of the LD.
pub struct Scores {
    /// Shrunk, as susieR does, for the variance that each variant explains.
    pub(super) z: Vec<f64>,
    pub(super) sample_size: f64,
    /// √(n / `sample_size`) for each variant's own n. An effect's z-score is in proportion to it.
    pub(super) power: Vec<f64>,
}

impl Scores {
    /// `sample_size` must exceed 2.
    pub fn new(z: impl IntoIterator<Item = f64>, sample_size: f64) -> Self {
        let shrink = |z: f64| z / z.hypot((sample_size - 2.0).sqrt()) * (sample_size - 1.0).sqrt();
        let z: Vec<f64> = z.into_iter().map(shrink).collect();
        Self { power: vec![1.0; z.len()], z, sample_size }
    }

    /// Gives each variant its own sample size, where that is a positive number.
    #[must_use]
    pub fn with_sample_sizes(mut self, sizes: impl IntoIterator<Item = f64>) -> Self {
        for (power, size) in self.power.iter_mut().zip(sizes) {
            if size > 0.0 && size.is_finite() {
                *power = (size / self.sample_size).sqrt();
            }
        }
        self
    }

    /// The ratio of a variant's z-score as given to its shrunk one.
    pub(super) fn unshrinking(&self, variant: usize) -> f64 {
        let unexplained = self.sample_size - 1.0 - self.z[variant].powi(2);
        ((self.sample_size - 2.0) / unexplained.max(f64::EPSILON)).sqrt()
    }
}
