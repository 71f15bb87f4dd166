//! A cohort's trait as a source.

use std::sync::Arc;

use super::declaration::{CohortDeclaration, in_words, private_step};
use super::markers::ListedVariant;
use super::rows::{TestedTrait, holds};
use crate::diagnostic::Result;
use crate::genome::Variant;
use crate::ids::SourceId;
use crate::results::SourceSummary;
use crate::source::genotypes::Genotypes;
use crate::source::{Chain, Description, Extent, LocusData, Reading, Source, Store};
use crate::spec::{CohortSpec, SourceSpec};

pub struct CohortSource<'a> {
    spec: &'a SourceSpec,
    cohort: &'a CohortSpec,
    description: Description,
    /// The loci decide which chromosomes are tested, so this is `None` while they are placed.
    tested: Option<TestedTrait>,
}

impl<'a> CohortSource<'a> {
    pub fn new(spec: &'a SourceSpec, cohort: &'a CohortSpec, tested: Option<TestedTrait>) -> Self {
        let description = Description {
            has_ids: true,
            has_positions: true,
            has_sites: true,
            has_signs: true,
            has_frequencies: true,
            build: spec.build.clone().filter(|_| spec.liftover.is_none()),
            ..Description::default()
        };
        Self { spec, cohort, description, tested }
    }

    fn look_up(&self, extents: &[Extent]) -> Result<Vec<Vec<Variant>>> {
        let tests: Vec<_> = extents.iter().map(holds).collect();
        let chain = Chain::of(self.spec)?;
        let list = |variant: &Variant| ListedVariant::new(variant.clone(), chain.as_ref(), true);
        let is_wanted = |listed: ListedVariant| tests.iter().any(|holds| holds(&listed));
        let markers = Genotypes::open(&self.cohort.genotypes.full)
            .and_then(|own| own.read(|variant| is_wanted(list(variant))))
            .map_err(|error| self.spec.place.at("genotypes").locate(error))?;
        let listed: Vec<ListedVariant> =
            markers.iter().map(|marker| list(&marker.variant)).collect();
        let inside = |holds: &dyn Fn(&ListedVariant) -> bool| {
            listed.iter().filter(|own| holds(own)).map(|own| own.variant.clone()).collect()
        };
        Ok(tests.iter().map(|holds| inside(holds)).collect())
    }
}

impl Source for CohortSource<'_> {
    fn description(&self) -> &Description {
        &self.description
    }

    /// This reads the genotype files, and so needs no model to be fitted.
    fn variants_in(&self, extents: &[Extent]) -> Result<Vec<Vec<Variant>>> {
        if extents.iter().all(|extent| matches!(extent, Extent::Nothing)) {
            return Ok(vec![Vec::new(); extents.len()]);
        }
        // The source's place in the spec makes no difference to its variants.
        let declared =
            [CohortDeclaration { id: SourceId(0), source: self.spec, cohort: self.cohort }];
        private_step("the look-up of variants", &declared, &|| in_words(extents), || {
            self.look_up(extents)
        })
    }

    fn significant(&self, p: f64) -> Result<Vec<(f64, Variant)>> {
        let mut found = Vec::new();
        for (variant, test) in self.tested.iter().flat_map(TestedTrait::tests) {
            let ln_p = test.association.ln_p();
            if ln_p < p.ln() && variant.site().is_some() {
                found.push((ln_p, variant.clone()));
            }
        }
        Ok(found)
    }

    fn read(&self, extents: Vec<Extent>, _: bool, _: &Store) -> Result<Box<dyn Reading>> {
        Ok(Box::new(CohortReading { tested: self.tested.clone(), extents }))
    }
}

struct CohortReading {
    tested: Option<TestedTrait>,
    extents: Vec<Extent>,
}

impl Reading for CohortReading {
    fn fetch(&self, extent: usize) -> Result<Arc<LocusData>> {
        let data = self.tested.as_ref().map(|tested| tested.data_in(&self.extents[extent]));
        Ok(Arc::new(data.unwrap_or_default()))
    }

    fn summary(&self) -> SourceSummary {
        self.tested.as_ref().map(TestedTrait::summary).unwrap_or_default()
    }
}
