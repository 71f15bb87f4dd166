use std::sync::Arc;

use super::inputs::InputFile;
use super::sources::Sources;
use crate::cohort::Cohorts;
use crate::diagnostic::{Diagnostic, ErrorKind};
use crate::ids::{LocusId, PairId, SourceId};
use crate::per_trait::PerTrait;
use crate::resource::HeldVersions;
use crate::results::{Annotation, Locus};
use crate::source::Description;
use crate::spec::{Analysis, LocusEntry};

/// An analysis with its sources opened, its loci placed and its cohorts fitted.
pub struct Plan<'a> {
    pub analysis: &'a Analysis,
    pub loci: Vec<Locus>,
    pub cohorts: Cohorts,
    pub genes: Arc<Annotation>,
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
