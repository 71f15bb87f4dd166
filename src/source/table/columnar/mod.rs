//! Parquet and Arrow files, a stretch of rows at a time and only the columns in use.

mod arrow;
mod bytes;
mod column;
mod extract;
mod parquet;
mod row_groups;
mod rows;

use arrow_array::RecordBatch;

use self::arrow::Arrow;
use self::column::{BatchRow, Column};
pub(super) use self::extract::write_extract;
use self::parquet::Parquet;
use super::{MOST_COLUMNS, magic};
use crate::diagnostic::Result;
use crate::resource::Resource;
use crate::source::format::{Header, Route};
use crate::source::rows::{RowReader, RowsRead, Task};
use crate::text::{DecimalMark, too_many_columns};

/// Several features' worth, since only within a batch is a repeated variant known at a glance.
const ROWS_AT_A_TIME: usize = 32_768;
const SAMPLE_ROWS: usize = 200;

type Batches = Box<dyn Iterator<Item = Result<RecordBatch>> + Send>;
type Stretches<'a> = Box<dyn Iterator<Item = Result<Stretch>> + Send + 'a>;

pub(super) enum Columnar {
    Parquet(Parquet),
    Arrow(Arrow),
}

/// Consecutive rows, which one thread decodes and reads.
pub(super) struct Stretch {
    rows_before: usize,
    batches: Batches,
}

impl Columnar {
    /// Whether a file that starts with these bytes is Parquet or Arrow.
    pub fn opens_with(magic: &[u8]) -> bool {
        magic.starts_with(b"PAR1") || Arrow::opens_with(magic)
    }

    pub fn open(path: &Resource) -> Result<(Header, Self)> {
        Self::open_unplaced(path).map_err(|error| error.in_file(path))
    }

    fn open_unplaced(path: &Resource) -> Result<(Header, Self)> {
        let magic = magic(path)?;
        let columnar = if Arrow::opens_with(&magic) {
            Self::Arrow(Arrow::open(path, &magic)?)
        } else {
            Self::Parquet(Parquet::open(path)?)
        };
        let fields = columnar.schema().fields();
        if fields.len() > MOST_COLUMNS {
            return Err(too_many_columns(MOST_COLUMNS));
        }
        let rows = columnar.text_rows(path, SAMPLE_ROWS)?;
        let types = fields.iter().map(|field| field.data_type()).enumerate();
        let header = Header {
            names: fields.iter().map(|field| field.name().clone()).collect(),
            decimal_mark: DecimalMark::of(columnar.text_cells(&rows)),
            unreadable: types
                .filter(|(_, stored_as)| !Column::can_read(stored_as))
                .map(|(column, stored_as)| (column, stored_as.to_string()))
                .collect(),
            sample: rows.into_iter().collect(),
            ..Header::default()
        };
        Ok((header, columnar))
    }

    fn schema(&self) -> &arrow_schema::Schema {
        match self {
            Self::Parquet(parquet) => parquet.schema(),
            Self::Arrow(arrow) => &arrow.schema,
        }
    }

    /// The cells that are stored as text, which alone can have a decimal comma.
    fn text_cells<'a>(&self, rows: &'a [Vec<String>]) -> impl Iterator<Item = &'a str> {
        let cells = rows.iter().take(20).flat_map(|row| row.iter().zip(self.schema().fields()));
        cells.filter(|(_, field)| field.data_type().is_string()).map(|(cell, _)| cell.as_str())
    }

    /// Up to `most` of the first rows, with every column as text.
    pub fn text_rows(&self, path: &Resource, most: usize) -> Result<Vec<Vec<String>>> {
        let all: Vec<usize> = (0..self.schema().fields().len()).collect();
        let mut batches = match self {
            Self::Parquet(parquet) => {
                parquet.batches(path, None, &all, most.min(ROWS_AT_A_TIME))?
            }
            Self::Arrow(arrow) => arrow.batches(path, &all)?,
        };
        let mut rows = Vec::new();
        while rows.len() < most
            && let Some(batch) = batches.next().transpose()?
        {
            let batch = batch.slice(0, batch.num_rows().min(most - rows.len()));
            let columns = Column::all(&batch, &all, all.len());
            for row in 0..batch.num_rows() {
                rows.push(columns.iter().map(|column| column.shown(row)).collect());
            }
        }
        Ok(rows)
    }

    /// The stretches that may hold a row which the task selects.
    pub fn stretches_for<'a>(
        &'a self,
        path: &'a Resource,
        task: Task<'a>,
    ) -> Result<Stretches<'a>> {
        match self {
            Self::Parquet(parquet) => Ok(parquet.stretches(path, used_columns(task), task)),
            Self::Arrow(arrow) => arrow.stretches(path, &used_columns(task)),
        }
    }
}

impl Stretch {
    pub fn parse(self, task: Task<'_>) -> Result<RowsRead> {
        let (layout, used) = (task.layout, used_columns(task));
        let (mut reader, mut rows_before) = (RowReader::new(task), self.rows_before);
        for batch in self.batches {
            let batch = batch?;
            let columns = Column::all(&batch, &used, layout.header.names.len());
            let decimal_mark = layout.header.decimal_mark;
            let first = BatchRow { columns: &columns, row: 0, decimal_mark };
            rows::read(&mut reader, layout, first, batch.num_rows()).map_err(|(row, bad)| {
                bad.describe(layout, &columns[bad.column].shown(row))
                    .about(&format!("row {}", rows_before + row + 1))
            })?;
            rows_before += batch.num_rows();
        }
        Ok(reader.finish())
    }
}

fn used_columns(task: Task<'_>) -> Vec<usize> {
    let mut used: Vec<usize> = task.layout.columns.iter().map(|(_, column)| column).collect();
    if let Route::Signals(signals) = &task.layout.route {
        used.extend(signals.iter().map(|(_, column)| column));
    }
    used.sort_unstable();
    used.dedup();
    used
}
