//! Tests every variant of the scanned chromosomes against every trait of a cohort.

use std::sync::Arc;

use super::cohort_trait::Test;
use super::genotyped::Cohort;
use super::markers::{ChromosomeGroup, dosages, for_each_block, group_name};
use crate::bayes::cohort::{Heritability, NullModel, impute};
use crate::diagnostic::{Diagnostic, Result};
use crate::numeric::Rotation;
use crate::parallel;
use crate::source::genotypes::Marker;

/// Markers that one task rotates and tests.
const TILE: usize = 192;

/// One kinship and one sample set, and so one decomposition.
struct ScanTask<'a> {
    members: &'a [usize],
    /// `None` for the whole kinship.
    without: Option<ChromosomeGroup>,
    /// In rising order.
    tested: Vec<ChromosomeGroup>,
}

impl ScanTask<'_> {
    fn tests(&self, group: &ChromosomeGroup) -> bool {
        self.tested.binary_search(group).is_ok()
    }
}

/// A task's null models, one for each of its members.
struct NullModels {
    rotation: Option<Rotation>,
    models: Vec<(NullModel, Option<Heritability>)>,
}

impl Cohort {
    pub fn scan(&mut self) -> Result<()> {
        let sets = self.sample_sets();
        let (own, shared): (Vec<ChromosomeGroup>, Vec<ChromosomeGroup>) =
            self.catalogue.keys().cloned().partition(|group| self.relatedness.depends_on(group));
        let mut tasks = Vec::new();
        for group in own {
            for members in &sets {
                tasks.push(ScanTask {
                    members,
                    without: Some(group.clone()),
                    tested: vec![group.clone()],
                });
            }
        }
        for members in &sets {
            tasks.push(ScanTask { members, without: None, tested: shared.clone() });
        }
        tasks.chunks(self.tasks_at_once()).try_for_each(|batch| self.run(batch))
    }

    /// Fits a batch's null models side by side, and then reads the genotypes once for all of them.
    fn run(&mut self, batch: &[ScanTask]) -> Result<()> {
        let fitted = parallel::try_map(batch, |task| self.fit(task))?;
        for (task, fitted) in batch.iter().zip(&fitted) {
            for (&member, (_, fit)) in task.members.iter().zip(&fitted.models) {
                let results = &mut self.members[member].results;
                match (&task.without, *fit) {
                    (Some(group), Some(fit)) => {
                        results.without_chromosome.push((group_name(group), fit))
                    }
                    (Some(_), None) => {}
                    (None, fit) => results.heritability = fit,
                }
            }
        }
        if batch.iter().all(|task| task.tested.is_empty()) {
            return Ok(());
        }
        let wanted = |group: &ChromosomeGroup| batch.iter().any(|task| task.tests(group));
        for_each_block(&self.genotypes, &wanted, &mut |group, start, block| {
            let rows = || block.iter().zip(self.catalogue[group].iter().skip(start));
            let used: Vec<&Marker> =
                rows().filter(|(_, it)| it.is_used).map(|(it, _)| it).collect();
            for (task, fitted) in batch.iter().zip(&fitted).filter(|(task, _)| task.tests(group)) {
                let samples = &self.members[task.members[0]].samples;
                let tiles = parallel::map(used.chunks(TILE), |tile| fitted.test(tile, samples));
                for (place, &member) in task.members.iter().enumerate() {
                    let mut of_used = tiles.iter().flat_map(|tile| &tile[place]).copied();
                    let tests = Arc::make_mut(&mut self.members[member].tests);
                    let tests = tests.entry(group.clone()).or_default();
                    for (_, listed) in rows() {
                        tests.push(if listed.is_used { of_used.next().flatten() } else { None });
                    }
                }
            }
            Ok(())
        })
    }

    fn fit(&self, task: &ScanTask) -> Result<NullModels> {
        let first = &self.members[task.members[0]];
        let kinship = self.relatedness.kinship(task.without.as_ref(), &first.samples);
        let rotation = kinship.map(|kinship| Rotation::new(kinship.0, first.phenotype.absorbed()));
        if rotation.as_ref().is_some_and(|rotation| !is_covariance(rotation)) {
            return Err(Diagnostic::new(
                "the kinship matrix is not a covariance matrix: it is constant, or it has a large negative \
                 eigenvalue",
            )
            .remedy("give a relationship matrix, not distances, or write `model: linear`"));
        }
        let model = |&member: &usize| {
            let phenotype = &self.members[member].phenotype;
            let Some(rotation) = &rotation else { return (NullModel::linear(phenotype), None) };
            let fit = Heritability::fit(phenotype, rotation);
            (NullModel::mixed(phenotype, rotation, fit.lambda), Some(fit))
        };
        Ok(NullModels { models: parallel::map(task.members, model), rotation })
    }
}

/// Whether the kinship has variance, and no negative eigenvalue too large to blame on missing calls.
fn is_covariance(kinship: &Rotation) -> bool {
    kinship.mean_diagonal > 1e-12 && kinship.factor(4.0 / kinship.mean_diagonal, 1.0).is_some()
}

impl NullModels {
    /// For each member, each marker's test.
    fn test(&self, markers: &[&Marker], samples: &[usize]) -> Vec<Vec<Option<Test>>> {
        let mut x = dosages(markers, samples);
        let imputed: Vec<_> = (0..markers.len()).map(|j| impute(x.col_as_slice_mut(j))).collect();
        if let Some(rotation) = &self.rotation {
            rotation.apply(&mut x);
        }
        let test_all = |(model, _): &(NullModel, _)| {
            let test = |(association, &(mean, missing_calls)): (Option<_>, &(f64, usize))| {
                Some(Test { association: association?, frequency: mean / 2.0, missing_calls })
            };
            model.test(&x).into_iter().zip(&imputed).map(test).collect()
        };
        self.models.iter().map(test_all).collect()
    }
}
