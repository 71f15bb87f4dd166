//! Judges from the first loci of the spec whether each pair is on one genome build. Every shard
//! judges it from those same loci, so the answer never depends on how the work is divided.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::analysis_plan::Plan;
use super::builds::{BuildEvidence, trait_to_look_up};
use super::pair_groups::PAIRS_A_GROUP;
use crate::ids::{LocusId, PairId, SourceId};
use crate::parallel;
use crate::per_trait::Trait;
use crate::source::LocusData;

/// At this many loci the rsIDs must agree before a locus without any in common is put down to a
/// gap in the data. No more than the first [`MOST_PROBED`] loci are examined for that.
const LOCI_THAT_SETTLE_A_BUILD: usize = 3;
pub(super) const MOST_PROBED: usize = 8;

#[derive(Default)]
pub(super) struct Probed {
    pub on_one_build: Vec<PairId>,
    /// Each with the trait that must be looked up by id.
    pub doubtful: Vec<(PairId, Trait)>,
    /// What was fetched, unless there are too many sources to hold it.
    pub data: Vec<((SourceId, LocusId), Arc<LocusData>)>,
}

/// Goes on until each pair is either known to be on one build or has given reason to doubt it.
/// Data that cannot be fetched are no evidence either way. Their error is reported when their
/// locus is compared.
pub(super) fn probe(
    plan: &Plan<'_>,
    pairs: &[PairId],
    fetch: impl Fn(SourceId, LocusId) -> Option<Arc<LocusData>> + Sync,
) -> Probed {
    let mut probed = Probed::default();
    let mut agreements: BTreeMap<PairId, usize> = pairs.iter().map(|&pair| (pair, 0)).collect();
    for locus in LocusId::all(plan.loci.len().min(MOST_PROBED)) {
        let open = Vec::from_iter(agreements.keys().copied());
        let found =
            parallel::map(plan.analysis.sources_of(&open), |id| Some((id, fetch(id, locus)?)));
        let mut fetched = BTreeMap::new();
        fetched.extend(found.into_iter().flatten());
        let examine = |pair: PairId| {
            let [first, second] = plan.analysis.pairs[pair].sources.map(|id| fetched.get(&id));
            let data = [&**first?, &**second?];
            let evidence = BuildEvidence::of(plan, pair, data).ok()?;
            Some((pair, evidence, trait_to_look_up(plan, pair, locus, data)))
        };
        for (pair, evidence, side) in parallel::map(open, examine).into_iter().flatten() {
            if let BuildEvidence::SameBuild = evidence {
                let count = agreements.entry(pair).or_default();
                *count += 1;
                if *count == LOCI_THAT_SETTLE_A_BUILD {
                    probed.on_one_build.push(pair);
                    agreements.remove(&pair);
                }
            } else if let Some(side) = side {
                probed.doubtful.push((pair, side));
                agreements.remove(&pair);
            }
        }
        if plan.analysis.sources.len() <= PAIRS_A_GROUP {
            probed.data.extend(fetched.into_iter().map(|(id, data)| ((id, locus), data)));
        }
    }
    probed
}
