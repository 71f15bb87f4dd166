use std::sync::Arc;

use crate::evidence::Profile;
use crate::ids::SourceId;
use crate::source::LocusData;

/// A source's data at one locus, with the Bayes factors of each of its features and signals.
pub struct SourceAtLocus {
    pub source: SourceId,
    pub data: Arc<LocusData>,
    /// A feature's signals come right after its own profile.
    pub profiles: Vec<Profile>,
}
