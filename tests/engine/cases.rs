//! The acceptance cases: each folder has a spec, and its expected table or error.

use std::path::Path;

use crate::common::{Project, Row, repository};

const IDENTITY: [&str; 7] =
    ["locus", "source1", "feature1", "signal1", "source2", "feature2", "signal2"];

#[test]
fn every_case_passes() {
    let folders = |parent: &Path| {
        parent
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_dir())
            .collect::<Vec<_>>()
    };
    let cases: Vec<_> = folders(&repository("tests/studies/cases"))
        .iter()
        .flat_map(|group| folders(group))
        .collect();
    assert!(cases.len() > 50);
    let failures: Vec<String> = cases
        .iter()
        .filter_map(|case| Some(format!("{}: {}", case.display(), run(case).err()?)))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn run(case: &Path) -> Result<(), String> {
    let project = Project::copy_of(case);
    let output = project.run("build analysis.yaml");
    let message = String::from_utf8_lossy(&output.stderr).to_lowercase();
    if case.join("error.txt").exists() {
        let is_complete = project
            .read("error.txt")
            .lines()
            .all(|needed| message.contains(&needed.to_lowercase()));
        return if output.status.code() == Some(1) && is_complete { Ok(()) } else { Err(message) };
    }
    if !output.status.success() {
        return Err(message);
    }
    // The extremes over a range of `effect_sd` come from a search.
    let is_searched = project.read("analysis.yaml").contains("effect_sd");
    let tolerance = |column: &str| {
        let is_extreme = column.ends_with("_min") || column.ends_with("_max");
        if is_searched && is_extreme { 1e-6 } else { 1e-9 }
    };
    agrees_with_expected(&project, &project.table("report/results.tsv"), tolerance)
}

/// Compares rows with the project's `expected.tsv`, to a relative tolerance for each column.
pub fn agrees_with_expected(
    project: &Project,
    got: &[Row],
    tolerance: impl Fn(&str) -> f64,
) -> Result<(), String> {
    let expected = project.table("expected.tsv");
    if got.len() != expected.len() {
        return Err(format!("{} rows, not {}", got.len(), expected.len()));
    }
    expected.iter().try_for_each(|expected| {
        let is_it = |row: &&Row| {
            IDENTITY
                .iter()
                .all(|&column| row[column] == *expected.get(column).unwrap_or(&String::new()))
        };
        compare(
            got.iter().find(is_it).ok_or(format!("no row for {expected:?}"))?,
            expected,
            &tolerance,
        )
    })
}

fn compare(got: &Row, expected: &Row, tolerance: impl Fn(&str) -> f64) -> Result<(), String> {
    for (column, wanted) in expected.iter().filter(|(_, wanted)| !wanted.is_empty()) {
        let tolerance = tolerance(column);
        let is_close = |(got, wanted): (f64, f64)| {
            wanted.is_finite() && (got - wanted).abs() <= tolerance * wanted.abs() + 1e-300
        };
        if got[column] != *wanted
            && !got[column].parse().ok().zip(wanted.parse().ok()).is_some_and(is_close)
        {
            return Err(format!("{column} is {}, not {wanted}", got[column]));
        }
    }
    Ok(())
}
