//! An analysis with its files opened and its loci placed, ready to be scanned.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Coverage, Run, ScanOptions, fine_mapping, inputs, requirements, schedule};
use crate::cohort::Cohorts;
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::{Findings, Input, Locus};
use crate::genome::Build;
use crate::source::{FileSource, LocusData, Route, inline_data};
use crate::spec::{Analysis, Data, InputPath, LocusForm};

pub struct Study<'a> {
    pub analysis: &'a Analysis,
    pub loci: Vec<Locus>,
    pub(super) sources: Vec<Opened<'a>>,
    pub cohorts: Cohorts,
}

pub(super) enum Opened<'a> {
    Inline(Arc<LocusData>),
    File(Box<FileSource<'a>>),
    /// Its data are in [`Study::cohorts`].
    Cohort,
    /// In no pair, and no source of leads.
    Unused,
}

impl<'a> Study<'a> {
    /// Reads the headers, and as much of the data as the loci depend on.
    pub fn open(analysis: &'a Analysis) -> Result<Self> {
        let mut is_used = vec![false; analysis.sources.len()];
        let leads = analysis.loci.iter().filter_map(|entry| {
            if let LocusForm::Leads { sources, .. } = &entry.form { Some(sources) } else { None }
        });
        analysis
            .pairs
            .iter()
            .flat_map(|pair| &pair.sources)
            .chain(leads.flatten())
            .for_each(|&source| is_used[source] = true);
        let opened =
            analysis.sources.par_iter().zip(&is_used).map(|(source, is_used)| match &source.data {
                _ if !is_used => Ok(Opened::Unused),
                Data::Inline(inline) => Ok(Opened::Inline(Arc::new(inline_data(inline)))),
                Data::Table(table) => {
                    FileSource::open(source, table).map(|file| Opened::File(Box::new(file)))
                }
                Data::Cohort(_) => Ok(Opened::Cohort),
            });
        let sources = Diagnostic::gather(opened.collect::<Vec<_>>())?;
        let mut study = Self { analysis, loci: Vec::new(), sources, cohorts: Cohorts::default() };
        requirements::check(&study)?;
        study.place_loci_and_fit_cohorts()?;
        Ok(study)
    }

    /// Every comparison in spec order, with the checksums of the inputs. Runs pass through
    /// `prepare` on any thread, and then through `consume` in order.
    pub fn scan<T: Send>(
        &self,
        options: &ScanOptions<'_>,
        prepare: impl Fn(Run) -> Result<T> + Sync,
        consume: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<(Coverage, Vec<Input>)> {
        let (coverage, inputs) =
            rayon::join(|| schedule::run(self, options, &prepare, consume), || self.checksums());
        // A wrong checksum explains whatever else went wrong with its file.
        inputs.and_then(|inputs| Ok((coverage?, inputs)))
    }

    /// The checksum of every data file, sorted by path.
    pub fn checksums(&self) -> Result<Vec<Input>> {
        inputs::checksums(self.analysis, self.input_paths()?)
    }

    /// The findings that do not depend on the comparisons, once every locus has been scanned.
    pub fn describe(&self, coverage: Coverage, inputs: Vec<Input>) -> Result<Findings> {
        let sources = coverage.check(self.analysis, &self.loci)?;
        let cohorts = self.cohorts.findings().cloned().collect();
        Ok(Findings { loci: self.loci.clone(), sources, cohorts, inputs, ..Findings::default() })
    }

    fn input_paths(&self) -> Result<Vec<InputPath>> {
        let mut paths = self.cohorts.input_paths();
        paths.extend(fine_mapping::input_paths(self)?);
        paths.extend(self.analysis.loci.iter().filter_map(|entry| {
            if let LocusForm::Bed(path) = &entry.form { Some(path.clone()) } else { None }
        }));
        let depends_on_data =
            |form: &LocusForm| matches!(form, LocusForm::Around { .. } | LocusForm::Leads { .. });
        let reads_all = self.analysis.loci.iter().any(|entry| depends_on_data(&entry.form));
        for (source, opened) in self.analysis.sources.iter().zip(&self.sources) {
            let (Data::Table(table), Opened::File(_)) = (&source.data, opened) else { continue };
            let is_read = |own| {
                reads_all
                    || source.liftover.is_some()
                    || self.loci.iter().any(|locus| {
                        locus.region.as_ref().is_none_or(|region| region.chromosome() == own)
                    })
            };
            paths.extend(
                table
                    .files
                    .iter()
                    .filter(|(chromosome, _)| chromosome.as_ref().is_none_or(is_read))
                    .map(|(_, path)| path.clone()),
            );
            paths.extend(source.liftover.clone());
        }
        Ok(paths)
    }

    pub(super) fn file(&self, source: usize) -> Option<&FileSource<'a>> {
        if let Opened::File(file) = &self.sources[source] { Some(file) } else { None }
    }

    pub(super) fn has_sites(&self, source: usize) -> bool {
        self.file(source)
            .map_or(matches!(self.sources[source], Opened::Cohort), FileSource::has_sites)
    }

    /// The build that a source's positions are known to be on. After a liftover it is the others'.
    pub(super) fn build(&self, source: usize) -> Option<&Build> {
        let spec = &self.analysis.sources[source];
        self.file(source)
            .map_or(spec.build.as_ref(), FileSource::build)
            .filter(|_| spec.liftover.is_none())
    }

    pub(super) fn borrows_frequencies(&self, source: usize) -> bool {
        self.file(source).is_some_and(|file| {
            file.layout().route == Route::Scores && !file.layout().has_frequencies()
        })
    }

    pub(super) fn lends_frequencies(&self, source: usize) -> bool {
        self.file(source).map_or(matches!(self.sources[source], Opened::Cohort), |file| {
            file.layout().has_frequencies()
        })
    }
}
