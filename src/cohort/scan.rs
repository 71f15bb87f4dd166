//! Tests every variant of the scanned chromosomes against every trait of a cohort.

use std::sync::Arc;

use rayon::prelude::*;

use super::genotyped::{Cohort, Test};
use super::markers::{ChromosomeGroup, dosages, for_each_block, group_name, used};
use crate::bayes::cohort::{Heritability, NullModel, Rotation, impute};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::genotypes::Marker;

/// Markers that one task rotates and tests.
const TILE: usize = 192;

/// One kinship and one sample set, and so one decomposition.
struct ScanTask<'a> {
    members: &'a [usize],
    /// `None` for the whole kinship.
    without: Option<ChromosomeGroup>,
    tested: Vec<ChromosomeGroup>,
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
        let kinships = own.into_iter().map(|group| (Some(group.clone()), vec![group]));
        let tasks: Vec<ScanTask> = (kinships.chain([(None, shared)]))
            .flat_map(|(without, tested)| {
                sets.iter().map(move |members| ScanTask {
                    members,
                    without: without.clone(),
                    tested: tested.clone(),
                })
            })
            .collect();
        tasks.chunks(self.tasks_at_once()).try_for_each(|batch| self.run(batch))
    }

    /// Fits a batch's null models side by side, and then reads the genotypes once for all of them.
    fn run(&mut self, batch: &[ScanTask]) -> Result<()> {
        let fitted: Vec<_> = batch.par_iter().with_max_len(1).map(|task| self.fit(task)).collect();
        let fitted = fitted.into_iter().collect::<Result<Vec<_>>>()?;
        for (task, fitted) in batch.iter().zip(&fitted) {
            for (&member, (_, fit)) in task.members.iter().zip(&fitted.models) {
                let results = &mut self.members[member].results;
                match &task.without {
                    Some(group) => {
                        results.without_chromosome.extend(fit.map(|fit| (group_name(group), fit)))
                    }
                    None => results.heritability = *fit,
                }
            }
        }
        if batch.iter().all(|task| task.tested.is_empty()) {
            return Ok(());
        }
        let tests =
            |task: &ScanTask, group: &ChromosomeGroup| task.tested.binary_search(group).is_ok();
        let wanted = |group: &ChromosomeGroup| batch.iter().any(|task| tests(task, group));
        for_each_block(&self.genotypes, wanted, |group, start, block| {
            let flags =
                self.catalogue[group].iter().skip(start).take(block.len()).map(|own| own.is_used);
            let used = used(&block, flags.clone());
            for (task, fitted) in batch.iter().zip(&fitted).filter(|(task, _)| tests(task, group)) {
                let samples = &self.members[task.members[0]].samples;
                let tiles: Vec<_> =
                    used.par_chunks(TILE).map(|own| fitted.test(own, samples)).collect();
                for (place, &member) in task.members.iter().enumerate() {
                    let mut results = tiles.iter().flat_map(|tile| &tile[place]).copied();
                    let results =
                        flags.clone().map(|is_used| is_used.then(|| results.next()?).flatten());
                    Arc::make_mut(&mut self.members[member].tests)
                        .entry(group.clone())
                        .or_default()
                        .extend(results);
                }
            }
            Ok(())
        })
    }

    fn fit(&self, task: &ScanTask) -> Result<NullModels> {
        let first = &self.members[task.members[0]];
        let kinship = self.relatedness.kinship(task.without.as_ref(), &first.samples);
        let rotation = kinship.map(|kinship| Rotation::new(kinship, first.phenotype.absorbed()));
        if rotation.as_ref().is_some_and(|rotation| !rotation.is_covariance()) {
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
        Ok(NullModels { models: task.members.par_iter().map(model).collect(), rotation })
    }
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
