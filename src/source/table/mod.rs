//! One data file, in whatever holds it: delimited text, a GWAS-VCF, a workbook, Parquet or Arrow.

mod columnar;
mod delimited;
mod guard;
mod index;
mod text_extract;
mod vcf;
mod whole;
mod workbook;

use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::IndexMap;
use rayon::iter::{ParallelBridge, ParallelIterator};

use self::columnar::Columnar;
use self::delimited::Delimited;
use self::index::Index;
use self::text_extract::TextExtract;
pub use self::whole::WholeTable;
use super::format::{Layout, Route, is_column_name};
use super::rows::{RowsRead, Task, check_plausibility};
use super::text::Chunks;
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::genome::Build;
use crate::resource::{Extract, Resource, RowCounts};
use crate::spec::{Role, SourceSpec, Table};

/// A worksheet may have 16,384.
const MOST_COLUMNS: usize = 20_000;

/// Receives the rows of each stretch with its number in the file, from any thread.
pub type Sink<'a> = &'a (dyn Fn(usize, RowsRead) -> Result<()> + Sync);

/// What the spec adds to what the header says.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    pub columns: &'a IndexMap<Role, String>,
    pub sheet: Option<&'a str>,
    pub build: Option<&'a Build>,
}

impl<'a> Hints<'a> {
    pub fn of(spec: &'a SourceSpec, table: &'a Table) -> Self {
        Self { columns: &table.columns, sheet: table.sheet.as_deref(), build: spec.build.as_ref() }
    }
}

pub struct TableFile {
    path: Resource,
    pub layout: Layout,
    body: Body,
}

enum Body {
    Text(Delimited, Option<Index>),
    /// A worksheet as tab-separated text, a line for each of its rows.
    Sheet(Delimited, std::sync::Arc<[u8]>),
    Columns(Columnar),
}

impl TableFile {
    /// Reads the header and the first rows.
    pub fn open(path: &Resource, hints: Hints<'_>) -> Result<Self> {
        let (header, mut body) = match Container::of(path)? {
            Container::Columns => {
                let (header, columnar) = Columnar::open(path)?;
                (header, Body::Columns(columnar))
            }
            Container::Workbook => {
                let text: std::sync::Arc<[u8]> =
                    workbook::sheet_as_text(path, hints.sheet, &is_column_name)?.into();
                let (header, delimited) =
                    Delimited::open(sheet_chunks(&text, path), path, hints.columns)?;
                (header, Body::Sheet(delimited, text))
            }
            Container::Text => Delimited::open(Chunks::open(path)?, path, hints.columns)
                .map(|(header, delimited)| (header, Body::Text(delimited, None)))?,
        };
        let layout = Layout::new(header, hints.columns, hints.build)
            .and_then(|layout| check_plausibility(&layout).map(|()| layout));
        let layout =
            layout.map_err(|error| error.of_kind(ErrorKind::Header)).map_err(
                |error| match &body {
                    Body::Text(delimited, _) | Body::Sheet(delimited, _) => {
                        error.in_file(path).at_line(delimited.header_line())
                    }
                    Body::Columns(_) => error.in_file(path),
                },
            )?;
        // A fitted region reaches past the locus by an amount that only its rows tell.
        if let (Body::Text(text, index), false) =
            (&mut body, matches!(layout.route, Route::Signals(_)))
        {
            *index = Index::beside(path, text, &layout)?;
        }
        Ok(Self { path: path.clone(), layout, body })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether its rows lie on a server that may be asked only for the first of them.
    pub fn is_head_only(&self) -> bool {
        self.path.is_head_only()
    }

    pub fn is_indexed(&self) -> bool {
        matches!(self.body, Body::Text(_, Some(_)))
    }

    /// Reads the rows that the task selects, through the index where that helps.
    pub fn scan(&self, task: Task<'_>, sink: Sink<'_>) -> Result<()> {
        let read = |delimited: &Delimited, chunks, sink| {
            in_parallel(chunks, sink, |chunk| delimited.parse(&chunk, task))
        };
        let result = match (&self.body, task.selection.bounds().filter(|_| task.chain.is_none())) {
            (Body::Text(delimited, Some(index)), Some(regions)) => {
                let chunks = Chunks::new(index.open(&self.path, regions, task)?, &self.path);
                // An index does not know line numbers, so find the same error from the top.
                read(delimited, chunks, sink).map_err(|error| {
                    if self.path.is_online() {
                        return error.without_line();
                    }
                    match Chunks::open(&self.path)
                        .and_then(|chunks| read(delimited, chunks, &|_, _| Ok(())))
                    {
                        Err(with_line) => with_line,
                        Ok(()) => index.stale(error.cause()),
                    }
                })
            }
            (Body::Text(delimited, _), _) => read(delimited, Chunks::open(&self.path)?, sink),
            (Body::Sheet(delimited, text), _) => {
                read(delimited, sheet_chunks(text, &self.path), sink)
            }
            (Body::Columns(columnar), _) => {
                let stretches = columnar.stretches_for(&self.path, task);
                stretches.and_then(|it| in_parallel(it, sink, |stretch| stretch.parse(task)))
            }
        };
        result.map_err(|error| error.in_file(&self.path))
    }

    /// How the name of this file's extract ends.
    pub fn extract_extension(&self) -> &'static str {
        match &self.body {
            Body::Text(..) => "gz",
            Body::Sheet(..) => "tsv.gz",
            Body::Columns(Columnar::Parquet(_)) => "parquet",
            Body::Columns(Columnar::Arrow(_)) => "arrows",
        }
    }

    /// Writes the header, the `first_rows`, and the rows that any task selects. The last task
    /// selects the most.
    pub fn extract(&self, tasks: &[Task<'_>], first_rows: usize, to: &Path) -> Result<RowCounts> {
        let (table, index) = match &self.body {
            Body::Columns(table) => {
                return columnar::write_extract(table, &self.path, tasks, first_rows, to);
            }
            Body::Text(table, index) => (table, index.as_ref()),
            Body::Sheet(table, _) => (table, None),
        };
        let from_the_top = || match &self.body {
            Body::Sheet(_, text) => Ok(sheet_chunks(text, &self.path)),
            _ => Chunks::open(&self.path),
        };
        Extract::fill(to, true, |out| {
            let mut extract = TextExtract { table, tasks, out };
            let top = extract.copy_top(from_the_top()?, first_rows)?;
            let Some(&task) = tasks.last() else { return Ok(RowCounts::default()) };
            match index.zip(task.selection.bounds().filter(|_| task.chain.is_none())) {
                Some((index, regions)) => {
                    let rows = Chunks::new(index.open(&self.path, regions, task)?, &self.path);
                    extract.copy_indexed(rows, &top).map(|()| RowCounts::default())
                }
                None => extract.copy_streamed(from_the_top()?, &top),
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
    match Container::of(path)? {
        Container::Columns => {
            let (header, columnar) = Columnar::open(path)?;
            let most = whole::MOST_CELLS / header.names.len().max(1) + 1;
            let rows = columnar.text_rows(path, most).map_err(|error| error.in_file(path))?;
            WholeTable::of_rows(path, header.names, rows)
        }
        Container::Workbook => {
            let text = workbook::sheet_as_text(path, sheet, is_known)?.into();
            WholeTable::of_text(sheet_chunks(&text, path), path, is_known)
        }
        Container::Text => WholeTable::of_text(Chunks::open(path)?, path, is_known),
    }
}

/// The sheet that [`read_whole`] reads, as text. `None` for a file that is no workbook.
pub fn worksheet_text(
    path: &Resource,
    sheet: Option<&str>,
    is_known: &dyn Fn(&str) -> bool,
) -> Result<Option<Vec<u8>>> {
    match Container::of(path)? {
        Container::Workbook => workbook::sheet_as_text(path, sheet, is_known).map(Some),
        Container::Text | Container::Columns => Ok(None),
    }
}

/// What holds a table, as its first bytes tell.
enum Container {
    Text,
    Workbook,
    Columns,
}

impl Container {
    fn of(path: &Resource) -> Result<Self> {
        Ok(match &magic(path)?[..] {
            magic if Columnar::opens_with(magic) => Self::Columns,
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Self::Workbook,
            _ => Self::Text,
        })
    }
}

fn magic(path: &Resource) -> Result<Vec<u8>> {
    let mut magic = Vec::new();
    let start = path.open().and_then(|file| file.take(8).read_to_end(&mut magic));
    start.map_err(|error| Diagnostic::io("read", path, &error))?;
    Ok(magic)
}

fn sheet_chunks(text: &std::sync::Arc<[u8]>, path: &Path) -> Chunks {
    Chunks::new(Box::new(std::io::Cursor::new(text.clone())), path)
}

/// One thread fetches the next stretch while the others parse. The earliest error wins.
fn in_parallel<T: Send>(
    stretches: impl Iterator<Item = Result<T>> + Send,
    sink: Sink<'_>,
    parse: impl Fn(T) -> Result<RowsRead> + Sync,
) -> Result<()> {
    let has_failed = AtomicBool::new(false);
    let until_failure = stretches.enumerate().take_while(|_| !has_failed.load(Ordering::Relaxed));
    let errors = until_failure.par_bridge().filter_map(|(number, stretch)| {
        let error = stretch.and_then(&parse).and_then(|rows_read| sink(number, rows_read)).err()?;
        has_failed.store(true, Ordering::Relaxed);
        Some((number, error))
    });
    errors.min_by_key(|(number, _)| *number).map_or(Ok(()), |(_, error)| Err(error))
}
