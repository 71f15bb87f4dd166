//! The spec's `genes`, which must be on the build of the loci.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::analysis_plan::Plan;
use crate::diagnostic::Result;
use crate::genome::Build;
use crate::ids::SourceId;
use crate::per_trait::Trait;
use crate::resource::{Coverage, Purpose};
use crate::results::{Annotation, Locus};
use crate::source::genes;
use crate::spec::{Analysis, LocusForm};

pub(super) fn read(analysis: &Analysis, loci: &[Locus]) -> Result<Arc<Annotation>> {
    if let Some(path) = &analysis.genes {
        let regions = || Coverage::of_regions(loci.iter().filter_map(|it| it.region.clone()));
        path.full.ask(&Purpose::Genes, regions)?;
    }
    let annotation =
        analysis.genes.as_ref().map(|path| genes::read(&path.full.for_purpose(&Purpose::Genes)?));
    Ok(Arc::new(annotation.transpose()?.unwrap_or_default()))
}

impl Plan<'_> {
    /// Refuses genes on another build than the loci. Once a run has shown that all sources are on
    /// one build, any source that states its build tells that of the loci.
    pub fn check_build_of_genes(&self, sources_share_a_build: bool) -> Result<()> {
        let (Some(path), Some(own)) = (&self.analysis.genes, &self.genes.build) else {
            return Ok(());
        };
        let sources = if sources_share_a_build {
            self.analysis.paired_sources()
        } else {
            sources_that_place_loci(self.analysis)
        };
        // An unfamiliar label may be another name of the same build.
        let build_of =
            |source: SourceId| Build::human(&self.description(source).build.as_ref()?.to_string());
        let may_fit = |&source: &SourceId| match build_of(source) {
            Some(build) => build == *own,
            None => !sources_share_a_build,
        };
        let stated = sources.iter().find_map(|&source| Some((source, build_of(source)?)));
        let Some((source, build)) = stated.filter(|_| !sources.iter().any(may_fit)) else {
            return Ok(());
        };
        let cause = format!(
            "the genes in {} are on {own}, but the loci are on {build}, the build of `{}`",
            path.shown, self.analysis.sources[source].name
        );
        let remedy = format!("give a gene file for {build}; GENCODE and Ensembl publish one");
        Err(self.analysis.place.at("genes").error(cause).remedy(remedy))
    }
}

fn sources_that_place_loci(analysis: &Analysis) -> BTreeSet<SourceId> {
    let mut sources = BTreeSet::new();
    for entry in &analysis.loci {
        match &entry.form {
            LocusForm::Leads { sources: leads, .. } => sources.extend(leads),
            LocusForm::Around { .. } => sources.extend(analysis.paired_sources()),
            LocusForm::Named { .. } | LocusForm::Bed(_) => {
                sources.extend(analysis.pairs.iter().map(|pair| pair.sources[Trait::One]));
            }
        }
    }
    sources
}
