use std::sync::Arc;

use foldhash::HashMap;

use super::Profile;

/// Profiles of one trait that list the same variants, and so can share the work of matching them.
pub(super) struct Tile<'a> {
    pub variants: &'a [u32],
    pub profiles: Vec<&'a Profile>,
    /// Of each profile, among all of the trait's.
    pub places: Vec<usize>,
}

impl<'a> Tile<'a> {
    /// `most_profiles` gives the size of a full tile from its number of variants.
    pub fn all(profiles: &[&'a Profile], most_profiles: &dyn Fn(usize) -> usize) -> Vec<Self> {
        let mut tiles: Vec<Self> = Vec::new();
        let mut last_tiles: HashMap<&[u32], usize> = HashMap::default();
        let mut place = 0;
        // Neighbours often share one list, which then is hashed only once.
        for alike in profiles.chunk_by(|a, b| Arc::ptr_eq(&a.variants, &b.variants)) {
            let variants = &alike[0].variants[..];
            let most = most_profiles(variants.len());
            let last = last_tiles.entry(variants).or_insert(tiles.len());
            for profile in alike {
                if tiles.get(*last).is_none_or(|tile| tile.profiles.len() >= most) {
                    *last = tiles.len();
                    tiles.push(Self { variants, profiles: Vec::new(), places: Vec::new() });
                }
                tiles[*last].profiles.push(profile);
                tiles[*last].places.push(place);
                place += 1;
            }
        }
        tiles
    }
}
