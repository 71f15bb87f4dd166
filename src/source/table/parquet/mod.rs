//! Parquet, a row group at a time and only the columns in use.

mod bytes;
mod column;
mod rows;

use std::fmt::Display;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};

use self::bytes::ParquetBytes;
use self::column::{Column, Row};
use super::guard::guarded;
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::Resource;
use crate::source::format::{Header, Route};
use crate::source::rows::{RowReader, RowsRead, Task};

/// Several features' worth, since only within a batch is a repeated variant known at a glance.
const ROWS_AT_A_TIME: usize = 32_768;
const SAMPLE_ROWS: usize = 200;

pub(super) struct Parquet {
    metadata: ArrowReaderMetadata,
}

fn unreadable(error: impl Display) -> Diagnostic {
    Diagnostic::new(format!("cannot read this Parquet file: {error}"))
        .remedy("it may be truncated; write it again, with Snappy, gzip, LZ4 or zstd compression")
}

impl Parquet {
    pub fn open(path: &Resource) -> Result<(Header, Self)> {
        let open = || -> Result<(Header, Self)> {
            // The writer's own Arrow types, such as categories, would each need code here.
            let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
            let file = ParquetBytes::of(path).map_err(unreadable)?;
            let stored =
                guarded(|| ArrowReaderMetadata::load(&file, options)).map_err(unreadable)?;
            let as_view = |field: &Arc<Field>| match field.data_type() {
                DataType::Utf8 | DataType::Binary => {
                    Field::clone(field).with_data_type(DataType::Utf8View)
                }
                _ => Field::clone(field),
            };
            let schema =
                Schema::new(stored.schema().fields().iter().map(as_view).collect::<Vec<_>>());
            let names: Vec<String> =
                schema.fields().iter().map(|field| field.name().clone()).collect();
            let options = ArrowReaderOptions::new().with_schema(Arc::new(schema));
            let parquet = Self {
                metadata: ArrowReaderMetadata::try_new(stored.metadata().clone(), options)
                    .map_err(unreadable)?,
            };
            let all: Vec<usize> = (0..names.len()).collect();
            let first = parquet
                .batches(path, parquet.row_groups().collect(), &all, SAMPLE_ROWS)?
                .next()
                .transpose()?;
            let sample = first.map_or_else(Vec::new, |batch| {
                let columns = Column::all(&batch, &all, all.len());
                (0..batch.num_rows())
                    .map(|row| {
                        all.iter()
                            .map(|&column| Row { columns: &columns, row }.shown(column))
                            .collect()
                    })
                    .collect()
            });
            Ok((Header { names, sample, ..Header::default() }, parquet))
        };
        open().map_err(|error| error.in_file(path))
    }

    pub fn row_groups(&self) -> std::ops::Range<usize> {
        0..self.metadata.metadata().num_row_groups()
    }

    pub fn parse(&self, path: &Resource, group: usize, task: Task<'_>) -> Result<RowsRead> {
        let mut used: Vec<usize> = task.layout.columns.iter().map(|(_, column)| column).collect();
        if let Route::Signals(signals) = &task.layout.route {
            used.extend(signals.iter().map(|(_, column)| column));
        }
        used.sort_unstable();
        used.dedup();
        let mut reader = RowReader::new(task);
        let mut rows_before: i64 = self.metadata.metadata().row_groups()[..group]
            .iter()
            .map(|group| group.num_rows())
            .sum();
        for batch in self.batches(path, vec![group], &used, ROWS_AT_A_TIME)? {
            let batch = batch?;
            let columns = Column::all(&batch, &used, task.layout.header.names.len());
            rows::read(&mut reader, task.layout, &columns, batch.num_rows()).map_err(
                |(row, bad)| {
                    bad.describe(task.layout, &Row { columns: &columns, row }.shown(bad.column))
                        .about(&format!("row {}", rows_before + row as i64 + 1))
                },
            )?;
            rows_before += batch.num_rows() as i64;
        }
        Ok(reader.finish())
    }

    fn batches(
        &self,
        path: &Resource,
        groups: Vec<usize>,
        columns: &[usize],
        rows: usize,
    ) -> Result<impl Iterator<Item = Result<RecordBatch>> + use<>> {
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(
            ParquetBytes::of(path).map_err(unreadable)?,
            self.metadata.clone(),
        );
        let projection = ProjectionMask::roots(builder.parquet_schema(), columns.iter().copied());
        let builder =
            builder.with_row_groups(groups).with_projection(projection).with_batch_size(rows);
        let mut reader = guarded(|| builder.build()).map_err(unreadable)?;
        let mut next = move || guarded(|| reader.next().transpose()).map_err(unreadable);
        Ok(std::iter::from_fn(move || next().transpose()))
    }
}
