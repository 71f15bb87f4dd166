use std::io::{self, Read, Seek, SeekFrom};

/// An open [`Resource`](super::Resource), with a position of its own. Readers ask no more of it
/// than bytes and a length, so it need not be on this computer.
pub struct OpenFile {
    file: Box<dyn ReadAndSeek>,
    length: u64,
}

pub(super) trait ReadAndSeek: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> ReadAndSeek for T {}

impl OpenFile {
    pub(super) fn new(file: impl ReadAndSeek + 'static, length: u64) -> Self {
        Self { file: Box::new(file), length }
    }

    pub fn length(&self) -> u64 {
        self.length
    }
}

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer)
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
