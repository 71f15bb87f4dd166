//! Writes short pieces of text with no call to `memcpy`, which would cost more than the piece.
//! `benches/rows.rs` times this against a plain `Vec`.

/// Text that is written into room made beforehand, so that a row needs one check for space.
#[derive(Default)]
pub(super) struct RowBuffer {
    bytes: Vec<u8>,
    length: usize,
}

/// Room is zeroed this much at a time, just before it is used.
const STEP: usize = 8 << 10;

impl RowBuffer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes + STEP), length: 0 }
    }

    /// `write` has at least `room` bytes to use.
    #[inline(always)]
    pub fn write(&mut self, room: usize, write: impl FnOnce(&mut RowWriter<'_>)) {
        if self.bytes.len() < self.length + room {
            self.bytes.resize(self.length + room.max(STEP), 0);
        }
        let mut out = RowWriter { room: &mut self.bytes, at: self.length };
        write(&mut out);
        self.length = out.at;
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.truncate(self.length);
        // A million batches of one row may be waiting for their turn.
        if self.length < STEP { self.bytes.to_vec() } else { self.bytes }
    }
}

pub(super) struct RowWriter<'a> {
    room: &'a mut [u8],
    at: usize,
}

impl RowWriter<'_> {
    #[inline(always)]
    pub fn byte(&mut self, byte: u8) {
        self.room[self.at] = byte;
        self.at += 1;
    }

    #[inline(always)]
    pub fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        copy_short(&mut self.room[self.at..], bytes);
        self.at += bytes.len();
    }

    /// Needs room for the padding too.
    #[inline(always)]
    pub fn padded(&mut self, text: &Padded) {
        self.room[self.at..][..Padded::WIDTH].copy_from_slice(&text.bytes);
        self.at += text.length;
    }

    /// As [`Self::padded`] and then [`Self::byte`], with one check for room.
    #[inline(always)]
    pub fn padded_then(&mut self, text: &Padded, byte: u8) {
        let room = &mut self.room[self.at..self.at + Padded::WIDTH];
        room.copy_from_slice(&text.bytes);
        room[text.length % Padded::WIDTH] = byte;
        self.at += text.length + 1;
    }

    #[inline(always)]
    pub fn replace_last(&mut self, byte: u8) {
        self.room[self.at - 1] = byte;
    }
}

/// A short text in an array, which is copied whole since that needs no branch.
#[derive(Clone, Copy)]
pub(super) struct Padded {
    bytes: [u8; Self::WIDTH],
    length: usize,
}

impl Padded {
    /// Enough for a double, which takes 24 characters at most, and for a column's name.
    pub const WIDTH: usize = 32;

    pub fn new(text: &str) -> Self {
        let mut padded = Self { bytes: [0; Self::WIDTH], length: 0 };
        padded.set(text);
        padded
    }

    #[inline(always)]
    pub fn set(&mut self, text: &str) {
        copy_short(&mut self.bytes, text.as_bytes());
        self.length = text.len();
    }
}

/// Two overlapping copies of a fixed size.
#[inline(always)]
fn copy_short(out: &mut [u8], bytes: &[u8]) {
    #[inline(always)]
    fn copy_ends<const N: usize>(out: &mut [u8], bytes: &[u8]) {
        let last = bytes.len() - N;
        out[..N].copy_from_slice(&bytes[..N]);
        out[last..][..N].copy_from_slice(&bytes[last..][..N]);
    }
    let out = &mut out[..bytes.len()];
    match bytes.len() {
        16..32 => copy_ends::<16>(out, bytes),
        8..16 => copy_ends::<8>(out, bytes),
        4..8 => copy_ends::<4>(out, bytes),
        2..4 => copy_ends::<2>(out, bytes),
        0 => {}
        _ => out.copy_from_slice(bytes),
    }
}

/// Whether a text has no control character, quote or backslash, and so needs no escape anywhere.
#[inline(always)]
pub(super) fn is_plain(text: &str) -> bool {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let below = |word: u64, byte: u8| word.wrapping_sub(ONES * u64::from(byte)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    let passes =
        |word| (below(word, b' ') | equal(word, b'"') | equal(word, b'\\')) & (ONES << 7) == 0;
    let bytes = text.as_bytes();
    if let Some(last) = bytes.last_chunk() {
        let mut words = bytes.as_chunks().0.iter();
        return words.all(|word| passes(u64::from_ne_bytes(*word)))
            && passes(u64::from_ne_bytes(*last));
    }
    match bytes.first_chunk().zip(bytes.last_chunk()) {
        Some((first, last)) => passes(
            u64::from(u32::from_ne_bytes(*first)) << 32 | u64::from(u32::from_ne_bytes(*last)),
        ),
        None => bytes.iter().all(|&byte| passes(ONES * u64::from(byte))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_odd_character_is_found_wherever_it_stands() {
        for odd in ('\0'..='\u{ff}').chain(['€']) {
            for (before, after) in (0..20).flat_map(|a| (0..20).map(move |b| (a, b))) {
                let text = format!("{}{odd}{}", " ".repeat(before), "#".repeat(after));
                assert_eq!(is_plain(&text), odd >= ' ' && odd != '"' && odd != '\\', "{text:?}");
            }
        }
    }

    #[test]
    fn pieces_of_any_length_are_joined() {
        let long: String = ('!'..='~').cycle().take(3 * STEP).collect();
        let pieces = (0..70).chain([long.len()]).map(|length| &long[..length]);
        let mut buffer = RowBuffer::default();
        pieces.clone().for_each(|piece| buffer.write(piece.len(), |out| out.text(piece)));
        assert_eq!(buffer.into_bytes(), pieces.collect::<String>().into_bytes());
    }
}
