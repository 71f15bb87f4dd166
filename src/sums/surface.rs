//! L1 to L4 as smooth functions of the two traits' `effect_sd`.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use super::Evidence;
use crate::numeric::chebyshev::{Nodes, evaluate, polynomials, truncation_error};
use crate::per_trait::PerTrait;

/// Each trait's ln `effect_sd`, scaled so that its range runs from −1 to 1.
pub type SurfacePoint = PerTrait<f64>;

/// ln L1 or ln L2, over one trait's range.
pub struct SumCurve {
    /// At the nodes.
    pub values: Vec<f64>,
    coefficients: Vec<f64>,
}

impl SumCurve {
    pub fn new(values: Vec<f64>) -> Self {
        Self { coefficients: Nodes::of(values.len()).coefficients(&values), values }
    }

    /// NaN if a sum is zero.
    pub fn error(&self) -> f64 {
        truncation_error(self.values.len(), |degree| self.coefficients[degree].abs())
    }
}

/// A function at one point, with its first and second derivatives.
#[derive(Clone, Copy, Debug, Default)]
pub struct Derivatives {
    pub value: f64,
    pub slopes: PerTrait<f64>,
    pub curvatures: PerTrait<f64>,
    /// How each trait's slope changes with the other's `effect_sd`.
    pub cross: f64,
    /// About how far the value may be from the truth.
    pub error: f64,
}

pub struct EvidenceSurface<'a> {
    variants: usize,
    /// Of each trait's range, in ln `effect_sd`.
    pub half_widths: PerTrait<f64>,
    curves: PerTrait<&'a SumCurve>,
    /// ln L3 and ln L4 at the nodes, with a row for each of trait 1's.
    joint_values: [Vec<f64>; 2],
    /// Those of ln L3 and ln L4, side by side.
    joint_coefficients: Vec<[f64; 2]>,
    errors: [f64; 4],
    /// The true sums, which cost far more. They are needed where one variant overtakes another
    /// within the ranges, since no polynomial follows such a bend.
    pub exact: &'a dyn Fn(SurfacePoint) -> Option<[Derivatives; 4]>,
}

impl<'a> EvidenceSurface<'a> {
    pub fn new(
        variants: usize,
        half_widths: PerTrait<f64>,
        curves: PerTrait<&'a SumCurve>,
        joint_values: [Vec<f64>; 2],
        exact: &'a dyn Fn(SurfacePoint) -> Option<[Derivatives; 4]>,
    ) -> Self {
        let [rows, columns] = curves.map(|curve| curve.values.len());
        let [of_l3, of_l4] = joint_values.each_ref().map(|it| coefficients(it, rows, columns));
        let error_of = |all: &Vec<f64>| {
            let of_row =
                |row: usize| all[row * columns..][..columns].iter().map(|it| it.abs()).sum();
            let of_column =
                |column| all[column..].iter().step_by(columns).map(|it: &f64| it.abs()).sum();
            truncation_error(rows, of_row) + truncation_error(columns, of_column)
        };
        let errors = [curves[0].error(), curves[1].error(), error_of(&of_l3), error_of(&of_l4)];
        // Over a range wider than tenfold, the last terms understate the error.
        let caution = (half_widths[0].max(half_widths[1]) / 1.15).max(1.0).powi(3);
        let errors = errors.map(|error| error * caution);
        let joint_coefficients = of_l3.into_iter().zip(of_l4).map(Into::into).collect();
        Self { variants, half_widths, curves, joint_values, joint_coefficients, errors, exact }
    }

    /// Where each trait's nodes lie.
    pub fn nodes(&self) -> PerTrait<&'static [f64]> {
        self.curves.map(|curve| &Nodes::of(curve.values.len()).points[..])
    }

    /// ln L1 to ln L4.
    #[inline]
    pub fn at_node(&self, [row, column]: PerTrait<usize>) -> [f64; 4] {
        let [first, second] = self.curves;
        let [l3, l4] =
            self.joint_values.each_ref().map(|it| it[row * second.values.len() + column]);
        [first.values[row], second.values[column], l3, l4]
    }

    /// From the polynomials if all are within `tolerance`, and otherwise exact.
    pub fn evidence(&self, point: SurfacePoint, tolerance: f64) -> Option<Evidence> {
        let is_accurate = self.errors.iter().all(|&error| error < tolerance);
        let sums = if is_accurate { self.at(point) } else { (self.exact)(point)? };
        Some(Evidence::new(self.variants, sums.map(|sum| sum.value)))
    }

    /// ln L1 to ln L4.
    pub fn at(&self, point: SurfacePoint) -> [Derivatives; 4] {
        let [rows, columns] = self.curves.map(|curve| curve.values.len());
        let terms = [polynomials(point[0], rows), polynomials(point[1], columns)];
        let [l1, l2] = [0, 1].map(|side| {
            let [value, slope, curvature] = evaluate(&self.curves[side].coefficients, &terms[side]);
            let mut sum = Derivatives { value, error: self.errors[side], ..Derivatives::default() };
            (sum.slopes[side], sum.curvatures[side]) = (slope, curvature);
            sum
        });
        let [[plain_1, once_1, twice_1], [plain_2, once_2, twice_2]] = &terms;
        let mut totals = [[0.0; 2]; 6];
        for (nth, row) in self.joint_coefficients.chunks_exact(columns).enumerate() {
            let (mut plain, mut once, mut twice) = ([0.0; 2], [0.0; 2], [0.0; 2]);
            for (((both, a), b), c) in row.iter().zip(plain_2).zip(once_2).zip(twice_2) {
                add(&mut plain, *both, *a);
                add(&mut once, *both, *b);
                add(&mut twice, *both, *c);
            }
            add(&mut totals[0], plain, plain_1[nth]);
            add(&mut totals[1], plain, once_1[nth]);
            add(&mut totals[2], once, plain_1[nth]);
            add(&mut totals[3], plain, twice_1[nth]);
            add(&mut totals[4], twice, plain_1[nth]);
            add(&mut totals[5], once, once_1[nth]);
        }
        let [l3, l4] = [0, 1].map(|nth| Derivatives {
            value: totals[0][nth],
            slopes: [totals[1][nth], totals[2][nth]],
            curvatures: [totals[3][nth], totals[4][nth]],
            cross: totals[5][nth],
            error: self.errors[2 + nth],
        });
        [l1, l2, l3, l4]
    }
}

#[inline(always)]
fn add(sums: &mut [f64; 2], terms: [f64; 2], factor: f64) {
    *sums = [sums[0] + terms[0] * factor, sums[1] + terms[1] * factor];
}

fn coefficients(values: &[f64], rows: usize, columns: usize) -> Vec<f64> {
    let product = |left: MatRef<'_, f64>, right: MatRef<'_, f64>| {
        let mut product = vec![0.0; rows * columns];
        let to = MatMut::from_column_major_slice_mut(&mut product, columns, rows);
        matmul(to, Accum::Replace, left, right, 1.0, Par::Seq);
        product
    };
    let transposed = |values| MatRef::from_column_major_slice(values, columns, rows);
    let halfway = product(Nodes::of(columns).transform.as_ref(), transposed(values));
    product(transposed(&halfway), Nodes::of(rows).transform.transpose())
}
