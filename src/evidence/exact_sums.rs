//! One comparison's evidence sums at any point of the ranges, from its Bayes factors themselves.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use super::node_factors::{FactorSettings, NodeSums};
use super::{Overlap, Profile};
use crate::numeric::dot;
use crate::per_trait::{PerTrait, Trait};
use crate::sums::{Derivatives, Scaled, SurfacePoint};

pub(super) struct ExactSums<'a> {
    overlap: &'a Overlap,
    profiles: PerTrait<&'a Profile>,
    settings: PerTrait<FactorSettings>,
    ends: PerTrait<&'a RangeEnds>,
    inside: RefCell<PerTrait<Vec<Arc<FactorsAt>>>>,
}

/// A profile's factors at the two ends of its range, where most searches end. All of its
/// comparisons over the same variants share them.
#[derive(Default)]
pub(super) struct RangeEnds([OnceLock<Arc<FactorsAt>>; 2]);

/// One trait's factors at one point, and their first and second derivatives, as three rows. The
/// derivatives are taken relative to the lead variant's factor, which keeps them small.
struct FactorsAt {
    point: f64,
    matrix: Vec<f64>,
    rows: [NodeSums; 3],
    /// Of the lead's ln Bayes factor.
    lead_slope: f64,
    lead_curvature: f64,
}

impl<'a> ExactSums<'a> {
    pub fn new(
        overlap: &'a Overlap,
        profiles: PerTrait<&'a Profile>,
        settings: PerTrait<FactorSettings>,
        ends: PerTrait<&'a RangeEnds>,
    ) -> Self {
        Self { overlap, profiles, settings, ends, inside: RefCell::default() }
    }

    /// ln L1 to ln L4. `None` if a sum is too small to be held.
    pub fn at(&self, point: SurfacePoint) -> Option<[Derivatives; 4]> {
        let [a, b] = Trait::BOTH.map(|side| self.remembered(side, point[side]));
        let count = self.overlap.count();
        let joint = |first: usize, second: usize| {
            let (own, other) = (&a.rows[first], &b.rows[second]);
            let product = dot(&a.matrix[own.start..][..count], &b.matrix[other.start..][..count]);
            own.l3_and_l4(other, [&a.matrix, &b.matrix], product)
        };
        let by_order = [(0, 0), (1, 0), (0, 1), (2, 0), (0, 2), (1, 1)].map(|(i, j)| joint(i, j));
        let [l3, l4] = [0, 1].map(|nth| {
            let [sum, by_a, by_b, twice_by_a, twice_by_b, by_both] = by_order.map(|it| it[nth]);
            let [first, second] =
                [a.in_logs(sum, by_a, twice_by_a), b.in_logs(sum, by_b, twice_by_b)];
            Some(Derivatives {
                value: Scaled::ln_of_products(a.rows[0].ln_peak + b.rows[0].ln_peak, sum)?,
                slopes: [first[0], second[0]],
                curvatures: [first[1], second[1]],
                cross: by_both / sum - (by_a / sum) * (by_b / sum),
                error: 0.0,
            })
        });
        Some([a.margin(Trait::One)?, b.margin(Trait::Two)?, l3?, l4?])
    }

    fn remembered(&self, side: Trait, point: f64) -> Arc<FactorsAt> {
        let new = || Arc::new(self.factors_at(side, point));
        let has_range =
            self.settings[side].half_width() > 0.0 && self.profiles[side].model.is_some();
        if point.abs() == 1.0 || !has_range {
            return self.ends[side].0[usize::from(point > 0.0)].get_or_init(new).clone();
        }
        let known = &mut self.inside.borrow_mut()[side];
        known.iter().find(|it| it.point == point).cloned().unwrap_or_else(|| {
            known.push(new());
            known[known.len() - 1].clone()
        })
    }

    fn factors_at(&self, side: Trait, point: f64) -> FactorsAt {
        let (profile, settings) = (self.profiles[side], self.settings[side]);
        let (rows, width) = (&self.overlap.rows[side], settings.half_width());
        let [ln, slopes, curvatures] = match &profile.model {
            Some(model) => model.ln_bayes_factors_with_slopes(settings.effect_sd_at(point)),
            None => {
                let ln = profile.factors.ln();
                [ln.to_vec(), vec![0.0; ln.len()], vec![0.0; ln.len()]]
            }
        };
        let (ln_peak, values) =
            Scaled::new(rows.iter().map(|&row| ln[row as usize]).collect()).into_peak_and_values();
        let mut matrix = values;
        if let Some(weights) = self.overlap.weights(side, profile).filter(|_| settings.uses_weights)
        {
            matrix.iter_mut().zip(weights).for_each(|(factor, weight)| *factor *= weight);
        }
        let plain = NodeSums::take_lead(&mut matrix, 0, ln_peak);
        let of_variant =
            |row: u32| (width * slopes[row as usize], width * width * curvatures[row as usize]);
        let (lead_slope, lead_curvature) = of_variant(rows[plain.lead]);
        matrix.resize(3 * rows.len(), 0.0);
        for (nth, &row) in rows.iter().enumerate() {
            let (slope, curvature) = of_variant(row);
            let (slope, curvature) = (slope - lead_slope, curvature - lead_curvature);
            matrix[rows.len() + nth] = matrix[nth] * slope;
            matrix[2 * rows.len() + nth] = matrix[nth] * (curvature + slope * slope);
        }
        let [once, twice] = [rows.len(), 2 * rows.len()].map(|start| NodeSums {
            start,
            lead_value: 0.0,
            rest: crate::numeric::sum(&matrix[start..][..rows.len()]),
            ..plain
        });
        FactorsAt { point, rows: [plain, once, twice], matrix, lead_slope, lead_curvature }
    }
}

impl FactorsAt {
    /// The slope and the curvature of a sum's log, from the sum and its two relative derivatives.
    fn in_logs(&self, sum: f64, once: f64, twice: f64) -> [f64; 2] {
        [self.lead_slope + once / sum, self.lead_curvature + twice / sum - (once / sum).powi(2)]
    }

    fn margin(&self, side: Trait) -> Option<Derivatives> {
        let [sum, once, twice] = self.rows.each_ref().map(|row| row.lead_value + row.rest);
        let value = Scaled::ln_of_sum(self.rows[0].ln_peak, sum)?;
        let mut margin = Derivatives { value, ..Derivatives::default() };
        [margin.slopes[side], margin.curvatures[side]] = self.in_logs(sum, once, twice);
        Some(margin)
    }
}
