//! Hands out the rows of a source's tables, one extent at a time.

use std::sync::{Arc, OnceLock};

use super::assemble::assemble;
use super::data::LocusData;
use super::format::Route;
use super::interface::Reading;
use super::join::Joined;
use super::rows::{Batch, Extent, ReadPlan};
use super::source_files::{Pass, SourceFiles};
use super::store::{Held, Store};
use super::table::TableFile;
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::genome::Chromosome;
use crate::results::{SourceRemark, SourceSummary};
use crate::spec::Role;

pub(super) struct FileReading<'a> {
    source: &'a SourceFiles<'a>,
    extents: Vec<Extent>,
    plan: ReadPlan,
    store: &'a Store,
    /// `None` when each extent is read through the index as it is asked for.
    streamed: Option<Pass<Held>>,
}

impl<'a> FileReading<'a> {
    /// For files without an index, this is the one pass over them.
    pub fn new(
        source: &'a SourceFiles<'a>,
        extents: Vec<Extent>,
        plan: ReadPlan,
        store: &'a Store,
    ) -> Result<Self> {
        let mut reading = Self { source, extents, plan, store, streamed: None };
        if !reading.can_use_index() {
            reading.streamed = Some(reading.stream()?);
        }
        Ok(reading)
    }

    fn can_use_index(&self) -> bool {
        let SourceFiles { table, files, chain, .. } = self.source;
        // A server is asked for all loci at once, so that ranges near each other are merged.
        let is_online = table.files.iter().any(|(_, path)| path.full.is_online());
        let is_region = |it: &Extent| matches!(it.rows(), Extent::Region(_) | Extent::Nothing);
        !is_online
            && chain.is_none()
            && files.iter().all(TableFile::is_indexed)
            && self.extents.iter().all(is_region)
    }

    fn stream(&self) -> Result<Pass<Held>> {
        // A locus is needed whole, so with only one the disk would spare nothing, unless this
        // source is one of the many that a `{name}` path stands for.
        let is_locus = |extent: &&Extent| !matches!(extent, Extent::Nothing | Extent::Margin(_));
        let stays_in_memory = self.extents.iter().filter(is_locus).count() == 1
            && self.source.spec.name == self.source.spec.key;
        let first_chromosome = OnceLock::new();
        self.source.pass(&self.extents, &self.plan, &|taken_by, batch| {
            // Stop at the second chromosome, and not at the end of a genome.
            if taken_by.iter().any(|&extent| matches!(self.extents[extent], Extent::Everything))
                && spans_chromosomes(batch.variants.chromosomes(), &first_chromosome)
            {
                let error = Diagnostic::new("the data span several chromosomes");
                return Err(error.of_kind(ErrorKind::SeveralChromosomes));
            }
            if stays_in_memory {
                Ok(Held::InMemory(Arc::new(batch)))
            } else {
                self.store.put(batch)
            }
        })
    }

    fn batches(&self, extent: usize) -> Result<Vec<Arc<Batch>>> {
        if let Some(pass) = &self.streamed {
            return pass.batches[extent].iter().map(|held| self.store.get(held)).collect();
        }
        let extent = &self.extents[extent..=extent];
        Ok(self.source.pass(extent, &self.plan, &|_, batch| Ok(Arc::new(batch)))?.batches.concat())
    }

    fn remarks(&self) -> Vec<SourceRemark> {
        let (source, layout) = (self.source, self.source.layout());
        let mut remarks = layout.contradictions(source.spec, self.plan.conventions.to_log_odds);
        remarks.extend_from_slice(&layout.remarks);
        if let Route::Estimates { se_from } = &layout.route
            && let Some(&role) = se_from.last().filter(|&&role| role != Role::Se)
            && let Some(column) = layout.columns.get(role)
        {
            remarks.push(SourceRemark::RecoveredSe { column: layout.name(column).to_owned() });
        }
        // A `{chr}` source is read only where its loci are, so its totals would differ between shards.
        if let Some(pass) = &self.streamed
            && (source.files.len() == 1 || source.chain.is_some())
        {
            let counts = source.extracts().counts_of_originals().unwrap_or(pass.counts);
            if counts.unplaced > 0 {
                remarks.push(SourceRemark::UnplacedRows { rows: counts.unplaced });
            }
            if let Some(chain) = &source.spec.liftover {
                let chain = chain.shown.clone();
                remarks.push(SourceRemark::Lifted { chain, unmapped: counts.unlifted });
            }
        }
        remarks
    }
}

impl Reading for FileReading<'_> {
    fn fetch(&self, extent: usize) -> Result<Arc<LocusData>> {
        let (source, layout) = (self.source, self.source.layout());
        let batches = self.batches(extent)?;
        let region = self.extents[extent].region();
        let may_be_annotation = layout.may_be_annotation && source.table.features.names.is_empty();
        let joined = Joined::new(&batches, layout, source.chain.as_ref());
        let data = assemble(&batches, joined, layout, &self.plan, region, may_be_annotation)
            .map_err(|error| error.in_file(source.files[0].path()))?;
        let n = source.spec.n.or(layout.header.n);
        let cases = source.spec.cases.or(layout.header.cases);
        Ok(Arc::new(LocusData { n, cases, ..data }))
    }

    fn summary(&self) -> SourceSummary {
        let layout = self.source.layout();
        let mut columns = Vec::new();
        for (role, column) in layout.columns.iter() {
            if self.plan.uses(role, layout) {
                columns.push((role, layout.name(column).to_owned()));
            }
        }
        if let Route::Signals(signals) = &layout.route {
            let names: Vec<&str> = signals.iter().map(|&(_, column)| layout.name(column)).collect();
            columns.push((Role::LnBf, names.join(", ")));
        }
        SourceSummary {
            format: layout.format.to_owned(),
            columns,
            // The build before any liftover. The spec outranks the file.
            build: self.source.spec.build.clone().or(layout.build.clone()),
            remarks: self.remarks(),
        }
    }
}

pub fn spans_chromosomes<'a>(
    mut chromosomes: impl Iterator<Item = &'a Chromosome>,
    first: &OnceLock<Chromosome>,
) -> bool {
    chromosomes.any(|own| own != first.get_or_init(|| own.clone()))
}
