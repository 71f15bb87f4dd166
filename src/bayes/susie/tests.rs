use std::path::PathBuf;

use faer::Mat;

use super::covariance::Covariance;
use super::*;
use crate::source::text::SmallTable;

fn reference(name: &str) -> PathBuf {
    PathBuf::from(std::env::var("COLOC_REPORT_TEST_DATA").unwrap()).join("models/susie").join(name)
}

fn table(name: &str) -> SmallTable {
    SmallTable::with_header(&reference(name).into(), |name| name == "variant_id").unwrap()
}

fn column(table: &SmallTable, name: &str) -> Vec<f64> {
    let index = table.names.iter().position(|own| own == name).unwrap();
    table.rows.iter().map(|row| row.fields[index].parse().unwrap()).collect()
}

fn inputs(name: &str) -> (Mat<f64>, Scores) {
    let file = if name.starts_with('D') { "D3_D4.ld.tsv.gz" } else { "N3.ld.tsv.gz" };
    let rows = SmallTable::without_header(&reference(file).into(), 500).unwrap().rows;
    let ld = Mat::from_fn(500, 500, |row, column| rows[row + 1].fields[column].parse().unwrap());
    let data = table(&format!("{name}.tsv"));
    let z = column(&data, "beta").into_iter().zip(column(&data, "se")).map(|(beta, se)| beta / se);
    (ld, Scores::new(z, column(&data, "n")[0]))
}

#[track_caller]
fn assert_close(got: impl IntoIterator<Item = f64>, expected: &[f64], tolerance: f64) {
    let got: Vec<f64> = got.into_iter().collect();
    assert_eq!(got.len(), expected.len());
    for (index, (got, expected)) in got.iter().zip(expected).enumerate() {
        let allowed = tolerance * expected.abs().max(1.0);
        assert!((got - expected).abs() <= allowed, "at {index}, {got} is not {expected}");
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn fits_are_those_of_susier() {
    let fits = std::fs::read(reference("expected/fits.json")).unwrap();
    let fits: serde_json::Value = serde_json::from_slice(&fits).unwrap();
    for name in ["D3", "D4", "N3_trait1", "N3_trait2"] {
        let (ld, scores) = inputs(name);
        let (expected, variants) = (&fits[name], table(&format!("expected/{name}.variants.tsv")));
        let trace: Vec<f64> = serde_json::from_value(expected["elbo_trace"].clone()).unwrap();
        let fit = Fit::new(&ld, &scores);
        let missed = |at: usize| fit.present().map(|(_, it)| 1.0 - it.shares[at]).product::<f64>();
        assert_close((0..500).map(|at| 1.0 - missed(at)), &column(&variants, "pip"), 1e-5);
        assert_close(fit.bounds, &trace, 1e-9);
        let found = fine_map(&ld, &[scores]).remove(0);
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
        let check = LdCheck::of_each(&ld, &[scores]).remove(0);
        let residuals = || check.residuals.iter();
        assert_close(residuals().map(|one| one.expected), &column(&expected, "condmean"), 1e-6);
        assert_close(residuals().map(|one| one.variance), &column(&expected, "condvar"), 1e-6);
        for (residual, ratio) in residuals().zip(column(&expected, "logLR")) {
            assert_close([residual.ln_flip_ratio], &[ratio], if ratio > 2.0 { 1e-3 } else { 0.1 });
        }
        assert_eq!(check.flipped().collect::<Vec<_>>(), flipped);
    }
}

/// Blocks of 50 variants in which r falls with distance, with exact zeros between them.
fn blocks(size: usize) -> Mat<f64> {
    let r = |a: usize, b: usize| (-0.9_f64).powi(a.abs_diff(b) as i32);
    Mat::from_fn(size, size, |a, b| if a / 50 == b / 50 { r(a, b) } else { 0.0 })
}

#[test]
fn the_band_form_agrees_with_the_eigendecomposition() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in [1, 2, 32, 33, 64, 70, 161, 300] {
        let shared = Mat::from_fn(size, 5, |_, _| random.f64() - 0.5);
        for ld in [blocks(size), blocks(size) + &shared * shared.transpose()] {
            let z = Mat::from_fn(size, 1, |row, _| 6.0 * ld[(row, 0)] + 2.0 * random.f64() - 1.0);
            let routes = [Covariance::banded(&ld, &z).unwrap(), Covariance::spectral(&ld, &z)];
            assert_close([routes[0].deviance(0, 0.1)], &[routes[1].deviance(0, 0.1)], 1e-11);
            let [fast, exact] = routes.map(|route| route.precision(0, 0.1));
            assert_close(fast.diagonal, &exact.diagonal, 1e-10);
            assert_close(fast.times_z, &exact.times_z, 1e-10);
        }
    }
}

#[test]
fn a_singular_matrix_takes_the_eigendecomposition() {
    let (whole, z) = (blocks(100), Mat::zeros(100, 1));
    let repeated = Mat::from_fn(100, 100, |a, b| whole[(a % 99, b % 99)]);
    assert!(Covariance::banded(&repeated, &z).is_none());
}

#[test]
fn two_effects_are_found_and_no_effect_is_not() {
    let ld = blocks(150);
    let two = (0..150).map(|row| 9.0 * ld[(row, 20)] - 7.0 * ld[(row, 120)]);
    let found = fine_map(&ld, &[Scores::new(two, 1e4), Scores::new([0.0; 150], 1e4)]);
    let leads: Vec<usize> = found[0].signals.iter().map(|signal| signal.members[0]).collect();
    assert_eq!(leads, [20, 120]);
    assert!(found[1].converged && found[1].signals.is_empty());
}

#[test]
fn a_fit_that_runs_away_has_not_converged() {
    let impossible = Mat::from_fn(3, 3, |a, b| if a == b { 1.0 } else { -0.95 });
    assert!(!fine_map(&impossible, &[Scores::new([8.0; 3], 1e4)])[0].converged);
}
