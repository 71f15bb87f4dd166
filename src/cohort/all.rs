use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::checked::CheckedTrait;
use super::genotyped::{Cohort, CohortDeclaration};
use super::markers::Scope;
use super::rows::TestedTrait;
use super::verdict;
use crate::diagnostic::Result;
use crate::genome::Region;
use crate::ids::{LocusId, SourceId};
use crate::per_trait::{PerTrait, Trait};
use crate::results::{Note, Withholding};
use crate::source::Extent;
use crate::spec::{Analysis, CohortModel, Data};

/// Every genotype source of an analysis.
#[derive(Default)]
pub struct Cohorts {
    /// The sources, in groups that have the same genotypes on the same build.
    pub groups: Vec<Vec<SourceId>>,
    pub traits: BTreeMap<SourceId, CheckedTrait>,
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
            let mut cohort = Cohort::read(group, scope)?;
            cohort.scan().map_err(|error| group[0].1.place.at("kinship").locate(error))?;
            let cohort = Arc::new(cohort);
            for (member, (id, ..)) in group.iter().enumerate() {
                let unchecked = CheckedTrait {
                    tested: TestedTrait { cohort: cohort.clone(), member },
                    results: cohort.members[member].results.clone(),
                    residuals: Vec::new(),
                    extents: Vec::new(),
                };
                all.traits.insert(*id, unchecked);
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
        let cohort = self.traits[&group[0]].tested.cohort.clone();
        let mut checks = cohort.check(extents)?;
        for (id, own) in self.traits.iter_mut().filter(|(id, _)| group.contains(id)) {
            for (_, check, residuals) in checks.extract_if(.., |it| it.0 == own.tested.member) {
                own.results.loci.push(check);
                own.residuals.push(residuals);
            }
            own.extents = extents.to_vec();
            let source = &analysis.sources[*id];
            if matches!(&source.data, Data::Cohort(spec) if spec.partition) {
                own.results.partitions = cohort
                    .partitions(own.tested.member(), &own.results.loci)
                    .map_err(|error| source.place.at("partition").locate(error))?;
            }
        }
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
        let (mut notes, withheld) = verdict::remarks(traits, locus);
        for side in Trait::BOTH {
            // One check serves all of a source's pairs, which on several builds see other ends.
            if let Some(Extent::Region(checked)) = traits[side].map(|it| &it.extents[locus])
                && regions[side].is_some_and(|region| region != checked)
            {
                notes.push(Note::Remark(format!(
                    "trait {}'s model check covers {checked}, as in another of its pairs",
                    side.number()
                )));
            }
        }
        (notes, withheld)
    }
}
