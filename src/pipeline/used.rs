//! What a bundle must know of a build, besides the rows that were asked of each file.

use std::collections::BTreeSet;
use std::sync::Arc;

use compact_str::CompactString;

use crate::diagnostic::Result;
use crate::genome::Region;
use crate::plan::{InputFile, Plan};
use crate::results::{Annotation, Input, Results};
use crate::run::ComparisonBatch;
use crate::spec::Analysis;

#[derive(Default)]
pub(super) struct Used {
    pub files: Vec<InputFile>,
    pub checksums: Vec<Input>,
    pub genes: Arc<Annotation>,
    /// Where a figure may show genes.
    pub regions: Vec<Region>,
    /// Every feature that was compared, if there are genes to name them after.
    pub features: BTreeSet<CompactString>,
}

impl Used {
    pub fn new(
        plan: &Plan<'_>,
        results: &Results,
        features: BTreeSet<CompactString>,
    ) -> Result<Self> {
        if plan.analysis.folder().recording().is_none() {
            return Ok(Self::default());
        }
        Ok(Self {
            files: plan.inputs.clone(),
            checksums: results.inputs.clone(),
            genes: plan.genes.clone(),
            regions: if plan.analysis.genes.is_some() {
                plan.regions_of_loci()?
            } else {
                Vec::new()
            },
            features,
        })
    }

    /// One batch's part of [`Self::features`].
    pub fn features_of(analysis: &Analysis, batch: &ComparisonBatch) -> BTreeSet<CompactString> {
        if analysis.genes.is_none() || analysis.folder().recording().is_none() {
            return BTreeSet::new();
        }
        batch.comparisons.iter().flat_map(|it| &it.sides).map(|it| it.feature.clone()).collect()
    }
}
