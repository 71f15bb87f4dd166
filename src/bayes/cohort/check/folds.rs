//! Cross-validation that keeps relatives together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::design::Design;
use crate::numeric::mean;

const FOLDS: usize = 5;

/// Which individuals are held out together.
#[derive(Clone, Debug)]
pub struct Folds {
    /// Each fold's families, and each family's members.
    folds: Vec<Vec<Vec<usize>>>,
}

impl Folds {
    /// Assigns the families, the largest first, each to the smallest fold. An individual with no
    /// label is a family alone, as is everyone when all have the same label.
    pub fn new(labels: &[Option<&str>]) -> Self {
        let (mut by_label, mut alone) = (BTreeMap::<&str, Vec<usize>>::new(), Vec::new());
        for (individual, label) in labels.iter().enumerate() {
            match label {
                Some(label) => by_label.entry(label).or_default().push(individual),
                None => alone.push(vec![individual]),
            }
        }
        let mut families: Vec<Vec<usize>> = by_label.into_values().chain(alone).collect();
        if families.len() == 1 {
            families = (0..labels.len()).map(|individual| vec![individual]).collect();
        }
        families.sort_by_key(|family| Reverse(family.len()));
        let mut folds = vec![(0, Vec::new()); FOLDS.min(families.len())];
        for family in families {
            if let Some((size, fold)) = folds.iter_mut().min_by_key(|(size, _)| *size) {
                *size += family.len();
                fold.push(family);
            }
        }
        Self { folds: folds.into_iter().map(|(_, fold)| fold).collect() }
    }

    pub fn count(&self) -> usize {
        self.folds.len()
    }

    pub fn families(&self) -> usize {
        self.folds.iter().map(Vec::len).sum()
    }

    /// The held-out squared errors of several models. `fit` sees the training rows alone, with the
    /// fixed effects regressed out, and gives each model's slopes.
    pub(in crate::bayes::cohort) fn validate(
        &self,
        design: &Design,
        fit: &dyn Fn(&Design) -> Vec<Vec<f64>>,
    ) -> Vec<Losses> {
        let mut models: Vec<Losses> = Vec::new();
        for held_out in 0..self.count() {
            let others = (0..self.count()).filter(|&fold| fold != held_out);
            let training: Vec<usize> = others.flat_map(|fold| self.folds[fold].concat()).collect();
            let adjusted = design.adjust(&training, &self.folds[held_out].concat());
            let (fits, test) = (fit(&adjusted.fitted), &adjusted.held_out);
            models.resize(fits.len(), Losses::default());
            for (losses, coefficients) in models.iter_mut().zip(&fits) {
                let mut squares = test.residuals(coefficients).into_iter().map(|left| left * left);
                let family = |members: &Vec<usize>| FamilyLoss {
                    size: members.len() as f64,
                    squares: squares.by_ref().take(members.len()).sum(),
                };
                losses.0.push(self.folds[held_out].iter().map(family).collect());
            }
        }
        models
    }
}

/// One model's held-out errors, for each fold and each of its families.
#[derive(Clone, Default)]
pub struct Losses(Vec<Vec<FamilyLoss>>);

#[derive(Clone, Copy)]
struct FamilyLoss {
    size: f64,
    squares: f64,
}

impl FamilyLoss {
    fn total(families: &[Self]) -> Self {
        let size = families.iter().map(|family| family.size).sum();
        Self { size, squares: families.iter().map(|family| family.squares).sum() }
    }
}

impl Losses {
    pub fn summary(&self) -> HeldOutError {
        let totals = self.0.iter().map(|fold| FamilyLoss::total(fold));
        let by_fold: Vec<f64> = totals.map(|total| total.squares / total.size).collect();
        HeldOutError { mean: mean(&by_fold), by_fold }
    }

    /// By how many standard errors this model predicts better, taking families as the units.
    pub fn advantage_over(&self, other: &Self) -> f64 {
        let mut gains = other.0.concat();
        for (gain, own) in gains.iter_mut().zip(self.0.iter().flatten()) {
            gain.squares -= own.squares;
        }
        let (total, count) = (FamilyLoss::total(&gains), gains.len() as f64);
        let deviation =
            |gain: &FamilyLoss| (gain.squares - total.squares * gain.size / total.size).powi(2);
        let variance = gains.iter().map(deviation).sum::<f64>() * count / (count - 1.0);
        if variance > 0.0 { total.squares / variance.sqrt() } else { 0.0 }
    }
}

/// The mean squared error in each held-out fold, and the mean of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldOutError {
    pub mean: f64,
    pub by_fold: Vec<f64>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_family_is_divided() {
        let names: Vec<String> = (0..60).map(|i| (i * i % 17).to_string()).collect();
        let folds = Folds::new(&names.iter().map(|name| Some(&**name)).collect::<Vec<_>>());
        assert_eq!((folds.count(), folds.folds.concat().concat().len()), (5, 60));
        for name in &names {
            let holds = |fold: &&Vec<Vec<usize>>| fold.concat().iter().any(|&i| names[i] == *name);
            assert_eq!(folds.folds.iter().filter(holds).count(), 1);
        }
    }

    #[test]
    fn one_label_for_everyone_is_no_label() {
        assert_eq!(Folds::new(&[Some("0"); 20]).families(), 20);
    }
}
