use std::path::PathBuf;

use faer::Mat;

use super::*;
use crate::numeric::{Correlations, Submatrix};
use crate::source::read_whole;
use crate::text::WholeTable;

pub(super) fn reference(name: &str) -> PathBuf {
    PathBuf::from(std::env::var("COLOC_REPORT_TEST_DATA").unwrap()).join("models/susie").join(name)
}

pub(super) fn table(name: &str) -> WholeTable {
    read_whole(&reference(name).into(), None, &|name| name == "variant_id").unwrap()
}

pub(super) fn column(table: &WholeTable, name: &str) -> Vec<f64> {
    table.column(table.place_of(name).unwrap()).map(|it| it.unwrap().parse().unwrap()).collect()
}

pub(super) fn inputs(name: &str) -> (Mat<f64>, Scores) {
    let file = if name.starts_with('D') { "D3_D4.ld.tsv.gz" } else { "N3.ld.tsv.gz" };
    let rows = WholeTable::without_header(&reference(file).into(), 500).unwrap();
    let ld = Mat::from_fn(500, 500, |row, column| rows.text(row + 1, column).parse().unwrap());
    let data = table(&format!("{name}.tsv"));
    let z = column(&data, "beta").into_iter().zip(column(&data, "se")).map(|(beta, se)| beta / se);
    (ld, Scores::new(z, column(&data, "n")[0]))
}

#[track_caller]
pub(super) fn assert_close(got: impl IntoIterator<Item = f64>, expected: &[f64], tolerance: f64) {
    let got: Vec<f64> = got.into_iter().collect();
    assert_eq!(got.len(), expected.len());
    for (index, (got, expected)) in got.iter().zip(expected).enumerate() {
        let allowed = tolerance * expected.abs().max(1.0);
        assert!((got - expected).abs() <= allowed, "at {index}, {got} is not {expected}");
    }
}

/// Blocks of 50 variants in which r falls with distance, with exact zeros between them.
pub(super) fn blocks(size: usize) -> Mat<f64> {
    let r = |a: usize, b: usize| (-0.9_f64).powi(a.abs_diff(b) as i32);
    Mat::from_fn(size, size, |a, b| if a / 50 == b / 50 { r(a, b) } else { 0.0 })
}

pub(super) fn with_all<T>(whole: &Correlations, apply: impl FnOnce(Submatrix<'_>) -> T) -> T {
    let (Correlations::Matrix(stored) | Correlations::Columns(stored)) = whole;
    apply(Submatrix { whole, chosen: &Vec::from_iter(0..stored.ncols()) })
}

/// The fits with the LD taken as exact, and as that of 503 other people.
fn both_fits(ld: Mat<f64>, scores: Scores) -> [FineMapping; 2] {
    with_all(&Correlations::Matrix(ld), |ld| {
        let with_panel = fine_map_with_panel(ld, 503.0, &scores);
        [fine_map_in_sample(ld.whole, &[(ld.chosen, &scores)]).remove(0), with_panel]
    })
}

fn leads(found: &FineMapping) -> Vec<usize> {
    found.signals.iter().map(|signal| signal.members[0]).collect()
}

#[test]
fn two_effects_are_found_and_no_effect_is_not() {
    let ld = blocks(150);
    let two = (0..150).map(|row| 9.0 * ld[(row, 20)] - 7.0 * ld[(row, 120)]);
    for found in both_fits(blocks(150), Scores::new(two, 1e4)) {
        assert_eq!(leads(&found), [20, 120]);
    }
    for found in both_fits(blocks(150), Scores::new([0.0; 150], 1e4)) {
        assert!(found.converged && found.signals.is_empty());
    }
}

#[test]
fn a_fit_that_runs_away_has_not_converged() {
    let impossible = Mat::from_fn(3, 3, |a, b| if a == b { 1.0 } else { -0.95 });
    assert!(!both_fits(impossible, Scores::new([8.0; 3], 1e4))[0].converged);
}
