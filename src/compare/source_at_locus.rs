use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use crate::evidence::Profile;
use crate::genome::Variant;
use crate::ids::SourceId;
use crate::parallel::locked;
use crate::results::Point;
use crate::source::LocusData;

/// A source's data at one locus, with the Bayes factors of each of its features and signals.
pub struct SourceAtLocus {
    pub source: SourceId,
    pub data: Arc<LocusData>,
    /// A feature's signals come right after its own profile.
    pub profiles: Vec<Profile>,
    pub(super) copies: Mutex<CopiesForDetails>,
}

/// What a report keeps of a source after its data are gone. However many comparisons are detailed,
/// each variant and each profile is copied once.
#[derive(Default)]
pub(super) struct CopiesForDetails {
    variants: Vec<Arc<Variant>>,
    /// By the profile's place.
    points: HashMap<usize, Arc<[Point]>>,
}

impl SourceAtLocus {
    /// The variants of the profile at this place, with their statistics.
    pub(super) fn points(&self, place: usize) -> Arc<[Point]> {
        let CopiesForDetails { variants, points } = &mut *locked(&self.copies);
        if variants.is_empty() {
            variants.extend(self.data.variants.iter().cloned().map(Arc::new));
        }
        let profile = &self.profiles[place];
        let z_of = |variant: &u32| {
            let feature = self.data.features.get(profile.feature)?;
            Some(feature.z.as_ref()?[feature.variants.binary_search(variant).ok()?])
        };
        let point = |(variant, &ln_bf): (&u32, &f64)| Point {
            variant: variants[*variant as usize].clone(),
            ln_bf,
            z: z_of(variant).filter(|z| z.is_finite()).unwrap_or(f64::NAN),
        };
        let all = profile.variants.iter().zip(profile.factors.ln());
        points.entry(place).or_insert_with(|| all.map(point).collect()).clone()
    }
}
