use std::ops::{Add, Sub};

use crate::per_trait::{PerTrait, Trait};

/// A term this far below another, in logs, changes no digit of their sum.
const LN_NEGLIGIBLE: f64 = -40.0;

/// A function of both traits' ln `effect_sd` at one point, with its first and second derivatives.
#[derive(Clone, Copy, Debug, Default)]
pub struct Derivatives {
    pub value: f64,
    pub slopes: PerTrait<f64>,
    pub curvatures: PerTrait<f64>,
    /// How each trait's slope changes with the other's `effect_sd`.
    pub cross: f64,
}

impl Derivatives {
    pub const LN_ZERO: Self = Self::constant(f64::NEG_INFINITY);

    pub const fn constant(value: f64) -> Self {
        Self { value, slopes: [0.0; 2], curvatures: [0.0; 2], cross: 0.0 }
    }

    /// A function that depends on one trait alone.
    #[inline]
    pub fn of_one_trait(side: Trait, value: f64, slope: f64, curvature: f64) -> Self {
        let mut own = Self::constant(value);
        (own.slopes[side], own.curvatures[side]) = (slope, curvature);
        own
    }

    /// The function's logarithm.
    pub fn ln(self) -> Self {
        let slopes = self.slopes.map(|slope| slope / self.value);
        let curvature = |side: Trait| self.curvatures[side] / self.value - slopes[side].powi(2);
        Self {
            value: self.value.ln(),
            slopes,
            curvatures: Trait::BOTH.map(curvature),
            cross: self.cross / self.value - slopes[0] * slopes[1],
        }
    }

    /// ln(eᵃ + eᵇ). Its slope is the mean of the two slopes, each weighted by its term's share. Its
    /// curvature is their mean curvature plus the variance of the slopes.
    #[inline]
    pub fn ln_add_exp(self, other: Self) -> Self {
        let (low, mut sum) = if self.value < other.value { (self, other) } else { (other, self) };
        if low.value > sum.value + LN_NEGLIGIBLE {
            let gap = low - sum;
            let ratio = gap.value.exp();
            let share = ratio / (1.0 + ratio);
            sum.value += ratio.ln_1p();
            sum.cross += share * (gap.cross + (1.0 - share) * gap.slopes[0] * gap.slopes[1]);
            for side in Trait::BOTH {
                sum.slopes[side] += share * gap.slopes[side];
                sum.curvatures[side] +=
                    share * (gap.curvatures[side] + (1.0 - share) * gap.slopes[side].powi(2));
            }
        }
        sum
    }

    #[inline]
    fn plus_multiple(mut self, factor: f64, other: Self) -> Self {
        self.value += factor * other.value;
        self.cross += factor * other.cross;
        for side in Trait::BOTH {
            self.slopes[side] += factor * other.slopes[side];
            self.curvatures[side] += factor * other.curvatures[side];
        }
        self
    }
}

impl Add for Derivatives {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.plus_multiple(1.0, other)
    }
}

impl Sub for Derivatives {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.plus_multiple(-1.0, other)
    }
}
