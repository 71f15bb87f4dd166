use std::sync::Arc;

use super::inputs::InputFile;
use super::sources::Sources;
use crate::cohort::Cohorts;
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::genome::{Region, Variant};
use crate::ids::{LocusId, PairId, SourceId};
use crate::per_trait::PerTrait;
use crate::resource::HeldVersions;
use crate::results::{Annotation, Locus};
use crate::source::genotypes::Panels;
use crate::source::{Description, Extent};
use crate::spec::{Analysis, LocusEntry};

/// An analysis with its sources opened, its loci placed and its cohorts fitted.
pub struct Plan<'a> {
    pub analysis: &'a Analysis,
    pub loci: Vec<Locus>,
    pub cohorts: Cohorts,
    pub genes: Arc<Annotation>,
    pub panels: Panels,
    /// Every data file that the spec names.
    pub inputs: Vec<InputFile>,
    /// Holds each file to one version for as long as the plan is in use.
    pub versions: Arc<HeldVersions>,
    pub(super) sources: Sources<'a>,
}

impl Plan<'_> {
    pub fn description(&self, source: SourceId) -> &Description {
        self.sources[source].description()
    }

    /// Where the loci lie. One without a region reaches as far as the data do.
    pub fn regions_of_loci(&self) -> Result<Vec<Region>> {
        let mut regions = Vec::from_iter(self.loci.iter().filter_map(|it| it.region.clone()));
        if regions.len() == self.loci.len() || self.analysis.published.is_some() {
            return Ok(regions);
        }
        for source in self.analysis.paired_sources() {
            let variants = self.sources[source].variants_in(&[Extent::Everything])?.concat();
            let mut sites = variants.iter().filter_map(Variant::site);
            if let Some((chromosome, position)) = sites.next() {
                let mut span = Region::around(chromosome.clone(), position, 0);
                for (_, position) in sites {
                    span.extend_to(position);
                }
                regions.push(span);
            }
        }
        Ok(regions)
    }

    pub(super) fn descriptions(&self, pair: PairId) -> PerTrait<&Description> {
        self.analysis.pairs[pair].sources.map(|source| self.description(source))
    }

    /// The entry of the spec's `loci` that a locus came from.
    pub(super) fn entry_of(&self, locus: LocusId) -> &LocusEntry {
        &self.analysis.loci[self.loci[locus].entry]
    }

    /// The error for a locus without a region, whose data turn out not to be one locus.
    pub(super) fn several_chromosomes(&self, locus: LocusId) -> Diagnostic {
        let name = &self.loci[locus].name;
        let cause =
            format!("the locus `{name}` has no region, and the data span several chromosomes");
        self.entry_of(locus).place.error(cause).of_kind(ErrorKind::SeveralChromosomes).remedy(
            "give it a `region`, or use `{leads: SOURCE, window: 500kb}`; the model allows one \
             causal variant a trait",
        )
    }
}
