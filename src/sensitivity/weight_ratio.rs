use super::posterior::{LnPriors, ln_prior_weights};
use crate::numeric::simd;
use crate::sums::{Derivatives, LANES, LnSums};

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
    pub fn ln_on_grid(&self, ln_sums: &LnSums) -> Vec<f64> {
        let mut heights = Vec::with_capacity(ln_sums.blocks().len() * LANES);
        simd::vectorised(
            #[inline(always)]
            || {
                for block in ln_sums.blocks() {
                    let above = ln_side_in_lanes(&self.above, block);
                    let below = ln_side_in_lanes(&self.below, block);
                    let ratios: [f64; LANES] =
                        std::array::from_fn(|lane| above[lane] - below[lane]);
                    heights.extend_from_slice(&ratios);
                }
            },
        );
        heights.truncate(ln_sums.count());
        heights
    }
}

#[inline(always)]
fn ln_side_in_lanes(ln_coefficients: &[f64; 5], ln_sums: &[[f64; LANES]; 4]) -> [f64; LANES] {
    let (mut terms, mut count) = ([[0.0; LANES]; 5], 0);
    let mut tops = [f64::NEG_INFINITY; LANES];
    for (k, ln_coefficient) in ln_coefficients.iter().enumerate() {
        if ln_coefficient.is_finite() {
            let ln_sums = if k == 0 { &[0.0; LANES] } else { &ln_sums[k - 1] };
            for lane in 0..LANES {
                terms[count][lane] = ln_coefficient + ln_sums[lane];
                tops[lane] = tops[lane].max(terms[count][lane]);
            }
            count += 1;
        }
    }
    if count > 1 {
        let mut totals = [0.0; LANES];
        for term in &terms[..count] {
            for lane in 0..LANES {
                totals[lane] += simd::exp((term[lane] - tops[lane]).max(-700.0));
            }
        }
        for lane in 0..LANES {
            tops[lane] += simd::ln(totals[lane]);
        }
    }
    tops
}
