//! Signed correlations between variants, from a matrix or from reference genotypes.

mod align;
mod extract;
mod file;
mod layout;
mod list;
mod matrix;
mod npy;
mod reference;
#[cfg(test)]
mod tests;
mod text;

pub use align::Aligned;
pub use extract::MatrixCut;

use crate::diagnostic::Result;
use crate::genome::Variant;
use crate::numeric::Correlations;
use crate::resource::Resource;
use crate::source::genotypes::Panels;
use file::MatrixFile;
use list::VariantList;

/// The most variants of one locus for which a matrix is held. It then takes 1.2 GB.
const MOST_IN_A_MATRIX: usize = 12_000;
/// A file may cover more than the locus. Only the locus is held in memory.
const MOST_IN_A_FILE: usize = 100_000;

/// The LD of one locus, for one or more traits.
pub struct LocusLd {
    /// Before the signs in `traits` are applied.
    pub correlations: Correlations,
    /// How many people there are, where the LD comes from their genotypes.
    pub people: Option<usize>,
    /// The matrix names no counted alleles, though its variants' names hold alleles. It is signed
    /// either for those, as `traits` has it, or for the source's effect alleles.
    pub has_two_readings: bool,
    /// Each trait's variants that have LD, in the order of the matrix.
    pub traits: Vec<Vec<Aligned>>,
}

impl LocusLd {
    /// Reads a matrix in text or NumPy's format, in one pass for all the traits.
    /// `variants` is a table of its variants, which a matrix with a header can do without.
    pub fn from_matrix(
        file: &Resource,
        variants: Option<&Resource>,
        traits: &[&[Variant]],
    ) -> Result<Self> {
        let list = variants.map(VariantList::read).transpose()?;
        let read = || {
            let matrix = MatrixFile::open(crate::text::open(file)?, file)?;
            let list = matrix.variants(list, file)?;
            matrix::read(matrix, &list, traits)
        };
        read().map_err(|error| error.in_file(file))
    }

    /// Computes the LD from PLINK or VCF genotypes.
    pub fn from_genotypes(path: &Resource, traits: &[&[Variant]], panels: &Panels) -> Result<Self> {
        reference::read(path, traits, panels)
    }

    /// The signed r of every row with this one.
    pub fn correlations_with(&self, row: usize) -> Vec<f64> {
        self.correlations.column(row)
    }
}
