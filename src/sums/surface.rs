//! L1 to L4 as functions of the two traits' `effect_sd`.

use super::factor_curves::{FactorCurves, FactorRow, FactorsAt, LEAST_EXACT_SUM};
use super::{Derivatives, Evidence, LnSums};
use crate::bayes::LnFactors;
use crate::numeric::{dot_products, simd};
use crate::per_trait::{PerTrait, Trait};

/// Each trait's ln `effect_sd`.
pub type SurfacePoint = PerTrait<f64>;

/// One comparison's sums on a grid, whose rows are trait 1's nodes and whose columns are trait 2's.
/// They can also be worked out at any point in between.
pub struct EvidenceSurface<'a> {
    curves: PerTrait<&'a FactorCurves>,
    /// Row by row.
    on_grid: LnSums,
}

impl<'a> EvidenceSurface<'a> {
    /// Visits the surface of each of trait 1's curves with each of trait 2's, with their two places.
    /// The sums at all their nodes come from one matrix product.
    pub fn visit_all(
        curves: PerTrait<&'a [FactorCurves]>,
        visit: &mut dyn FnMut(PerTrait<usize>, &Self),
    ) {
        let [rows, columns] = curves.map(|all| {
            let nodes = all.iter().flat_map(|curves| &curves.nodes);
            nodes.map(|node| &node.values.others[..]).collect::<Vec<_>>()
        });
        let products = dot_products(&rows, &columns);
        let mut surface = Self { curves: curves.map(|all| &all[0]), on_grid: Default::default() };
        let mut first_row = 0;
        for (row, first) in curves[Trait::One].iter().enumerate() {
            let mut corner = first_row * columns.len();
            for (column, second) in curves[Trait::Two].iter().enumerate() {
                surface.curves = [first, second];
                surface.fill_grid(products[corner..].chunks(columns.len()));
                visit([row, column], &surface);
                corner += second.nodes.len();
            }
            first_row += first.nodes.len();
        }
    }

    fn fill_grid(&mut self, rows_of_products: std::slice::Chunks<'_, f64>) {
        self.on_grid.clear();
        let [first, second] = self.curves;
        for (a, products) in first.nodes.iter().zip(rows_of_products) {
            for (b, &product) in second.nodes.iter().zip(products) {
                let [l3, l4] = a.values.l3_and_l4_from(&b.values, product);
                let ln_scale = a.ln_scale + b.ln_scale;
                let ln_sums = if l3.min(l4) >= LEAST_EXACT_SUM {
                    [a.ln_sum, b.ln_sum, ln_scale + l3.ln(), ln_scale + l4.ln()]
                } else {
                    self.summed_in_logs([a.ln_effect_sd, b.ln_effect_sd]).map(|sum| sum.value)
                };
                self.on_grid.push(ln_sums);
            }
        }
    }

    /// Row by row.
    pub fn on_grid(&self) -> &LnSums {
        &self.on_grid
    }

    pub fn node_count(&self) -> usize {
        self.on_grid.count()
    }

    pub fn columns(&self) -> usize {
        self.curves[Trait::Two].nodes.len()
    }

    pub fn point_of_node(&self, node: usize) -> SurfacePoint {
        let places = [node / self.columns(), node % self.columns()];
        Trait::BOTH.map(|side| self.curves[side].nodes[places[side]].ln_effect_sd)
    }

    /// The distance to the nearest other node, in ln `effect_sd`.
    pub fn gap_beside(&self, node: usize) -> f64 {
        let mut nearest = f64::INFINITY;
        for (curves, own) in self.curves.iter().zip(self.point_of_node(node)) {
            for other in curves.nodes.iter().filter(|other| other.ln_effect_sd != own) {
                nearest = nearest.min((other.ln_effect_sd - own).abs());
            }
        }
        nearest
    }

    /// Each trait's lowest and highest ln `effect_sd`.
    pub fn bounds(&self) -> PerTrait<[f64; 2]> {
        self.curves.map(|it| [0, it.nodes.len() - 1].map(|end| it.nodes[end].ln_effect_sd))
    }

    pub fn evidence_at_node(&self, node: usize) -> Evidence {
        self.evidence(self.on_grid.at(node))
    }

    pub fn evidence_at(&self, point: SurfacePoint) -> Evidence {
        self.evidence(self.at(point).map(|sum| sum.value))
    }

    fn evidence(&self, ln_sums: [f64; 4]) -> Evidence {
        Evidence::new(self.curves[Trait::One].nodes[0].values.others.len(), ln_sums)
    }

    /// ln L1 to ln L4.
    pub fn at(&self, point: SurfacePoint) -> [Derivatives; 4] {
        let [a, b] = Trait::BOTH.map(|side| self.curves[side].at(point[side]));
        let values = a.values.l3_and_l4(&b.values);
        if values[0].min(values[1]) < LEAST_EXACT_SUM {
            return self.summed_in_logs(point);
        }
        let slopes = [a.slopes.l3_and_l4(&b.values), a.values.l3_and_l4(&b.slopes)];
        let curvatures = [a.curvatures.l3_and_l4(&b.values), a.values.l3_and_l4(&b.curvatures)];
        let cross = a.slopes.l3_and_l4(&b.slopes);
        let ln_joint = |nth: usize| {
            let sum = Derivatives {
                value: values[nth],
                slopes: slopes.map(|both| both[nth]),
                curvatures: curvatures.map(|both| both[nth]),
                cross: cross[nth],
            };
            sum.ln() + Derivatives::constant(a.ln_scale + b.ln_scale)
        };
        let ln_own = |side: Trait, own: &FactorsAt| {
            let [sum, slope, curvature] =
                [&own.values, &own.slopes, &own.curvatures].map(FactorRow::sum);
            Derivatives::of_one_trait(side, sum, slope, curvature).ln()
                + Derivatives::constant(own.ln_scale)
        };
        [ln_own(Trait::One, &a), ln_own(Trait::Two, &b), ln_joint(0), ln_joint(1)]
    }

    /// The slow way, for a sum that is 0, or too small beside the two peaks to be held in a double.
    fn summed_in_logs(&self, point: SurfacePoint) -> [Derivatives; 4] {
        let [first, second] = Trait::BOTH.map(|side| self.curves[side].ln_factors(point[side]));
        let of_variant = |side: Trait, ln: &LnFactors, at: usize| {
            Derivatives::of_one_trait(side, ln.values[at], ln.slopes[at], ln.curvatures[at])
        };
        let [mut l1, mut l2, mut l3, mut l4] = [Derivatives::LN_ZERO; 4];
        // With the peaks added first, most other terms are negligible and cost nothing.
        let [cut1, cut2] = [&first, &second].map(|ln| simd::largest(&ln.values) / 2.0);
        let is_strong = |&at: &usize| first.values[at] > cut1 || second.values[at] > cut2;
        let all = 0..first.values.len();
        for at in all.clone().filter(is_strong).chain(all.filter(|at| !is_strong(at))) {
            let (a, b) = (of_variant(Trait::One, &first, at), of_variant(Trait::Two, &second, at));
            // In L3, this variant pairs with each of those before it, in both orders.
            l3 = l3.ln_add_exp(a + l2).ln_add_exp(l1 + b);
            l4 = l4.ln_add_exp(a + b);
            (l1, l2) = (l1.ln_add_exp(a), l2.ln_add_exp(b));
        }
        [l1, l2, l3, l4]
    }
}
