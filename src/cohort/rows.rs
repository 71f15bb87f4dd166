//! A tested trait's rows, as a table of summary statistics would have them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cohort_trait::{CohortTrait, Test, Tests};
use super::genotyped::Cohort;
use super::markers::{ChromosomeGroup, ListedVariant, VariantCatalogue};
use crate::bayes::cohort::Association;
use crate::genome::Variant;
use crate::results::{CohortResults, Method, SourceRemark, SourceSummary};
use crate::source::{Dropped, Extent, Feature, LocusData, Statistics, Unusable};
use crate::spec::InputPath;

#[derive(Clone, Copy)]
pub(super) struct VariantRow<'a> {
    pub variant: &'a Variant,
    pub test: Option<&'a Test>,
    /// Its chromosome in the file, and its place among that chromosome's variants.
    pub group: &'a ChromosomeGroup,
    pub place: usize,
}

/// One trait of a cohort, once its variants have been tested. No individual's data are in it.
#[derive(Clone)]
pub struct TestedTrait {
    catalogue: Arc<VariantCatalogue>,
    liftover: Option<InputPath>,
    own: TraitStatistics,
}

/// What a cohort's association tests gave, in the form that a bundle stores.
#[derive(Serialize, Deserialize)]
pub(super) struct CohortStatistics {
    catalogue: Arc<VariantCatalogue>,
    traits: Vec<(TraitStatistics, CohortResults)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct TraitStatistics {
    tests: Arc<Tests>,
    method: Method,
    individuals: usize,
    /// Of the genotype file.
    format: String,
}

impl Cohort {
    pub(super) fn tested(&self, member: &CohortTrait) -> TestedTrait {
        let is_mixed = member.results.heritability.is_some();
        let own = TraitStatistics {
            tests: member.tests.clone(),
            method: Method::Regression { effect_sd: member.effect_sd, is_mixed },
            individuals: member.samples.len(),
            format: self.genotypes.format().to_owned(),
        };
        TestedTrait { catalogue: self.catalogue.clone(), liftover: self.liftover.clone(), own }
    }

    pub(super) fn statistics(&self) -> CohortStatistics {
        let traits = self.members.iter().map(|it| (self.tested(it).own, it.results.clone()));
        CohortStatistics { catalogue: self.catalogue.clone(), traits: traits.collect() }
    }
}

impl CohortStatistics {
    pub fn into_traits(
        self,
        liftover: Option<&InputPath>,
    ) -> impl Iterator<Item = (TestedTrait, CohortResults)> {
        self.traits.into_iter().map(move |(own, results)| {
            let (catalogue, liftover) = (self.catalogue.clone(), liftover.cloned());
            (TestedTrait { catalogue, liftover, own }, results)
        })
    }
}

impl TestedTrait {
    pub(super) fn rows(&self, extent: &Extent) -> Vec<VariantRow<'_>> {
        let (holds, mut rows) = (holds(extent), Vec::new());
        for (group, tests) in self.own.tests.iter() {
            let may_hold = match extent.rows() {
                Extent::Nothing => false,
                Extent::Region(region) => {
                    self.liftover.is_some() || group.as_ref() == Some(region.chromosome())
                }
                _ => true,
            };
            if !may_hold {
                continue;
            }
            for (place, (listed, test)) in self.catalogue[group].iter().zip(tests).enumerate() {
                if holds(listed) {
                    rows.push(VariantRow {
                        variant: &listed.variant,
                        test: test.as_ref(),
                        group,
                        place,
                    });
                }
            }
        }
        rows
    }

    /// Every variant that it was tested on, by chromosome and then in the file's order.
    pub fn tests(&self) -> impl Iterator<Item = (&Variant, &Test)> {
        let rows = self
            .own
            .tests
            .iter()
            .flat_map(|(group, tests)| self.catalogue[group].iter().zip(tests));
        rows.filter_map(|(listed, test)| Some((&listed.variant, test.as_ref()?)))
    }

    pub(super) fn data_in(&self, extent: &Extent) -> LocusData {
        let region = extent.region();
        let rows = self.rows(extent);
        if rows.is_empty() {
            return LocusData { region: region.cloned(), ..LocusData::default() };
        }
        let (variants, tests, dropped) = distinct_variants(rows);
        let associations: Vec<Association> = tests.iter().map(|test| test.association).collect();
        let z = Some(associations.iter().map(|own| own.beta() / own.se()).collect());
        let statistics = Statistics::Modelled(Arc::new(associations), self.own.method);
        let feature = Feature {
            z,
            frequency: Some(tests.iter().map(|test| test.frequency).collect()),
            dropped,
            ..Feature::new("", (0..variants.len() as u32).collect(), statistics)
        };
        LocusData {
            inside: 0..variants.len(),
            variants,
            features: vec![feature],
            region: region.cloned(),
            is_signed: true,
            n: Some(self.own.individuals as f64),
            ..LocusData::default()
        }
    }

    pub(super) fn summary(&self) -> SourceSummary {
        let unmapped = self.catalogue.values().flatten().filter(|it| it.variant.site().is_none());
        SourceSummary {
            format: format!("{} genotypes", self.own.format),
            remarks: Vec::from_iter(self.liftover.as_ref().map(|chain| SourceRemark::Lifted {
                chain: chain.shown.clone(),
                unmapped: unmapped.count() as u64,
            })),
            ..SourceSummary::default()
        }
    }
}

/// A test of whether a variant lies in an extent.
pub fn holds(extent: &Extent) -> impl Fn(&ListedVariant) -> bool + Sync {
    let extent = extent.rows();
    let ids: foldhash::HashSet<&str> = match extent {
        Extent::Ids(ids, _) => ids.iter().map(|id| id.as_str()).collect(),
        _ => Default::default(),
    };
    move |ListedVariant { variant, site, .. }| match extent {
        Extent::Everything => true,
        Extent::Nothing | Extent::Margin(_) => false,
        Extent::Region(region) => site.as_ref().is_some_and(|(on, at)| region.contains(on, *at)),
        Extent::Ids(_, chromosome) => {
            (chromosome.is_none() || *chromosome == variant.chromosome)
                && variant.ids().any(|id| ids.contains(id))
        }
    }
}

/// The usable variants along the genome, each once, and the count of all other rows.
fn distinct_variants<'a>(rows: Vec<VariantRow<'a>>) -> (Vec<Variant>, Vec<&'a Test>, Dropped) {
    let mut dropped = Dropped::default();
    let mut usable: Vec<(&Variant, &Test)> = Vec::new();
    for row in rows {
        match row.test {
            Some(test) => usable.push((row.variant, test)),
            None => dropped.add(Unusable::Monomorphic, 1),
        }
    }
    usable.sort_by(|a, b| a.0.identity().cmp(&b.0.identity()));
    let (mut variants, mut tests) = (Vec::new(), Vec::new());
    for copies in usable.chunk_by(|a, b| a.0.identity() == b.0.identity()) {
        let (mut variant, test) = (copies[0].0.clone(), copies[0].1);
        // Copies may count opposite alleles, and round differently.
        let lrt = test.association.lrt();
        if copies.iter().any(|(_, own)| (own.association.lrt() - lrt).abs() > 1e-9 * (1.0 + lrt)) {
            dropped.add(Unusable::Conflict, copies.len());
            continue;
        }
        for id in copies[1..].iter().flat_map(|(own, _)| own.ids()) {
            variant.add_id(id);
        }
        dropped.add(Unusable::Repeat, copies.len() - 1);
        variants.push(variant);
        tests.push(test);
    }
    (variants, tests, dropped)
}
