//! A file's bytes, decompressed, in chunks of whole lines.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::Members;
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::Resource;

/// Room for a row of an LD matrix, or of a VCF with a million samples.
const LONGEST_LINE: usize = 64 << 20;
/// Small enough to be parsed while it is still in the processor's cache.
const CHUNK_BYTES: usize = 256 << 10;
const LARGE_CHUNK_BYTES: usize = 4 << 20;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
/// The most that one block of a bgzip file takes.
pub const BGZF_BLOCK_BYTES: u64 = 64 << 10;
/// The empty block that closes every bgzip file, from the SAM specification.
const BGZF_END: [u8; 28] =
    *b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0\x1b\0\x03\0\0\0\0\0\0\0\0\0";

/// Opens plain, gzip, bgzip or zstd text.
pub fn open(path: &Resource) -> Result<Box<dyn Read + Send>> {
    let decompressed = || -> io::Result<Box<dyn Read + Send>> {
        let mut file = BufReader::with_capacity(128 << 10, path.open()?);
        let start = file.fill_buf()?;
        // A bgzip file cut between two blocks is valid gzip, and would pass for a smaller file.
        if start.starts_with(&BGZF_END[..4])
            && start.get(12..14) == Some(b"BC")
            && !path.is_head_only()
            && !ends_like_bgzf(path)?
        {
            return Err(io::Error::new(
                io::ErrorKind::UnexpectedEof,
                "its bgzip end-of-file block is missing",
            ));
        }
        Ok(if start.starts_with(GZIP_MAGIC) {
            Box::new(Members::new(file))
        } else if is_zstd(start) {
            Box::new(zstd::Decoder::with_buffer(file)?)
        } else {
            Box::new(file)
        })
    };
    let bytes = decompressed().map_err(|error| Diagnostic::io("read", path, &error))?;
    Ok(Box::new(
        encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes),
    ))
}

/// A zstd file may open with a frame that holds no data, as pzstd's do (RFC 8878, section 3.1.2).
fn is_zstd(start: &[u8]) -> bool {
    start.starts_with(ZSTD_MAGIC) || matches!(start, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}

/// Whether the file ends in bgzip's end-of-file block.
pub fn ends_like_bgzf(path: &Resource) -> io::Result<bool> {
    let mut file = path.open()?;
    let mut end = [0; BGZF_END.len()];
    let is_long_enough = file.seek(SeekFrom::End(-(end.len() as i64))).is_ok();
    Ok(is_long_enough && file.read_exact(&mut end).is_ok() && end == BGZF_END)
}

/// Whole lines of a file.
pub struct Chunk {
    pub bytes: Vec<u8>,
    /// The number of the first line, counted from 1.
    pub first_line: u64,
}

impl Chunk {
    /// Each line with its number and without its ending.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        (self.first_line..).zip(lines(&self.bytes))
    }
}

/// Each line without its LF or CR LF.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let unfinished = (!bytes.is_empty() && !bytes.ends_with(b"\n")).then_some(bytes.len());
    let mut start = 0;
    memchr::memchr_iter(b'\n', bytes).chain(unfinished).map(move |end| {
        let line = &bytes[std::mem::replace(&mut start, end + 1)..end];
        line.strip_suffix(b"\r").unwrap_or(line)
    })
}

/// Cuts a text into [`Chunk`]s at places that depend on the text alone.
pub struct Chunks {
    /// `None` after the end or an error.
    reader: Option<Box<dyn Read + Send>>,
    path: PathBuf,
    unfinished_line: Vec<u8>,
    next_line: u64,
    /// How much is read for the next chunk, which doubles up to `most_bytes`.
    next_bytes: usize,
    most_bytes: usize,
}

impl Chunks {
    pub fn open(path: &Resource) -> Result<Self> {
        Ok(Self::new(open(path)?, path))
    }

    /// Chunks of a text that `path` names in errors.
    pub fn new(reader: Box<dyn Read + Send>, path: &Path) -> Self {
        Self {
            reader: Some(reader),
            path: path.to_owned(),
            unfinished_line: Vec::new(),
            next_line: 1,
            next_bytes: CHUNK_BYTES,
            most_bytes: CHUNK_BYTES,
        }
    }

    /// For work that costs much for each chunk.
    pub fn large(self) -> Self {
        Self { most_bytes: LARGE_CHUNK_BYTES, ..self }
    }

    fn read(&mut self, mut reader: Box<dyn Read + Send>) -> Result<Chunk> {
        let mut bytes = std::mem::take(&mut self.unfinished_line);
        let wanted = self.next_bytes;
        self.next_bytes = self.most_bytes.min(2 * wanted);
        loop {
            let start = bytes.len();
            let added = append_up_to(wanted, &mut reader, &mut bytes)
                .map_err(|error| Diagnostic::io("read", &self.path, &error))?;
            // Excel for Mac ends lines in a bare CR.
            if memchr::memchr(b'\n', &bytes[start..]).is_none() {
                let last = bytes.len().saturating_sub(1);
                for byte in &mut bytes[start.saturating_sub(1)..last] {
                    if *byte == b'\r' {
                        *byte = b'\n';
                    }
                }
            }
            if added < wanted {
                break;
            }
            if let Some(last) = memchr::memrchr(b'\n', &bytes[start..]) {
                self.unfinished_line = bytes.split_off(start + last + 1);
                self.reader = Some(reader);
                break;
            }
            if bytes.len() > LONGEST_LINE {
                let cause =
                    format!("a line is longer than the limit of {} MiB", LONGEST_LINE >> 20);
                return Err(Diagnostic::new(cause)
                    .in_file(&self.path)
                    .at_line(self.next_line)
                    .remedy("check that this is a text table with one record a line"));
            }
        }
        let first_line = self.next_line;
        self.next_line += memchr::memchr_iter(b'\n', &bytes).count() as u64;
        Ok(Chunk { bytes, first_line })
    }
}

/// Unlike `read_to_end`, this asks for everything at once, which is when inflating is fastest.
fn append_up_to(wanted: usize, reader: &mut dyn Read, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let start = bytes.len();
    bytes.resize(start + wanted, 0);
    let mut end = start;
    while end < bytes.len() {
        match reader.read(&mut bytes[end..])? {
            0 => break,
            count => end += count,
        }
    }
    bytes.truncate(end);
    Ok(end - start)
}

impl Iterator for Chunks {
    type Item = Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        let reader = self.reader.take()?;
        Some(self.read(reader))
    }
}
