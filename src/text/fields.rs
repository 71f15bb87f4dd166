//! Splitting a line into fields. This is the innermost loop of every text format.

use std::ops::{Range, RangeInclusive};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::digits::plain_decimal;
use super::number::{CellValue, DecimalMark};

/// What stands between two fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Byte(u8),
    /// Runs of spaces or tabs, also before the first field and after the last.
    Whitespace,
}

impl Separator {
    pub const TAB: Self = Self::Byte(b'\t');
    /// In the order in which they are tried.
    pub const ALL: [Self; 5] =
        [Self::TAB, Self::Byte(b';'), Self::Byte(b','), Self::Byte(b'|'), Self::Whitespace];

    /// The fields of one line as text, where speed does not matter.
    pub fn split(self, line: &[u8]) -> Vec<String> {
        let mut fields = Fields::new(self, line);
        fields.split(line, usize::MAX);
        fields
            .iter()
            .map(|field| String::from_utf8_lossy(field).replace("\"\"", "\"").trim().to_owned())
            .collect()
    }
}

/// Separators are noted this many at a time, needed or not, since a branch for each would be missed.
const GROUP: usize = 4;
const BLOCK: usize = 64;

/// The fields of one line after another, with no allocation for each.
pub struct Fields<'a> {
    separator: Separator,
    may_be_quoted: bool,
    level: Level,
    /// The line, and all the text after it.
    text: &'a [u8],
    line: &'a [u8],
    /// Where each of the first `count` fields ends. It starts one byte after the one before.
    ends: Vec<u32>,
    count: usize,
}

impl<'a> Fields<'a> {
    /// A splitter for lines of `text`, which is searched once for quotes.
    pub fn new(separator: Separator, text: &[u8]) -> Self {
        Self {
            separator,
            may_be_quoted: memchr::memchr(b'"', text).is_some(),
            level: Level::new(),
            text: &[],
            line: &[],
            ends: Vec::new(),
            count: 0,
        }
    }

    /// Finds the first `wanted` fields of the first line of `text`, and returns the other lines.
    #[inline]
    pub fn split(&mut self, text: &'a [u8], wanted: usize) -> &'a [u8] {
        let length = if self.may_be_quoted {
            self.find_separators_outside_quotes(text, wanted)
        } else {
            dispatch!(self.level, simd => self.find_separators(simd, text, wanted))
        };
        let line = &text[..length];
        self.text = text;
        self.line = line.strip_suffix(b"\r").unwrap_or(line);
        if self.separator == Separator::Whitespace {
            self.line = line.trim_ascii_end();
            while self.count > 0 && self.ends[self.count - 1] as usize >= self.line.len() {
                self.count -= 1;
            }
        }
        if self.count < wanted {
            self.ends[self.count] = self.line.len() as u32;
        }
        self.count = wanted.min(self.count + 1);
        text.get(length + 1..).unwrap_or_default()
    }

    /// Finds the remaining fields of the line that was last split.
    #[inline]
    pub fn split_whole(&mut self) {
        self.split(self.text, usize::MAX);
    }

    /// Takes a block at a time as a bit mask. Returns the line's length.
    #[inline(always)]
    fn find_separators<S: Simd>(&mut self, simd: S, text: &[u8], wanted: usize) -> usize {
        let (mut offset, mut count, mut follows_blank) = (0, 0, 1);
        loop {
            let block = match text[offset..].first_chunk() {
                Some(block) => u8x64::load_array_ref(simd, block),
                None => {
                    let mut padded = [b'\n'; BLOCK];
                    padded[..text.len() - offset].copy_from_slice(&text[offset..]);
                    u8x64::load_array_ref(simd, &padded)
                }
            };
            let line_feeds = block.simd_eq(b'\n').to_bitmask();
            if count < wanted {
                let separators = match self.separator {
                    Separator::Byte(byte) => block.simd_eq(byte).to_bitmask(),
                    Separator::Whitespace => {
                        let blanks = (block.simd_eq(b' ') | block.simd_eq(b'\t')).to_bitmask();
                        blanks
                            & !(blanks << 1 | std::mem::replace(&mut follows_blank, blanks >> 63))
                    }
                };
                let in_line = separators & line_feeds.wrapping_sub(1) & !line_feeds;
                self.note(count, offset as u32, in_line);
                count += in_line.count_ones() as usize;
            }
            if line_feeds != 0 {
                self.count = count;
                return offset + line_feeds.trailing_zeros() as usize;
            }
            offset += BLOCK;
        }
    }

    /// Writes the place of each bit of `mask` from the end numbered `first` on.
    #[inline(always)]
    fn note(&mut self, first: usize, offset: u32, mut mask: u64) {
        if self.ends.len() < first + BLOCK {
            self.ends.resize(first + BLOCK, 0);
        }
        for group in self.ends[first..][..BLOCK].as_chunks_mut::<GROUP>().0 {
            for end in group {
                *end = offset + mask.trailing_zeros();
                mask &= mask.wrapping_sub(1);
            }
            if mask == 0 {
                break;
            }
        }
    }

    fn find_separators_outside_quotes(&mut self, text: &[u8], wanted: usize) -> usize {
        let length = memchr::memchr(b'\n', text).unwrap_or(text.len());
        self.ends.clear();
        let (mut is_quoted, mut is_inside, mut is_blank) = (false, false, true);
        for (&byte, index) in text[..length].iter().zip(0..) {
            let separates = match self.separator {
                Separator::Byte(separator) => byte == separator,
                Separator::Whitespace => byte.is_ascii_whitespace() && !is_blank,
            };
            if separates && !is_inside {
                self.ends.push(index);
                (is_quoted, is_blank) = (false, true);
                if self.ends.len() >= wanted {
                    break;
                }
            } else if !byte.is_ascii_whitespace() {
                // A quote opens only at the start of a field, so 5" and 3' stay text.
                is_quoted |= is_blank && byte == b'"';
                is_inside ^= is_quoted && byte == b'"';
                is_blank = false;
            }
        }
        self.count = self.ends.len();
        self.ends.push(0);
        length
    }

    /// How many fields were found.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Where a field lies in [`Self::line`]. A field that is not there is empty, at the end.
    #[inline(always)]
    pub fn span(&self, index: usize) -> Range<usize> {
        let Some(&end) = self.ends.get(index).filter(|_| index < self.count) else {
            return self.line.len()..self.line.len();
        };
        let start = if index == 0 { 0 } else { self.ends[index - 1] + 1 };
        start as usize..end as usize
    }

    /// A field without its padding and quotes.
    #[inline(always)]
    pub fn get(&self, index: usize) -> &'a [u8] {
        let field = &self.line[self.span(index)];
        // Padding and the quote all come before `#`.
        if field.first() > Some(&b'"') && field.last() > Some(&b'"') {
            return field;
        }
        unwrapped(field)
    }

    /// Neighbouring fields, with their separators, padding and quotes.
    #[inline(always)]
    pub fn as_written(&self, indices: &RangeInclusive<usize>) -> &'a [u8] {
        &self.line[self.span(*indices.start()).start..self.span(*indices.end()).end]
    }

    /// The text from the start of a field onwards, and the field's length with any padding.
    #[inline(always)]
    pub fn onwards_from(&self, index: usize) -> (&'a [u8], usize) {
        let span = self.span(index);
        (&self.text[span.start..], span.len())
    }

    /// A field as a number, which is read the fast way if it is a plain one.
    #[inline(always)]
    pub fn number(&self, index: usize, mark: DecimalMark) -> CellValue {
        let (text, length) = self.onwards_from(index);
        match plain_decimal(text, length) {
            Some(number) if mark == DecimalMark::Point => CellValue::Number(number),
            _ => self.unusual_number(index, mark),
        }
    }

    #[inline(never)]
    fn unusual_number(&self, index: usize, mark: DecimalMark) -> CellValue {
        mark.parse(self.get(index))
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a [u8]> {
        (0..self.count()).map(|index| self.get(index))
    }

    /// The line that was last split.
    pub fn line(&self) -> &'a [u8] {
        self.line
    }
}

fn unwrapped(field: &[u8]) -> &[u8] {
    match field.trim_ascii() {
        [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        field => field,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_on_both_sides_of_a_block_edge() {
        for width in 0..140 {
            let long = "x".repeat(width);
            assert_eq!(
                Separator::TAB.split(format!("{long}\t\tb\t").as_bytes()),
                [&long, "", "b", ""]
            );
            assert_eq!(
                Separator::Whitespace.split(format!("  a{long}  \t b ").as_bytes()),
                [format!("a{long}"), "b".into()]
            );
        }
    }

    #[test]
    fn lines_are_split_as_the_standard_library_splits_them() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3_000 {
            let piece = |_| ["a", "bcdefg", ",", ",,,,,,,,,,,,,,,", " ", "\t"][random.usize(..6)];
            let line: String = (0..60).map(piece).collect();
            let line = &line[..random.usize(..line.len())];
            let text = format!("{line}{}", ["", "\nx, y", "\r\nx, y"][random.usize(..3)]);
            let by_blanks = Vec::from_iter(line.split_ascii_whitespace());
            for (separator, mut expected) in [
                (Separator::Byte(b','), Vec::from_iter(line.split(',').map(str::trim))),
                (Separator::Whitespace, if by_blanks.is_empty() { vec![""] } else { by_blanks }),
            ] {
                let wanted = [1, 3, 40, usize::MAX][random.usize(..4)];
                expected.truncate(wanted);
                for quote in [b"'", b"\""] {
                    let mut fields = Fields::new(separator, quote);
                    let rest = fields.split(text.as_bytes(), wanted);
                    assert!(fields.iter().eq(expected.iter().map(|it| it.as_bytes())), "{text:?}");
                    assert_eq!(rest, text.split_once('\n').unwrap_or_default().1.as_bytes());
                }
            }
        }
    }

    #[test]
    fn quotes_protect_separators() {
        assert_eq!(
            Separator::Byte(b',').split(br#""a,b", "say ""c""",5",x"#),
            ["a,b", "say \"c\"", "5\"", "x"]
        );
        assert_eq!(Separator::Whitespace.split(br#""a b"  "c" d"#), ["a b", "c", "d"]);
    }
}
