//! The best single variant against ridge and lasso on many, in held-out families.

use faer::MatRef;
use serde::{Deserialize, Serialize};

use super::design::{Design, LeastSquares};
use super::folds::{Folds, HeldOutError, Losses};
use super::penalised::Penalised;
use crate::numeric::{dot, falling_order};

const RIDGE_PENALTIES: [f64; 13] =
    [100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003, 0.0001];
/// In standard deviations of the trait. The ridge's do not depend on its units.
const LASSO_PENALTIES: [f64; 13] =
    [0.5, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.003, 0.002, 0.001, 0.0003, 0.0001];
/// A variant this well tagged by a stronger one is left out.
const PRUNED_R2: f64 = 0.9;
const MOST_CANDIDATES: usize = 100;

/// Held-out errors of the models of a locus with no, one and many variants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrossValidation {
    /// The variants behind the paths' coefficients, as places in the locus, the strongest first.
    pub candidates: Vec<usize>,
    pub null: HeldOutError,
    pub single_variant: HeldOutError,
    pub least_squares: HeldOutError,
    /// Of all the candidates together.
    pub joint_fit: LeastSquares,
    pub ridge: PenaltyPath,
    pub lasso: PenaltyPath,
    pub lasso_emptying_penalty: f64,
    /// Of the better of ridge and lasso over both one variant and none, in standard errors.
    pub advantage: f64,
}

/// A penalised regression from its heaviest penalty to its lightest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PenaltyPath {
    pub steps: Vec<PathStep>,
    /// The step with the least held-out error.
    pub chosen: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathStep {
    pub penalty: f64,
    /// Of the candidates, fitted to everyone.
    pub coefficients: Vec<f64>,
    pub held_out: HeldOutError,
}

impl PenaltyPath {
    fn new(penalties: &[f64], fits: Vec<Vec<f64>>, losses: &[Losses]) -> Self {
        let step = |((&penalty, fit), losses): ((&f64, Vec<f64>), &Losses)| PathStep {
            penalty,
            coefficients: fit,
            held_out: losses.summary(),
        };
        let steps: Vec<PathStep> = penalties.iter().zip(fits).zip(losses).map(step).collect();
        let error = |step: usize| steps[step].held_out.mean;
        let chosen = (0..steps.len()).min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(0);
        Self { steps, chosen }
    }

    pub fn best(&self) -> &PathStep {
        &self.steps[self.chosen]
    }
}

impl CrossValidation {
    /// `design` has a term for each column of the centred `dosages`, and `adjusted` is `design`
    /// with the fixed effects regressed out.
    pub(super) fn new(
        design: &Design,
        adjusted: &Design,
        dosages: MatRef<f64>,
        trait_sd: f64,
        folds: &Folds,
    ) -> Self {
        // Two digits of the SD keep the penalties readable.
        let unit = format!("{trait_sd:.1e}").parse().unwrap_or(trait_sd);
        let lasso_penalties = LASSO_PENALTIES.map(|penalty| penalty * unit);
        // Variants are chosen inside each fold: chosen on everyone, noise would seem to predict.
        let losses = folds.validate(design, &|training| {
            let candidates = candidates(training, dosages);
            let reduced = training.with_terms(&candidates);
            let penalised = Penalised::new(&reduced);
            let sizes = [0, candidates.len().min(1), candidates.len()];
            let plain = sizes.map(|size| training.with_terms(&candidates[..size]).least_squares());
            let fits = (plain.into_iter().map(|fit| fit.estimates))
                .chain(penalised.ridge_path(&RIDGE_PENALTIES))
                .chain(penalised.lasso_path(&lasso_penalties));
            fits.map(|fit| training.among_all_terms(&candidates, &fit)).collect()
        });
        let (plain, paths) = losses.split_at(3);
        let (ridge_losses, lasso_losses) = paths.split_at(RIDGE_PENALTIES.len());

        let candidates = candidates(adjusted, dosages);
        let reduced = adjusted.with_terms(&candidates);
        let penalised = Penalised::new(&reduced);
        let ridge_fits = penalised.ridge_path(&RIDGE_PENALTIES);
        let ridge = PenaltyPath::new(&RIDGE_PENALTIES, ridge_fits, ridge_losses);
        let lasso_fits = penalised.lasso_path(&lasso_penalties);
        let lasso = PenaltyPath::new(&lasso_penalties, lasso_fits, lasso_losses);
        let best = if ridge.best().held_out.mean < lasso.best().held_out.mean {
            &ridge_losses[ridge.chosen]
        } else {
            &lasso_losses[lasso.chosen]
        };
        Self {
            null: plain[0].summary(),
            single_variant: plain[1].summary(),
            least_squares: plain[2].summary(),
            // A weak locus's best variant can predict worse than none, and is then easy to beat.
            advantage: best.advantage_over(&plain[1]).min(best.advantage_over(&plain[0])),
            lasso_emptying_penalty: penalised.emptying_penalty(),
            candidates,
            joint_fit: reduced.least_squares(),
            ridge,
            lasso,
        }
    }
}

/// The terms that fit best on their own, passing over near copies of better ones. The fixed effects
/// have been regressed out of `design`.
fn candidates(design: &Design, dosages: MatRef<f64>) -> Vec<usize> {
    let y = design.columns.col_as_slice(design.response());
    let explained = |term: usize| {
        let x = design.columns.col_as_slice(term);
        let xx = dot(x, x);
        if xx > 0.0 { dot(x, y).powi(2) / xx } else { f64::NEG_INFINITY }
    };
    let explained: Vec<f64> = design.terms().map(explained).collect();
    let ranked = falling_order(&explained).into_iter().filter(|&term| explained[term] >= 0.0);

    let product = |a, b| dosages.col(a).transpose() * dosages.col(b);
    let mut chosen: Vec<(usize, f64)> = Vec::new();
    for term in ranked {
        let squares = product(term, term);
        if chosen.iter().all(|&(k, own)| product(term, k).powi(2) < PRUNED_R2 * squares * own) {
            chosen.push((term, squares));
        }
        if chosen.len() >= MOST_CANDIDATES.min(design.rows() / 2) {
            break;
        }
    }
    chosen.into_iter().map(|(term, _)| term).collect()
}
