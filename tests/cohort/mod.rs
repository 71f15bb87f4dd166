//! From genotypes and phenotypes to a report, through the command.

mod builds;
mod example;
mod inputs;
mod mice;

use crate::common::{Project, Row};

/// What was fitted for a source.
fn models(project: &Project, source: &str) -> serde_json::Value {
    serde_json::from_str(&project.read(&format!("report/associations/{source}.json"))).unwrap()
}

fn associations(project: &Project, source: &str) -> Vec<Row> {
    project.table(&format!("report/associations/{source}.tsv"))
}

/// The reference data's measure of closeness, which is absolute below 1.
#[track_caller]
fn assert_near(got: f64, expected: f64, tolerance: f64) {
    assert!(
        (got - expected).abs() <= tolerance * expected.abs().max(1.0),
        "{got} is not {expected}"
    );
}

/// A copy of the simulated example.
fn example() -> Project {
    let folder = crate::common::repository("analyses/cohort");
    let project =
        Project::with_spec(&std::fs::read_to_string(folder.join("analysis.yaml")).unwrap());
    for (name, bytes) in Project::copy_of(&folder.join("data")).files(".") {
        project.write(&format!("data/{name}"), bytes);
    }
    project
}

/// The example's files, with other sources at its first locus.
fn example_with(sources: &str) -> Project {
    let project = example();
    let loci = "loci: [{name: first, region: \"1:1000000-4000000\"}]";
    project.write("analysis.yaml", format!("sources:\n{sources}\n{loci}{}", crate::common::PRIORS));
    project
}

/// A line of `sources` for one of the example's traits, with more keys.
fn source(name: &str, column: &str, keys: &str) -> String {
    let genotypes = if keys.contains("genotypes:") && !keys.contains("ld:") {
        ""
    } else {
        "genotypes: data/cohort,"
    };
    format!("  {name}: {{{genotypes} phenotypes: data/phenotypes.tsv, trait: {column}, {keys}}}\n")
}
