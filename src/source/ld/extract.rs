//! Cuts an LD matrix, and its list of variants, to the rows that an analysis used.

use std::collections::BTreeSet;
use std::io::Write;

use super::align::AlignedRows;
use super::file::MatrixFile;
use super::list::{self, VariantList};
use crate::diagnostic::Result;
use crate::genome::Variant;
use crate::resource::{Resource, write_line};
use crate::text::{self, Chunks};

/// How a matrix is written is learnt from its first rows, so a cut has at least this many.
const FEWEST_ROWS: usize = 20;

/// Some rows of a matrix, and the same columns.
pub struct MatrixCut<'a> {
    file: &'a Resource,
    variants: Option<&'a Resource>,
    list: VariantList,
    rows: Vec<usize>,
}

impl<'a> MatrixCut<'a> {
    /// The rows of these traits' variants.
    pub fn new(
        file: &'a Resource,
        variants: Option<&'a Resource>,
        traits: &[Vec<Variant>],
    ) -> Result<Self> {
        let list = match variants {
            Some(variants) => VariantList::read(variants)?,
            None => MatrixFile::open(text::open(file)?, file)?.variants(None, file)?,
        };
        let selections = traits.iter().filter_map(|variants| aligned(&list, variants));
        let mut rows = BTreeSet::from_iter(selections.flat_map(|it| it.rows));
        let mut others = 0..list.variants.len();
        while rows.len() < FEWEST_ROWS
            && let Some(row) = others.next()
        {
            rows.insert(row);
        }
        Ok(Self { file, variants, list, rows: Vec::from_iter(rows) })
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
        let size = self.list.variants.len();
        let matrix = match MatrixFile::open(text::open(self.file)?, self.file)? {
            MatrixFile::Npy(matrix) => return matrix.copy(size, &self.rows, out),
            MatrixFile::Text(matrix) => matrix,
        };
        if self.variants.is_none() {
            let ids = matrix.layout.ids().ok_or_else(list::missing)?;
            let header = Vec::from_iter(self.rows.iter().map(|&row| ids[row].as_str())).join("\t");
            write_line(out, header.as_bytes())?;
        }
        matrix.copy(size, &self.rows, out)
    }

    /// Writes the list's header and the lines of the rows.
    pub fn write_variants(&self, out: &mut dyn Write) -> Result<()> {
        let lines = &self.list.lines;
        let Some((file, &first_row)) = self.variants.zip(lines.first()) else { return Ok(()) };
        let mut wanted = self.rows.iter().map(|&row| lines[row]).peekable();
        for chunk in Chunks::open(file)? {
            for (number, line) in chunk?.lines() {
                if number < first_row || wanted.next_if_eq(&number).is_some() {
                    write_line(out, line)?;
                }
            }
        }
        Ok(())
    }
}

/// `None` for a trait whose signs cannot be aligned, which therefore uses no row.
fn aligned(list: &VariantList, variants: &[Variant]) -> Option<AlignedRows> {
    AlignedRows::new(list, &[variants], usize::MAX).ok()
}
