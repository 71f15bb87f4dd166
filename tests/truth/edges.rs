//! Peaks past the edge of a locus, and at the end of the data.

use super::study::{INSIDE, MIDDLE, PAST_THE_END, Study, edit_rows, findings, name, position};
use crate::common::Project;

/// Both traits have one causal variant, which lies just past the end of the locus.
fn peak_outside() -> (Project, usize) {
    let mut study = Study::new(3);
    let [_, peak] = study.pick_two([INSIDE.end - 12..INSIDE.end, PAST_THE_END], 0.45..0.7);
    study.add([vec![(peak, 25.0)], vec![(peak, 22.0)]]);
    (study.project(false), peak)
}

#[track_caller]
fn assert_is_withheld_as_a_flank(project: &Project, peak: usize) -> String {
    let row = project.results().remove(0);
    assert_eq!(row["verdict"], "withheld");
    assert!(row["notes"].contains("flank") && row["notes"].contains(&name(1, peak)), "{row:?}");
    row["notes"].clone()
}

#[test]
fn a_flank_is_withheld_and_the_suggested_region_finds_the_peak() {
    let (project, peak) = peak_outside();
    let notes = assert_is_withheld_as_a_flank(&project, peak);
    assert!(project.run("check analysis.yaml").stdout.windows(5).any(|it| it == b"flank"));
    let wider = notes.split_whitespace().find(|word| word.starts_with("1:")).unwrap();
    let declared = format!("1:{}-{}", position(INSIDE.start), position(INSIDE.end - 1));
    project.edit("analysis.yaml", &declared, wider);
    let finding = findings(&project).remove(0);
    assert_eq!((&*finding["conclusion"], &finding["shared_variant"]), ("shared", &name(1, peak)));
}

#[test]
fn a_flank_is_seen_across_builds_and_without_positions() {
    let (project, peak) = peak_outside();
    project.edit("analysis.yaml", "build: GRCh38}\nloci", "build: GRCh37}\nloci");
    edit_rows(&project, "b.tsv", |fields| {
        fields[2] = (fields[2].parse::<u32>().unwrap() + 5_000_000).to_string();
        true
    });
    assert_is_withheld_as_a_flank(&project, peak);
    project.edit("b.tsv", "chromosome\tposition", "ignored\talso_ignored");
    assert_is_withheld_as_a_flank(&project, peak);
}

#[test]
fn a_flank_is_withheld_when_the_other_trait_was_cut_to_the_locus() {
    let (project, peak) = peak_outside();
    edit_rows(&project, "b.tsv", |it| it[2].parse::<usize>().unwrap() < position(INSIDE.end));
    assert_is_withheld_as_a_flank(&project, peak);
}

#[test]
fn an_unrelated_neighbour_and_a_bad_row_outside_cost_nothing() {
    let mut study = Study::new(4);
    let far_end = PAST_THE_END.end - 8..PAST_THE_END.end;
    let [shared, neighbour] = study.pick_two([MIDDLE, far_end], 0.0..0.001);
    study.add([vec![(shared, 14.0), (neighbour, 20.0)], vec![(shared, 10.0)]]);
    let project = study.project(false);
    edit_rows(&project, "a.tsv", |fields| {
        if fields[0] == name(1, 0) {
            fields[6] = "-1".to_owned();
        }
        true
    });
    let row = project.results().remove(0);
    assert_eq!((&*row["verdict"], &*row["notes"]), ("holds", ""));
}

#[test]
fn the_end_of_the_data_is_told_from_the_edge_of_the_locus() {
    let mut study = Study::new(5);
    let last = INSIDE.end - 1;
    study.add([vec![(last, 15.0)], vec![(last, 15.0)]]);
    let project = study.project(false);
    let row = project.results().remove(0);
    assert_eq!((&*row["verdict"], &*row["notes"]), ("holds", ""));

    edit_rows(&project, "b.tsv", |it| it[2].parse::<usize>().unwrap() <= position(last));
    let notes = project.results().remove(0).remove("notes").unwrap();
    assert_eq!(notes.matches("at the edge of its data").count(), 1, "{notes}");
}

#[test]
fn a_second_shared_peak_next_door_costs_nothing_when_the_association_dies_away_between() {
    let mut study = Study::new(10);
    study.add([vec![], vec![]]);
    for scores in &mut study.scores[0] {
        (scores[MIDDLE.end], scores[PAST_THE_END.start + 10]) = (9.0, 15.0);
    }
    assert_eq!(study.project(false).results()[0]["verdict"], "holds");
}
