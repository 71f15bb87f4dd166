//! How far the z-scores of closely linked variants agree, against how far the LD says they should.

use faer::Mat;

/// Two variants with at least this |r| should have nearly the same z-score.
const CLOSE: f64 = 0.7;
/// A pair whose z² is above this counts no more than one at it, so that no few pairs decide.
const STRONG_SQUARE: f64 = 16.0;
/// Fewer close pairs than this say too little to refuse the LD.
const FEWEST_CLOSE_PAIRS: usize = 10;

/// The agreement of two z-scores, weighted by their size.
struct ClosePair {
    seen: f64,
    promised: f64,
}

#[derive(Default)]
pub(super) struct Agreement {
    pairs: Vec<ClosePair>,
}

impl Agreement {
    /// Pairs each of the `first` variants with its closest proxy.
    pub fn add_closest_pairs(&mut self, r: &Mat<f64>, z: &[f64], first: usize) {
        for a in 0..first {
            let r = r.col_as_slice(a);
            let others = (0..z.len()).filter(|&b| b != a && r[b].abs() >= CLOSE);
            let Some(b) = others.max_by(|&b, &c| r[b].abs().total_cmp(&r[c].abs())) else {
                continue;
            };
            let mean_square = (z[a] * z[a] + z[b] * z[b]) / 2.0;
            if mean_square > 0.0 {
                let seen = r[b].signum() * z[a] * z[b] / mean_square;
                // Its mean for two normal scores with this r, whatever their scale.
                let promised = (1.0 - (1.0 - r[b] * r[b]).max(0.0).sqrt()) / r[b].abs();
                let weight = mean_square.min(STRONG_SQUARE);
                self.pairs.push(ClosePair { seen: weight * seen, promised: weight * promised });
            }
        }
    }

    /// The share of the promised agreement that is not seen.
    pub fn inconsistency(&self) -> f64 {
        if self.pairs.is_empty() {
            0.0
        } else {
            (1.0 - self.seen() / self.promised()).clamp(0.0, 1.0)
        }
    }

    /// Whether the inconsistency is two standard errors above the `limit`.
    pub fn is_clearly_above(&self, limit: f64) -> bool {
        let ratio = self.seen() / self.promised();
        let squares: f64 =
            self.pairs.iter().map(|it| (it.seen - ratio * it.promised).powi(2)).sum();
        // Most pairs are counted from both ends.
        let error = (2.0 * squares).sqrt() / self.promised();
        self.pairs.len() >= FEWEST_CLOSE_PAIRS && self.inconsistency() - 2.0 * error > limit
    }

    fn seen(&self) -> f64 {
        self.pairs.iter().map(|pair| pair.seen).sum()
    }

    fn promised(&self) -> f64 {
        self.pairs.iter().map(|pair| pair.promised).sum()
    }
}
