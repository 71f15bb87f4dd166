//! The evidence sums of many comparisons at another `effect_sd`, or over a range of it.

use super::tile::Tile;
use super::{Matching, Overlap, Profile};
use crate::bayes::LnFactors;
use crate::numeric::add_multiple;
use crate::parallel;
use crate::per_trait::{PerTrait, Trait};
use crate::sums::{EvidenceSurface, FactorCurves, NodeSpacing};

/// About the most that a tile has of nodes, and of Bayes factors at those nodes.
const NODES_A_TILE: usize = 256;
const FACTORS_A_TILE: usize = 500_000;

/// How one trait's Bayes factors are to be worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FactorSettings {
    /// The range of `effect_sd`, or one value twice.
    pub effect_sds: [f64; 2],
    pub uses_weights: bool,
}

/// What `visit` makes of each comparison's sums, row by row. `None` where no variant is shared.
pub fn resum<T: Send>(
    matching: &Matching,
    profiles: PerTrait<&[&Profile]>,
    settings: PerTrait<FactorSettings>,
    visit: &(dyn Fn(&EvidenceSurface<'_>) -> T + Sync),
) -> Vec<Option<T>> {
    let [height, width] = profiles.map(<[_]>::len);
    let spacings = settings.map(|it| NodeSpacing::new(it.effect_sds));
    let [row_tiles, column_tiles] = Trait::BOTH.map(|side| {
        let most_nodes = |variants: usize| NODES_A_TILE.min(FACTORS_A_TILE / variants.max(1));
        Tile::all(profiles[side], &|variants| most_nodes(variants) / spacings[side].count())
    });
    let tile_pairs = row_tiles.iter().flat_map(|a| column_tiles.iter().map(move |b| [a, b]));
    let found = parallel::map(tile_pairs, |tiles| {
        let overlap = Overlap::new(matching, tiles.map(|tile| tile.variants));
        let mut found = Vec::new();
        if overlap.count() > 0 {
            let [rows, columns] = Trait::BOTH.map(|side| {
                curves(tiles[side], &overlap, side, spacings[side], settings[side].uses_weights)
            });
            EvidenceSurface::visit_all([&rows, &columns], &mut |[row, column], surface| {
                found
                    .push((tiles[0].places[row] * width + tiles[1].places[column], visit(surface)));
            });
        }
        found
    });
    let mut all = Vec::new();
    all.resize_with(height * width, || None);
    for (place, result) in found.into_iter().flatten() {
        all[place] = Some(result);
    }
    all
}

fn curves(
    tile: &Tile<'_>,
    overlap: &Overlap,
    side: Trait,
    spacing: NodeSpacing,
    uses_weights: bool,
) -> Vec<FactorCurves> {
    let of_profile = |profile: &&Profile| {
        let ln_weights = if uses_weights { overlap.ln_weights(side, profile) } else { Vec::new() };
        let weighted = move |mut ln: LnFactors| {
            add_multiple(&mut ln.values, 1.0, &ln_weights);
            ln
        };
        if let Some(model) = &profile.model {
            let model = model.subset(&overlap.rows[side]);
            FactorCurves::new(spacing, Box::new(move |sd| weighted(model.with_derivatives(sd))))
        } else {
            let ln = overlap.pick(side, profile.factors.ln());
            FactorCurves::new(
                NodeSpacing::ONE_NODE,
                Box::new(move |_| weighted(LnFactors::flat(ln.clone()))),
            )
        }
    };
    tile.profiles.iter().map(of_profile).collect()
}
