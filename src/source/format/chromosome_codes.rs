//! Numbers past 24, which some formats give to parts of the human genome.

use crate::genome::{Build, Chromosome};

/// Each code, and the chromosome that it stands for.
pub(super) type Codes = &'static [(&'static str, &'static str)];

/// 25 is the pseudo-autosomal part of X. It becomes 23, as the rest of X is in such a file.
pub(super) const PLINK_CODES: Codes = &[("25", "23"), ("26", "MT")];
pub(super) const GWAS_SSF_CODES: Codes = &[("25", "MT")];

#[derive(Clone, Copy, Debug)]
pub struct ChromosomeCodes {
    codes: Codes,
    /// Whether the build shows that the data are human.
    pub is_human: bool,
}

impl ChromosomeCodes {
    /// Any human table follows PLINK, unless its format has codes of its own.
    pub(super) fn new(of_format: Codes, build: Option<&Build>) -> Self {
        let is_human = build.is_some_and(Build::is_human);
        let codes = if is_human && of_format.is_empty() { PLINK_CODES } else { of_format };
        Self { codes, is_human }
    }

    /// What this chromosome is in human data, if its number is a code.
    pub fn meaning_of(&self, written: &Chromosome) -> Option<Chromosome> {
        let is_written = |code: &str| Chromosome::parse(code).as_ref() == Some(written);
        Chromosome::parse(self.codes.iter().find(|(code, _)| is_written(code))?.1)
    }
}
