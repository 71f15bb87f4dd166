//! A small version of the study behind the book's page "How often a verdict is wrong".

use super::study::{MIDDLE, PAST_THE_END, Study, edit_rows, findings, name};
use crate::common::Row;

const EACH: usize = 4;

/// [`EACH`] loci of each scenario, in the order of the names that [`conclusions`] returns.
fn study() -> Study {
    let mut study = Study::new(7);
    for _ in 0..EACH {
        let [a, b] = study.pick_two([MIDDLE, MIDDLE], 0.0..0.2);
        study.add([vec![(a, 11.0)], vec![(a, -9.0)]]);
        study.add([vec![(a, 20.0), (b, 11.0)], vec![(b, 12.0)]]);
        study.add([vec![(a, 12.0)], vec![(b, 10.0)]]);
        let [a, b] = study.pick_two([MIDDLE, MIDDLE], 0.1..0.5);
        study.add([vec![(a, 40.0)], vec![(b, 35.0)]]);
        let near_the_end = PAST_THE_END.start..PAST_THE_END.start + 15;
        let [a, b] = study.pick_two([near_the_end.clone(), near_the_end], 0.35..0.7);
        study.add([vec![(a, 22.0)], vec![(b, 20.0)]]);
    }
    study
}

/// The findings of the scenarios: one shared variant, a shared one beneath another, distinct ones,
/// distinct ones in a strong locus, and distinct ones past the edge.
fn conclusions(has_ld: bool) -> [Vec<Row>; 5] {
    let rows = findings(&study().project(has_ld));
    std::array::from_fn(|scenario| rows.iter().skip(scenario).step_by(5).cloned().collect())
}

fn count(rows: &[Row], conclusion: &str) -> usize {
    rows.iter().filter(|row| row["conclusion"] == conclusion).count()
}

#[test]
fn without_ld_a_variant_beneath_another_signal_is_not_called_distinct() {
    let [one, beneath, distinct, strong, past_edge] = conclusions(false);
    assert_eq!(count(&one, "shared"), EACH);
    assert!(one.iter().all(|row| row["direction"] == "opposite"));
    assert_eq!(count(&beneath, "several-signals"), EACH, "{beneath:?}");
    assert!(beneath.iter().all(|row| row["notes"].contains("LD would settle it")));
    assert!(count(&distinct, "distinct") + count(&strong, "distinct") >= 2 * EACH - 1);
    assert_eq!(count(&past_edge, "shared"), 0, "{past_edge:?}");
}

#[test]
fn a_small_panel_finds_that_variant_and_invents_none() {
    let [one, beneath, distinct, strong, past_edge] = conclusions(true);
    assert_eq!(count(&one, "shared"), EACH);
    assert!(count(&beneath, "shared") >= EACH - 1, "{beneath:?}");
    assert!(beneath.iter().all(|row| row["direction"] != "opposite"));
    for rows in [distinct, strong, past_edge] {
        assert_eq!(count(&rows, "shared"), 0, "{rows:?}");
    }
}

#[test]
fn a_shared_variant_that_few_were_tested_for_is_not_called_distinct() {
    let mut study = Study::new(9);
    let [shared, _] = study.pick_two([MIDDLE, MIDDLE], 0.6..0.9);
    study.add([vec![(shared, 20.0)], vec![(shared, 20.0)]]);
    let project = study.project(false);
    // A quarter of the sample has twice the standard error, for the same effect.
    edit_rows(&project, "a.tsv", |fields| {
        if fields[0] == name(1, shared) {
            fields[6] = (2.0 * fields[6].parse::<f64>().unwrap()).to_string();
            fields[8] = "25000".to_owned();
        }
        true
    });
    let row = findings(&project).remove(0);
    assert_eq!((&*row["verdict"], &*row["conclusion"]), ("fails", "inconclusive"), "{row:?}");
    assert!(row["notes"].contains(&format!("{} was tested in fewer", name(1, shared))));
}
