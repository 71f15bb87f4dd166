//! One trait's Bayes factors over the matched variants, as functions of its `effect_sd`.

use std::cell::RefCell;
use std::rc::Rc;

use crate::bayes::LnFactors;
use crate::numeric::{dot, simd, sum};

/// Between two nodes, in ln `effect_sd`. A Bayes factor's peak is about 1 wide.
const WIDEST_GAP: f64 = 0.3;
/// An end of the range has no node beyond it to hint at a peak, so its gap is narrower.
const WIDEST_GAP_AT_AN_END: f64 = 0.1;
const NARROWEST_GAP: f64 = 0.01;
/// Between the nodes of a range, before any gap is halved.
const FEWEST_GAPS: f64 = 3.0;
const MOST_GAPS: f64 = 100.0;
/// From one node to the next, no variant's factor changes more than this many times, when taken
/// as a share of the lead's. A change under [`NEGLIGIBLE_SHARE`] does not count.
const MOST_CHANGE: f64 = 3.5;
const NEGLIGIBLE_SHARE: f64 = 1e-6;
/// How many points' factors are kept for other searches, which often pass the same points.
const MOST_REMEMBERED: usize = 40;
/// The largest factor is scaled to e to this. A product of two, with their derivatives, still fits.
const LN_PEAK: f64 = 280.0;
/// Smaller factors become 0, so that no product is subnormal and slow. The products that are lost
/// are under e⁻⁴⁰, so a sum of products is exact if it is at least [`LEAST_EXACT_SUM`].
const LN_LEAST: f64 = -320.0;
pub(super) const LEAST_EXACT_SUM: f64 = 1.0;

pub struct FactorCurves {
    /// At an `effect_sd`, with any weights applied.
    ln_factors: Box<dyn Fn(f64) -> LnFactors>,
    /// From one end of the range to the other.
    pub(super) nodes: Vec<Node>,
    /// The most recently used come last.
    remembered: RefCell<Vec<Rc<FactorsAt>>>,
}

/// Evenly spaced values of ln `effect_sd`.
#[derive(Clone, Copy)]
pub struct NodeSpacing {
    first: f64,
    gap: f64,
    count: usize,
}

impl NodeSpacing {
    pub const ONE_NODE: Self = Self { first: 0.0, gap: 0.0, count: 1 };

    /// `range` has the lowest and the highest `effect_sd`, which may be the same.
    pub fn new(range: [f64; 2]) -> Self {
        let [first, last] = range.map(f64::ln);
        let gaps = ((last - first) / WIDEST_GAP).ceil().clamp(FEWEST_GAPS, MOST_GAPS);
        let count = if first == last { 1 } else { gaps as usize + 1 };
        Self { first, gap: (last - first) / gaps, count }
    }

    fn at(self, nth: usize) -> f64 {
        self.first + self.gap * nth as f64
    }

    pub fn count(self) -> usize {
        self.count
    }
}

/// The factors at one of the points where every search looks first.
pub(super) struct Node {
    pub ln_effect_sd: f64,
    pub ln_scale: f64,
    pub ln_sum: f64,
    pub values: FactorRow,
}

/// The factors at any point, and their derivatives. Each is to be multiplied by e to `ln_scale`.
pub(super) struct FactorsAt {
    ln_effect_sd: f64,
    pub ln_scale: f64,
    pub values: FactorRow,
    pub slopes: FactorRow,
    pub curvatures: FactorRow,
}

/// A number for each variant. With the lead's kept apart, L3 needs no subtraction that cancels.
pub(super) struct FactorRow {
    lead: usize,
    of_lead: f64,
    /// With 0 in the lead's place.
    pub others: Vec<f64>,
    of_others: f64,
}

impl FactorCurves {
    pub fn new(spacing: NodeSpacing, ln_factors: Box<dyn Fn(f64) -> LnFactors>) -> Self {
        let mut curves = Self { ln_factors, nodes: Vec::new(), remembered: RefCell::default() };
        for nth in 0..spacing.count {
            let next = curves.node(spacing.at(nth));
            curves.add_nodes_up_to(next, [0, spacing.count - 1].map(|end| spacing.at(end)));
        }
        curves
    }

    fn node(&self, ln_effect_sd: f64) -> Node {
        let FactorsAt { ln_scale, values, .. } = self.work_out(ln_effect_sd);
        Node { ln_effect_sd, ln_scale, ln_sum: ln_scale + values.sum().ln(), values }
    }

    /// Adds nodes by halving the gap before `next`, and then `next` itself.
    fn add_nodes_up_to(&mut self, next: Node, ends: [f64; 2]) {
        if let Some(last) = self.nodes.last()
            && last.is_too_far_from(&next, ends)
        {
            let middle = self.node(f64::midpoint(last.ln_effect_sd, next.ln_effect_sd));
            self.add_nodes_up_to(middle, ends);
            self.add_nodes_up_to(next, ends);
        } else {
            self.nodes.push(next);
        }
    }

    pub(super) fn ln_factors(&self, ln_effect_sd: f64) -> LnFactors {
        (self.ln_factors)(ln_effect_sd.exp())
    }

    pub(super) fn at(&self, ln_effect_sd: f64) -> Rc<FactorsAt> {
        let mut remembered = self.remembered.borrow_mut();
        let factors = match remembered.iter().rposition(|it| it.ln_effect_sd == ln_effect_sd) {
            Some(place) => remembered.remove(place),
            None => Rc::new(self.work_out(ln_effect_sd)),
        };
        if remembered.len() == MOST_REMEMBERED {
            remembered.remove(0);
        }
        remembered.push(factors.clone());
        factors
    }

    fn work_out(&self, ln_effect_sd: f64) -> FactorsAt {
        let LnFactors { mut values, mut slopes, mut curvatures } = self.ln_factors(ln_effect_sd);
        simd::vectorised(
            #[inline(always)]
            || {
                let ln_peak = simd::largest(&values);
                let lead = values.iter().position(|&ln| ln == ln_peak).unwrap_or(0);
                for ((value, slope), curvature) in
                    values.iter_mut().zip(&mut slopes).zip(&mut curvatures)
                {
                    let ln = *value - ln_peak + LN_PEAK;
                    *value = if ln > LN_LEAST { simd::exp(ln) } else { 0.0 };
                    *curvature = *value * (*curvature + *slope * *slope);
                    *slope *= *value;
                }
                FactorsAt {
                    ln_effect_sd,
                    ln_scale: ln_peak - LN_PEAK,
                    values: FactorRow::new(values, lead),
                    slopes: FactorRow::new(slopes, lead),
                    curvatures: FactorRow::new(curvatures, lead),
                }
            },
        )
    }
}

impl Node {
    /// A posterior can have a narrow peak wherever a variant quickly gains on the lead or falls
    /// behind it. Even a weak variant counts, since it may be the other trait's lead.
    fn is_too_far_from(&self, next: &Self, ends: [f64; 2]) -> bool {
        let gap = next.ln_effect_sd - self.ln_effect_sd;
        let is_at_an_end = self.ln_effect_sd == ends[0] || next.ln_effect_sd == ends[1];
        (is_at_an_end && gap > WIDEST_GAP_AT_AN_END)
            || (gap > NARROWEST_GAP && self.values.differs_much_from(&next.values))
    }
}

impl FactorRow {
    #[inline(always)]
    fn new(mut others: Vec<f64>, lead: usize) -> Self {
        let of_lead = std::mem::take(&mut others[lead]);
        Self { lead, of_lead, of_others: sum(&others), others }
    }

    pub fn sum(&self) -> f64 {
        self.of_lead + self.of_others
    }

    fn of(&self, variant: usize) -> f64 {
        if variant == self.lead { self.of_lead } else { self.others[variant] }
    }

    /// Both rows have their lead scaled to the same size.
    fn differs_much_from(&self, second: &Self) -> bool {
        (0..self.others.len()).any(|variant| {
            let (a, b) = (self.of(variant), second.of(variant));
            a.max(b) > MOST_CHANGE * a.min(b) + NEGLIGIBLE_SHARE * self.of_lead
        })
    }

    pub fn l3_and_l4(&self, second: &Self) -> [f64; 2] {
        let product = simd::vectorised(
            #[inline(always)]
            || dot(&self.others, &second.others),
        );
        self.l3_and_l4_from(second, product)
    }

    /// `product` is the dot product of the two rows' `others`.
    #[inline]
    pub fn l3_and_l4_from(&self, second: &Self, product: f64) -> [f64; 2] {
        let of_leads = self.of_lead * second.of_lead;
        let of_the_rest = self.of_lead * second.of_others + self.of_others * second.sum();
        if self.lead == second.lead {
            return [of_the_rest - product, of_leads + product];
        }
        let l4 = product
            + self.of_lead * second.others[self.lead]
            + second.of_lead * self.others[second.lead];
        [of_leads + of_the_rest - l4, l4]
    }
}
