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
use super::probe::{MOST_PROBED, probe};
use super::window::{Edge, ReadWindow};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::evidence::RsidAgreement;
use crate::ids::{LocusId, PairId, SourceId};
use crate::parallel::{self, locked};
use crate::per_trait::{PerTrait, Trait};
use crate::results::{MatchedBy, SourceSummary};
use crate::source::{Description, Extent, LocusData, Reading, Store, spans_chromosomes};

pub struct Reader<'a> {
    plan: &'a Plan<'a>,
    store: &'a Store,
    /// The loci that will be asked for.
    loci: Range<usize>,
    lenders_of_frequencies: BTreeSet<SourceId>,
    by_region: BTreeMap<SourceId, Box<dyn Reading + 'a>>,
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
        let mut reader = Self {
            plan,
            store,
            loci,
            lenders_of_frequencies: lenders_of_frequencies(plan),
            by_region: BTreeMap::new(),
            is_on_one_build: vec![false; plan.analysis.pairs.len()],
            by_id: HashMap::default(),
            probed: Mutex::default(),
        };
        let (mut to_probe, mut to_look_up) = (Vec::new(), Vec::new());
        for &pair in pairs {
            let sources = plan.descriptions(pair);
            let needs_ids =
                |side: &Trait| !sources[*side].has_sites && !sources[*side].ignores_regions;
            if let Some(side) = Trait::BOTH.into_iter().find(needs_ids) {
                to_look_up.push((pair, side));
            } else if declared_builds(plan, pair).is_some_and(|[first, second]| first == second) {
                reader.is_on_one_build[pair] = true;
            } else if plan.loci.len() > 1 && sources.iter().all(|it| it.has_sites && it.has_ids) {
                to_probe.push(pair);
            }
        }
        reader.by_region = reader.read_by_region(pairs, !to_probe.is_empty())?;
        for group in groups_to_load(plan.analysis, &to_probe) {
            let probed = probe(plan, group, |source, locus| reader.fetch(source, locus).ok());
            for pair in probed.on_one_build {
                reader.is_on_one_build[pair] = true;
            }
            to_look_up.extend(probed.doubtful);
            let wanted =
                probed.data.into_iter().filter(|((_, locus), _)| reader.loci.contains(&locus.0));
            locked(&reader.probed).extend(wanted);
        }
        for (pair, side) in to_look_up {
            reader.look_up_all_loci(pair, side)?;
        }
        Ok(reader)
    }

    /// A source's rows in a locus's region.
    pub fn fetch(&self, source: SourceId, locus: LocusId) -> Result<Arc<LocusData>> {
        let kept = locked(&self.probed).remove(&(source, locus));
        kept.map_or_else(|| self.by_region[&source].fetch(ReadWindow::inside(locus).number()), Ok)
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
                data[side] = self.by_region[&self.plan.analysis.pairs[pair].sources[side]]
                    .fetch(window.number())?;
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
        self.by_region.iter().map(|(&id, reading)| (id, reading.summary())).collect()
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

    fn read_by_region(
        &self,
        pairs: &[PairId],
        will_probe: bool,
    ) -> Result<BTreeMap<SourceId, Box<dyn Reading + 'a>>> {
        let plan = self.plan;
        let read = |source: SourceId| {
            let description = plan.description(source);
            let extent = |window: ReadWindow| {
                let is_own = self.loci.contains(&window.locus.0);
                let is_wanted = is_own || (will_probe && window.locus.0 < MOST_PROBED);
                match (window.margin, window.region(&plan.loci)) {
                    (None, None) if is_wanted => Extent::Everything,
                    (None, Some(region)) if is_wanted && description.has_sites => {
                        Extent::Region(region)
                    }
                    (Some(_), Some(region)) if is_own && reads_margins(description) => {
                        Extent::Margin(Box::new(Extent::Region(region)))
                    }
                    _ => Extent::Nothing,
                }
            };
            Ok((source, self.read(source, ReadWindow::all(plan.loci.len()).map(extent).collect())?))
        };
        let readings = parallel::map(plan.analysis.sources_of(pairs), read);
        Ok(Diagnostic::gather(readings)?.into_iter().collect())
    }

    fn read(&self, source: SourceId, extents: Vec<Extent>) -> Result<Box<dyn Reading + 'a>> {
        let plan = self.plan;
        let lends_frequencies = self.lenders_of_frequencies.contains(&source);
        plan.sources[source].read(extents, lends_frequencies, self.store).map_err(
            |error| match plan.loci.iter().position(|locus| locus.region.is_none()) {
                Some(whole) if error.kind() == ErrorKind::SeveralChromosomes => {
                    plan.several_chromosomes(LocusId(whole))
                }
                _ => error,
            },
        )
    }

    fn look_up_all_loci(&mut self, pair: PairId, side: Trait) -> Result<()> {
        let plan = self.plan;
        let region_of =
            |locus: usize| plan.loci[locus].region.as_ref().filter(|_| self.loci.contains(&locus));
        let Some(first) = self.loci.clone().find(|&locus| region_of(locus).is_some()) else {
            return Ok(());
        };
        let sources = plan.analysis.pairs[pair].sources;
        let (own, other) = (sources[side], sources[side.other()]);
        if !plan.description(other).has_sites && !plan.description(other).ignores_regions {
            return Err(no_positions(plan, LocusId(first)));
        }
        let source = &*plan.sources[own];
        let has_margins =
            reads_margins(plan.description(other)) && !source.description().has_fitted_regions;
        let ids_at = |window: ReadWindow| {
            if region_of(window.locus.0).is_none() || (window.margin.is_some() && !has_margins) {
                return Ok(Extent::Nothing);
            }
            let found = self.by_region[&other].fetch(window.number())?;
            Ok(look_up::ids_in(source, &found, window, &plan.loci))
        };
        let ids = parallel::try_map(ReadWindow::all(plan.loci.len()), ids_at)?;
        let reading = self.read(own, look_up::extents(source, ids)?)?;
        self.by_id.insert((pair, side), reading);
        Ok(())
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
        let source = &*self.plan.sources[own];
        let by_id = look_up::ids_in(source, other, window, &self.plan.loci);
        self.read(own, look_up::extents(source, vec![by_id])?)?.fetch(0)
    }
}

fn reads_margins(source: &Description) -> bool {
    source.has_sites && !source.has_fitted_regions
}

fn lenders_of_frequencies(plan: &Plan<'_>) -> BTreeSet<SourceId> {
    let mut lenders = BTreeSet::new();
    for pair in &plan.analysis.pairs {
        for side in Trait::BOTH {
            if plan.description(pair.sources[side]).borrows_frequencies {
                lenders.insert(pair.sources[side.other()]);
            }
        }
    }
    lenders
}

fn no_positions(plan: &Plan<'_>, locus: LocusId) -> Diagnostic {
    let cause = format!(
        "the locus `{}` has a region, but neither source of a pair has a chromosome and a position",
        plan.loci[locus].name
    );
    plan.entry_of(locus)
        .place
        .error(cause)
        .remedy("cut the files to the locus, and give it only a `name`")
}
