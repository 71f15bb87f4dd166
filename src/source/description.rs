use crate::genome::Build;

/// What a source holds, as far as its headers tell.
#[derive(Clone, Debug, Default)]
pub struct Description {
    pub has_ids: bool,
    pub has_positions: bool,
    /// Positions together with their chromosomes, which a region needs.
    pub has_sites: bool,
    /// Whether the direction of each effect is given, which fine-mapping needs.
    pub has_signs: bool,
    pub has_frequencies: bool,
    /// Whether its Bayes factors need the allele frequencies of the other source of a pair.
    pub borrows_frequencies: bool,
    /// Published signals are read over their whole fitted regions, past the edges of any locus.
    pub has_fitted_regions: bool,
    /// Inline Bayes factors are the same at every locus, whatever its region.
    pub ignores_regions: bool,
    /// Inline Bayes factors without names can pair only by their order.
    pub pairs_by_order: bool,
    /// The build that its positions are known to be on. After a liftover, the chain's.
    pub build: Option<Build>,
    /// A remedy that names unread columns which might hold the ids or positions that it lacks.
    pub unread_identity: Option<String>,
    /// The header of its column of per-variant weights.
    pub weight_column: Option<String>,
}
