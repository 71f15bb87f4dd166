use std::collections::BTreeSet;
use std::sync::Arc;

use compact_str::CompactString;

use crate::diagnostic::Result;
use crate::genome::Region;
use crate::pipeline::writer::{Encoder, Writer};
use crate::plan::{InputFile, Plan};
use crate::results::{Annotation, Input};
use crate::run::{ComparisonBatch, RunOptions, SourcesRead, run};

/// What a build used, besides what its files were asked for.
#[derive(Default)]
pub struct Used {
    pub files: Vec<InputFile>,
    pub checksums: Vec<Input>,
    pub genes: Arc<Annotation>,
    /// Where a figure may show genes.
    pub regions: Vec<Region>,
    /// Every feature that was compared, if there are genes to name them after.
    pub features: BTreeSet<CompactString>,
}

impl Used {
    /// Runs every comparison as a build does, and takes note of what it used.
    pub fn scan(
        &mut self,
        plan: &Plan<'_>,
        options: &RunOptions<'_>,
        encoder: &Encoder<'_>,
        writer: &mut Writer<'_>,
    ) -> Result<(SourcesRead, Vec<Input>)> {
        let has_genes =
            plan.analysis.genes.is_some() && plan.analysis.folder().recording().is_some();
        let prepare = |batch: ComparisonBatch| {
            let sides = batch.comparisons.iter().filter(|_| has_genes).flat_map(|it| &it.sides);
            let features: BTreeSet<_> = sides.map(|side| side.feature.clone()).collect();
            Ok((features, encoder.encode(batch)))
        };
        let (sources_read, checksums) = run(plan, options, prepare, |(features, encoded)| {
            self.features.extend(features);
            writer.write(encoded)
        })?;
        if has_genes {
            self.regions = plan.regions_of_loci()?;
        }
        (self.files, self.checksums, self.genes) =
            (plan.inputs.clone(), checksums.clone(), plan.genes.clone());
        Ok((sources_read, checksums))
    }
}
