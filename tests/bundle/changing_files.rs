//! A file that changes during a build stops the build.

use std::fs::{self, File};
use std::sync::Once;

use coloc_report::{Analysis, BuildOptions, Built, Result, build};

use crate::common::{PRIORS, Project, repository};

const TABLE: &str =
    "id\tchromosome\tposition\tbeta\tse\nrs1\t1\t100\t0.30\t0.05\nrs2\t1\t200\t0.01\t0.05\n";

fn study() -> Project {
    let project = Project::with_spec(&format!(
        "
sources:
  gwas: {{file: gwas.tsv, type: case-control}}
  eqtl: {{file: eqtl.tsv, type: quantitative, sd: 1}}
loci: [file: loci.bed]
{PRIORS}"
    ));
    project.write("gwas.tsv", TABLE).write("eqtl.tsv", TABLE).write("loci.bed", "1\t0\t900\tone\n");
    project
}

/// Makes the change once the first comparison has been computed.
fn build_during(analysis: &Analysis, change: impl Fn() + Sync) -> Result<Built> {
    let once = Once::new();
    let progress = &|_, _| once.call_once(&change);
    build(analysis, &BuildOptions { progress, ..BuildOptions::default() })
}

#[track_caller]
fn assert_stops(project: &Project, name: &str, change: impl Fn() + Sync) {
    let analysis = Analysis::load(project.path("analysis.yaml")).unwrap();
    let message = build_during(&analysis, change).unwrap_err().to_string();
    assert!(message.contains(name) && message.contains("changed while it was"), "{message}");
    assert!(!project.path("report/results.tsv").exists());
    assert!(!project.path("analysis.ledger.jsonl").exists());
}

#[test]
fn a_file_that_is_replaced_by_a_rename() {
    for name in ["gwas.tsv", "loci.bed"] {
        let project = study();
        project.write("new", project.read(name).replace('0', "1"));
        assert_stops(&project, name, || {
            fs::rename(project.path("new"), project.path(name)).unwrap()
        });
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_is_rewritten_with_its_length_and_date() {
    let project = study();
    let path = project.path("eqtl.tsv");
    let date = path.metadata().unwrap().modified().unwrap();
    assert_stops(&project, "eqtl.tsv", || {
        project.write("eqtl.tsv", TABLE.replace("0.30", "0.03"));
        File::options().write(true).open(&path).unwrap().set_modified(date).unwrap();
    });
}

#[test]
fn one_analysis_is_built_again_after_its_data_changed() {
    let project = study();
    let analysis = Analysis::load(project.path("analysis.yaml")).unwrap();
    build_during(&analysis, || ()).unwrap();
    let before = project.read("report/results.tsv");
    project.write("eqtl.tsv", TABLE.replace("0.30", "0.03"));
    build_during(&analysis, || ()).unwrap();
    assert_ne!(project.read("report/results.tsv"), before);
}

#[test]
fn no_reader_of_data_opens_a_file_by_itself() {
    for folder in ["src/source", "src/cohort", "src/plan", "src/compare"] {
        for (name, bytes) in Project::empty().files(repository(folder).to_str().unwrap()) {
            let text = String::from_utf8(bytes).unwrap();
            let code = text.split("#[cfg(test)]").next().unwrap();
            let opens = [" File::open(", "(File::open(", "::File::open(", "fs::read"];
            let opens = opens.iter().any(|call| code.contains(call));
            assert!(!opens || name.contains("tests"), "{folder}/{name} must open a `Resource`");
        }
    }
}
