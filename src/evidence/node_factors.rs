//! A profile's Bayes factors at several values of `effect_sd`, enough to interpolate between them.

use super::Profile;
use crate::numeric::chebyshev::{MOST_NODES, Nodes};
use crate::numeric::sum;
use crate::sums::{Scaled, SumCurve};

const FEWEST_NODES: usize = 7;
/// In a profile's own ln L. That leaves room for the sums that it shares with another profile.
const TOLERANCE: f64 = 3e-8;

/// How one trait's Bayes factors are to be worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FactorSettings {
    /// The range of `effect_sd`, or one value twice.
    pub effect_sds: [f64; 2],
    pub uses_weights: bool,
}

impl FactorSettings {
    /// In ln `effect_sd`.
    pub fn half_width(&self) -> f64 {
        (self.effect_sds[1] / self.effect_sds[0]).ln() / 2.0
    }

    /// `point` runs from −1 to 1 over the range.
    pub fn effect_sd_at(&self, point: f64) -> f64 {
        self.effect_sds[0] * ((point + 1.0) * self.half_width()).exp()
    }
}

/// Unweighted, over all of the profile's variants.
pub(super) struct NodeFactors {
    ln_peaks: Vec<f64>,
    /// For each node, as [`Scaled::values`].
    values: Vec<Vec<f64>>,
}

impl NodeFactors {
    /// With as many nodes as the profile needs: a stronger signal changes more over the range.
    pub fn new(profile: &Profile, settings: FactorSettings) -> Self {
        let Some(model) = &profile.model else { return Self::of(vec![profile.factors.clone()]) };
        let ([low, high], half_width) = (settings.effect_sds, settings.half_width());
        let at = |effect_sd: f64| Scaled::new(model.ln_bayes_factors(effect_sd).into());
        if low == high {
            return Self::of(vec![at(low)]);
        }
        // A ln Bayes factor has its poles π/2 off the axis, which sets how fast the error falls.
        let ln_gain_a_node = (std::f64::consts::FRAC_PI_2 / half_width).asinh();
        let mut count = FEWEST_NODES;
        loop {
            let points = Nodes::of(count).points.iter();
            let all: Vec<Scaled> = points.map(|&point| at(settings.effect_sd_at(point))).collect();
            let error = SumCurve::new(all.iter().map(Scaled::ln_sum).collect()).error();
            if error < TOLERANCE || error.is_nan() || count == MOST_NODES {
                return Self::of(all);
            }
            let more = ((error / TOLERANCE).ln() / ln_gain_a_node).ceil() as usize;
            count = count.saturating_add(more.max(2)).min(MOST_NODES);
        }
    }

    fn of(all: Vec<Scaled>) -> Self {
        let (ln_peaks, values) = all.into_iter().map(Scaled::into_peak_and_values).unzip();
        Self { ln_peaks, values }
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// Appends to `matrix` a row for each node, with the factors of these variants times their
    /// `weights`. Each row's largest factor is taken out and given apart.
    pub fn cut(
        &self,
        rows: &[u32],
        weights: Option<&[f64]>,
        matrix: &mut Vec<f64>,
    ) -> Vec<NodeSums> {
        let at_node = |(values, &ln_peak): (&Vec<f64>, &f64)| {
            let start = matrix.len();
            matrix.extend(rows.iter().map(|&row| values[row as usize]));
            let own = &mut matrix[start..];
            own.iter_mut().zip(weights.unwrap_or_default()).for_each(|(it, weight)| *it *= weight);
            NodeSums::take_lead(matrix, start, ln_peak)
        };
        self.values.iter().zip(&self.ln_peaks).map(at_node).collect()
    }
}

/// One row of a matrix of factors. With the lead kept apart, L3 needs no subtraction that cancels.
#[derive(Clone, Copy)]
pub(super) struct NodeSums {
    pub ln_peak: f64,
    /// Where the row starts in the matrix.
    pub start: usize,
    pub lead: usize,
    pub lead_value: f64,
    /// The sum of the other factors.
    pub rest: f64,
}

impl NodeSums {
    /// For the matrix's last row, which begins at `start`.
    pub fn take_lead(matrix: &mut [f64], start: usize, ln_peak: f64) -> Self {
        let row = &mut matrix[start..];
        let (mut lead, mut lead_value) = (0, 0.0);
        for (nth, &value) in row.iter().enumerate() {
            if value > lead_value {
                (lead, lead_value) = (nth, value);
            }
        }
        row[lead] = 0.0;
        Self { ln_peak, start, lead, lead_value, rest: sum(row) }
    }

    /// `product` is that of the two rows without their leads.
    #[inline]
    pub fn l3_and_l4(&self, other: &Self, matrices: [&[f64]; 2], product: f64) -> [f64; 2] {
        let of_leads = self.lead_value * other.lead_value;
        let across = self.lead_value * other.rest + self.rest * (other.lead_value + other.rest);
        if self.lead == other.lead {
            return [across - product, of_leads + product];
        }
        let same = product
            + self.lead_value * matrices[1][other.start + self.lead]
            + other.lead_value * matrices[0][self.start + other.lead];
        [of_leads + across - same, same]
    }
}
