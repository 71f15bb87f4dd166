//! LD from 503 people other than the study's own, at loci whose causal variants are known.

use crate::common::{Project, Row};
use crate::truth::study::{MIDDLE, Study, edit_rows, findings, name};

const LOCI: usize = 4;

/// Each trait has one very strong causal variant of its own. Also gives trait 1's.
fn strong_and_distinct() -> (Project, Vec<usize>) {
    let (mut study, mut causes) = (Study::new(5), Vec::new());
    for _ in 0..LOCI {
        let [first, second] = study.pick_two([MIDDLE, MIDDLE], 0.1..0.5);
        study.add([vec![(first, 70.0)], vec![(second, 60.0)]]);
        causes.push(first);
    }
    (study.project(true), causes)
}

fn signal_rows(project: &Project) -> Vec<Row> {
    project.results().into_iter().filter(|row| !row["signal1"].is_empty()).collect()
}

fn scale(field: &mut String, factor: f64) {
    *field = (field.parse::<f64>().unwrap() * factor).to_string();
}

#[test]
fn only_ld_that_is_declared_exact_makes_false_signals_of_its_error() {
    let (project, _) = strong_and_distinct();
    let rows = signal_rows(&project);
    assert_eq!(rows.len(), LOCI);
    assert!(rows.iter().all(|row| row["verdict"] == "fails" && row["leading"] == "H3"), "{rows:?}");
    let spec = project.read("analysis.yaml").replace("panel}", "panel, in_sample: true}");
    assert!(signal_rows(project.write("analysis.yaml", spec)).len() > 3 * LOCI);
}

#[test]
fn variants_that_were_measured_in_fewer_people_make_no_false_signals() {
    let (project, causes) = strong_and_distinct();
    edit_rows(&project, "a.tsv", |fields| {
        let number: usize = fields[0][2..].parse().unwrap();
        if number.is_multiple_of(3) && number % 1_000 != causes[number / 1_000 - 1] {
            scale(&mut fields[6], 2.0);
            scale(&mut fields[8], 0.25);
        }
        true
    });
    let rows = signal_rows(&project);
    assert_eq!(rows.len(), LOCI);
    assert!(rows.iter().all(|row| row["verdict"] == "fails"), "{rows:?}");
}

#[test]
fn a_flipped_lead_is_named() {
    let (project, causes) = strong_and_distinct();
    let flipped: Vec<String> = (1..).zip(causes).map(|(locus, at)| name(locus, at)).collect();
    edit_rows(&project, "a.tsv", |fields| {
        if flipped.contains(&fields[0]) {
            scale(&mut fields[5], -1.0);
        }
        true
    });
    let rows = signal_rows(&project);
    // A lead with no close proxy could as well have an effect of its own, so some pass.
    let is_named = |variant: &&String| {
        let said = format!("{variant} looks flipped");
        rows.iter().any(|row| row["verdict"] == "withheld" && row["notes"].contains(&said))
    };
    assert!(flipped.iter().filter(is_named).count() >= LOCI / 2, "{rows:?}");
    assert!(rows.iter().all(|row| row["verdict"] != "holds"));
}

#[test]
fn a_shared_variant_that_looks_flipped_gives_no_direction() {
    let mut study = Study::new(7);
    let [shared, _] = study.pick_two([MIDDLE, MIDDLE], 0.75..0.99);
    study.add([vec![(shared, 25.0)], vec![(shared, 25.0)]]);
    study.scores[0][0][shared] *= -1.0;
    let row = findings(&study.project(true)).remove(0);
    assert_eq!((&*row["shared_variant"], &*row["direction"]), (&*name(1, shared), "unknown"));
}

#[test]
fn a_signal_that_the_error_hides_is_not_called_distinct() {
    let mut study = Study::new(6);
    for _ in 0..LOCI {
        let [strong, shared] = study.pick_two([MIDDLE, MIDDLE], 0.0..0.02);
        study.add([vec![(strong, 80.0), (shared, 12.0)], vec![(shared, 20.0)]]);
    }
    let rows = findings(&study.project(true));
    assert!(rows.iter().all(|row| row["conclusion"] != "distinct"), "{rows:?}");
}

#[test]
fn the_size_and_kind_of_the_panel_are_part_of_the_locked_plan() {
    let (project, _) = strong_and_distinct();
    project.succeed("lock analysis.yaml");
    project.edit("analysis.yaml", "panel}", "panel, n: 400, in_sample: true}");
    project.succeed("amend analysis.yaml --reason Relatives-were-removed-from-the-panel.");
    let ledger = project.read("analysis.ledger.jsonl");
    let has_keys = |entry: &str| ["ld.n", "ld.in_sample"].map(|key| entry.contains(key));
    assert_eq!(has_keys(ledger.lines().next().unwrap()), [false; 2]);
    assert_eq!(has_keys(ledger.lines().last().unwrap()), [true; 2]);
    project.edit("analysis.yaml", "n: 400", "n: 1");
    assert!(project.refuse("check analysis.yaml").contains("at least 2"));
}
