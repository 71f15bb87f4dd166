use faer::Mat;

use super::*;
use crate::bayes::susie::LdCheck;
use crate::bayes::susie::tests::{
    assert_close, blocks, column, inputs, reference, table, with_all,
};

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
        let missed =
            |at: usize| fit.present().iter().map(|(_, it)| 1.0 - it.shares[at]).product::<f64>();
        assert_close((0..500).map(|at| 1.0 - missed(at)), &column(&variants, "pip"), 1e-5);
        assert_close(fit.bounds, &trace, 1e-9);
        let found =
            with_all(&ld, |ld| fine_map_in_sample(ld.whole, &[(ld.chosen, &scores)])).remove(0);
        assert!(found.converged);
        assert_close([found.check.inconsistency], &[expected["s"].as_f64().unwrap()], 1e-6);
        let sets = expected["credible_sets"].as_array().unwrap();
        assert_eq!(found.signals.len(), sets.len());
        for mut signal in found.signals {
            let set = sets.iter().find(|set| set["effect"] == signal.number).unwrap();
            signal.members.sort_unstable();
            let ids = signal.members.iter().map(|&member| variants.text(member, 0));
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
        let check = with_all(&Correlations::Matrix(ld), |ld| {
            check::check_each(ld, &[(ld.chosen, &scores)])
        })
        .remove(0);
        let residuals = || check.residuals.iter();
        assert_close(residuals().map(|one| one.expected), &column(&expected, "condmean"), 1e-6);
        assert_close(residuals().map(|one| one.variance), &column(&expected, "condvar"), 1e-6);
        for (residual, ratio) in residuals().zip(column(&expected, "logLR")) {
            assert_close([residual.ln_flip_ratio], &[ratio], if ratio > 2.0 { 1e-3 } else { 0.1 });
        }
        assert_eq!(check.flipped, flipped);
    }
}

/// An effect of the first variant, and noise that the LD does not account for.
fn scores(ld: &Mat<f64>, rows: &[usize]) -> Scores {
    let mut random = fastrand::Rng::with_seed(2);
    Scores::new(rows.iter().map(|&row| 6.0 * ld[(row, 0)] + 2.0 * random.f64() - 1.0), 1e4)
}

/// More traits than the band form takes go by the eigendecomposition.
fn by_eigendecomposition(ld: &Mat<f64>, rows: &[usize], scores: &Scores) -> LdCheck {
    let ld = Submatrix { whole: &Correlations::Matrix(ld.clone()), chosen: rows };
    check::check_each(ld, &[(rows, scores); 5]).remove(0)
}

#[track_caller]
fn assert_alike(got: &LdCheck, expected: &LdCheck) {
    let numbers = |check: &LdCheck| -> Vec<f64> {
        let moments = check.residuals.iter().flat_map(|it| [it.expected, it.variance]);
        moments.chain([check.inconsistency]).collect()
    };
    assert_close(numbers(got), &numbers(expected), 1e-5);
}

#[test]
fn the_band_form_agrees_with_the_eigendecomposition() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in [1, 2, 32, 33, 64, 70, 161] {
        let shared = Mat::from_fn(size, 5, |_, _| random.f64() - 0.5);
        let rows = Vec::from_iter(0..size);
        for ld in [blocks(size), blocks(size) + &shared * shared.transpose()] {
            let scores = scores(&ld, &rows);
            let banded = check::by_band(&ld, &[(&rows, &scores)]).unwrap();
            assert_alike(&banded[0], &by_eigendecomposition(&ld, &rows, &scores));
        }
    }
}

#[test]
fn a_singular_matrix_has_no_use_of_the_band_form() {
    let (whole, rows) = (blocks(100), Vec::from_iter(0..100));
    let repeated = Mat::from_fn(100, 100, |a, b| whole[(a % 99, b % 99)]);
    assert!(check::by_band(&repeated, &[(&rows, &scores(&whole, &rows))]).is_none());
}

#[test]
fn traits_that_lack_some_variants_are_checked_as_each_would_be_alone() {
    let mut random = fastrand::Rng::with_seed(1);
    let genotypes = Mat::from_fn(30, 80, |_, _| 0.6 * (random.f64() - 0.5));
    let matrix = genotypes.transpose() * &genotypes;
    let lists: Vec<Vec<usize>> =
        (0..6).map(|list| (0..80).filter(|row| list == 0 || row % 20 != list).collect()).collect();
    let scores: Vec<Scores> = lists.iter().map(|rows| scores(&matrix, rows)).collect();
    let traits: Vec<TraitInLd<'_>> = lists.iter().map(Vec::as_slice).zip(&scores).collect();
    assert_eq!(groups(&traits).len(), 1);
    for ld in [Correlations::Columns(genotypes), Correlations::Matrix(matrix.clone())] {
        for (found, (rows, scores)) in fine_map_in_sample(&ld, &traits).iter().zip(&traits) {
            assert_alike(&found.check, &by_eigendecomposition(&matrix, rows, scores));
        }
    }
}
