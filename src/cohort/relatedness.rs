//! Where a mixed model's kinship comes from: markers, or a matrix that the user gives.

use super::genomic::Genomic;
use super::limits::check_size;
use super::markers::{ChromosomeGroup, Scope, for_each_block, screen};
use crate::bayes::cohort::Kinship;
use crate::diagnostic::{Diagnostic, Result};
use crate::results::{KinshipOrigin, MarkerCounts};
use crate::source::genotypes::{Genotypes, Individual};
use crate::source::phenotypes::{KinshipMatrix, SampleIndex};
use crate::spec::{CohortModel, CohortSpec};

pub enum Relatedness {
    /// The linear model.
    Ignored,
    Matrix(KinshipMatrix),
    Genomic(Genomic),
}

impl Relatedness {
    /// Of the `analysed` samples. If the cohort names no `kinship`, its markers are still to be added.
    pub fn new(
        cohort: &CohortSpec,
        samples: &[Individual],
        analysed: &[usize],
        scope: Scope,
    ) -> Result<Self> {
        if cohort.model == CohortModel::Linear {
            return Ok(Self::Ignored);
        }
        let Some(path) = &cohort.kinship else {
            return Genomic::new(analysed, analysed.to_vec(), scope).map(Self::Genomic);
        };
        if Genotypes::are_at(&path.full) {
            return Self::of_panel(&Genotypes::open(&path.full)?, samples, analysed, scope);
        }
        check_size(analysed.len(), 2)?;
        let matrix = KinshipMatrix::read(&path.full, samples)?;
        match analysed.iter().find(|&&sample| matrix.row_of(sample).is_none()) {
            Some(&sample) => Err(absent(&samples[sample])),
            None => Ok(Self::Matrix(matrix)),
        }
    }

    /// From a second set of genotypes, such as an array's beside an imputed region.
    fn of_panel(
        panel: &Genotypes,
        samples: &[Individual],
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
        for_each_block(panel, &|_| true, &mut |group, _, block| {
            let used = block.into_iter().filter(|it| screen(it, &mut MarkerCounts::default()));
            genomic.add(group, used.map(|marker| marker.dosages).collect())
        })?;
        genomic.check_chromosomes()?;
        Ok(Self::Genomic(genomic))
    }

    pub fn origin(&self) -> KinshipOrigin {
        match self {
            Self::Ignored => KinshipOrigin::None,
            Self::Matrix(matrix) => KinshipOrigin::Matrix { has_ids: matrix.has_ids },
            Self::Genomic(genomic) => KinshipOrigin::Markers { markers: genomic.markers() },
        }
    }

    /// Whether testing this chromosome takes anything out of the kinship.
    pub fn depends_on(&self, group: &ChromosomeGroup) -> bool {
        matches!(self, Self::Genomic(genomic) if genomic.markers_on(group) > 0)
    }

    /// The kinship of these samples, where possible without one chromosome's markers.
    pub fn kinship(&self, without: Option<&ChromosomeGroup>, samples: &[usize]) -> Option<Kinship> {
        match self {
            Self::Ignored => None,
            Self::Matrix(matrix) => {
                let rows: Vec<_> = samples.iter().filter_map(|&own| matrix.row_of(own)).collect();
                Some(Kinship::from_fn(&rows, |a, b| matrix.get(a, b)))
            }
            Self::Genomic(genomic) => genomic.kinship(without, samples),
        }
    }
}

fn absent(sample: &Individual) -> Diagnostic {
    Diagnostic::new(format!("`{}` has genotypes and a trait value, but no kinship", sample.id))
        .remedy("compute the kinship for everyone, or remove this individual from the phenotypes")
}
