//! Parquet, a row group at a time.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::file::metadata::RowGroupMetaData;

use super::bytes::ParquetBytes;
use super::row_groups::RowGroupFilter;
use super::{Batches, ROWS_AT_A_TIME, Stretch, Stretches};
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::Resource;
use crate::source::rows::Task;
use crate::source::table::guard::guarded;

/// Of a remote file. From a larger first row group, only the first pages are asked for.
const LARGEST_FIRST_GROUP: u64 = 16 << 20;

pub struct Parquet {
    metadata: ArrowReaderMetadata,
}

fn unreadable(error: impl Display) -> Diagnostic {
    Diagnostic::new(format!("cannot read this Parquet file: {error}")).remedy(
        "it may be truncated or damaged; write it again, with Snappy, gzip, LZ4 or zstd compression",
    )
}

/// Where a row group lies in its file.
fn bytes_of(group: &RowGroupMetaData) -> Range<u64> {
    let columns = group.columns().iter().map(|column| {
        let start = column
            .dictionary_page_offset()
            .filter(|&at| at > 0)
            .unwrap_or(column.data_page_offset());
        let [start, length] = [start, column.compressed_size()].map(|it| it.max(0) as u64);
        start..start + length
    });
    columns.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
}

impl Parquet {
    pub(super) fn open(path: &Resource) -> Result<Self> {
        // Text is decoded fastest as views, whichever Arrow type the writer had for it.
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let file = ParquetBytes::of(path).map_err(unreadable)?;
        let stored = guarded(|| ArrowReaderMetadata::load(&file, options)).map_err(unreadable)?;
        // The first rows have a page in every column, and those lie all over the first group.
        let first = stored.metadata().row_groups().first().map(bytes_of);
        path.expect(first.filter(|range| range.end - range.start <= LARGEST_FIRST_GROUP));
        let as_view = |field: &Arc<Field>| match field.data_type() {
            DataType::Utf8 | DataType::Binary => {
                Field::clone(field).with_data_type(DataType::Utf8View)
            }
            _ => Field::clone(field),
        };
        let schema = Schema::new(stored.schema().fields().iter().map(as_view).collect::<Vec<_>>());
        let options = ArrowReaderOptions::new().with_schema(Arc::new(schema));
        let metadata = ArrowReaderMetadata::try_new(stored.metadata().clone(), options);
        Ok(Self { metadata: metadata.map_err(unreadable)? })
    }

    pub(super) fn schema(&self) -> &Schema {
        self.metadata.schema()
    }

    /// The row groups that may hold a row which the task selects.
    pub(super) fn stretches<'a>(
        &'a self,
        path: &'a Resource,
        columns: Vec<usize>,
        task: Task<'a>,
    ) -> Stretches<'a> {
        let filter = RowGroupFilter::new(task, &self.metadata);
        self.groups(path, columns, move |group, _| {
            filter.as_ref().is_none_or(|it| it.may_hold_rows(group))
        })
    }

    /// The row groups that hold any of these rows, which are in order.
    pub(super) fn stretches_with<'a>(
        &'a self,
        path: &'a Resource,
        columns: Vec<usize>,
        rows: &'a [usize],
    ) -> Stretches<'a> {
        self.groups(path, columns, |_, own| {
            rows.get(rows.partition_point(|&row| row < own.start))
                .is_some_and(|row| own.contains(row))
        })
    }

    fn groups<'a>(
        &'a self,
        path: &'a Resource,
        columns: Vec<usize>,
        is_wanted: impl Fn(&RowGroupMetaData, Range<usize>) -> bool + Send + 'a,
    ) -> Stretches<'a> {
        let (mut wanted, mut rows_so_far) = (Vec::new(), 0_usize);
        let groups = self.metadata.metadata().row_groups();
        for (number, group) in groups.iter().enumerate() {
            let rows_before = rows_so_far;
            rows_so_far = rows_so_far.saturating_add(group.num_rows() as usize);
            if is_wanted(group, rows_before..rows_so_far) {
                wanted.push((number, rows_before));
            }
        }
        path.expect(wanted.iter().map(|&(number, _)| bytes_of(&groups[number])));
        Box::new(wanted.into_iter().map(move |(number, rows_before)| {
            let batches = self.batches(path, Some(number), &columns, ROWS_AT_A_TIME)?;
            Ok(Stretch { rows_before, batches })
        }))
    }

    /// The batches of one row group, or else of the whole file.
    pub(super) fn batches(
        &self,
        path: &Resource,
        group: Option<usize>,
        columns: &[usize],
        rows: usize,
    ) -> Result<Batches> {
        let file = ParquetBytes::of(path).map_err(unreadable)?;
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(file, self.metadata.clone());
        let projection = ProjectionMask::roots(builder.parquet_schema(), columns.iter().copied());
        let mut builder = builder.with_projection(projection).with_batch_size(rows);
        if let Some(group) = group {
            builder = builder.with_row_groups(vec![group]);
        }
        let mut reader = guarded(|| builder.build()).map_err(unreadable)?;
        let mut next = move || guarded(|| reader.next().transpose()).map_err(unreadable);
        Ok(Box::new(std::iter::from_fn(move || next().transpose())))
    }
}
