//! The regressions against scikit-learn and R, and the check's conclusions on simulated loci.

use super::bayesian::CoefficientPosterior;
use super::penalised::Penalised;
use super::*;
use crate::bayes::cohort::tests::reference::{ReferenceTable, is_close, path};
use crate::bayes::cohort::tests::{phenotype, read_markers};
use crate::numeric::column;

struct ReferenceFit {
    /// `intercept` and then the markers.
    terms: Vec<String>,
    design: Design,
    phenotype: Phenotype,
    summary: serde_json::Value,
}

const LEAD: usize = 9;

fn reference() -> ReferenceFit {
    let table = ReferenceTable::read("regression/design.tsv");
    let (y, markers) = (table.numbers("CD8"), &table.names()[2..]);
    let x: Vec<Vec<f64>> = markers.iter().map(|name| table.numbers(name)).collect();
    let x = Mat::from_fn(y.len(), x.len(), |i, j| x[j][i]);
    let summary = std::fs::read(path("regression/expected/summary.json")).unwrap();
    ReferenceFit {
        terms: [&["intercept".to_owned()], markers].concat(),
        design: Design::new(column(&vec![1.0; y.len()]), x.as_ref(), column(&y)),
        phenotype: Phenotype::new(&y, &[]).unwrap(),
        summary: serde_json::from_slice(&summary).unwrap(),
    }
}

fn expected(name: &str) -> ReferenceTable {
    ReferenceTable::read(&format!("regression/expected/{name}.tsv"))
}

impl ReferenceFit {
    #[track_caller]
    fn expect(&self, pointer: &str, got: f64) {
        let expected = self.summary.pointer(pointer).unwrap().as_f64().unwrap();
        assert!(is_close(got, expected, 1e-8), "{pointer} is {got}, not {expected}");
    }

    fn posterior(&self, design: &Design) -> CoefficientPosterior {
        CoefficientPosterior::new(design, [1.0, 0.15 * self.phenotype.sd], 0.8)
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn least_squares_match() {
    let data = reference();
    let fit = data.design.least_squares();
    for (j, row) in expected("least_squares").rows().enumerate() {
        row.expect("estimate", fit.estimates[j], 1e-8);
        row.expect("se", fit.standard_errors[j].unwrap(), 1e-8);
    }
    data.expect("/least_squares/rss", fit.rss);
    data.expect("/least_squares/ml_variance", fit.rss / 1410.0);
    data.expect("/least_squares/max_loglik", fit.ln_likelihood);

    let ((mice, phenotype), mut markers) = (phenotype("CD8", "none"), read_markers("mouse"));
    let locus: crate::Region = "17:30-40Mb".parse().unwrap();
    markers.retain(|own| own.variant.site().is_some_and(|(on, at)| locus.contains(on, at)));
    let x = Mat::from_fn(mice.len(), markers.len(), |i, j| markers[j].dosages.get(mice[i]));
    let (intercept, y) = phenotype.columns().split_at_col(1);
    let fit = Design::new(intercept, x.as_ref(), y).least_squares();
    data.expect("/least_squares_all_41_markers/rank", fit.rank as f64);
    data.expect("/least_squares_all_41_markers/rss", fit.rss);
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn ridge_and_lasso_paths_match() {
    let data = reference();
    let adjusted = data.design.adjust_all_rows();
    let penalised = Penalised::new(&adjusted.fitted);
    data.expect("/lasso_lambda_max", penalised.emptying_penalty());
    let (ridge, lasso) = (expected("ridge_path"), expected("lasso_path"));
    for (table, path, power) in [
        (&ridge, penalised.ridge_path(&ridge.numbers("lambda")), 2.0),
        (&lasso, penalised.lasso_path(&lasso.numbers("lambda")), 1.0),
    ] {
        for (row, slopes) in table.rows().zip(path) {
            let fit = [adjusted.fixed_effects(&slopes), slopes].concat();
            for (term, got) in data.terms.iter().zip(&fit) {
                row.expect(term, *got, 1e-7);
            }
            let rss: f64 = data.design.residuals(&fit).iter().map(|left| left * left).sum();
            let size: f64 = fit[1..].iter().map(|slope| slope.abs().powf(power) / power).sum();
            row.expect("objective", rss / 2820.0 + row.number("lambda") * size, 1e-8);
            row.expect("nonzero", fit[1..].iter().filter(|own| **own != 0.0).count() as f64, 0.0);
        }
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn posterior_and_predictions_match() {
    let data = reference();
    let posterior = data.posterior(&data.design);
    data.expect("/log_evidence", posterior.ln_evidence);
    for (a, row) in expected("posterior").rows().enumerate() {
        row.expect("mean", posterior.mean(a), 1e-8);
        for (b, term) in data.terms.iter().enumerate() {
            row.expect(term, posterior.covariance(a, b), 1e-8);
        }
    }
    let new_mice = ReferenceTable::read("regression/new_mice.tsv");
    for (mouse, row) in new_mice.rows().zip(expected("predictive").rows()) {
        let counts = data.terms[1..].iter().map(|term| mouse.number(term));
        let (mean, variance) =
            posterior.predict(&[1.0].into_iter().chain(counts).collect::<Vec<_>>());
        row.expect("mean", mean, 1e-8);
        row.expect("variance", variance, 1e-8);
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn bases_and_cross_validation_match() {
    let data = reference();
    let labels = ReferenceTable::read("regression/folds.tsv");
    let folds = Folds::new(&labels.rows().map(|row| Some(row.text("fold"))).collect::<Vec<_>>());
    let columns = &data.design.columns;
    let dosages = columns.get(.., data.design.terms());
    let locus = LocusGenotypes {
        phenotype: &data.phenotype,
        dosages,
        lead: LEAD,
        effect_sd: 0.15,
        folds: &folds,
    };
    let (check, _) = ModelCheck::new(&locus, &Whitener::NONE);

    let raw = Mat::from_fn(1410, 4, |i, j| bases::features(dosages[(i, LEAD)])[j]);
    let raw = Design::new(columns.get(.., ..1), raw.as_ref(), columns.get(.., 18..));
    for (row, fit) in expected("bases").rows().zip(&check.bases) {
        row.expect("rank", fit.rank as f64, 0.0);
        row.expect("rss", fit.rss, 1e-8);
        row.expect("max_loglik", fit.ln_likelihood, 1e-8);
        row.expect("lnbf", fit.ln_bayes_factor, 1e-8);
        let evidence = data.posterior(&raw.with_terms(fit.basis.terms())).ln_evidence;
        row.expect("log_evidence", evidence, 1e-8);
    }
    let cross_validation = &check.cross_validation;
    let steps = cross_validation.ridge.steps.iter().chain(&cross_validation.lasso.steps);
    let errors: Vec<_> = (check.bases.iter().map(|fit| &fit.held_out))
        .chain([&cross_validation.least_squares])
        .chain(steps.map(|step| &step.held_out))
        .collect();
    assert_eq!(errors.len(), 33);
    for (row, error) in expected("cross_validation").rows().zip(errors) {
        row.expect("mse_mean", error.mean, 1e-8);
        for (fold, got) in (1..).zip(&error.by_fold) {
            row.expect(&format!("mse_fold{fold}"), *got, 1e-8);
        }
    }
    assert_eq!(
        (cross_validation.ridge.best().penalty, cross_validation.lasso.best().penalty),
        (0.003, 0.0003)
    );
    assert!(check.suggests_dominance());
}

/// Checks 600 unrelated individuals at 300 independent variants, with noise of SD 1.
fn simulate(seed: u64, effect: impl Fn(&[f64]) -> f64) -> ModelCheck {
    let mut rng = fastrand::Rng::with_seed(seed);
    let dosages = Mat::from_fn(600, 300, |_, _| f64::from(rng.u8(..2) + rng.u8(..2)));
    let mut phenotype = |i| {
        let noise = (0..12).map(|_| rng.f64()).sum::<f64>() - 6.0;
        50.0 + noise + effect(&[0, 1, 2].map(|j| dosages[(i, j)]))
    };
    let phenotype = Phenotype::new(&(0..600).map(&mut phenotype).collect::<Vec<_>>(), &[]).unwrap();
    let (dosages, folds) = (dosages.as_ref(), &Folds::new(&[None; 600]));
    let data = LocusGenotypes { phenotype: &phenotype, dosages, lead: 0, effect_sd: 0.15, folds };
    ModelCheck::new(&data, &Whitener::NONE).0
}

#[test]
fn the_check_tells_the_models_apart() {
    let results = |check: ModelCheck| {
        [check.has_signal(), check.suggests_dominance(), check.suggests_several_variants()]
    };
    for seed in 0..3 {
        assert_eq!(results(simulate(seed, |_| 0.0)), [false, false, false]);
        assert_eq!(results(simulate(seed, |x| 0.6 * x[0])), [true, false, false]);
        assert_eq!(results(simulate(seed, |x| 1.5 * x[0].min(1.0))), [true, true, false]);
        assert_eq!(results(simulate(seed, |x| 0.6 * (x[0] + x[1] - x[2]))), [true, false, true]);
    }
}

#[test]
fn shares_and_intervals_recover_the_truth() {
    // Each of two variants has variance 0.5, beside noise of variance 1.
    let check = simulate(1, |x| x[0] + x[1]);
    assert!((check.lead_share - 0.25).abs() < 0.07, "{}", check.lead_share);
    assert!((check.locus_share.value - 0.5).abs() < 2.5 * check.locus_share.se.unwrap());
    assert!((check.prediction.coverage - 0.95).abs() < 0.025);
    assert!((check.prediction.genotypes[1].additive_mean - 52.0).abs() < 0.2);
}
