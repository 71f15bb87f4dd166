//! A source that is one or more tables: what was understood of it, and passes over its rows.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::assemble::assemble;
use super::data::LocusData;
use super::description::Description;
use super::empty_positions::give_up_empty_positions;
use super::extract::TableExtracts;
use super::format::{Layout, Route};
use super::interface::{Reading, Source};
use super::join::Joined;
use super::liftover::Chain;
use super::requirements;
use super::rows::{Batch, Extent, Needs, ReadPlan, RowsRead, Selection, Task};
use super::store::{Held, Store};
use super::table::{Hints, TableFile};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::genome::{Build, Chromosome, Variant};
use crate::parallel::{self, locked};
use crate::resource::RowCounts;
use crate::results::{SourceRemark, SourceSummary};
use crate::spec::{InputPath, Role, SourceSpec, TableSpec};

pub struct FileSource<'a> {
    spec: &'a SourceSpec,
    table: &'a TableSpec,
    files: Vec<TableFile>,
    chain: Option<Chain>,
    description: Description,
}

/// What one pass kept.
struct Pass<T> {
    /// For each extent, its batches in the order of the files. Extents that overlap share some.
    batches: Vec<Vec<T>>,
    counts: RowCounts,
}

impl<'a> FileSource<'a> {
    /// Reads each file's header.
    pub fn open(spec: &'a SourceSpec, table: &'a TableSpec) -> Result<Self> {
        let (hints, purpose) = (Hints::of(spec, table), TableExtracts { spec, table }.purpose());
        let open = |path: &InputPath| TableFile::open(&path.full.for_purpose(&purpose)?, hints);
        let mut files = parallel::try_map(&table.files, |(_, path)| open(path))?;
        give_up_empty_positions(&mut files, table)?;
        let all = Needs { frequency: true, sample_size: true };
        let quantities = |file: &TableFile| ReadPlan::statistics(&file.layout, all).quantities;
        if let Some(odd) = files.iter().find(|file| quantities(file) != quantities(&files[0])) {
            let cause = format!("this file holds other statistics than {}", table.files[0].1.shown);
            return Err(Diagnostic::new(cause)
                .in_file(odd.path())
                .remedy("the files of one `{chr}` source must have the same columns"));
        }
        let mut description = describe(spec, table, &files[0].layout);
        let chain = Chain::starting_from(spec, description.build.as_ref())?;
        if let Some(chain) = &chain {
            description.build = chain.to.clone();
        }
        let source = Self { spec, table, files, chain, description };
        if source.chain.is_some() && !source.description.has_sites {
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

    fn extracts(&self) -> TableExtracts<'a> {
        TableExtracts { spec: self.spec, table: self.table }
    }

    /// The build of the file, before any liftover. The spec outranks the file.
    fn build(&self) -> Option<&Build> {
        self.spec.build.as_ref().or(self.layout().build.as_ref())
    }

    /// The variants of each extent with the values of `plan`, for questions that keep few rows.
    fn find(&self, extents: &[Extent], plan: &ReadPlan) -> Result<Pass<Arc<Batch<Vec<Variant>>>>> {
        self.pass(extents, plan, &|_, batch| Ok(Arc::new(batch.built(self.chain.as_ref()))))
    }

    /// Reads every file that may have rows of the extents. `hold` is given each batch, with the
    /// numbers of the extents that it is part of.
    fn pass<T: Clone + Send>(
        &self,
        extents: &[Extent],
        plan: &ReadPlan,
        hold: &(dyn Fn(&[usize], Batch) -> Result<T> + Sync),
    ) -> Result<Pass<T>> {
        let selection = Selection::new(extents);
        let stretches = Mutex::new(BTreeMap::new());
        self.scan(&selection, plan, &|file, stretch, RowsRead { batches, counts }| {
            let mut held = Vec::new();
            for (extents, batch) in batches {
                held.push((hold(&extents, batch)?, extents));
            }
            locked(&stretches).insert((file, stretch), (held, counts));
            Ok(())
        })?;
        let mut pass =
            Pass { batches: vec![Vec::new(); extents.len()], counts: RowCounts::default() };
        for (held, counts) in std::mem::take(&mut *locked(&stretches)).into_values() {
            for (batch, extents) in held {
                for extent in extents {
                    pass.batches[extent].push(batch.clone());
                }
            }
            pass.counts.unplaced += counts.unplaced;
            pass.counts.unlifted += counts.unlifted;
        }
        Ok(pass)
    }

    /// `sink` is given the rows of each stretch, after the numbers of its file and of the stretch.
    fn scan(
        &self,
        selection: &Selection,
        plan: &ReadPlan,
        sink: &(dyn Fn(usize, usize, RowsRead) -> Result<()> + Sync),
    ) -> Result<()> {
        let scan_file = |(nth, file): (usize, &TableFile)| {
            let task = Task {
                layout: &file.layout,
                selection,
                plan,
                chain: self.chain.as_ref(),
                features: &self.table.features,
                chromosome: self.table.files[nth].0.as_ref(),
            };
            if task.wants_no_row() {
                return Ok(());
            }
            file.scan(task, &|stretch, rows| sink(nth, stretch, rows))
        };
        parallel::try_map(self.files.iter().enumerate(), scan_file).map(drop)
    }
}

fn describe(spec: &SourceSpec, table: &TableSpec, layout: &Layout) -> Description {
    let columns = &layout.columns;
    let has_only_scores = layout.route == Route::Scores;
    Description {
        has_ids: columns.has(Role::Id),
        has_positions: columns.has_any(&[Role::Position, Role::Locator]),
        has_sites: layout.has_sites_with(table.files[0].0.as_ref()),
        has_signs: !has_only_scores || columns.has_any(&[Role::Z, Role::Beta, Role::OddsRatio]),
        has_frequencies: layout.has_frequencies(),
        borrows_frequencies: has_only_scores && !layout.has_frequencies(),
        has_fitted_regions: matches!(layout.route, Route::Signals(_)),
        ignores_regions: false,
        pairs_by_order: false,
        build: spec.build.clone().or(layout.build.clone()),
        unread_identity: layout.suggest_columns(&[Role::Id, Role::Chromosome, Role::Position]),
        weight_column: columns.get(Role::Weight).map(|column| layout.name(column).to_owned()),
    }
}

impl Source for FileSource<'_> {
    fn description(&self) -> &Description {
        &self.description
    }

    fn check_requirements(&self, partner_has_frequencies: bool) -> Result<()> {
        let layout = self.layout();
        let mut lacking = vec![Role::Frequency, Role::N];
        if layout.route == Route::Scores {
            lacking.extend([Role::Beta, Role::Se, Role::Cases]);
        }
        // Without a `type`, nothing is yet known to be lacking.
        let suggestion = || layout.suggest_columns(&lacking).filter(|_| self.spec.kind.is_some());
        requirements::check(self.spec, layout, partner_has_frequencies)
            .map_err(|error| error.and_remedy(suggestion()))
    }

    fn variants_in(&self, extents: &[Extent]) -> Result<Vec<Vec<Variant>>> {
        self.extracts().ask_for(extents)?;
        let mut found = Vec::new();
        for batches in self.find(extents, &ReadPlan::sites_only())?.batches {
            found.push(batches.iter().flat_map(|batch| &batch.variants).cloned().collect());
        }
        Ok(found)
    }

    fn significant(&self, p: f64) -> Result<Vec<(f64, Variant)>> {
        self.extracts().ask_for_significant(p)?;
        let mut found = Vec::new();
        for batch in self.find(&[Extent::Everything], &ReadPlan::significant(p))?.batches.concat() {
            for rows in &batch.features {
                for (&ln_p, &variant) in rows.values.iter().zip(&*rows.variants) {
                    found.push((ln_p, batch.variants[variant as usize].clone()));
                }
            }
        }
        Ok(found)
    }

    fn read<'a>(
        &'a self,
        extents: Vec<Extent>,
        lends_frequencies: bool,
        store: &'a Store,
    ) -> Result<Box<dyn Reading + 'a>> {
        self.extracts().ask_for(&extents)?;
        let plan = requirements::read_plan(self.spec, self.layout(), lends_frequencies)?;
        // A server is asked for all loci at once, so that ranges near each other are merged.
        let is_online = self.table.files.iter().any(|(_, path)| path.full.is_online());
        let is_indexed =
            !is_online && self.chain.is_none() && self.files.iter().all(TableFile::is_indexed);
        if is_indexed
            && extents
                .iter()
                .all(|extent| matches!(extent.rows(), Extent::Region(_) | Extent::Nothing))
        {
            return Ok(Box::new(FileReading {
                source: self,
                extents,
                plan,
                store,
                streamed: None,
            }));
        }
        let first_chromosome = OnceLock::new();
        // A locus is needed whole, so the disk would spare nothing, unless this source is one of
        // the many that a `{name}` path stands for.
        let is_alone = self.spec.name == self.spec.key;
        let is_one_locus =
            extents.iter().filter(|it| !matches!(it, Extent::Nothing | Extent::Margin(_))).count()
                == 1;
        let streamed = self.pass(&extents, &plan, &|taken_by, batch| {
            // Stop at the second chromosome, and not at the end of a genome.
            if taken_by.iter().any(|&extent| matches!(extents[extent], Extent::Everything))
                && spans_chromosomes(batch.variants.chromosomes(), &first_chromosome)
            {
                let error = Diagnostic::new("the data span several chromosomes");
                return Err(error.of_kind(ErrorKind::SeveralChromosomes));
            }
            if is_one_locus && is_alone {
                Ok(Held::InMemory(Arc::new(batch)))
            } else {
                store.put(batch)
            }
        })?;
        Ok(Box::new(FileReading { source: self, extents, plan, store, streamed: Some(streamed) }))
    }
}

pub fn spans_chromosomes<'a>(
    mut chromosomes: impl Iterator<Item = &'a Chromosome>,
    first: &OnceLock<Chromosome>,
) -> bool {
    chromosomes.any(|own| own != first.get_or_init(|| own.clone()))
}

struct FileReading<'a> {
    source: &'a FileSource<'a>,
    extents: Vec<Extent>,
    plan: ReadPlan,
    store: &'a Store,
    /// `None` when each extent is read through the index as it is asked for.
    streamed: Option<Pass<Held>>,
}

impl Reading for FileReading<'_> {
    fn fetch(&self, extent: usize) -> Result<Arc<LocusData>> {
        let source = self.source;
        let batches: Vec<Arc<Batch>> = match &self.streamed {
            Some(pass) => pass.batches[extent]
                .iter()
                .map(|held| self.store.get(held))
                .collect::<Result<_>>()?,
            None => {
                let extent = &self.extents[extent..=extent];
                source.pass(extent, &self.plan, &|_, batch| Ok(Arc::new(batch)))?.batches.concat()
            }
        };
        let region = self.extents[extent].region();
        let may_be_annotation =
            source.layout().may_be_annotation && source.table.features.is_empty();
        let joined = Joined::new(&batches, source.chain.as_ref());
        let data =
            assemble(&batches, joined, source.layout(), &self.plan, region, may_be_annotation)
                .map_err(|error| error.in_file(source.files[0].path()))?;
        let header = &source.layout().header;
        let (n, cases) = (source.spec.n.or(header.n), source.spec.cases.or(header.cases));
        Ok(Arc::new(LocusData { n, cases, ..data }))
    }

    fn summary(&self) -> SourceSummary {
        let layout = self.source.layout();
        let mut remarks =
            layout.contradictions(self.source.spec, self.plan.conventions.to_log_odds);
        remarks.extend_from_slice(&layout.remarks);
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
                if let Some(column) = recovered {
                    remarks
                        .push(SourceRemark::RecoveredSe { column: layout.name(column).to_owned() });
                }
            }
            _ => {}
        }
        // A `{chr}` source is read only where its loci are, so its totals would differ between shards.
        if let Some(pass) = self
            .streamed
            .as_ref()
            .filter(|_| self.source.files.len() == 1 || self.source.chain.is_some())
        {
            let pass = self.source.extracts().counts_of_originals().unwrap_or(pass.counts);
            if pass.unplaced > 0 {
                remarks.push(SourceRemark::UnplacedRows { rows: pass.unplaced });
            }
            if let Some(chain) = &self.source.spec.liftover {
                remarks.push(SourceRemark::Lifted {
                    chain: chain.shown.clone(),
                    unmapped: pass.unlifted,
                });
            }
        }
        SourceSummary {
            format: layout.format.to_owned(),
            columns,
            build: self.source.build().cloned(),
            remarks,
        }
    }
}
