//! Where a mixed model's kinship comes from: markers, or a matrix that the user gives.

use std::collections::{BTreeMap, BTreeSet};

use super::markers::{Group, Scope, centred_over_everyone, for_each_block, screen};
use crate::bayes::cohort::{Kinship, KinshipSum};
use crate::diagnostic::{Diagnostic, Result};
use crate::results::{KinshipOrigin, MarkerCounts};
use crate::source::genotypes::{Genotypes, Marker, Sample};
use crate::source::phenotypes::{KinshipMatrix, SampleIndex};

/// Time grows with the cube of this, and memory with its square.
const MOST_INDIVIDUALS: usize = 20_000;
/// For the chromosomes' own kinships, which are held together.
const MOST_BYTES: usize = 12 << 30;

pub enum Relatedness {
    /// The linear model.
    Ignored,
    Matrix(KinshipMatrix),
    Genomic(Genomic),
}

impl Relatedness {
    /// A kinship matrix, with every one of the `analysed` samples in it.
    pub fn of_matrix(
        matrix: KinshipMatrix,
        samples: &[Sample],
        analysed: &[usize],
    ) -> Result<Self> {
        check_size(analysed.len(), 0)?;
        match analysed.iter().find(|&&sample| matrix.row_of(sample).is_none()) {
            Some(&sample) => Err(absent(&samples[sample])),
            None => Ok(Self::Matrix(matrix)),
        }
    }

    /// From a second set of genotypes, such as an array's beside an imputed region.
    pub fn of_panel(
        panel: &Genotypes,
        samples: &[Sample],
        analysed: &[usize],
        scope: Scope,
    ) -> Result<Self> {
        let index = SampleIndex::new(panel.samples());
        let place = |&sample: &usize| {
            let sample = &samples[sample];
            index.find(sample.family.as_deref(), &sample.id)?.ok_or_else(|| absent(sample))
        };
        let places = analysed.iter().map(place).collect::<Result<_>>()?;
        let mut genomic = Genomic::new(analysed, places, scope)?;
        for_each_block(
            panel,
            |_| true,
            |group, _, block| {
                let is_used = |marker: &&Marker| screen(marker, &mut MarkerCounts::default());
                genomic.add(group, &block.iter().filter(is_used).collect::<Vec<_>>());
            },
        )?;
        genomic.finish()
    }

    pub fn origin(&self) -> KinshipOrigin {
        match self {
            Self::Ignored => KinshipOrigin::None,
            Self::Matrix(matrix) => KinshipOrigin::Matrix { has_ids: matrix.has_ids },
            Self::Genomic(genomic) => KinshipOrigin::Markers { markers: genomic.total.markers() },
        }
    }

    /// Whether testing this chromosome takes anything out of the kinship.
    pub fn depends_on(&self, group: &Group) -> bool {
        matches!(self, Self::Genomic(genomic) if genomic.parts.contains_key(group))
    }

    /// The kinship of these samples, where possible without one chromosome's markers.
    pub fn kinship(&self, without: Option<&Group>, samples: &[usize]) -> Option<Kinship> {
        match self {
            Self::Ignored => None,
            Self::Matrix(matrix) => {
                let rows: Vec<_> = samples.iter().filter_map(|&own| matrix.row_of(own)).collect();
                Some(Kinship::from_fn(&rows, |a, b| matrix.get(a, b)))
            }
            Self::Genomic(genomic) => {
                let left_out = without.and_then(|group| genomic.parts.get(group));
                genomic.total.kinship(left_out, &genomic.rows(samples))
            }
        }
    }
}

/// Sums over the markers of the genome, and of each chromosome in a scope.
pub struct Genomic {
    /// The samples that any trait uses, and their places in the genotypes that are summed.
    analysed: Vec<usize>,
    places: Vec<usize>,
    scope: Scope,
    groups: BTreeSet<Group>,
    pub total: KinshipSum,
    pub parts: BTreeMap<Group, KinshipSum>,
}

impl Genomic {
    pub fn new(analysed: &[usize], places: Vec<usize>, scope: Scope) -> Result<Self> {
        check_size(analysed.len(), 0)?;
        let (total, analysed) = (KinshipSum::empty(analysed.len()), analysed.to_vec());
        Ok(Self { analysed, places, scope, groups: BTreeSet::new(), total, parts: BTreeMap::new() })
    }

    pub fn add(&mut self, group: &Group, markers: &[&Marker]) {
        if markers.is_empty() {
            return;
        }
        self.groups.insert(group.clone());
        if self.check_size().is_err() {
            return;
        }
        let sum = KinshipSum::of(centred_over_everyone(markers, &self.places).as_ref());
        self.total.add(&sum);
        if self.scope.includes(group) {
            self.parts.entry(group.clone()).and_modify(|part| part.add(&sum)).or_insert(sum);
        }
    }

    pub fn finish(self) -> Result<Relatedness> {
        self.check_size()?;
        let has_another = self.groups.iter().flatten().count() > 1;
        if self.groups.is_empty() || !(has_another || self.parts.is_empty()) {
            return Err(Diagnostic::new(
                "the mixed model takes its kinship from other chromosomes, and these genotypes \
                 have usable markers on no more than one",
            )
            .remedy(
                "add `kinship`, naming a matrix or genome-wide genotypes, or write `model: \
                 linear` if the individuals are unrelated",
            ));
        }
        Ok(Relatedness::Genomic(self))
    }

    fn check_size(&self) -> Result<()> {
        let held = self.groups.iter().filter(|group| self.scope.includes(group)).count();
        check_size(self.analysed.len(), held)
    }

    /// The rows of the sums that these samples have.
    pub fn rows(&self, samples: &[usize]) -> Vec<usize> {
        samples.iter().filter_map(|sample| self.analysed.binary_search(sample).ok()).collect()
    }
}

fn check_size(individuals: usize, chromosomes: usize) -> Result<()> {
    let cause = if individuals > MOST_INDIVIDUALS {
        format!("the mixed model takes at most {MOST_INDIVIDUALS} individuals, not {individuals}")
    } else if 4 * individuals * individuals * chromosomes > MOST_BYTES {
        let limit = MOST_BYTES >> 30;
        format!(
            "the kinships of {individuals} individuals, one a chromosome, need over {limit} GiB"
        )
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(cause).remedy(
        "declare loci on fewer chromosomes, write `model: linear` for unrelated individuals, or \
         give summary statistics from REGENIE or BOLT-LMM as `file`",
    ))
}

fn absent(sample: &Sample) -> Diagnostic {
    Diagnostic::new(format!("`{}` has genotypes and a trait value, but no kinship", sample.id))
        .remedy("compute the kinship for everyone, or remove this individual from the phenotypes")
}
