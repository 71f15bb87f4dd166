//! The kinship that genotypes give: of the whole genome, of one chromosome, or of all but one.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::limits::{can_spare, check_size, triangle_bytes};
use super::markers::{ChromosomeGroup, Scope, centred_over_everyone};
use crate::bayes::cohort::{Kinship, KinshipSum};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::genotypes::Dosages;

/// Sums over the markers of the genome, and of each chromosome in a scope.
pub struct Genomic {
    /// The samples that any trait uses, and their places in the genotypes that are summed.
    analysed: Vec<usize>,
    places: Vec<usize>,
    scope: Scope,
    seen: BTreeSet<ChromosomeGroup>,
    total: KinshipSum,
    parts: BTreeMap<ChromosomeGroup, ChromosomeSum>,
}

/// A large cohort's genotypes on one chromosome take far less memory than their sum does, so they
/// are kept and summed when needed. Either form gives the same sum, to the last bit.
enum ChromosomeSum {
    Summed(KinshipSum),
    Blocks(Vec<Vec<Dosages>>),
}

impl ChromosomeSum {
    fn markers(&self) -> usize {
        match self {
            Self::Summed(sum) => sum.markers(),
            Self::Blocks(blocks) => blocks.iter().map(Vec::len).sum(),
        }
    }

    fn sum(&self, places: &[usize]) -> Cow<'_, KinshipSum> {
        match self {
            Self::Summed(sum) => Cow::Borrowed(sum),
            Self::Blocks(blocks) => {
                let mut sum = KinshipSum::empty(places.len());
                for block in blocks {
                    let centred = centred_over_everyone(block, places);
                    KinshipSum::add_to_each(vec![&mut sum], centred.as_ref());
                }
                Cow::Owned(sum)
            }
        }
    }
}

impl Genomic {
    pub fn new(analysed: &[usize], places: Vec<usize>, scope: Scope) -> Result<Self> {
        check_size(analysed.len(), 1)?;
        let (total, analysed) = (KinshipSum::empty(analysed.len()), analysed.to_vec());
        Ok(Self { analysed, places, scope, seen: BTreeSet::new(), total, parts: BTreeMap::new() })
    }

    pub fn add(&mut self, group: &ChromosomeGroup, block: Vec<Dosages>) -> Result<()> {
        if block.is_empty() {
            return Ok(());
        }
        let n = self.analysed.len();
        self.seen.insert(group.clone());
        if self.scope.includes(group) && !self.parts.contains_key(group) {
            let part = if can_spare(n, self.parts.len() + 1) {
                ChromosomeSum::Summed(KinshipSum::empty(n))
            } else {
                ChromosomeSum::Blocks(Vec::new())
            };
            self.parts.insert(group.clone(), part);
        }
        let mut part = self.parts.get_mut(group);
        let mut sums = vec![&mut self.total];
        if let Some(ChromosomeSum::Summed(sum)) = &mut part {
            sums.push(sum);
        }
        KinshipSum::add_to_each(sums, centred_over_everyone(&block, &self.places).as_ref());
        if let Some(part) = part
            && let ChromosomeSum::Blocks(blocks) = part
        {
            blocks.push(block);
            check_size(n, 0)?;
            if blocks.iter().flatten().map(Dosages::bytes).sum::<usize>() > triangle_bytes(n) {
                *part = ChromosomeSum::Summed(part.sum(&self.places).into_owned());
            }
        }
        Ok(())
    }

    /// To be called once every marker has been added.
    pub fn check_chromosomes(&self) -> Result<()> {
        let has_another = self.seen.iter().flatten().count() > 1;
        if self.seen.is_empty() || !(has_another || self.parts.is_empty()) {
            return Err(Diagnostic::new(
                "the mixed model takes its kinship from other chromosomes, and these genotypes \
                 have usable markers on no more than one",
            )
            .remedy(
                "add `kinship`, naming a matrix or genome-wide genotypes, or write `model: \
                 linear` if the individuals are unrelated",
            ));
        }
        Ok(())
    }

    pub fn markers(&self) -> usize {
        self.total.markers()
    }

    /// The chromosomes of the scope that have markers.
    pub fn chromosomes(&self) -> impl Iterator<Item = &ChromosomeGroup> {
        self.parts.keys()
    }

    /// 0 for a chromosome outside the scope.
    pub fn markers_on(&self, group: &ChromosomeGroup) -> usize {
        self.parts.get(group).map_or(0, ChromosomeSum::markers)
    }

    /// The kinship of these samples, where possible without one chromosome's markers.
    pub fn kinship(&self, without: Option<&ChromosomeGroup>, samples: &[usize]) -> Option<Kinship> {
        let left_out = without.and_then(|group| self.parts.get(group));
        let left_out = left_out.map(|part| part.sum(&self.places));
        self.total.kinship(left_out.as_deref(), &self.rows(samples))
    }

    /// The kinship of these samples from one chromosome alone.
    pub fn kinship_of(&self, group: &ChromosomeGroup, samples: &[usize]) -> Option<Kinship> {
        self.parts.get(group)?.sum(&self.places).kinship(None, &self.rows(samples))
    }

    /// The rows of the sums that these samples have.
    fn rows(&self, samples: &[usize]) -> Vec<usize> {
        samples.iter().filter_map(|sample| self.analysed.binary_search(sample).ok()).collect()
    }
}
