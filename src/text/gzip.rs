//! Gzip of one member or of many, as bgzip writes it.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use sirocco::Format;
use sirocco::inflate::Decoder;

/// Holds a whole bgzip block, and stays in the processor's cache.
const BUFFER_BYTES: usize = 256 << 10;

/// The text of one member after another. One read never crosses the end of a member.
pub struct Members<R> {
    packed: R,
    decoder: Box<Decoder>,
    buffer: Vec<u8>,
    /// The part of `buffer` that is inflated and not yet read.
    unread: Range<usize>,
    is_between_members: bool,
    packed_bytes_read: u64,
    place: BlockOffset,
}

/// A byte of the text, as an index of a bgzip file names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockOffset {
    /// Where its member starts in the file.
    pub member: u64,
    /// How far into that member's text it is.
    pub offset: u64,
}

impl<R: BufRead> Members<R> {
    pub fn new(packed: R) -> Self {
        Self {
            packed,
            decoder: Box::new(Decoder::new(Format::Gzip)),
            buffer: vec![0; BUFFER_BYTES],
            unread: 0..0,
            is_between_members: true,
            packed_bytes_read: 0,
            place: BlockOffset::default(),
        }
    }

    /// Where the next byte is. Until the buffer is filled, that may be given as the end of a member.
    pub fn place(&self) -> BlockOffset {
        if self.is_between_members && self.unread.is_empty() {
            return BlockOffset { member: self.packed_bytes_read, offset: 0 };
        }
        self.place
    }

    /// Skips to the end of the member. Only there is its checksum, which vouches for what was read.
    pub fn finish_member(&mut self) -> io::Result<()> {
        self.consume(self.unread.len());
        while !self.is_between_members {
            self.inflate()?;
            self.consume(self.unread.len());
        }
        Ok(())
    }

    /// Returns false at the end of the file.
    fn inflate(&mut self) -> io::Result<bool> {
        let place = self.place();
        let packed = self.packed.fill_buf()?;
        let mut start = self.unread.end;
        if self.is_between_members {
            if packed.is_empty() {
                return Ok(false);
            }
            (start, self.place) = (0, place);
        } else if start > BUFFER_BYTES / 2 {
            start -= self.decoder.make_room(&mut self.buffer);
        }
        let step = self.decoder.decompress(packed, &mut self.buffer, packed.is_empty())?;
        self.unread = start..start + step.output.len();
        self.is_between_members = step.done;
        self.packed_bytes_read += step.consumed as u64;
        self.packed.consume(step.consumed);
        Ok(true)
    }
}

impl<R: BufRead + io::Seek> Members<R> {
    pub fn seek(&mut self, to: BlockOffset) -> io::Result<()> {
        self.packed.seek(io::SeekFrom::Start(to.member))?;
        self.decoder.reset();
        (self.unread, self.is_between_members, self.packed_bytes_read) = (0..0, true, to.member);
        io::copy(&mut self.take(to.offset), &mut io::sink()).map(drop)
    }
}

impl<R: BufRead> BufRead for Members<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.unread.is_empty() && self.inflate()? {}
        Ok(&self.buffer[self.unread.clone()])
    }

    fn consume(&mut self, count: usize) {
        self.unread.start += count;
        self.place.offset += count as u64;
    }
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Cursor, Write};

    use super::*;

    fn packed(text: &[u8]) -> Vec<u8> {
        let mut writer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        writer.write_all(text).unwrap();
        writer.finish().unwrap()
    }

    fn read(file: &[u8], bytes_at_a_time: usize) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        Members::new(BufReader::with_capacity(bytes_at_a_time, file)).read_to_end(&mut text)?;
        Ok(text)
    }

    #[test]
    fn members_of_any_length_are_joined() {
        let mut random = fastrand::Rng::with_seed(1);
        let parts = [0, 5, BUFFER_BYTES, 0, 3 * BUFFER_BYTES + 1, 70_000]
            .map(|length| (0..length).map(|_| random.u8(b'0'..b'4')).collect::<Vec<u8>>());
        let file = parts.each_ref().map(|part| packed(part)).concat();
        for bytes_at_a_time in [1, 1000, file.len()] {
            assert!(read(&file, bytes_at_a_time).unwrap() == parts.concat());
        }
    }

    #[test]
    fn a_cut_or_altered_file_is_an_error() {
        let first = packed(b"one line\n");
        let file = [first.clone(), packed(b"another\n")].concat();
        for length in (1..file.len()).filter(|&length| length != first.len()) {
            assert!(read(&file[..length], 16).is_err(), "{length}");
        }
        let mut altered = file.clone();
        altered[file.len() - 5] ^= 1;
        assert!(read(&altered, 16).is_err());
    }

    #[test]
    fn a_place_leads_back_to_its_byte() {
        let first = packed(b"abc");
        let mut members = Members::new(Cursor::new([first.clone(), packed(b"defg")].concat()));
        members.read_exact(&mut [0; 3]).unwrap();
        assert_eq!(members.place(), BlockOffset { member: first.len() as u64, offset: 0 });
        members.read_exact(&mut [0; 1]).unwrap();
        let place = members.place();
        members.seek(BlockOffset { member: 0, offset: 2 }).unwrap();
        assert_eq!(io::read_to_string(&mut members).unwrap(), "cdefg");
        members.seek(place).unwrap();
        assert_eq!(io::read_to_string(&mut members).unwrap(), "efg");
    }
}
