//! Bayes factors written in the spec.

use std::sync::Arc;

use super::data::{Feature, LocusData, Statistics};
use super::description::Description;
use super::interface::{Reading, Source};
use super::rows::Extent;
use super::store::Store;
use crate::diagnostic::Result;
use crate::genome::Variant;
use crate::results::SourceSummary;
use crate::spec::Inline;

/// The same data serve every locus.
#[derive(Clone, Default)]
pub struct InlineSource {
    description: Description,
    data: Arc<LocusData>,
}

impl InlineSource {
    /// Variants without names are numbered from 1.
    pub fn new(inline: &Inline) -> Self {
        let count = inline.bayes_factors.len();
        let name = |index: usize| match &inline.variants {
            Some(names) => names[index].clone(),
            None => format!("variant {}", index + 1),
        };
        let mut order: Vec<usize> = (0..count).collect();
        if let Some(names) = &inline.variants {
            order.sort_by_key(|&index| &names[index]);
        }
        let ln_factors = order.iter().map(|&index| inline.bayes_factors[index].ln()).collect();
        let statistics = Statistics::LnBayesFactors(ln_factors);
        let data = LocusData {
            variants: order.iter().map(|&index| Variant::named(&name(index))).collect(),
            features: vec![Feature::new("", (0..count as u32).collect(), statistics)],
            inside: 0..count,
            ..LocusData::default()
        };
        let description = Description {
            has_ids: true,
            ignores_regions: true,
            pairs_by_order: inline.variants.is_none(),
            ..Description::default()
        };
        Self { description, data: Arc::new(data) }
    }
}

impl Source for InlineSource {
    fn description(&self) -> &Description {
        &self.description
    }

    fn variants_in(&self, extents: &[Extent]) -> Result<Vec<Vec<Variant>>> {
        Ok(vec![Vec::new(); extents.len()])
    }

    fn significant(&self, _p: f64) -> Result<Vec<(f64, Variant)>> {
        Ok(Vec::new())
    }

    fn read(&self, _: Vec<Extent>, _: bool, _: &Store) -> Result<Box<dyn Reading>> {
        Ok(Box::new(self.clone()))
    }
}

impl Reading for InlineSource {
    fn fetch(&self, _extent: usize) -> Result<Arc<LocusData>> {
        Ok(self.data.clone())
    }

    fn summary(&self) -> SourceSummary {
        SourceSummary { format: "inline Bayes factors".to_owned(), ..SourceSummary::default() }
    }
}
