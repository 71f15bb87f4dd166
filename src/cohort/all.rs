use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::checked::CheckedTrait;
use super::genotyped::{Cohort, CohortDeclaration};
use super::individuals::{Individuals, in_words, overlaps, step};
use super::markers::Scope;
use super::verdict;
use crate::bayes::cohort::SampleOverlap;
use crate::diagnostic::Result;
use crate::genome::Region;
use crate::ids::{LocusId, SourceId};
use crate::per_trait::{PerTrait, Trait};
use crate::phrases::phrase;
use crate::results::{LocusCheck, Note, VariancePartition, Withholding};
use crate::source::Extent;
use crate::spec::{Analysis, CohortModel, Data};

/// Every genotype source of an analysis.
#[derive(Default)]
pub struct Cohorts {
    /// The sources, in groups that have the same genotypes on the same build.
    pub groups: Vec<Vec<SourceId>>,
    pub traits: BTreeMap<SourceId, CheckedTrait>,
    /// Absent where a bundle has only what was derived from them.
    individuals: BTreeMap<SourceId, Individuals>,
    /// For the pairs that share individuals, by rising locus.
    overlaps: BTreeMap<PerTrait<SourceId>, Vec<(LocusId, SampleOverlap)>>,
}

impl Cohorts {
    /// Tests every variant on the chromosomes in `scope`, for those `sources` that have genotypes.
    pub fn scan(
        analysis: &Analysis,
        sources: impl Iterator<Item = SourceId>,
        scope: &Scope,
    ) -> Result<Self> {
        let mut groups: IndexMap<_, Vec<CohortDeclaration>> = IndexMap::new();
        for id in sources {
            let source = &analysis.sources[id];
            if let Data::Cohort(cohort) = &source.data {
                let paths = [&cohort.kinship, &source.liftover]
                    .map(|path| path.as_ref().map(|it| &it.full));
                let shared = (&cohort.genotypes.full, paths, cohort.model == CohortModel::Mixed);
                groups.entry(shared).or_default().push((id, source, cohort));
            }
        }
        let mut all = Self::default();
        for group in groups.values() {
            let scan = || {
                let mut cohort = Cohort::read(group, scope)?;
                cohort.scan().map_err(|error| group[0].1.place.at("kinship").locate(error))?;
                let cohort = Arc::new(cohort);
                for (member, (id, ..)) in group.iter().enumerate() {
                    let own =
                        Individuals { cohort: cohort.clone(), member, residuals: BTreeMap::new() };
                    all.individuals.insert(*id, own);
                }
                Ok(cohort.statistics())
            };
            let chromosomes = || match scope {
                Scope::Genome => "all".to_owned(),
                Scope::Only(own) => Vec::from_iter(own.iter().map(ToString::to_string)).join(" "),
            };
            let statistics = step("the association tests", group, chromosomes, scan)?;
            let traits = statistics.into_traits(group[0].1.liftover.as_ref());
            for ((id, ..), (tested, results)) in group.iter().zip(traits) {
                all.traits.insert(*id, CheckedTrait { tested, results, extents: Vec::new() });
            }
            all.groups.push(group.iter().map(|(id, ..)| *id).collect());
        }
        Ok(all)
    }

    /// Runs one group's model checks, and the partitions that the spec asks for. `extents` says
    /// which of the group's variants make up each locus.
    pub fn check(
        &mut self,
        analysis: &Analysis,
        group: &[SourceId],
        extents: &[Extent],
    ) -> Result<()> {
        let declared = declarations(analysis, group);
        let check = || self.check_models(&declared, extents);
        let checks = step("the model checks", &declared, || in_words(extents), check)?;
        for (id, (loci, partitions)) in group.iter().zip(checks) {
            self.traits.entry(*id).and_modify(|own| {
                (own.results.loci, own.results.partitions) = (loci, partitions);
                own.extents = extents.to_vec();
            });
        }
        // The overlap of two traits needs the residuals of both.
        if self.groups.last().is_some_and(|last| last == group) {
            self.measure_overlaps(analysis)?;
        }
        Ok(())
    }

    fn check_models(
        &mut self,
        group: &[CohortDeclaration],
        extents: &[Extent],
    ) -> Result<Vec<(Vec<LocusCheck>, Vec<VariancePartition>)>> {
        let cohort = self.individuals[&group[0].0].cohort.clone();
        let (mut checks, mut all) = (cohort.check(extents)?, Vec::new());
        for (member, (id, source, spec)) in group.iter().enumerate() {
            let (mut loci, mut partitions, mut residuals) =
                (Vec::new(), Vec::new(), BTreeMap::new());
            for (_, check, own) in checks.extract_if(.., |it| it.0 == member) {
                residuals.insert(check.locus, own);
                loci.push(check);
            }
            self.individuals.entry(*id).and_modify(|own| own.residuals = residuals);
            if spec.partition {
                partitions = cohort
                    .partitions(&cohort.members[member], &loci)
                    .map_err(|error| source.place.at("partition").locate(error))?;
            }
            all.push((loci, partitions));
        }
        Ok(all)
    }

    fn measure_overlaps(&mut self, analysis: &Analysis) -> Result<()> {
        let are_cohorts =
            |sources: &PerTrait<SourceId>| sources.iter().all(|id| self.traits.contains_key(id));
        let pairs =
            Vec::from_iter(analysis.pairs.iter().map(|pair| pair.sources).filter(are_cohorts));
        if pairs.is_empty() {
            return Ok(());
        }
        let measure = |pair: &PerTrait<SourceId>| overlaps(pair.map(|id| &self.individuals[&id]));
        let declared = declarations(analysis, &self.groups.concat());
        let question =
            || format!("{:?}", Vec::from_iter(pairs.iter().map(|pair| pair.map(|id| id.0))));
        let measured: Vec<_> = step("the sample overlap", &declared, question, || {
            Ok(pairs.par_iter().map(measure).collect())
        })?;
        self.overlaps = pairs.into_iter().zip(measured).collect();
        Ok(())
    }

    /// The notes for two sources at a locus, and any reason to give no verdict. `regions` is where
    /// the locus lies for each source in this pair.
    pub fn remarks(
        &self,
        sources: PerTrait<SourceId>,
        locus: LocusId,
        regions: PerTrait<Option<&Region>>,
    ) -> (Vec<Note>, Option<Withholding>) {
        let traits = sources.map(|source| self.traits.get(&source));
        let overlap = self
            .overlaps
            .get(&sources)
            .and_then(|all| Some(all[all.binary_search_by_key(&locus, |(own, _)| *own).ok()?].1));
        let (mut notes, withheld) = verdict::remarks(traits, locus, overlap);
        for side in Trait::BOTH {
            // One check serves all of a source's pairs, which on several builds see other ends.
            if let Some(Extent::Region(checked)) = traits[side].map(|it| &it.extents[locus])
                && regions[side].is_some_and(|region| region != checked)
            {
                notes.push(Note::Remark(phrase!("cohort.other-region", side, checked)));
            }
        }
        (notes, withheld)
    }
}

fn declarations<'a>(analysis: &'a Analysis, ids: &[SourceId]) -> Vec<CohortDeclaration<'a>> {
    let declaration = |&id: &SourceId| {
        let source = &analysis.sources[id];
        if let Data::Cohort(cohort) = &source.data { Some((id, source, cohort)) } else { None }
    };
    ids.iter().filter_map(declaration).collect()
}
