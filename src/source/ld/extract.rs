//! Cuts an LD matrix, and its list of variants, to the rows that an analysis used.

use std::collections::BTreeSet;
use std::io::{Read, Write};

use super::align::Selection;
use super::list::{self, VariantList};
use super::text::TextMatrix;
use super::{npy, peek};
use crate::diagnostic::Result;
use crate::genome::Variant;
use crate::resource::{Resource, unwritable_extract};
use crate::source::text::{self, Chunks};

/// How a matrix is written is learnt from its first rows, so a cut has at least this many.
const FEWEST_ROWS: usize = 20;

/// Some rows of a matrix, and the same columns.
pub struct MatrixCut<'a> {
    file: &'a Resource,
    variants: Option<&'a Resource>,
    list: VariantList,
    /// The line of each variant in the file of `variants`.
    lines: Vec<u64>,
    rows: Vec<usize>,
}

impl<'a> MatrixCut<'a> {
    /// The rows of these traits' variants.
    pub fn new(
        file: &'a Resource,
        variants: Option<&'a Resource>,
        traits: &[Vec<Variant>],
    ) -> Result<Self> {
        let (list, lines) = match variants {
            Some(variants) => VariantList::read_with_lines(variants)?,
            None => (
                TextMatrix::open(text::open(file)?, file)?
                    .layout
                    .variants(None, file)?
                    .into_owned(),
                Vec::new(),
            ),
        };
        let selections = traits.iter().filter_map(|variants| aligned(&list, variants));
        let mut rows = BTreeSet::from_iter(selections.flat_map(|it| it.rows));
        let mut others = 0..list.variants.len();
        while rows.len() < FEWEST_ROWS
            && let Some(row) = others.next()
        {
            rows.insert(row);
        }
        Ok(Self { file, variants, list, lines, rows: Vec::from_iter(rows) })
    }

    pub fn is_whole(&self) -> bool {
        self.rows.len() == self.list.variants.len()
    }

    pub fn whole(self) -> Self {
        Self { rows: Vec::from_iter(0..self.list.variants.len()), ..self }
    }

    /// Whether the traits' variants find the same rows and signs in the `cut`, once it is written.
    pub fn is_aligned_like(&self, cut: &Self, traits: &[Vec<Variant>]) -> bool {
        let is_alike = |variants: &Vec<Variant>| {
            let Some(own) = aligned(&self.list, variants) else { return true };
            aligned(&cut.list, variants).is_some_and(|theirs| {
                let rows = theirs.rows.iter().map(|&row| self.rows.get(row));
                own.traits == theirs.traits && rows.eq(own.rows.iter().map(Some))
            })
        };
        self.list.signs == cut.list.signs && traits.iter().all(is_alike)
    }

    /// Writes the values as they were written, and says whether any is negative.
    pub fn write_matrix(&self, out: &mut dyn Write) -> Result<bool> {
        let (start, bytes) = peek(text::open(self.file)?, self.file)?;
        if start.starts_with(npy::MAGIC) {
            return npy::copy(bytes, self.file, &self.list, &self.rows, out);
        }
        self.write_text(bytes, out)
    }

    fn write_text(&self, bytes: Box<dyn Read + Send>, out: &mut dyn Write) -> Result<bool> {
        let matrix = TextMatrix::open(bytes, self.file)?;
        if self.variants.is_none() {
            let ids = matrix.layout.ids().ok_or_else(list::missing)?;
            let header = Vec::from_iter(self.rows.iter().map(|&row| ids[row].as_str())).join("\t");
            writeln!(out, "{header}").map_err(unwritable_extract)?;
        }
        matrix.copy(&self.list, &self.rows, out)
    }

    /// Writes the list's header and the lines of the rows.
    pub fn write_variants(&self, out: &mut dyn Write) -> Result<()> {
        let Some((file, &first_row)) = self.variants.zip(self.lines.first()) else { return Ok(()) };
        let mut wanted = self.rows.iter().map(|&row| self.lines[row]).peekable();
        for chunk in Chunks::open(file)? {
            for (number, line) in chunk?.lines() {
                if number < first_row || wanted.next_if_eq(&number).is_some() {
                    out.write_all(line)
                        .and_then(|()| out.write_all(b"\n"))
                        .map_err(unwritable_extract)?;
                }
            }
        }
        Ok(())
    }
}

/// `None` for a trait whose signs cannot be aligned, which therefore uses no row.
fn aligned(list: &VariantList, variants: &[Variant]) -> Option<Selection> {
    Selection::new(list, &[variants], usize::MAX).ok()
}
