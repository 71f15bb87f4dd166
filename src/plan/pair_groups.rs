//! One trait against thousands of files needs only a few of those files in memory at a time.

use crate::ids::PairId;
use crate::spec::Analysis;

/// More than the tissues of any atlas, which are therefore loaded together.
pub(super) const PAIRS_A_GROUP: usize = 100;
/// A source in more pairs than this costs more to load again than it does to keep.
const MOST_LOADS_A_SOURCE: usize = 4;

/// The pairs of one locus, in groups whose sources are loaded together. Fine-mapping shares its LD
/// among all of a locus's traits, so an analysis with LD is never divided.
pub fn groups_to_load<'a>(
    analysis: &Analysis,
    pairs: &'a [PairId],
) -> impl Iterator<Item = &'a [PairId]> + use<'a> {
    let sources = &analysis.sources;
    let is_divided = analysis.pairs.len() <= MOST_LOADS_A_SOURCE * sources.len()
        && sources.iter().all(|source| source.ld.is_none());
    pairs.chunks(if is_divided { PAIRS_A_GROUP } else { usize::MAX })
}
