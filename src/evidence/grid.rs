//! Every profile of trait 1 against every profile of trait 2. Profiles that list the same
//! variants form a tile, and the L4 of one tile against another is one matrix product.

use super::overlap::MatchedFactors;
use super::tile::Tile;
use super::{Matching, Overlap, Profile};
use crate::numeric::dot_products;
use crate::parallel;
use crate::per_trait::{PerTrait, Trait};
use crate::source::LocusData;
use crate::sums::{Evidence, ln_l3_and_l4};

/// Tiles depend on the data alone, so that sums do too.
const PROFILES_A_TILE: usize = 256;

/// What the data say of one pair of profiles.
#[derive(Clone, Copy, Debug)]
pub struct PairEvidence {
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
    places: PerTrait<Vec<PlaceInTile>>,
    /// By row tile and then column tile.
    blocks: Vec<Vec<TilePair>>,
}

#[derive(Clone, Copy, Default)]
struct PlaceInTile {
    tile: usize,
    member: usize,
}

/// Keeps once whatever a whole row or column has in common.
struct TilePair {
    variants: usize,
    sparser: usize,
    own_sums: PerTrait<Vec<OwnSum>>,
    /// ln L3 and ln L4, row by row.
    joint_sums: Vec<[f64; 2]>,
}

/// One profile over the variants that two tiles share.
struct OwnSum {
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
        let tiles = profiles.map(|profiles| Tile::all(profiles, &|_| PROFILES_A_TILE));
        let mut places = profiles.map(|profiles| vec![PlaceInTile::default(); profiles.len()]);
        for side in Trait::BOTH {
            for (tile, members) in tiles[side].iter().enumerate() {
                for (member, &place) in members.places.iter().enumerate() {
                    places[side][place] = PlaceInTile { tile, member };
                }
            }
        }
        let blocks = parallel::map(&tiles[Trait::One], |rows| {
            parallel::map(&tiles[Trait::Two], |columns| {
                TilePair::new(matching, data, [rows, columns])
            })
        });
        Self { first_row, blocks, places }
    }

    #[inline]
    pub fn cell(&self, [row, column]: PerTrait<usize>) -> PairEvidence {
        let (row, column) = (self.places[0][row - self.first_row], self.places[1][column]);
        let TilePair { variants, sparser, own_sums: [rows, columns], joint_sums } =
            &self.blocks[row.tile][column.tile];
        let (a, b) = (&rows[row.member], &columns[column.member]);
        let [ln_l3, ln_l4] = joint_sums[row.member * columns.len() + column.member];
        PairEvidence {
            evidence: Evidence::new(*variants, [a.ln_sum, b.ln_sum, ln_l3, ln_l4]),
            kept: [a.kept, b.kept],
            lost_leads: [a.lost_lead, b.lost_lead],
            sparser: *sparser,
        }
    }
}

impl TilePair {
    fn new(matching: &Matching, data: PerTrait<&LocusData>, tiles: PerTrait<&Tile<'_>>) -> Self {
        let variants = tiles.map(|tile| tile.variants);
        let overlap = Overlap::new(matching, variants);
        let matched = Trait::BOTH.map(|side| overlap.matched_factors(side, &tiles[side].profiles));
        let values: PerTrait<Vec<&[f64]>> =
            matched.each_ref().map(|all| all.iter().map(|it| it.factors.values()).collect());
        let products = dot_products(&values[0], &values[1]);
        let [rows, columns] = &matched;
        let mut joint_sums = Vec::with_capacity(products.len());
        for (a, products) in rows.iter().zip(products.chunks_exact(columns.len())) {
            for (b, &product) in columns.iter().zip(products) {
                joint_sums.push(ln_l3_and_l4([&a.factors, &b.factors], product));
            }
        }
        let own_sum = |it: &MatchedFactors<'_>| OwnSum {
            ln_sum: it.factors.ln_sum(),
            kept: it.kept,
            lost_lead: it.lost_lead,
        };
        Self {
            variants: overlap.count(),
            sparser: matching.sparser_count(data, variants),
            own_sums: matched.each_ref().map(|all| all.iter().map(own_sum).collect()),
            joint_sums,
        }
    }
}
