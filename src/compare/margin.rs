//! What two sources hold just past one edge of a locus.

use std::sync::{Arc, OnceLock};

use compact_str::CompactString;
use foldhash::HashMap;

use crate::genome::{Link, MatchBy, Pairing, Variant};
use crate::per_trait::{PerTrait, Trait};
use crate::plan::Edge;
use crate::results::MatchedBy;
use crate::source::{Feature, LocusData, Statistics};

pub(super) struct LocusMargin {
    pub edge: Edge,
    pub data: PerTrait<Arc<LocusData>>,
    /// By a feature's id and tissue: its place in `data`, and its largest score there.
    features: PerTrait<HashMap<FeatureKey, (usize, f64)>>,
    matched_by: MatchBy,
    /// For each variant of each trait, its link to the other trait's. Only a peak here needs them.
    links: OnceLock<PerTrait<Vec<Option<Link>>>>,
}

/// A feature's name may differ between a locus and its margin, but these do not.
type FeatureKey = (CompactString, Option<CompactString>);

impl LocusMargin {
    pub fn new(edge: Edge, data: PerTrait<Arc<LocusData>>, matched_by: MatchedBy) -> Self {
        let by = if matched_by == MatchedBy::Position { MatchBy::Position } else { MatchBy::Id };
        let index = |data: &Arc<LocusData>| {
            let features = data.features.iter().enumerate();
            features.map(|(place, it)| (key(it), (place, strongest_score(it)))).collect()
        };
        Self {
            edge,
            features: data.each_ref().map(index),
            matched_by: by,
            links: OnceLock::new(),
            data,
        }
    }

    /// The rows here of a feature of the locus, and their largest score.
    pub fn rows_of(&self, side: Trait, feature: &Feature) -> Option<(&Feature, f64)> {
        let features = &self.data[side].features;
        if features.is_empty() {
            return None;
        }
        let &(place, strongest) = match self.features[side].get(&key(feature)) {
            Some(found) => found,
            // One trait's rows may be named after the one gene that they lie in.
            None if feature.name.is_empty() && features.len() == 1 => {
                self.features[side].values().next()?
            }
            None => return None,
        };
        Some((&features[place], strongest))
    }

    pub fn variant(&self, side: Trait, index: u32) -> &Variant {
        &self.data[side].variants[index as usize]
    }

    pub fn link(&self, side: Trait, index: u32) -> Option<&Link> {
        self.links.get_or_init(|| self.pair_variants())[side][index as usize].as_ref()
    }

    fn pair_variants(&self) -> PerTrait<Vec<Option<Link>>> {
        let lists = self.data.each_ref().map(|data| &data.variants[..]);
        let mut links = lists.map(|variants| vec![None; variants.len()]);
        for link in Pairing::new(lists, self.matched_by).links {
            for side in Trait::BOTH {
                links[side][link.indices[side] as usize] = Some(link);
            }
        }
        links
    }
}

fn key(feature: &Feature) -> FeatureKey {
    (feature.id().into(), feature.tissue.clone())
}

/// A row's z or, where only a Bayes factor is given, the unsigned z that would give as much.
/// Of published signals, the one numbered `signal` is meant.
pub(super) fn score(feature: &Feature, row: usize, signal: Option<u16>) -> Option<f64> {
    let ln_factor = match (&feature.statistics, &feature.z) {
        (Statistics::Signals(all), _) => {
            all.iter().find(|(number, _)| Some(*number) == signal)?.1[row]
        }
        (_, Some(z)) if z[row].is_finite() => return Some(z[row]),
        (Statistics::LnBayesFactors(ln), _) => ln[row],
        _ => return None,
    };
    (!ln_factor.is_nan()).then(|| (2.0 * ln_factor.max(0.0)).sqrt())
}

pub(super) fn strongest_score(feature: &Feature) -> f64 {
    let scores = (0..feature.variants.len()).filter_map(|row| score(feature, row, None));
    scores.map(f64::abs).fold(0.0, f64::max)
}
