//! A QTL file that is sorted by position names a variant on one line after another, once for each
//! gene. Comparing that part of two lines costs far less than placing and looking up the variant.

use std::ops::RangeInclusive;

use crate::source::rows::KnownVariant;
use crate::text::Fields;

pub(super) struct RepeatedVariant<'a> {
    /// The columns that name a variant, with neighbours joined, and their text on the last line.
    parts: Vec<(RangeInclusive<usize>, &'a [u8])>,
    last: Option<KnownVariant>,
    /// Whether `parts` has the last line's text. It is not kept in a file without repeats.
    has_text: bool,
    was_repeated: bool,
}

impl<'a> RepeatedVariant<'a> {
    pub fn new(columns: impl Iterator<Item = usize>) -> Self {
        let mut columns = Vec::from_iter(columns);
        columns.sort_unstable();
        let neighbours = columns.chunk_by(|a, b| b - a <= 1);
        let parts = neighbours.map(|part| (part[0]..=part[part.len() - 1], &[][..])).collect();
        Self { parts, last: None, has_text: false, was_repeated: false }
    }

    /// The variant of the last line, if this line names it in just the same way.
    #[inline(always)]
    pub fn find(&mut self, fields: &Fields<'a>) -> Option<KnownVariant> {
        if !self.has_text {
            return None;
        }
        for (columns, text) in &self.parts {
            if fields.as_written(columns) != *text {
                self.has_text = false;
                return None;
            }
        }
        self.was_repeated = true;
        self.last
    }

    /// Notes a line that [`Self::find`] did not know, with the variant that was then found for it.
    #[inline(always)]
    pub fn note(&mut self, fields: &Fields<'a>, found: Option<KnownVariant>) {
        self.has_text = found.is_some() && (self.was_repeated || found == self.last);
        (self.last, self.was_repeated) = (found, false);
        if self.has_text {
            for (columns, text) in &mut self.parts {
                *text = fields.as_written(columns);
            }
        }
    }
}
