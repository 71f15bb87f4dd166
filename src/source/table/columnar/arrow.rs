//! Arrow's file format, which is also Feather version 2, and its stream format.

use std::fmt::Display;
use std::io::{self, Read, Seek, SeekFrom};

use arrow_array::RecordBatchReader;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, SchemaRef};

use super::{Batches, ROWS_AT_A_TIME, Stretch, Stretches};
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::Resource;
use crate::source::table::guard::guarded;

const FILE_MAGIC: &[u8] = b"ARROW1";
const FEATHER_1_MAGIC: &[u8] = b"FEA1";
/// Every message of a stream starts with these four bytes, and one of length 0 ends the stream.
const MESSAGE_START: &[u8] = b"\xff\xff\xff\xff";
const STREAM_END: [u8; 8] = *b"\xff\xff\xff\xff\0\0\0\0";

pub struct Arrow {
    pub(super) schema: SchemaRef,
    is_stream: bool,
}

fn unreadable(error: impl Display) -> Diagnostic {
    Diagnostic::new(format!("cannot read this Arrow file: {error}"))
        .remedy("it may be truncated or damaged; write it again")
}

impl Arrow {
    pub(super) fn opens_with(magic: &[u8]) -> bool {
        [FILE_MAGIC, FEATHER_1_MAGIC, MESSAGE_START].iter().any(|own| magic.starts_with(own))
    }

    pub(super) fn open(path: &Resource, magic: &[u8]) -> Result<Self> {
        if magic.starts_with(FEATHER_1_MAGIC) {
            return Err(Diagnostic::new("this file is in version 1 of Feather, which is not read")
                .remedy(
                    "write it again with `arrow::write_feather` in R or `to_feather` in pandas",
                ));
        }
        let is_stream = magic.starts_with(MESSAGE_START);
        // A stream that was cut between two batches would pass for a smaller table.
        if is_stream && last_bytes(path).map_err(unreadable)? != STREAM_END {
            return Err(unreadable("its end-of-stream marker is missing"));
        }
        Ok(Self { schema: reader(path, is_stream, None)?.schema(), is_stream })
    }

    pub(super) fn batches(&self, path: &Resource, columns: &[usize]) -> Result<Batches> {
        let mut reader = reader(path, self.is_stream, Some(columns.to_vec()))?;
        let mut next = move || guarded(|| reader.next().transpose()).map_err(unreadable);
        Ok(Box::new(std::iter::from_fn(move || next().transpose())))
    }

    /// A writer may put a whole table in one batch, so batches are cut up to be shared by threads.
    pub(super) fn stretches(
        &self,
        path: &Resource,
        columns: &[usize],
    ) -> Result<Stretches<'static>> {
        let mut rows_so_far = 0;
        Ok(Box::new(self.batches(path, columns)?.flat_map(move |batch| {
            let batch = match batch {
                Ok(batch) => batch,
                Err(error) => return vec![Err(error)],
            };
            let mut stretches = Vec::new();
            for start in (0..batch.num_rows()).step_by(ROWS_AT_A_TIME) {
                let slice = batch.slice(start, ROWS_AT_A_TIME.min(batch.num_rows() - start));
                let batches = Box::new(std::iter::once(Ok(slice)));
                stretches.push(Ok(Stretch { rows_before: rows_so_far + start, batches }));
            }
            rows_so_far += batch.num_rows();
            stretches
        })))
    }
}

fn reader(
    path: &Resource,
    is_stream: bool,
    columns: Option<Vec<usize>>,
) -> Result<Box<dyn RecordBatchReader + Send>> {
    let file = path.open().map_err(|error| Diagnostic::io("read", path, &error))?;
    let open = || -> Result<Box<dyn RecordBatchReader + Send>, ArrowError> {
        if is_stream {
            return Ok(Box::new(StreamReader::try_new_buffered(file, columns)?));
        }
        Ok(Box::new(FileReader::try_new_buffered(file, columns)?))
    };
    guarded(open).map_err(unreadable)
}

fn last_bytes(path: &Resource) -> io::Result<[u8; 8]> {
    let (mut file, mut end) = (path.open()?, [0; 8]);
    file.seek(SeekFrom::End(-8))?;
    file.read_exact(&mut end)?;
    Ok(end)
}
