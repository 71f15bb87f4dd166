//! A source that is one or more tables, and what was understood of it.

use std::sync::Arc;

use super::description::Description;
use super::empty_positions::give_up_empty_positions;
use super::extract::TableExtracts;
use super::file_reading::FileReading;
use super::format::{Layout, Route};
use super::interface::{Reading, Source};
use super::liftover::Chain;
use super::requirements;
use super::rows::{Batch, Extent, Needs, ReadPlan};
use super::source_files::{Pass, SourceFiles};
use super::store::Store;
use super::table::{Hints, TableFile};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Variant;
use crate::parallel;
use crate::spec::{InputPath, Role, SourceSpec, TableSpec};

pub struct FileSource<'a> {
    files: SourceFiles<'a>,
    description: Description,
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
        if chain.is_some() && !description.has_sites {
            return Err(spec
                .place
                .at("liftover")
                .error(format!("`{}` has no chromosome and position to lift", spec.name))
                .remedy("remove `liftover`; variants will pair by id"));
        }
        if !table.features.names.is_empty() && !files[0].layout.columns.has(Role::Feature) {
            return Err(spec
                .place
                .at("features")
                .error(format!("`{}` has no feature column to filter", spec.name))
                .remedy("remove `features`, or name the column, as `columns: {feature: …}`"));
        }
        Ok(Self { files: SourceFiles { spec, table, files, chain }, description })
    }

    pub fn layout(&self) -> &Layout {
        self.files.layout()
    }

    /// The variants of each extent with the values of `plan`, for questions that keep few rows.
    fn find(&self, extents: &[Extent], plan: &ReadPlan) -> Result<Pass<Arc<Batch<Vec<Variant>>>>> {
        let chain = self.files.chain.as_ref();
        self.files.pass(extents, plan, &|_, batch| Ok(Arc::new(batch.built(chain))))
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
        let suggestion =
            || layout.suggest_columns(&lacking).filter(|_| self.files.spec.kind.is_some());
        requirements::check(self.files.spec, layout, partner_has_frequencies)
            .map_err(|error| error.and_remedy(suggestion()))
    }

    fn variants_in(&self, extents: &[Extent]) -> Result<Vec<Vec<Variant>>> {
        self.files.extracts().ask_for(extents)?;
        let mut found = Vec::new();
        for batches in self.find(extents, &ReadPlan::sites_only())?.batches {
            found.push(batches.iter().flat_map(|batch| &batch.variants).cloned().collect());
        }
        Ok(found)
    }

    fn significant(&self, p: f64) -> Result<Vec<(f64, Variant)>> {
        self.files.extracts().ask_for_significant(p)?;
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
        self.files.extracts().ask_for(&extents)?;
        let plan = requirements::read_plan(self.files.spec, self.layout(), lends_frequencies)?;
        Ok(Box::new(FileReading::new(&self.files, extents, plan, store)?))
    }
}
