use super::posterior::{LnPriors, ln_prior_weights};
use crate::numeric::simd;
use crate::sums::Derivatives;

/// Σ aₖ·Lₖ over Σ bₖ·Lₖ, for the five hypotheses, with L0 = 1. It holds the logs of a and b.
#[derive(Clone, Copy)]
pub(super) struct WeightRatio {
    above: [f64; 5],
    below: [f64; 5],
}

impl WeightRatio {
    /// The ratio that exceeds 1 where Σ cₖ·Lₖ is positive.
    pub fn new(coefficients: [f64; 5]) -> Self {
        let [above, below] = [1.0, -1.0].map(|sign| coefficients.map(|c| (sign * c).max(0.0).ln()));
        Self { above, below }
    }

    /// The odds of some hypotheses against the others.
    pub fn odds_of(is_wanted: impl Fn(usize) -> bool) -> Self {
        Self::new(std::array::from_fn(|k| if is_wanted(k) { 1.0 } else { -1.0 }))
    }

    pub fn inverse(self) -> Self {
        Self { above: self.below, below: self.above }
    }

    /// With each Lₖ times its priors, which makes it the weight Wₖ.
    pub fn at(self, ln_priors: LnPriors) -> Self {
        let ln_priors = ln_prior_weights(ln_priors);
        let [above, below] =
            [self.above, self.below].map(|ln| std::array::from_fn(|k| ln[k] + ln_priors[k]));
        Self { above, below }
    }

    pub fn ln(&self, ln_sums: &[Derivatives; 4]) -> Derivatives {
        let ln_side = |[first, rest @ ..]: [f64; 5]| {
            let mut total = Derivatives::constant(first);
            for (ln_coefficient, &ln_sum) in rest.into_iter().zip(ln_sums) {
                total = total.ln_add_exp(ln_sum + Derivatives::constant(ln_coefficient));
            }
            total
        };
        ln_side(self.above) - ln_side(self.below)
    }

    /// As [`Self::ln`], at every node of a grid and without the derivatives.
    pub fn ln_on_grid(&self, ln_sums: &[Vec<f64>; 4]) -> Vec<f64> {
        let [above, below] = [self.above, self.below].map(|side| ln_side_on_grid(side, ln_sums));
        above.iter().zip(below).map(|(above, below)| above - below).collect()
    }
}

fn ln_side_on_grid([first, rest @ ..]: [f64; 5], ln_sums: &[Vec<f64>; 4]) -> Vec<f64> {
    let terms =
        || rest.iter().zip(ln_sums).filter(|(ln_coefficient, _)| ln_coefficient.is_finite());
    let mut tops = vec![first; ln_sums[0].len()];
    let mut totals = tops.clone();
    simd::vectorised(
        #[inline(always)]
        || {
            for (ln_coefficient, ln_sums) in terms() {
                for (top, ln_sum) in tops.iter_mut().zip(ln_sums) {
                    *top = top.max(ln_coefficient + ln_sum);
                }
            }
            if terms().count() + usize::from(first.is_finite()) == 1 {
                return;
            }
            for (total, top) in totals.iter_mut().zip(&tops) {
                *total = simd::exp((first - top).max(-700.0));
            }
            for (ln_coefficient, ln_sums) in terms() {
                for ((total, top), ln_sum) in totals.iter_mut().zip(&tops).zip(ln_sums) {
                    *total += simd::exp((ln_coefficient + ln_sum - top).max(-700.0));
                }
            }
            for (top, total) in tops.iter_mut().zip(&totals) {
                *top += simd::ln(*total);
            }
        },
    );
    tops
}
