//! Plain text and bgzip can be read from the middle, which gzip and zstd cannot.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use super::gzip::{BlockOffset, Members};
use super::stream::open;
use crate::resource::Resource;

/// So many bytes from the top show whether seeking gives the same text as reading through does.
const BYTES_COMPARED: u64 = 256;

pub struct SeekableText {
    path: Resource,
    /// Empty for plain text.
    blocks: Vec<BgzipBlock>,
}

struct BgzipBlock {
    start_in_file: u64,
    start_in_text: u64,
}

impl SeekableText {
    /// `None` for a file that is compressed in another way, or whose text has to be decoded.
    pub fn of(path: &Resource) -> Option<Self> {
        let text = Self { path: path.clone(), blocks: bgzip_blocks(path).unwrap_or_default() };
        let (mut sought, mut streamed) = (Vec::new(), Vec::new());
        text.open(0..BYTES_COMPARED).ok()?.read_to_end(&mut sought).ok()?;
        open(path).ok()?.take(BYTES_COMPARED).read_to_end(&mut streamed).ok()?;
        (sought == streamed).then_some(text)
    }

    /// These bytes of the text.
    pub fn open(&self, bytes: Range<u64>) -> io::Result<Box<dyn Read + Send>> {
        let (mut file, length) = (self.path.open()?, bytes.end - bytes.start);
        let begun = self.blocks.partition_point(|block| block.start_in_text <= bytes.start);
        let Some(block) = self.blocks[..begun].last() else {
            file.seek(SeekFrom::Start(bytes.start))?;
            return Ok(Box::new(file.take(length)));
        };
        let mut text = Members::new(BufReader::with_capacity(64 << 10, file));
        text.seek(BlockOffset {
            member: block.start_in_file,
            offset: bytes.start - block.start_in_text,
        })?;
        Ok(Box::new(text.take(length)))
    }
}

/// Each block states its own length in its header, and that of its text in its last four bytes
/// (SAM specification, section 4.1). So nothing has to be inflated to list them.
fn bgzip_blocks(path: &Resource) -> io::Result<Vec<BgzipBlock>> {
    let mut file = path.open()?;
    let (mut blocks, mut start_in_file, mut start_in_text) = (Vec::new(), 0, 0);
    while start_in_file < file.length() {
        let (mut header, mut text_length) = ([0; 18], [0; 4]);
        file.read_exact(&mut header)?;
        let [0x1f, 0x8b, 8, 4, .., b'B', b'C', 2, 0, low, high] = header else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        blocks.push(BgzipBlock { start_in_file, start_in_text });
        start_in_file += u64::from(u16::from_le_bytes([low, high])) + 1;
        file.seek(SeekFrom::Start(start_in_file.saturating_sub(4)))?;
        file.read_exact(&mut text_length)?;
        start_in_text += u64::from(u32::from_le_bytes(text_length));
    }
    Ok(blocks)
}
