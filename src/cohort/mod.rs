//! Sources with `genotypes`: reads a cohort, fits its models and serves the result as a table.
//!
//! [`Cohorts::scan`] tests the variants, which is enough to place loci.
//! [`Cohorts::check`] then examines each locus.

mod loci;
mod markers;
mod partition;
mod relatedness;
mod rows;
mod scan;
mod study;
mod verdict;

use std::collections::BTreeMap;

use indexmap::IndexMap;

pub use markers::Scope;
pub use study::Test;

use crate::diagnostic::Result;
use crate::findings::CohortFindings;
use crate::genome::Variant;
use crate::source::genotypes::Genotypes;
use crate::source::{Chain, Extent};
use crate::spec::{Analysis, CohortModel, Data, InputPath, Source};
use markers::Listed;
use study::{Declared, Member, Study};

/// Every genotype source of an analysis.
#[derive(Default)]
pub struct Cohorts {
    studies: Vec<Study>,
    /// From the index of a source to its study and its place there.
    places: BTreeMap<usize, (usize, usize)>,
    /// For each study and locus.
    checked: Vec<Vec<Extent>>,
}

impl Cohorts {
    /// Tests every variant on the chromosomes in `scope`, for the sources that are used.
    pub fn scan(
        analysis: &Analysis,
        is_used: impl Fn(usize) -> bool,
        scope: &Scope,
    ) -> Result<Self> {
        let mut groups: IndexMap<_, Vec<Declared>> = IndexMap::new();
        for (index, source) in
            analysis.sources.iter().enumerate().filter(|(index, _)| is_used(*index))
        {
            if let Data::Cohort(cohort) = &source.data {
                let paths = [&cohort.kinship, &source.liftover]
                    .map(|path| path.as_ref().map(|it| &it.full));
                let shared = (&cohort.genotypes.full, paths, cohort.model == CohortModel::Mixed);
                groups.entry(shared).or_default().push((index, source, cohort));
            }
        }
        let mut cohorts = Self::default();
        for (number, sources) in groups.values().enumerate() {
            let mut study = Study::read(sources, scope)?;
            study.scan().map_err(|error| sources[0].1.place.at("kinship").locate(error))?;
            cohorts.studies.push(study);
            let places = sources.iter().enumerate().map(|(place, own)| (own.0, (number, place)));
            cohorts.places.extend(places);
        }
        Ok(cohorts)
    }

    /// Runs the model checks, and the partitions that the spec asks for. `extents` has, for each
    /// of [`Self::groups`], which of its variants make up each locus.
    pub fn check(&mut self, analysis: &Analysis, extents: Vec<Vec<Extent>>) -> Result<()> {
        self.studies.iter_mut().zip(&extents).try_for_each(|(study, loci)| study.check(loci))?;
        self.checked = extents;
        for (&index, &(study, place)) in &self.places {
            let (source, study) = (&analysis.sources[index], &mut self.studies[study]);
            if matches!(&source.data, Data::Cohort(cohort) if cohort.partition) {
                study.members[place].findings.partitions = study
                    .partitions(&study.members[place])
                    .map_err(|error| source.place.at("partition").locate(error))?;
            }
        }
        Ok(())
    }

    /// The sources, in groups that have the same genotypes on the same build.
    pub fn groups(&self) -> impl Iterator<Item = Vec<usize>> {
        self.studies.iter().map(|study| study.members.iter().map(|it| it.findings.source).collect())
    }

    /// The variants that a source's model check took for a locus.
    pub fn checked(&self, source: usize, locus: usize) -> Option<&Extent> {
        self.places.get(&source).map(|&(study, _)| &self.checked[study][locus])
    }

    /// Every genotype, phenotype and kinship file.
    pub fn input_paths(&self) -> Vec<InputPath> {
        self.studies.iter().flat_map(|study| study.files.clone()).collect()
    }

    /// In the order of the sources.
    pub fn findings(&self) -> impl Iterator<Item = &CohortFindings> {
        self.places.keys().filter_map(|&source| self.findings_of(source))
    }

    pub fn findings_of(&self, source: usize) -> Option<&CohortFindings> {
        self.get(source).map(|(_, member)| &member.findings)
    }

    fn get(&self, source: usize) -> Option<(&Study, &Member)> {
        let &(study, place) = self.places.get(&source)?;
        Some((&self.studies[study], &self.studies[study].members[place]))
    }
}

/// A source's variants in each extent, which needs no model to be fitted.
pub fn variants_in(source: &Source, extents: &[Extent]) -> Result<Vec<Vec<Variant>>> {
    let mut found = vec![Vec::new(); extents.len()];
    let is_needed = extents.iter().any(|extent| !matches!(extent, Extent::Nothing));
    if let (Data::Cohort(cohort), true) = (&source.data, is_needed) {
        let tests: Vec<_> = extents.iter().map(rows::holds).collect();
        let chain = Chain::of(source)?;
        let list = |variant: &Variant| Listed::new(variant.clone(), chain.as_ref(), true);
        let is_wanted = |listed: Listed| tests.iter().any(|holds| holds(&listed));
        let markers = Genotypes::open(&cohort.genotypes.full)
            .and_then(|own| own.read(|variant| is_wanted(list(variant))))
            .map_err(|error| source.place.at("genotypes").locate(error))?;
        let listed: Vec<Listed> = markers.iter().map(|marker| list(&marker.variant)).collect();
        for (found, holds) in found.iter_mut().zip(&tests) {
            found.extend(listed.iter().filter(|own| holds(own)).map(|own| own.variant.clone()));
        }
    }
    Ok(found)
}
