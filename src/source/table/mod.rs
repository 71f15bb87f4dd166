//! One data file, in whatever holds it: delimited text, a GWAS-VCF, a workbook, Parquet or Arrow.

mod columnar;
mod delimited;
mod guard;
mod index;
mod repeated_variant;
mod text_extract;
mod vcf;
mod workbook;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use self::columnar::Columnar;
use self::delimited::Delimited;
pub(super) use self::index::Index;
use self::text_extract::TextExtract;
use super::format::{Layout, Route, is_column_name};
use super::rows::{Extent, ReadPlan, RowsRead, Selection, Task, check_plausibility, is_shuffled};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::genome::{Build, Chromosome};
use crate::parallel;
use crate::resource::{Extract, Resource, RowCounts};
use crate::spec::{FeatureList, Role, SourceSpec, TableSpec};
use crate::text::{Chunks, WholeTable};

/// A worksheet may have 16,384.
const MOST_COLUMNS: usize = 20_000;

/// Receives the rows of each stretch with its number in the file, from any thread.
pub type RowSink<'a> = &'a (dyn Fn(usize, RowsRead) -> Result<()> + Sync);

/// What the spec adds to what the header says.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    pub columns: &'a IndexMap<Role, String>,
    pub sheet: Option<&'a str>,
    pub build: Option<&'a Build>,
}

impl<'a> Hints<'a> {
    pub fn of(spec: &'a SourceSpec, table: &'a TableSpec) -> Self {
        Self { columns: &table.columns, sheet: table.sheet.as_deref(), build: spec.build.as_ref() }
    }
}

pub struct TableFile {
    path: Resource,
    pub layout: Layout,
    container: Container,
}

enum Container {
    Text(TextTable),
    Columns(Columnar),
}

struct TextTable {
    table: Delimited,
    index: Option<Index>,
    /// A worksheet as tab-separated text, a line for each of its rows.
    sheet: Option<Arc<[u8]>>,
}

impl TextTable {
    fn all_lines(&self, path: &Resource) -> Result<Chunks> {
        chunks_of(path, self.sheet.clone())
    }

    /// The lines that the index finds for a task. `None` where the whole file must be read.
    fn indexed_lines(&self, path: &Resource, task: Task<'_>) -> Result<Option<Chunks>> {
        let (Some(index), Some(regions), None) = (&self.index, task.selection.bounds(), task.chain)
        else {
            return Ok(None);
        };
        let lines = index.open(path, regions, &|written| task.chromosome_meant_by(written))?;
        Ok(Some(Chunks::new(lines, path)))
    }

    fn scan(&self, path: &Resource, task: Task<'_>, sink: RowSink<'_>) -> Result<()> {
        let read = |lines, sink| in_parallel(lines, sink, |chunk| self.table.parse(&chunk, task));
        let Some((index, lines)) = self.index.as_ref().zip(self.indexed_lines(path, task)?) else {
            // A small chunk of a shuffled file gives each locus a batch of only a few rows.
            let lines = self.all_lines(path)?;
            return read(if is_shuffled(task.layout) { lines.large() } else { lines }, sink);
        };
        let Err(error) = read(lines, sink) else { return Ok(()) };
        if path.is_online() {
            return Err(error.without_line());
        }
        // An index does not know line numbers, so find the same error from the top. If the rows
        // are sound when they are read from there, the index is at fault.
        read(self.all_lines(path)?, &|_, _| Ok(()))?;
        Err(index.stale(error.cause()))
    }
}

impl TableFile {
    /// Reads the header and the first rows.
    pub fn open(path: &Resource, hints: Hints<'_>) -> Result<Self> {
        let (header, mut container) = if Columnar::opens_with(&magic(path)?) {
            let (header, columnar) = Columnar::open(path)?;
            (header, Container::Columns(columnar))
        } else {
            let sheet = worksheet_text(path, hints.sheet, &is_column_name)?.map(Arc::from);
            let (header, table) =
                Delimited::open(chunks_of(path, sheet.clone())?, path, hints.columns)?;
            (header, Container::Text(TextTable { table, index: None, sheet }))
        };
        let at_header = |error: Diagnostic| {
            let error = error.of_kind(ErrorKind::Header).in_file(path);
            match &container {
                Container::Text(text) => error.at_line(text.table.header_line()),
                Container::Columns(_) => error,
            }
        };
        let layout = Layout::new(header, hints.columns, hints.build).map_err(at_header)?;
        check_plausibility(&layout).map_err(at_header)?;
        // A fitted region reaches past the locus by an amount that only its rows tell.
        if let Container::Text(text @ TextTable { sheet: None, .. }) = &mut container
            && !matches!(layout.route, Route::Signals(_))
        {
            text.index = Index::beside(path, &text.table, &layout)?;
        }
        Ok(Self { path: path.clone(), layout, container })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether its rows lie on a server that may be asked only for the first of them.
    pub fn is_head_only(&self) -> bool {
        self.path.is_head_only()
    }

    pub fn is_indexed(&self) -> bool {
        matches!(self.container, Container::Text(TextTable { index: Some(_), .. }))
    }

    /// Reads the rows that the task selects, through the index where that helps.
    pub fn scan(&self, task: Task<'_>, sink: RowSink<'_>) -> Result<()> {
        let result = match &self.container {
            Container::Text(text) => text.scan(&self.path, task, sink),
            Container::Columns(columnar) => {
                let stretches = columnar.stretches_for(&self.path, task);
                stretches.and_then(|it| in_parallel(it, sink, |stretch| stretch.parse(task)))
            }
        };
        result.map_err(|error| error.in_file(&self.path))
    }

    /// Reads one extent as the file has it, with no liftover and all features. `chromosome` is the
    /// one that a `{chr}` path gives.
    pub fn scan_as_written(
        &self,
        extent: Extent,
        plan: &ReadPlan,
        chromosome: Option<&Chromosome>,
        sink: RowSink<'_>,
    ) -> Result<()> {
        let (layout, selection) = (&self.layout, &Selection::new(&[extent]));
        let features = &FeatureList::default();
        self.scan(Task { layout, selection, plan, chain: None, features, chromosome }, sink)
    }

    /// How the name of this file's extract ends.
    pub fn extract_extension(&self) -> &'static str {
        match &self.container {
            Container::Text(TextTable { sheet: None, .. }) => "gz",
            Container::Text(_) => "tsv.gz",
            Container::Columns(Columnar::Parquet(_)) => "parquet",
            Container::Columns(Columnar::Arrow(_)) => "arrows",
        }
    }

    /// Writes the header, the `first_rows`, and the rows that any task selects. The last task
    /// selects the most.
    pub fn extract(&self, tasks: &[Task<'_>], first_rows: usize, to: &Path) -> Result<RowCounts> {
        let text = match &self.container {
            Container::Text(text) => text,
            Container::Columns(table) => {
                return columnar::write_extract(table, &self.path, tasks, first_rows, to);
            }
        };
        Extract::fill(to, true, |out| {
            let mut extract = TextExtract { table: &text.table, tasks, out };
            let top = extract.copy_top(text.all_lines(&self.path)?, first_rows)?;
            let Some(&task) = tasks.last() else { return Ok(RowCounts::default()) };
            match text.indexed_lines(&self.path, task)? {
                Some(lines) => extract.copy_indexed(lines, &top).map(|()| RowCounts::default()),
                None => extract.copy_streamed(text.all_lines(&self.path)?, &top),
            }
        })
    }
}

/// Reads every cell. `is_known` tells the header from a title, and its sheet from the others.
pub fn read_whole(
    path: &Resource,
    sheet: Option<&str>,
    is_known: &dyn Fn(&str) -> bool,
) -> Result<WholeTable> {
    if Columnar::opens_with(&magic(path)?) {
        let (header, columnar) = Columnar::open(path)?;
        let most = WholeTable::MOST_CELLS / header.names.len().max(1) + 1;
        let rows = columnar.text_rows(path, most).map_err(|error| error.in_file(path))?;
        return WholeTable::of_rows(path, header.names, rows);
    }
    let sheet = worksheet_text(path, sheet, is_known)?.map(Arc::from);
    WholeTable::with_footnotes(chunks_of(path, sheet)?, path, is_known)
}

/// The sheet that [`read_whole`] reads, as text. `None` for a file that is no workbook.
pub fn worksheet_text(
    path: &Resource,
    sheet: Option<&str>,
    is_known: &dyn Fn(&str) -> bool,
) -> Result<Option<Vec<u8>>> {
    let is_workbook =
        matches!(magic(path)?[..], [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..]);
    if !is_workbook {
        return Ok(None);
    }
    workbook::sheet_as_text(path, sheet, is_known).map(Some)
}

/// The first bytes of a file, which tell its format.
fn magic(path: &Resource) -> Result<Vec<u8>> {
    let mut magic = Vec::new();
    let start = path.open().and_then(|file| file.take(8).read_to_end(&mut magic));
    start.map_err(|error| Diagnostic::io("read", path, &error))?;
    Ok(magic)
}

/// The lines of a workbook's `sheet`, or else those of a text file.
fn chunks_of(path: &Resource, sheet: Option<Arc<[u8]>>) -> Result<Chunks> {
    match sheet {
        Some(text) => Ok(Chunks::new(Box::new(std::io::Cursor::new(text)), path)),
        None => Chunks::open(path),
    }
}

/// One thread fetches the next stretch while the others parse. The earliest error wins.
fn in_parallel<T: Send>(
    stretches: impl Iterator<Item = Result<T>> + Send,
    sink: RowSink<'_>,
    parse: impl Fn(T) -> Result<RowsRead> + Sync,
) -> Result<()> {
    parallel::try_for_each(stretches, |number, stretch| sink(number, parse(stretch?)?))
}
