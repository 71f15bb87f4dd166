//! One run of an analysis that learns what it needs of its remote files, and shows no result.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::compare::PairAtLocus;
use crate::diagnostic::Result;
use crate::ids::SourceId;
use crate::plan::{self, InputFile, LdFiles};
use crate::published::with_rows;
use crate::remote::Connection;
use crate::resource::{ExtractList, Recording, Resource, StandIns};
use crate::results::Locus;
use crate::run::{ComparisonBatch, RunOptions, run_past_errors};
use crate::source::genotypes::Genotypes;
use crate::spec::{Analysis, Data, InputPath};

pub struct Round {
    /// Its folder has the recording.
    pub analysis: Analysis,
    /// These three are empty if the analysis could not be planned.
    pub inputs: Vec<InputFile>,
    pub panels: BTreeSet<InputPath>,
    /// Those of the inputs that are read from servers, or from their extracts.
    pub addresses: BTreeSet<String>,
    pub outcome: Result<()>,
}

impl Round {
    pub fn run(
        text: &str,
        spec: &Path,
        stored: ExtractList,
        recording: &Arc<Recording>,
        connection: &Arc<Connection>,
    ) -> Result<Self> {
        let folder = Resource::online(
            spec,
            Some(StandIns::of_list(spec, stored)),
            Some(recording.clone()),
            connection.clone(),
        );
        let parsed = Analysis::parse_in(text.to_owned(), spec, &folder);
        let analysis =
            connection.confirming(parsed.and_then(|(analysis, _priors)| with_rows(analysis)))?;
        let (mut inputs, mut panels) = (Vec::new(), BTreeSet::new());
        let outcome = plan::plan(&analysis).and_then(|plan| {
            inputs.extend(plan.inputs.iter().filter(|it| it.path.full.is_address()).cloned());
            let sources = analysis.paired_sources();
            panels.extend(
                plan.loci.iter().flat_map(|locus| remote_panels(&analysis, sources.clone(), locus)),
            );
            if inputs.is_empty() || analysis.published.is_some() {
                return Ok(());
            }
            // Which comparisons get a figure coloured by LD depends on the priors, so all ask for it.
            let ask_for_colours = |pair: &PairAtLocus, batch: ComparisonBatch| {
                if batch.first_row > 0 {
                    return Ok(());
                }
                let variants = pair.sources.each_ref().map(|it| it.data.variants.as_slice());
                let (sources, locus) = (analysis.pairs[pair.pair].sources, &plan.loci[pair.locus]);
                for panel in remote_panels(&analysis, sources, locus) {
                    Genotypes::ask_panel(&panel.full, &variants)?;
                }
                Ok(())
            };
            // Every locus is tried, so that one round learns as much as it can.
            let mut first_error = Ok(());
            run_past_errors(&plan, &RunOptions::default(), &ask_for_colours, &mut |outcome| {
                if first_error.is_ok() {
                    first_error = outcome;
                }
                Ok(())
            })?;
            first_error
        });
        connection.confirming(Ok(()))?;
        let addresses =
            inputs.iter().filter(|it| it.is_read).map(|it| it.path.shown.clone()).collect();
        Ok(Self { analysis, inputs, panels, addresses, outcome })
    }

    /// The stored files whose extracts lack something.
    pub fn lacking(&self) -> BTreeSet<String> {
        let mut lacking =
            self.analysis.folder().recording().map(|it| it.take_lacking()).unwrap_or_default();
        // A pinned checksum is of the whole file, so a file that was read in parts is read in full.
        for (path, _) in self.pinned() {
            if path.full.original().is_some_and(|it| it.sha256.is_none()) {
                lacking.insert(path.shown.clone());
            }
        }
        lacking
    }

    /// The files that have a `sha256` in the spec.
    pub fn pinned(&self) -> impl Iterator<Item = (&InputPath, &String)> {
        self.analysis.sources.iter().filter_map(|source| match &source.data {
            Data::Table(table) => Some((&table.files[0].1, table.sha256.as_ref()?)),
            _ => None,
        })
    }
}

/// The panels at addresses that give these sources' LD at a locus, or that of its figures.
fn remote_panels(
    analysis: &Analysis,
    sources: impl IntoIterator<Item = SourceId>,
    locus: &Locus,
) -> Vec<InputPath> {
    let of_source = |id: SourceId| {
        let source = &analysis.sources[id];
        LdFiles::at(analysis, source, source.ld.as_ref()?, locus).ok()
    };
    let sets =
        sources.into_iter().filter_map(of_source).chain(LdFiles::of_figures(analysis, locus));
    let remote = |set| match set {
        LdFiles::Genotypes(panel) if panel.full.is_address() => Some(panel),
        _ => None,
    };
    sets.filter_map(remote).collect()
}
