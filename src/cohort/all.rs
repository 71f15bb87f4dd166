use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::checked::CheckedTrait;
use super::declaration::{CohortDeclaration, in_words, private_step};
use super::genotyped::Cohort;
use super::individuals::{Individuals, overlaps};
use super::markers::Scope;
use super::remarks::remarks;
use crate::bayes::cohort::SampleOverlap;
use crate::diagnostic::Result;
use crate::genome::Region;
use crate::ids::{LocusId, SourceId};
use crate::parallel;
use crate::per_trait::PerTrait;
use crate::results::{LocusCheck, Note, VariancePartition, Withholding};
use crate::source::Extent;
use crate::spec::Analysis;

/// Every genotype source of an analysis.
#[derive(Default)]
pub struct Cohorts {
    /// The sources, in groups that have the same genotypes on the same build.
    pub groups: Vec<Vec<SourceId>>,
    pub traits: BTreeMap<SourceId, CheckedTrait>,
    /// Absent where a bundle has only what was derived from them.
    individuals: BTreeMap<SourceId, Individuals>,
    /// For the pairs that share individuals, by rising locus.
    overlaps: HashMap<PerTrait<SourceId>, Vec<(LocusId, SampleOverlap)>>,
}

impl Cohorts {
    /// Tests every variant on the chromosomes in `scope`, for those `sources` that have genotypes.
    pub fn scan(
        analysis: &Analysis,
        sources: impl Iterator<Item = SourceId>,
        scope: &Scope,
    ) -> Result<Self> {
        let mut groups: Vec<Vec<CohortDeclaration>> = Vec::new();
        for declared in sources.filter_map(|id| CohortDeclaration::of(analysis, id)) {
            match groups.iter_mut().find(|group| group[0].shares_cohort_with(&declared)) {
                Some(group) => group.push(declared),
                None => groups.push(vec![declared]),
            }
        }
        let mut all = Self::default();
        for group in &groups {
            all.scan_group(group, scope)?;
        }
        Ok(all)
    }

    fn scan_group(&mut self, group: &[CohortDeclaration], scope: &Scope) -> Result<()> {
        let first = group[0].source;
        let chromosomes = || match scope {
            Scope::Genome => "all".to_owned(),
            Scope::Only(own) => Vec::from_iter(own.iter().map(ToString::to_string)).join(" "),
        };
        let statistics = private_step("the association tests", group, &chromosomes, || {
            let mut cohort = Cohort::read(group, scope)?;
            cohort.scan().map_err(|error| first.place.at("kinship").locate(error))?;
            let cohort = Arc::new(cohort);
            for (member, declared) in group.iter().enumerate() {
                let own =
                    Individuals { cohort: cohort.clone(), member, residuals: BTreeMap::new() };
                self.individuals.insert(declared.id, own);
            }
            Ok(cohort.statistics())
        })?;
        for (declared, (tested, results)) in
            group.iter().zip(statistics.into_traits(first.liftover.as_ref()))
        {
            self.traits.insert(declared.id, CheckedTrait { tested, results, extents: Vec::new() });
        }
        self.groups.push(group.iter().map(|declared| declared.id).collect());
        Ok(())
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
        let checks = private_step("the model checks", &declared, &|| in_words(extents), check)?;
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
        let cohort = self.individuals[&group[0].id].cohort.clone();
        let mut all = Vec::new();
        for (member, checked) in cohort.check(extents)?.into_iter().enumerate() {
            let CohortDeclaration { id, source, cohort: spec } = group[member];
            let (mut loci, mut partitions, mut residuals) =
                (Vec::new(), Vec::new(), BTreeMap::new());
            for locus in checked {
                residuals.insert(locus.check.locus, locus.residuals);
                loci.push(locus.check);
            }
            self.individuals.entry(id).and_modify(|own| own.residuals = residuals);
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
        let measured = private_step("the sample overlap", &declared, &question, || {
            Ok(parallel::map(&pairs, measure))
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
        remarks(traits, locus, regions, overlap)
    }
}

fn declarations<'a>(analysis: &'a Analysis, ids: &[SourceId]) -> Vec<CohortDeclaration<'a>> {
    ids.iter().filter_map(|&id| CohortDeclaration::of(analysis, id)).collect()
}
