use faer::Mat;

use super::covariance::Covariance;
use super::*;
use crate::bayes::susie::tests::{
    assert_close, blocks, column, inputs, reference, table, with_all,
};
use crate::numeric::Correlations;

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn fits_are_those_of_susier() {
    let fits = std::fs::read(reference("expected/fits.json")).unwrap();
    let fits: serde_json::Value = serde_json::from_slice(&fits).unwrap();
    for name in ["D3", "D4", "N3_trait1", "N3_trait2"] {
        let (ld, scores) = inputs(name);
        let (expected, variants) = (&fits[name], table(&format!("expected/{name}.variants.tsv")));
        let trace: Vec<f64> = serde_json::from_value(expected["elbo_trace"].clone()).unwrap();
        let ld = Correlations::Matrix(ld);
        let fit = with_all(&ld, |ld| ExactFit::new(ld, &scores));
        let missed = |at: usize| fit.present().map(|(_, it)| 1.0 - it.shares[at]).product::<f64>();
        assert_close((0..500).map(|at| 1.0 - missed(at)), &column(&variants, "pip"), 1e-5);
        assert_close(fit.bounds, &trace, 1e-9);
        let found = with_all(&ld, |ld| fine_map_in_sample(ld, &[scores])).remove(0);
        assert!(found.converged);
        assert_close([found.check.inconsistency], &[expected["s"].as_f64().unwrap()], 1e-6);
        let sets = expected["credible_sets"].as_array().unwrap();
        assert_eq!(found.signals.len(), sets.len());
        for mut signal in found.signals {
            let set = sets.iter().find(|set| set["effect"] == signal.number).unwrap();
            signal.members.sort_unstable();
            let ids = signal.members.iter().map(|&member| &*variants.rows[member].fields[0]);
            assert_eq!(set["variants"], serde_json::json!(ids.collect::<Vec<_>>()));
            assert_close([signal.purity], &[set["min_abs_corr"].as_f64().unwrap()], 1e-8);
            let lbf = column(&variants, &format!("lbf_L{}", signal.number));
            assert_close(signal.ln_bayes_factors, &lbf, 1e-5);
        }
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn residuals_are_those_of_kriging_rss() {
    for (name, flipped) in [("D3", vec![]), ("D3_flipped", vec![82])] {
        let (ld, scores) = inputs(name);
        let expected = table(&format!("expected/{name}.kriging.tsv"));
        let check =
            with_all(&Correlations::Matrix(ld), |ld| check::check_each(ld, &[scores])).remove(0);
        let residuals = || check.residuals.iter();
        assert_close(residuals().map(|one| one.expected), &column(&expected, "condmean"), 1e-6);
        assert_close(residuals().map(|one| one.variance), &column(&expected, "condvar"), 1e-6);
        for (residual, ratio) in residuals().zip(column(&expected, "logLR")) {
            assert_close([residual.ln_flip_ratio], &[ratio], if ratio > 2.0 { 1e-3 } else { 0.1 });
        }
        assert_eq!(check.flipped, flipped);
    }
}

/// Whichever route `ld` takes must give what the eigendecomposition of `matrix` gives.
fn assert_as_spectral(ld: &Correlations, matrix: &Mat<f64>, is_banded: bool) {
    let mut random = fastrand::Rng::with_seed(2);
    let z =
        Mat::from_fn(matrix.nrows(), 1, |row, _| 6.0 * matrix[(row, 0)] + 2.0 * random.f64() - 1.0);
    with_all(ld, |ld| {
        let routes = [Covariance::new(ld, &z), Covariance::spectral(matrix, &z)];
        assert_eq!(matches!(routes[0], Covariance::Banded { .. }), is_banded);
        assert_close([routes[0].deviance(0, 0.1)], &[routes[1].deviance(0, 0.1)], 1e-10);
        let [fast, exact] = routes.map(|route| route.precision(0, 0.1));
        assert_close(fast.diagonal, &exact.diagonal, 1e-10);
        assert_close(fast.times_z, &exact.times_z, 1e-10);
    });
}

#[test]
fn the_band_form_agrees_with_the_eigendecomposition() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in [1, 2, 32, 33, 64, 70, 161, 300] {
        let shared = Mat::from_fn(size, 5, |_, _| random.f64() - 0.5);
        for ld in [blocks(size), blocks(size) + &shared * shared.transpose()] {
            assert_as_spectral(&Correlations::Matrix(ld.clone()), &ld, true);
        }
    }
}

#[test]
fn a_singular_matrix_takes_the_eigendecomposition() {
    let whole = blocks(100);
    let repeated = Mat::from_fn(100, 100, |a, b| whole[(a % 99, b % 99)]);
    assert_as_spectral(&Correlations::Matrix(repeated.clone()), &repeated, false);
}

#[test]
fn the_genotypes_of_few_people_give_what_their_matrix_gives() {
    let mut random = fastrand::Rng::with_seed(1);
    let genotypes = Mat::from_fn(30, 80, |_, _| 0.6 * (random.f64() - 0.5));
    let matrix = genotypes.transpose() * &genotypes;
    assert_as_spectral(&Correlations::Columns(genotypes), &matrix, false);
}
