//! Copies the wanted rows of a Parquet or Arrow file, with every column in the type that it had.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{BooleanArray, RecordBatch, RecordBatchWriter};
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{IpcWriteOptions, StreamWriter};
use arrow_select::filter::filter_record_batch;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::WriterProperties;

use super::column::{BatchRow, Column};
use super::{Columnar, Stretch, Stretches, used_columns};
use crate::diagnostic::Result;
use crate::parallel;
use crate::resource::{Resource, RowCounts, unwritable_extract};
use crate::source::rows::{RowFilter, Task};

const ROWS_A_GROUP: usize = 1 << 17;

/// The `first_rows` are copied whether or not they are wanted. The last task wants the most.
pub(in crate::source::table) fn write_extract(
    table: &Columnar,
    from: &Resource,
    tasks: &[Task<'_>],
    first_rows: usize,
    to: &Path,
) -> Result<RowCounts> {
    let (mut rows, mut counts) = (Vec::from_iter(0..first_rows), RowCounts::default());
    if let Some(&widest) = tasks.last() {
        let work = |stretch: Result<Stretch>| select(stretch?, tasks, widest);
        parallel::in_order(table.stretches_for(from, widest)?, work, |(own, more)| {
            rows.extend(own);
            counts += more;
            Ok(())
        })?;
    }
    rows.sort_unstable();
    rows.dedup();

    let schema = Arc::new(table.schema().clone());
    let all = Vec::from_iter(0..schema.fields().len());
    let out = BufWriter::new(File::create(to).map_err(unwritable_extract)?);
    match table {
        Columnar::Parquet(parquet) => {
            let properties = WriterProperties::builder()
                .set_compression(Compression::ZSTD(ZstdLevel::default()))
                .set_max_row_group_row_count(Some(ROWS_A_GROUP));
            let options = ArrowWriterOptions::new()
                .with_properties(properties.build())
                .with_skip_arrow_metadata(true);
            let writer = ArrowWriter::try_new_with_options(out, schema, options);
            copy(
                parquet.stretches_with(from, all, &rows),
                &rows,
                writer.map_err(unwritable_extract)?,
            )?;
        }
        Columnar::Arrow(arrow) => {
            // Only the stream format lets each batch have a dictionary of its own.
            let options =
                IpcWriteOptions::default().try_with_compression(Some(CompressionType::ZSTD));
            let writer =
                options.and_then(|it| StreamWriter::try_new_with_options(out, &schema, it));
            copy(arrow.stretches(from, &all)?, &rows, writer.map_err(unwritable_extract)?)?;
        }
    }
    Ok(counts)
}

/// The numbers in the file of a stretch's wanted rows.
fn select(stretch: Stretch, tasks: &[Task<'_>], any: Task<'_>) -> Result<(Vec<usize>, RowCounts)> {
    let (header, used, mut filter) = (&any.layout.header, used_columns(any), RowFilter::new(tasks));
    for batch in stretch.batches {
        let batch = batch?;
        let columns = Column::all(&batch, &used, header.names.len());
        for row in 0..batch.num_rows() {
            let record = BatchRow { columns: &columns, row, decimal_mark: header.decimal_mark };
            if filter.locate(&record) {
                filter.examine(&record);
            }
        }
    }
    let numbered = (stretch.rows_before..).zip(filter.needed());
    Ok((
        numbered.filter(|(_, is_needed)| *is_needed).map(|(row, _)| row).collect(),
        filter.counts(),
    ))
}

fn copy(
    stretches: Stretches<'_>,
    rows: &[usize],
    mut writer: impl RecordBatchWriter,
) -> Result<()> {
    for stretch in stretches {
        let Stretch { rows_before: mut start, batches } = stretch?;
        for batch in batches {
            let batch: RecordBatch = batch?;
            let mut is_kept = vec![false; batch.num_rows()];
            let [first, end] =
                [start, start + is_kept.len()].map(|row| rows.partition_point(|&it| it < row));
            for row in &rows[first..end] {
                is_kept[row - start] = true;
            }
            start += is_kept.len();
            if first < end {
                let kept = filter_record_batch(&batch, &BooleanArray::from(is_kept));
                kept.and_then(|kept| writer.write(&kept)).map_err(unwritable_extract)?;
            }
        }
    }
    writer.close().map_err(unwritable_extract)
}
