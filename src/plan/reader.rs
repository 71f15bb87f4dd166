//! Hands out each source's data at each locus, and lines up the two sources of a pair.
//!
//! Usually a locus is the rows in its region. A source without positions, or on another genome
//! build, is instead looked up by the other trait's ids.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use super::analysis_plan::Plan;
use super::builds::{BuildEvidence, declared_builds, trait_to_look_up};
use super::look_up;
use super::pair_groups::groups_to_load;
use super::probe::probe;
use super::readings::{Readings, reads_margins};
use super::window::{Edge, ReadWindow};
use crate::diagnostic::Result;
use crate::evidence::RsidAgreement;
use crate::ids::{LocusId, PairId, SourceId};
use crate::parallel::{self, locked};
use crate::per_trait::{PerTrait, Trait};
use crate::results::{MatchedBy, SourceSummary};
use crate::source::{LocusData, Reading, Store, spans_chromosomes};

pub struct Reader<'a> {
    plan: &'a Plan<'a>,
    readings: Readings<'a>,
    /// For each pair, whether it is known to be on one build.
    is_on_one_build: Vec<bool>,
    /// Look-ups that were made for all loci in one pass, because most loci will need them.
    by_id: HashMap<(PairId, Trait), Box<dyn Reading + 'a>>,
    /// What was fetched to judge the builds, kept until its locus is compared.
    probed: Mutex<HashMap<(SourceId, LocusId), Arc<LocusData>>>,
}

/// How the variants of a pair are matched at one locus.
pub struct PairAlignment {
    pub by: MatchedBy,
    /// The data that replace those in the region, for a trait that was looked up by id.
    pub looked_up: PerTrait<Option<Arc<LocusData>>>,
}

impl<'a> Reader<'a> {
    /// Reads every source of these pairs that has no index, and settles the pairs' builds.
    pub fn open(
        plan: &'a Plan<'a>,
        store: &'a Store,
        loci: Range<usize>,
        pairs: &[PairId],
    ) -> Result<Self> {
        let mut is_on_one_build = vec![false; plan.analysis.pairs.len()];
        let (mut to_probe, mut to_look_up) = (Vec::new(), Vec::new());
        for &pair in pairs {
            let sources = plan.descriptions(pair);
            let needs_ids =
                |side: &Trait| !sources[*side].has_sites && !sources[*side].ignores_regions;
            if let Some(side) = Trait::BOTH.into_iter().find(needs_ids) {
                to_look_up.push((pair, side));
            } else if declared_builds(plan, pair).is_some_and(|[first, second]| first == second) {
                is_on_one_build[pair] = true;
            } else if plan.loci.len() > 1 && sources.iter().all(|it| it.has_sites && it.has_ids) {
                to_probe.push(pair);
            }
        }
        let readings = Readings::open(plan, store, loci, pairs, !to_probe.is_empty())?;
        let fetch = |source, locus| readings.fetch(source, ReadWindow::inside(locus)).ok();
        let mut kept = HashMap::default();
        for group in groups_to_load(plan.analysis, &to_probe) {
            let probed = probe(plan, group, fetch);
            for pair in probed.on_one_build {
                is_on_one_build[pair] = true;
            }
            to_look_up.extend(probed.doubtful);
            kept.extend(
                probed.data.into_iter().filter(|((_, at), _)| readings.loci.contains(&at.0)),
            );
        }
        let mut by_id = HashMap::default();
        for (pair, side) in to_look_up {
            let [own, other] = [side, side.other()].map(|it| plan.analysis.pairs[pair].sources[it]);
            if let Some(reading) = look_up::in_all_windows(&readings, own, other)? {
                by_id.insert((pair, side), reading);
            }
        }
        Ok(Self { plan, readings, is_on_one_build, by_id, probed: Mutex::new(kept) })
    }

    /// A source's rows in a locus's region.
    pub fn fetch(&self, source: SourceId, locus: LocusId) -> Result<Arc<LocusData>> {
        if let Some(kept) = locked(&self.probed).remove(&(source, locus)) {
            return Ok(kept);
        }
        self.readings.fetch(source, ReadWindow::inside(locus))
    }

    /// Each source's rows in a locus's region, once they are known to be on one chromosome.
    pub fn fetch_all(
        &self,
        sources: &BTreeSet<SourceId>,
        locus: LocusId,
    ) -> Result<BTreeMap<SourceId, Arc<LocusData>>> {
        let mut all = BTreeMap::new();
        all.extend(parallel::try_map(sources, |&id| Ok((id, self.fetch(id, locus)?)))?);
        let chromosome = OnceLock::new();
        if self.plan.loci[locus].region.is_none()
            && all.values().any(|data| spans_chromosomes(data.chromosomes(), &chromosome))
        {
            return Err(self.plan.several_chromosomes(locus));
        }
        Ok(all)
    }

    /// What a pair's sources hold in a margin, found in the same way as their data `inside`.
    pub fn fetch_margin(
        &self,
        pair: PairId,
        locus: LocusId,
        edge: Edge,
        inside: PerTrait<&Arc<LocusData>>,
    ) -> Result<PerTrait<Arc<LocusData>>> {
        let (window, sources) =
            (ReadWindow { locus, margin: Some(edge) }, self.plan.descriptions(pair));
        let mut data: PerTrait<Arc<LocusData>> = Default::default();
        if window.region(&self.plan.loci).is_none() {
            return Ok(data);
        }
        let was_looked_up = |side: &Trait| inside[*side].region != self.plan.loci[locus].region;
        for side in Trait::BOTH {
            if sources[side].has_fitted_regions {
                data[side] = inside[side].clone();
            } else if !was_looked_up(&side) {
                data[side] =
                    self.readings.fetch(self.plan.analysis.pairs[pair].sources[side], window)?;
            }
        }
        for side in Trait::BOTH.into_iter().filter(was_looked_up) {
            let other = side.other();
            if reads_margins(sources[other])
                && !sources[side].has_fitted_regions
                && !sources[side].ignores_regions
            {
                data[side] = self.look_up(pair, side, window, &data[other])?;
            }
        }
        Ok(data)
    }

    /// Decides how a pair's variants are matched at a locus, given the `data` in its region.
    pub fn align(
        &self,
        pair: PairId,
        locus: LocusId,
        data: PerTrait<&LocusData>,
    ) -> Result<PairAlignment> {
        if self.plan.descriptions(pair).iter().any(|source| !source.has_sites) {
            return self.align_without_sites(pair, locus);
        }
        let mut aligned = PairAlignment { by: MatchedBy::Position, looked_up: [None, None] };
        let builds_differ = match BuildEvidence::of(self.plan, pair, data)? {
            BuildEvidence::SameBuild => return Ok(aligned),
            BuildEvidence::NoneShared if self.is_on_one_build[pair] => return Ok(aligned),
            BuildEvidence::NoneShared => false,
            BuildEvidence::BuildsDiffer => true,
        };
        if builds_differ {
            aligned.by = MatchedBy::IdAcrossBuilds;
        }
        if let Some(side) = trait_to_look_up(self.plan, pair, locus, data) {
            let found = self.look_up(pair, side, ReadWindow::inside(locus), data[side.other()])?;
            match RsidAgreement::of([data[side.other()], &found]) {
                RsidAgreement::NoneShared if !builds_differ => return Ok(aligned),
                RsidAgreement::SameBuild => aligned.by = MatchedBy::Position,
                _ => aligned.by = MatchedBy::IdAcrossBuilds,
            }
            aligned.looked_up[side] = Some(found);
        }
        Ok(aligned)
    }

    /// How each source that was read was understood.
    pub fn summaries(&self) -> BTreeMap<SourceId, SourceSummary> {
        self.readings.summaries()
    }

    fn align_without_sites(&self, pair: PairId, locus: LocusId) -> Result<PairAlignment> {
        let sources = self.plan.descriptions(pair);
        let by = if sources[Trait::One].pairs_by_order {
            MatchedBy::Order
        } else if sources.iter().all(|source| source.has_ids) {
            MatchedBy::Id
        } else {
            MatchedBy::Position
        };
        let mut looked_up = [None, None];
        for side in Trait::BOTH {
            if let Some(reading) = self.by_id.get(&(pair, side))
                && self.plan.loci[locus].region.is_some()
            {
                looked_up[side] = Some(reading.fetch(ReadWindow::inside(locus).number())?);
            }
        }
        Ok(PairAlignment { by, looked_up })
    }

    /// One trait's data as found through the `other`'s ids. The result is the same whether or not
    /// all loci were looked up beforehand.
    fn look_up(
        &self,
        pair: PairId,
        side: Trait,
        window: ReadWindow,
        other: &LocusData,
    ) -> Result<Arc<LocusData>> {
        if let Some(reading) = self.by_id.get(&(pair, side)) {
            return reading.fetch(window.number());
        }
        let own = self.plan.analysis.pairs[pair].sources[side];
        look_up::in_window(&self.readings, own, window, other)
    }
}
