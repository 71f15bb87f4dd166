//! Every profile of trait 1 against every profile of trait 2. Profiles that list the same
//! variants form a block, whose L4 is one matrix product.

use std::sync::Arc;

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use foldhash::HashMap;
use rayon::prelude::*;

use super::overlap::Cut;
use super::{Matching, Overlap, Profile};
use crate::numeric::dot;
use crate::per_trait::{PerTrait, Trait};
use crate::source::LocusData;
use crate::sums::{Evidence, ln_l3_and_l4};

/// Profiles a side of a block. Tiles depend on the data alone, so that sums do too.
const TILE: usize = 256;
/// Variants in one product: few enough that its matrices stay in the cache.
const PANEL: usize = 128;
/// Below this many profiles on either side, plain dot products are faster.
const FEWEST_FOR_MATMUL: usize = 4;

/// What the data say of one pair of profiles.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub evidence: Evidence,
    pub kept: PerTrait<f64>,
    /// For a side that keeps under half, the locus's index of its strongest lost variant.
    pub lost_leads: PerTrait<Option<u32>>,
    /// The variants of the sparser profile where the two overlap; 0 unless matched by position.
    pub sparser: usize,
}

pub struct Grid {
    /// The number of the first row, for a grid that is a band of a larger table.
    first_row: usize,
    /// For each side and profile: its tile, and its place in that tile.
    places: PerTrait<Vec<(usize, usize)>>,
    /// By row tile and then column tile.
    blocks: Vec<Vec<Block>>,
}

/// Keeps once whatever a whole row or column of cells has in common.
struct Block {
    variants: usize,
    sparser: usize,
    margins: PerTrait<Vec<Margin>>,
    /// ln L3 and ln L4, row by row.
    joint_sums: Vec<[f64; 2]>,
}

/// One profile over a block's variants.
struct Margin {
    ln_sum: f64,
    kept: f64,
    lost_lead: Option<u32>,
}

impl Grid {
    pub fn new(
        matching: &Matching,
        data: PerTrait<&LocusData>,
        first_row: usize,
        profiles: PerTrait<&[&Profile]>,
    ) -> Self {
        let tiles = profiles.map(tiles);
        let places = Trait::BOTH.map(|side| {
            let mut places = vec![(0, 0); profiles[side].len()];
            for (tile, members) in tiles[side].iter().enumerate() {
                members
                    .iter()
                    .enumerate()
                    .for_each(|(place, &profile)| places[profile] = (tile, place));
            }
            places
        });
        let members = |side: Trait, tile: &[usize]| {
            tile.iter().map(|&profile| profiles[side][profile]).collect::<Vec<_>>()
        };
        let worth_a_task =
            if profiles[0].len() * profiles[1].len() < TILE { usize::MAX } else { 1 };
        let row_of_blocks = |rows: &Vec<usize>| {
            let blocks = tiles[1].par_iter().with_min_len(worth_a_task.min(tiles[1].len()).max(1));
            blocks
                .map(|columns| {
                    block(
                        matching,
                        data,
                        [&members(Trait::One, rows), &members(Trait::Two, columns)],
                    )
                })
                .collect()
        };
        Self { first_row, blocks: tiles[0].par_iter().map(row_of_blocks).collect(), places }
    }

    #[inline]
    pub fn cell(&self, [row, column]: PerTrait<usize>) -> Cell {
        let ((row_tile, row), (column_tile, column)) =
            (self.places[0][row - self.first_row], self.places[1][column]);
        let Block { variants, sparser, margins: [rows, columns], joint_sums } =
            &self.blocks[row_tile][column_tile];
        let (a, b) = (&rows[row], &columns[column]);
        let [ln_l3, ln_l4] = joint_sums[row * columns.len() + column];
        Cell {
            evidence: Evidence::new(*variants, [a.ln_sum, b.ln_sum, ln_l3, ln_l4]),
            kept: [a.kept, b.kept],
            lost_leads: [a.lost_lead, b.lost_lead],
            sparser: *sparser,
        }
    }
}

/// Groups the profiles that list the same variants, at most [`TILE`] to a group.
pub(super) fn tiles(profiles: &[&Profile]) -> Vec<Vec<usize>> {
    let mut tiles: Vec<Vec<usize>> = Vec::new();
    let mut open_tile: HashMap<&[u32], usize> = HashMap::default();
    let mut indices = 0..;
    for alike in profiles.chunk_by(|a, b| Arc::ptr_eq(&a.variants, &b.variants)) {
        let tile = open_tile.entry(&alike[0].variants).or_insert(tiles.len());
        for index in indices.by_ref().take(alike.len()) {
            if tiles.get(*tile).is_none_or(|members| members.len() == TILE) {
                *tile = tiles.len();
                tiles.push(Vec::new());
            }
            tiles[*tile].push(index);
        }
    }
    tiles
}

fn block(
    matching: &Matching,
    data: PerTrait<&LocusData>,
    profiles: PerTrait<&[&Profile]>,
) -> Block {
    let supports = profiles.map(|profiles| &profiles[0].variants[..]);
    let overlap = Overlap::new(matching, supports);
    let cuts = Trait::BOTH.map(|side| overlap.cuts(side, profiles[side]));
    let [rows, columns] = &cuts;
    let products = products(rows, columns, overlap.count());
    let mut joint_sums = Vec::with_capacity(products.len());
    for (a, products) in rows.iter().zip(products.chunks_exact(columns.len())) {
        let sums = |(b, &product): (&Cut, _)| ln_l3_and_l4([&a.factors, &b.factors], product);
        joint_sums.extend(columns.iter().zip(products).map(sums));
    }
    let margin = |cut: &Cut| Margin {
        ln_sum: cut.factors.ln_sum(),
        kept: cut.kept,
        lost_lead: cut.lost_lead,
    };
    Block {
        variants: overlap.count(),
        sparser: overlap.sparser(matching, data, supports),
        margins: cuts.each_ref().map(|cuts| cuts.iter().map(margin).collect()),
        joint_sums,
    }
}

fn products(rows: &[Cut], columns: &[Cut], variants: usize) -> Vec<f64> {
    if rows.len().min(columns.len()) < FEWEST_FOR_MATMUL {
        return rows
            .iter()
            .flat_map(|a| columns.iter().map(|b| dot(a.factors.values(), b.factors.values())))
            .collect();
    }
    let mut products = vec![0.0; rows.len() * columns.len()];
    let mut panels: PerTrait<Vec<f64>> =
        [rows, columns].map(|cuts| Vec::with_capacity(cuts.len() * PANEL));
    for start in (0..variants).step_by(PANEL) {
        let width = PANEL.min(variants - start);
        for (panel, cuts) in panels.iter_mut().zip([rows, columns]) {
            panel.clear();
            cuts.iter().for_each(|cut| panel.extend(&cut.factors.values()[start..][..width]));
        }
        matmul(
            MatMut::from_row_major_slice_mut(&mut products, rows.len(), columns.len()),
            Accum::Add,
            MatRef::from_row_major_slice(&panels[0], rows.len(), width),
            MatRef::from_column_major_slice(&panels[1], width, columns.len()),
            1.0,
            Par::Seq,
        );
    }
    products
}
