//! A source that is one or more tables: what was understood of it, and passes over its rows.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::assemble::assemble;
use super::data::LocusData;
use super::format::{Layout, Route};
use super::join::Joined;
use super::liftover::Chain;
use super::rows::{Batch, Extent, Harvest, Needs, Plan, Selection, Task};
use super::store::{Held, Store};
use super::table::{Hints, TableFile};
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::SourceSummary;
use crate::genome::{Build, Chromosome, Variant};
use crate::spec::{Role, Source, Table};

pub struct FileSource<'a> {
    pub spec: &'a Source,
    table: &'a Table,
    files: Vec<TableFile>,
    chain: Option<Chain>,
}

/// What one pass kept for each extent, in the order of the files.
struct Pass<T> {
    batches: Vec<Vec<([usize; 2], T)>>,
    unplaced: u64,
    unlifted: u64,
}

impl<T> Pass<T> {
    fn into_batches(self) -> impl Iterator<Item = Vec<T>> {
        self.batches
            .into_iter()
            .map(|batches| batches.into_iter().map(|(_, batch)| batch).collect())
    }
}

impl<'a> FileSource<'a> {
    /// Reads each file's header.
    pub fn open(spec: &'a Source, table: &'a Table) -> Result<Self> {
        let hints = Hints {
            columns: &table.columns,
            sheet: table.sheet.as_deref(),
            build: spec.build.as_ref(),
        };
        let files: Vec<Result<TableFile>> =
            table.files.par_iter().map(|(_, path)| TableFile::open(&path.full, hints)).collect();
        let files = files.into_iter().collect::<Result<Vec<_>>>()?;
        let all = Needs { frequency: true, sample_size: true };
        let quantities = |file: &TableFile| Plan::statistics(&file.layout, all).quantities;
        if let Some(odd) = files.iter().find(|file| quantities(file) != quantities(&files[0])) {
            let cause = format!("this file holds other statistics than {}", table.files[0].1.shown);
            return Err(Diagnostic::new(cause)
                .in_file(odd.path())
                .remedy("the files of one `{chr}` source must have the same columns"));
        }
        let source = Self { spec, table, files, chain: Chain::of(spec)? };
        if source.chain.is_some() && !source.has_sites() {
            return Err(spec
                .place
                .at("liftover")
                .error(format!("`{}` has no chromosome and position to lift", spec.name))
                .remedy("remove `liftover`; variants will pair by id"));
        }
        if !table.features.is_empty() && !source.layout().columns.has(Role::Feature) {
            return Err(spec
                .place
                .at("features")
                .error(format!("`{}` has no feature column to filter", spec.name))
                .remedy("remove `features`, or name the column, as `columns: {feature: …}`"));
        }
        Ok(source)
    }

    pub fn layout(&self) -> &Layout {
        &self.files[0].layout
    }

    pub fn has_sites(&self) -> bool {
        self.layout().has_sites_with(self.table.files[0].0.as_ref())
    }

    /// The build of the file, before any liftover. The spec outranks the file.
    pub fn build(&self) -> Option<&Build> {
        self.spec.build.as_ref().or(self.layout().build.as_ref())
    }

    /// The sample size of the whole study, for rows that lack their own.
    pub fn n(&self) -> Option<f64> {
        self.spec.n.or(self.layout().header.n)
    }

    pub fn cases(&self) -> Option<f64> {
        self.spec.cases.or(self.layout().header.cases)
    }

    /// The variants of each extent with the values of `plan`, for questions that keep few rows.
    pub fn find(&self, extents: &[Extent], plan: &Plan) -> Result<Vec<Vec<Batch<Vec<Variant>>>>> {
        let pass = self.pass(extents, plan, |_, batch| Ok(batch.built(self.chain.as_ref())))?;
        Ok(pass.into_batches().collect())
    }

    /// Prepares to hand out each extent's data. Without an index, this is the one pass over the files.
    pub fn read(
        &'a self,
        extents: Vec<Extent>,
        needs: Needs,
        store: &'a Store,
    ) -> Result<Reading<'a>> {
        let plan = Plan::statistics(self.layout(), needs);
        let is_indexed = self.chain.is_none() && self.files.iter().all(TableFile::is_indexed);
        if is_indexed
            && extents.iter().all(|extent| matches!(extent, Extent::Region(_) | Extent::Nothing))
        {
            return Ok(Reading { source: self, extents, plan, store, streamed: None });
        }
        let first_chromosome = OnceLock::new();
        // A locus is needed whole, so the disk would spare nothing.
        let is_one_locus = extents.iter().filter(|it| !matches!(it, Extent::Nothing)).count() == 1;
        let streamed = self.pass(&extents, &plan, |extent, batch| {
            // Stop at the second chromosome, and not at the end of a genome.
            if matches!(extents[extent], Extent::Everything)
                && spans_chromosomes(batch.variants.chromosomes(), &first_chromosome)
            {
                return Err(Diagnostic::new(SEVERAL_CHROMOSOMES));
            }
            if is_one_locus { Ok(Held::InMemory(Arc::new(batch))) } else { store.put(batch) }
        })?;
        Ok(Reading { source: self, extents, plan, store, streamed: Some(streamed) })
    }

    fn pass<T: Send>(
        &self,
        extents: &[Extent],
        plan: &Plan,
        hold: impl Fn(usize, Batch) -> Result<T> + Sync,
    ) -> Result<Pass<T>> {
        let selection = Selection::new(extents);
        let pass = Mutex::new(Pass {
            batches: extents.iter().map(|_| Vec::new()).collect(),
            unplaced: 0,
            unlifted: 0,
        });
        let is_needed = |own: Option<&Chromosome>| match (own, selection.bounds()) {
            (_, Some([])) => false,
            (Some(own), Some(bounds)) => {
                self.chain.is_some() || bounds.iter().any(|region| region.chromosome() == own)
            }
            _ => true,
        };
        let outcomes = self.files.par_iter().zip(&self.table.files).enumerate().map(
            |(nth, (file, (chromosome, _)))| {
                let task = Task {
                    layout: &file.layout,
                    selection: &selection,
                    plan,
                    chain: self.chain.as_ref(),
                    features: &self.table.features,
                    chromosome: chromosome.as_ref(),
                };
                let sink = |stretch: usize, harvest: Harvest| {
                    let held = harvest
                        .batches
                        .into_iter()
                        .map(|(extent, batch)| Ok((extent, hold(extent, batch)?)))
                        .collect::<Result<Vec<_>>>()?;
                    let mut pass = pass.lock().unwrap_or_else(PoisonError::into_inner);
                    held.into_iter().for_each(|(extent, batch)| {
                        pass.batches[extent].push(([nth, stretch], batch))
                    });
                    pass.unplaced += harvest.unplaced;
                    pass.unlifted += harvest.unlifted;
                    Ok(())
                };
                if is_needed(task.chromosome) { file.scan(task, &sink) } else { Ok(()) }
            },
        );
        outcomes.collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;
        let mut pass = pass.into_inner().unwrap_or_else(PoisonError::into_inner);
        pass.batches.iter_mut().for_each(|batches| batches.sort_by_key(|(order, _)| *order));
        Ok(pass)
    }
}

/// The cause of the error for a locus without a region. The caller knows which locus.
pub const SEVERAL_CHROMOSOMES: &str = "the data span several chromosomes";

pub fn spans_chromosomes<'a>(
    mut chromosomes: impl Iterator<Item = &'a Chromosome>,
    first: &OnceLock<Chromosome>,
) -> bool {
    chromosomes.any(|own| own != first.get_or_init(|| own.clone()))
}

/// A source's data for each of a list of extents.
pub struct Reading<'a> {
    source: &'a FileSource<'a>,
    extents: Vec<Extent>,
    plan: Plan,
    store: &'a Store,
    /// `None` when each extent is read through the index as it is asked for.
    streamed: Option<Pass<Held>>,
}

impl Reading<'_> {
    pub fn fetch(&self, extent: usize) -> Result<LocusData> {
        let source = self.source;
        let batches: Vec<Arc<Batch>> = match &self.streamed {
            Some(pass) => pass.batches[extent]
                .iter()
                .map(|(_, held)| self.store.get(held))
                .collect::<Result<_>>()?,
            None => {
                let pass =
                    source.pass(&self.extents[extent..=extent], &self.plan, |_, batch| {
                        Ok(Arc::new(batch))
                    })?;
                pass.into_batches().flatten().collect()
            }
        };
        let region =
            if let Extent::Region(region) = &self.extents[extent] { Some(region) } else { None };
        let may_be_annotation =
            source.layout().may_be_annotation && source.table.features.is_empty();
        let joined = Joined::new(&batches, source.chain.as_ref());
        let data =
            assemble(&batches, joined, source.layout(), &self.plan, region, may_be_annotation)
                .map_err(|error| error.in_file(source.files[0].path()))?;
        Ok(LocusData { n: source.n(), cases: source.cases(), ..data })
    }

    pub fn summary(&self) -> SourceSummary {
        let layout = self.source.layout();
        let mut remarks = layout.contradictions(self.source.spec);
        let mut columns: Vec<(Role, String)> = layout
            .columns
            .iter()
            .filter(|&(role, _)| self.plan.uses(role, layout))
            .map(|(role, column)| (role, layout.name(column).to_owned()))
            .collect();
        match &layout.route {
            Route::Signals(signals) => columns.push((
                Role::LnBf,
                signals
                    .iter()
                    .map(|&(_, column)| layout.name(column))
                    .collect::<Vec<_>>()
                    .join(", "),
            )),
            Route::Estimates { se_from } => {
                let recovered = se_from
                    .last()
                    .filter(|&&role| role != Role::Se)
                    .and_then(|&role| layout.columns.get(role));
                remarks.extend(recovered.map(|column| {
                    format!(
                        "Standard errors were recovered from the column {}.",
                        layout.name(column)
                    )
                }));
            }
            _ => {}
        }
        // A `{chr}` source is read only where its loci are, so its totals would differ between shards.
        if let Some(pass) = self
            .streamed
            .as_ref()
            .filter(|_| self.source.files.len() == 1 || self.source.chain.is_some())
        {
            remarks.extend((pass.unplaced > 0).then(|| {
                format!(
                    "Rows with no chromosome or position, which belong to no region: {}.",
                    pass.unplaced
                )
            }));
            let chain = self.source.spec.liftover.as_ref();
            remarks.extend(chain.map(|chain| Chain::remark(chain, pass.unlifted)));
        }
        SourceSummary {
            format: layout.format.to_owned(),
            columns,
            build: self.source.build().cloned(),
            remarks,
        }
    }
}
