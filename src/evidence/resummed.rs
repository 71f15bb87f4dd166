//! The evidence sums of many comparisons at another `effect_sd`, or over a range of it. Each
//! profile's factors are worked out once, and the sums at all nodes are one matrix product.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use super::exact_sums::{ExactSums, RangeEnds};
use super::grid::tiles;
use super::node_factors::{FactorSettings, NodeFactors, NodeSums};
use super::{Matching, Overlap, Profile};
use crate::per_trait::{PerTrait, Trait};
use crate::sums::{Evidence, EvidenceSurface, Scaled, SumCurve};

/// Factors held at a time for each trait, which is 16 MB.
const FACTORS_HELD: usize = 2_000_000;
/// A guess at a profile's nodes, which only sets how many profiles are held.
const USUAL_NODES: usize = 16;
/// About this many of trait 1's rows of factors go into one product.
const ROWS_A_PRODUCT: usize = 96;

pub enum Resummed<'a> {
    /// Neither profile has a range.
    Point(Evidence),
    Surface(EvidenceSurface<'a>),
}

/// What `visit` makes of each comparison's sums, row by row. `None` where a sum is zero, or too
/// small beside the two peaks to be held in a double.
pub fn resum<T: Send>(
    matching: &Matching,
    profiles: PerTrait<&[&Profile]>,
    settings: PerTrait<FactorSettings>,
    visit: &(impl Fn(&Resummed<'_>) -> T + Sync),
) -> Vec<Option<T>> {
    let width = profiles[Trait::Two].len();
    let mut all: Vec<Option<T>> = Vec::new();
    all.resize_with(profiles[Trait::One].len() * width, || None);
    let [row_parts, column_parts] = Trait::BOTH.map(|side| parts(profiles[side], settings[side]));
    for rows in row_parts {
        let first = Part::new(profiles[Trait::One], rows, settings[Trait::One]);
        for columns in &column_parts {
            let second = Part::new(profiles[Trait::Two], columns.clone(), settings[Trait::Two]);
            let blocks = first.tiles.par_iter().flat_map(|rows| {
                second.tiles.par_iter().map(move |columns| [&rows[..], &columns[..]])
            });
            let of_block = |tiles| block(matching, [&first, &second], tiles, visit);
            for ([row, column], found) in blocks.flat_map(of_block).collect::<Vec<_>>() {
                all[row * width + column] = Some(found);
            }
        }
    }
    all
}

/// Stretches of profiles whose factors fit in memory together.
fn parts(profiles: &[&Profile], settings: FactorSettings) -> Vec<Range<usize>> {
    let nodes = if settings.half_width() > 0.0 { USUAL_NODES } else { 1 };
    let (mut parts, mut held) = (Vec::<Range<usize>>::new(), 0);
    for (place, profile) in profiles.iter().enumerate() {
        let size = nodes * profile.variants.len();
        match parts.last_mut() {
            Some(last) if held + size <= FACTORS_HELD => last.end += 1,
            _ => {
                parts.push(place..place + 1);
                held = 0;
            }
        }
        held += size;
    }
    parts
}

/// Some of one trait's profiles.
struct Part<'a> {
    first: usize,
    profiles: &'a [&'a Profile],
    settings: FactorSettings,
    factors: Vec<NodeFactors>,
    /// The places of the profiles that list the same variants.
    tiles: Vec<Vec<usize>>,
}

impl<'a> Part<'a> {
    fn new(all: &'a [&'a Profile], places: Range<usize>, settings: FactorSettings) -> Self {
        let (first, profiles) = (places.start, &all[places]);
        let factors = profiles.par_iter().map(|it| NodeFactors::new(it, settings)).collect();
        Self { first, profiles, settings, factors, tiles: tiles(profiles) }
    }

    /// By its place among all of the trait's profiles.
    fn profile(&self, place: usize) -> &'a Profile {
        self.profiles[place - self.first]
    }

    fn stack(&self, places: &[usize], overlap: &Overlap, side: Trait) -> Stack {
        let nodes: usize = places.iter().map(|&place| self.factors[place].count()).sum();
        let mut matrix = Vec::with_capacity(nodes * overlap.count());
        let cut = |&place: &usize| {
            let weights =
                overlap.weights(side, self.profiles[place]).filter(|_| self.settings.uses_weights);
            let nodes =
                self.factors[place].cut(&overlap.rows[side], weights.as_deref(), &mut matrix);
            let ln_sum = |it: &NodeSums| Scaled::ln_of_sum(it.ln_peak, it.lead_value + it.rest);
            let curve =
                SumCurve::new(nodes.iter().map(|it| ln_sum(it).unwrap_or(f64::NAN)).collect());
            StackedProfile { place: self.first + place, nodes, curve, ends: RangeEnds::default() }
        };
        Stack { profiles: places.iter().map(cut).collect(), matrix, nodes }
    }
}

/// Profiles over the matched variants, with a row of the matrix for each node of each.
struct Stack {
    profiles: Vec<StackedProfile>,
    matrix: Vec<f64>,
    nodes: usize,
}

struct StackedProfile {
    place: usize,
    nodes: Vec<NodeSums>,
    curve: SumCurve,
    ends: RangeEnds,
}

fn block<T: Send>(
    matching: &Matching,
    [first, second]: PerTrait<&Part<'_>>,
    [rows, columns]: PerTrait<&[usize]>,
    visit: &(impl Fn(&Resummed<'_>) -> T + Sync),
) -> Vec<(PerTrait<usize>, T)> {
    let supports = [&first.profiles[rows[0]].variants[..], &second.profiles[columns[0]].variants];
    let overlap = Overlap::new(matching, supports);
    let variants = overlap.count();
    if variants == 0 {
        return Vec::new();
    }
    let columns = second.stack(columns, &overlap, Trait::Two);
    let half_widths = [first, second].map(|part| part.settings.half_width());
    let of_rows = |rows: &[usize]| {
        let rows = first.stack(rows, &overlap, Trait::One);
        let mut products = vec![0.0; rows.nodes * columns.nodes];
        matmul(
            MatMut::from_row_major_slice_mut(&mut products, rows.nodes, columns.nodes),
            Accum::Replace,
            MatRef::from_row_major_slice(&rows.matrix, rows.nodes, variants),
            MatRef::from_column_major_slice(&columns.matrix, variants, columns.nodes),
            1.0,
            Par::Seq,
        );
        let mut found = Vec::with_capacity(rows.profiles.len() * columns.profiles.len());
        let product = Product { variants, stacks: [&rows, &columns], products };
        for row in &rows.profiles {
            for column in &columns.profiles {
                let places = [row.place, column.place];
                if let Some(evidence) = product.point([row, column]) {
                    found.push((places, visit(&Resummed::Point(evidence))));
                } else if let Some(joint) = product.at_nodes([row, column]) {
                    let profiles = [first.profile(row.place), second.profile(column.place)];
                    let exact = ExactSums::new(
                        &overlap,
                        profiles,
                        [first.settings, second.settings],
                        [&row.ends, &column.ends],
                    );
                    let exact = |point| exact.at(point);
                    let curves = [&row.curve, &column.curve];
                    let surface =
                        EvidenceSurface::new(variants, half_widths, curves, joint, &exact);
                    found.push((places, visit(&Resummed::Surface(surface))));
                }
            }
        }
        found
    };
    let profiles_a_product = ROWS_A_PRODUCT.div_ceil(first.factors[rows[0]].count());
    rows.par_chunks(profiles_a_product).flat_map_iter(of_rows).collect()
}

struct Product<'a> {
    variants: usize,
    stacks: PerTrait<&'a Stack>,
    /// Of each row of trait 1's matrix with each of trait 2's.
    products: Vec<f64>,
}

impl Product<'_> {
    /// For two profiles without a range.
    fn point(&self, [row, column]: PerTrait<&StackedProfile>) -> Option<Evidence> {
        let ([a], [b]) = (&row.nodes[..], &column.nodes[..]) else { return None };
        let [l3, l4] = self.ln_l3_and_l4(a, b, self.products_of(a, column)[0])?;
        Some(Evidence::new(self.variants, [row.curve.values[0], column.curve.values[0], l3, l4]))
    }

    /// ln L3 and ln L4 at each pair of nodes.
    fn at_nodes(&self, [row, column]: PerTrait<&StackedProfile>) -> Option<[Vec<f64>; 2]> {
        let mut joint = [0, 1].map(|_| Vec::with_capacity(row.nodes.len() * column.nodes.len()));
        for a in &row.nodes {
            for (b, &product) in column.nodes.iter().zip(self.products_of(a, column)) {
                let [l3, l4] = self.ln_l3_and_l4(a, b, product)?;
                joint[0].push(l3);
                joint[1].push(l4);
            }
        }
        Some(joint)
    }

    /// From the column's first node on.
    fn products_of(&self, row: &NodeSums, column: &StackedProfile) -> &[f64] {
        let [row, column] = [row, &column.nodes[0]].map(|it| it.start / self.variants);
        &self.products[row * self.stacks[1].nodes + column..]
    }

    #[inline]
    fn ln_l3_and_l4(&self, a: &NodeSums, b: &NodeSums, product: f64) -> Option<[f64; 2]> {
        let [l3, l4] = a.l3_and_l4(b, [&self.stacks[0].matrix, &self.stacks[1].matrix], product);
        let ln = |sum| Scaled::ln_of_products(a.ln_peak + b.ln_peak, sum);
        Some([ln(l3)?, ln(l4)?])
    }
}
