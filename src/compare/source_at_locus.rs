use std::sync::{Arc, OnceLock};

use crate::evidence::Profile;
use crate::genome::Variant;
use crate::ids::SourceId;
use crate::source::LocusData;

/// A source's data at one locus, with the Bayes factors of each of its features and signals.
pub struct SourceAtLocus {
    pub source: SourceId,
    pub data: Arc<LocusData>,
    /// A feature's signals come right after its own profile.
    pub profiles: Vec<Profile>,
    pub(super) kept_variants: OnceLock<Vec<Arc<Variant>>>,
}

impl SourceAtLocus {
    /// The variants as a report keeps them: one copy, however many comparisons it details.
    pub(super) fn kept_variants(&self) -> &[Arc<Variant>] {
        self.kept_variants
            .get_or_init(|| self.data.variants.iter().cloned().map(Arc::new).collect())
    }
}
