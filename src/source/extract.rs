//! Extracts of a source's tables: what is asked of them, and how they are made.

use std::path::Path;

use super::empty_positions::give_up_empty_positions;
use super::format::{Header, Layout};
use super::liftover::Chain;
use super::requirements;
use super::rows::{Extent, Needs, ReadPlan, Selection, Task};
use super::table::{Hints, TableFile};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Chromosome;
use crate::resource::{Coverage, Extract, Purpose, Resource, RowCounts};
use crate::spec::{SourceSpec, TableSpec};

/// How a table is read is learnt from this many of its first rows, at most.
const FIRST_ROWS: usize = 200;

/// A source's tables, as extracts see them.
#[derive(Clone, Copy)]
pub struct TableExtracts<'a> {
    pub spec: &'a SourceSpec,
    pub table: &'a TableSpec,
}

impl TableExtracts<'_> {
    pub fn purpose(self) -> Purpose {
        let Self { spec, table } = self;
        let keys = [
            ("sheet", table.sheet.clone()),
            ("build", spec.build.as_ref().map(ToString::to_string)),
            ("liftover", spec.liftover.as_ref().map(|chain| chain.shown.clone())),
        ];
        let given = keys.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        let columns =
            table.columns.iter().map(|(role, name)| (format!("columns.{role}"), name.clone()));
        Purpose::Rows {
            settings: given.chain(columns).collect(),
            features: table.features.names.iter().cloned().collect(),
        }
    }

    /// Refuses extents that an extract does not cover.
    pub(super) fn ask_for(self, extents: &[Extent]) -> Result<()> {
        self.ask(|own| coverage(extents, own.filter(|_| self.spec.liftover.is_none())))
    }

    pub(super) fn ask_for_significant(self, p: f64) -> Result<()> {
        self.ask(|_| Coverage::of_significant(p))
    }

    fn ask(self, wanted_on: impl Fn(Option<&Chromosome>) -> Coverage) -> Result<()> {
        let purpose = self.purpose();
        // Every file is asked, so that a recording learns all that is needed at once.
        let outcomes =
            self.table.files.iter().map(|(chromosome, path)| {
                path.full.ask(&purpose, || wanted_on(chromosome.as_ref()))
            });
        Vec::from_iter(outcomes).into_iter().collect()
    }

    /// The counts of the originals, if extracts stand in for them.
    pub(super) fn counts_of_originals(self) -> Option<RowCounts> {
        let (purpose, mut counts) = (self.purpose(), RowCounts::default());
        for (_, path) in &self.table.files {
            counts += path.full.extract_for(&purpose).ok()??.counts;
        }
        Some(counts)
    }

    /// Writes into `folder` the extract of the `nth` file, whose bytes `from` has. It begins with
    /// the file's header and first rows, so that it is understood as the file was.
    pub fn write(
        self,
        nth: usize,
        from: &Resource,
        covers: Coverage,
        folder: &Path,
    ) -> Result<Extract> {
        let (file, chain) = (self.open(from)?, Chain::of(self.spec)?);
        let (path, purpose) = (&self.table.files[nth].1, self.purpose());
        let name = Extract::name(&path.shown, &purpose, Some(file.extract_extension()));
        let counts =
            self.cut(nth, &file, &covers, chain.as_ref(), FIRST_ROWS, &folder.join(&name))?;
        let inherited =
            path.full.extract_for(&purpose).ok().flatten().filter(|_| *from != path.full);
        Extract::of_file(folder, name, purpose, covers, inherited.map_or(counts, |it| it.counts))
    }

    /// Takes out as many of an extract's first rows as its `readers` can do without.
    pub fn trim(
        self,
        nth: usize,
        extract: Extract,
        readers: &[&SourceSpec],
        folder: &Path,
    ) -> Result<Extract> {
        let Extract { file: name, purpose, covers, counts, .. } = extract;
        let path = folder.join(&name);
        let trial = path.with_file_name(format!("trial-{name}"));
        let (file, chain) = (self.open(&path.clone().into())?, Chain::of(self.spec)?);
        let understood = |layout: &Layout| {
            Vec::from_iter(readers.iter().map(|spec| understanding(spec, layout)))
        };
        let is_alike = |trimmed: TableFile| understood(&trimmed.layout) == understood(&file.layout);
        for first_rows in [0, 10] {
            self.cut(nth, &file, &covers, chain.as_ref(), first_rows, &trial)?;
            let is_enough = self.open(&trial.clone().into()).is_ok_and(is_alike);
            let settled = if is_enough {
                std::fs::rename(&trial, &path)
            } else {
                std::fs::remove_file(&trial)
            };
            settled.map_err(|error| Diagnostic::io("write", &path, &error))?;
            if is_enough {
                break;
            }
        }
        Extract::of_file(folder, name, purpose, covers, counts)
    }

    fn open(self, file: &Resource) -> Result<TableFile> {
        let mut files = [TableFile::open(file, Hints::of(self.spec, self.table))?];
        give_up_empty_positions(&mut files, self.table)?;
        let [file] = files;
        Ok(file)
    }

    fn cut(
        self,
        nth: usize,
        file: &TableFile,
        covers: &Coverage,
        chain: Option<&Chain>,
        first_rows: usize,
        to: &Path,
    ) -> Result<RowCounts> {
        let mut passes = Vec::new();
        if *covers != Coverage::default() {
            let plan = ReadPlan::statistics(&file.layout, Needs::default());
            passes.push((Selection::new(&extents(covers)), plan));
        }
        if let Some(p) = covers.p {
            passes.push((Selection::new(&[Extent::Everything]), ReadPlan::significant(p)));
        }
        let tasks = passes.iter().map(|(selection, plan)| Task {
            layout: &file.layout,
            selection,
            plan,
            chain,
            features: &self.table.features,
            chromosome: self.table.files[nth].0.as_ref(),
        });
        file.extract(&Vec::from_iter(tasks), first_rows, to)
    }
}

/// What the extents want of a file, which may have only one chromosome.
fn coverage(extents: &[Extent], only: Option<&Chromosome>) -> Coverage {
    // What a number past 22 stands for depends on the format.
    let only = only.filter(|own| own.number().is_some_and(|number| number <= 22));
    let is_here = |chromosome: &Chromosome| only.is_none_or(|own| own == chromosome);
    let regions = extents.iter().filter_map(Extent::region).filter(|it| is_here(it.chromosome()));
    let mut coverage = Coverage::of_regions(regions.cloned());
    for extent in extents {
        match extent.rows() {
            Extent::Everything => return Coverage::of_everything(),
            Extent::Ids(ids, on) if !ids.is_empty() && on.as_ref().is_none_or(is_here) => {
                coverage.add(Coverage::of_ids(ids.iter().cloned(), on.as_ref()));
            }
            _ => {}
        }
    }
    coverage
}

fn extents(coverage: &Coverage) -> Vec<Extent> {
    if coverage.everything {
        return vec![Extent::Everything];
    }
    let by_id = coverage.ids().map(|(on, ids)| Extent::Ids(ids.iter().cloned().collect(), on));
    coverage.regions().iter().cloned().map(Extent::Region).chain(by_id).collect()
}

/// All that a source concludes from a table's first rows.
fn understanding(spec: &SourceSpec, layout: &Layout) -> String {
    let plan = requirements::read_plan(spec, layout, true);
    let to_log_odds = plan.as_ref().ok().and_then(|plan| plan.conventions.to_log_odds);
    let remarks = layout.contradictions(spec, to_log_odds);
    let header = Header { sample: Default::default(), ..layout.header.clone() };
    format!("{:?} {plan:?} {remarks:?}", Layout { header, ..layout.clone() })
}
