//! Each source at a locus is fetched and given its Bayes factors once, however many pairs use it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::fine_mapping;
use super::linkage::ask_for_any_figure;
use super::pair_at_locus::PairAtLocus;
use super::source_at_locus::SourceAtLocus;
use crate::diagnostic::Result;
use crate::evidence::{Matching, Profile, pass_doubts_to_signals, profiles};
use crate::ids::{LocusId, PairId, SourceId};
use crate::parallel;
use crate::per_trait::{PerTrait, Trait};
use crate::plan::{Edge, PairAlignment, Plan, Reader};
use crate::results::{MatchedBy, Method};
use crate::source::{Dropped, LocusData};

/// A locus that is ready to be compared.
pub struct LoadedLocus {
    locus: LocusId,
    /// A source appears again for each pair in which it is looked up by id or borrows frequencies.
    pub sources: Vec<Arc<SourceAtLocus>>,
    pub pairs: Vec<LoadedPair>,
}

pub struct LoadedPair {
    pub pair: PairId,
    pub matched_by: MatchedBy,
    /// The places of its traits among the locus's `sources`.
    sources: PerTrait<usize>,
}

/// What a source's Bayes factors are computed from.
struct FetchedSource {
    source: SourceId,
    data: Arc<LocusData>,
    borrowed_frequencies: Option<Vec<f64>>,
}

pub fn load(
    plan: &Plan<'_>,
    reader: &Reader<'_>,
    locus: LocusId,
    pairs: &[PairId],
) -> Result<LoadedLocus> {
    let in_region = reader.fetch_all(&plan.analysis.sources_of(pairs), locus)?;
    for (&source, data) in &in_region {
        check_chromosome_spelling(plan, source, locus, data)?;
    }
    let align = |&pair: &PairId| {
        reader.align(pair, locus, plan.analysis.pairs[pair].sources.map(|id| &*in_region[&id]))
    };
    let alignments = parallel::try_map(pairs, align)?;

    let mut fetched: Vec<FetchedSource> = Vec::new();
    let mut shared_places: BTreeMap<SourceId, usize> = BTreeMap::new();
    let mut loaded_pairs = Vec::new();
    for (&pair, aligned) in pairs.iter().zip(alignments) {
        let PairAlignment { by, looked_up } = aligned;
        let sources = plan.analysis.pairs[pair].sources;
        let data =
            Trait::BOTH.map(|side| looked_up[side].as_ref().unwrap_or(&in_region[&sources[side]]));
        // Margins are looked up only where a signal seems shared, which another prior may change.
        if plan.analysis.folder().recording().is_some() && looked_up.iter().any(Option::is_some) {
            for edge in Edge::BOTH {
                reader.fetch_margin(pair, locus, edge, data)?;
            }
        }
        let mut places = [0; 2];
        for side in Trait::BOTH {
            let source = sources[side];
            let mut borrowed_frequencies = None;
            if plan.description(source).borrows_frequencies {
                let matching = Matching::new(data.map(Arc::as_ref), by);
                borrowed_frequencies = Some(matching.frequencies_for(side, data[side.other()]));
            }
            places[side] = fetched.len();
            if borrowed_frequencies.is_none() && looked_up[side].is_none() {
                places[side] = *shared_places.entry(source).or_insert(fetched.len());
            }
            if places[side] == fetched.len() {
                fetched.push(FetchedSource {
                    source,
                    data: data[side].clone(),
                    borrowed_frequencies,
                });
            }
        }
        loaded_pairs.push(LoadedPair { pair, matched_by: by, sources: places });
    }
    let sources = add_bayes_factors(plan, locus, fetched)?;
    if plan.analysis.folder().recording().is_some() {
        ask_for_any_figure(plan, locus, &sources)?;
    }
    Ok(LoadedLocus { locus, sources, pairs: loaded_pairs })
}

impl LoadedLocus {
    /// A pair's variants are matched only when its turn comes, since a locus may have a million pairs.
    pub fn match_pair(&self, plan: &Plan<'_>, loaded: &LoadedPair) -> PairAtLocus {
        let sources = loaded.sources.map(|place| self.sources[place].clone());
        PairAtLocus::new(plan, self.locus, loaded.pair, sources, loaded.matched_by)
    }
}

/// Cattle, dogs and horses have a chromosome 23 beside X, and the two must not run together.
fn check_chromosome_spelling(
    plan: &Plan<'_>,
    source: SourceId,
    locus: LocusId,
    data: &LocusData,
) -> Result<()> {
    let mut chromosomes = data.chromosomes();
    let Some(first) = chromosomes.next() else { return Ok(()) };
    let Some(twin) = chromosomes.find(|it| it.is_lettered() != first.is_lettered() && *it == first)
    else {
        return Ok(());
    };
    let (number, letter) = if first.is_lettered() { (twin, first) } else { (first, twin) };
    let source = &plan.analysis.sources[source];
    let cause = format!(
        "`{}` has both chromosome {number} and {letter} in the locus `{}`, which in human data are one",
        source.name, plan.loci[locus].name
    );
    Err(source.place.error(cause).remedy(format!(
        "if they differ, rename {number} to {number}a in the data and the loci; otherwise write it one way"
    )))
}

fn add_bayes_factors(
    plan: &Plan<'_>,
    locus: LocusId,
    fetched: Vec<FetchedSource>,
) -> Result<Vec<Arc<SourceAtLocus>>> {
    let with_profiles = |FetchedSource { source, data, borrowed_frequencies }: FetchedSource| {
        let spec = &plan.analysis.sources[source];
        let profiles = profiles(spec, &data, borrowed_frequencies.as_deref())?;
        Ok(SourceAtLocus { source, data, profiles, copies: Default::default() })
    };
    let mut sources = parallel::try_map(fetched, with_profiles)?;
    fine_mapping::add_signals(plan, locus, &mut sources)?;
    for source in &mut sources {
        pass_doubts_to_signals(&mut source.profiles);
        // A source with no rows here still gets its withheld comparison.
        if source.profiles.is_empty() {
            let (variants, factors) = (Arc::default(), Arc::default());
            source.profiles.push(Profile::new(
                usize::MAX,
                variants,
                factors,
                Method::Given,
                Dropped::default(),
            ));
        }
    }
    Ok(sources.into_iter().map(Arc::new).collect())
}
