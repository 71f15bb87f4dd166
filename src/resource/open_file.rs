use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

/// An open [`Resource`](super::Resource), with a position of its own. Readers ask no more of it
/// than bytes and a length, so it need not be on this computer.
pub struct OpenFile {
    file: File,
    length: u64,
}

impl OpenFile {
    pub(super) fn new(file: File, length: u64) -> Self {
        Self { file, length }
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
