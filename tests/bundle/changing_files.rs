//! A file that changes during a build stops the build.

use std::fs::{self, File};
use std::sync::Once;

use coloc_report::{Analysis, BuildOptions, Built, Result, build, build_shard, merge};

use super::{assert_says, copy_of};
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

/// The same bytes are enough, since nothing says that they were the same all the while.
fn replace(project: &Project, name: &str) {
    fs::copy(project.path(name), project.path("new")).unwrap();
    fs::rename(project.path("new"), project.path(name)).unwrap();
}

#[test]
fn an_index_or_ld_that_is_replaced() {
    let project = copy_of(&repository("tests/formats/indexed"));
    let source = "{file: table.tsv.gz, type: quantitative, sd: 1}";
    let loci = "[{name: top, region: '1:1-100000'}]";
    project.write(
        "analysis.yaml",
        format!("sources: {{a: {source}, b: {source}}}\nloci: {loci}{PRIORS}"),
    );
    assert_stops(&project, ".tbi", || replace(&project, "table.tsv.gz.tbi"));

    let project = copy_of(&repository("analyses/two-signals"));
    project.edit("analysis.yaml", "1,250,000", "1,050,000");
    assert_stops(&project, "ld.tsv.gz", || replace(&project, "data/ld.tsv.gz"));
}

#[test]
fn a_shard_or_its_data_that_are_replaced() {
    let project = study();
    let analysis = Analysis::load(project.path("analysis.yaml")).unwrap();
    let (shard, out) = ("1/1".parse().unwrap(), Some(project.path("part")));
    let progress = &|_, _| replace(&project, "gwas.tsv");
    let options = BuildOptions { out, progress, ..BuildOptions::default() };
    let message = build_shard(&analysis, shard, &options).unwrap_err().to_string();
    assert_says(&message, &["gwas.tsv", "changed while it was"]);

    project.succeed("build analysis.yaml --shard 1/1 --out part");
    let progress = &|_, _| replace(&project, "part/shard.runs");
    let options = BuildOptions { progress, ..BuildOptions::default() };
    let message = merge(&analysis, &[project.path("part")], &options).unwrap_err().to_string();
    assert_says(&message, &["shard.runs", "changed while it was"]);
}

#[cfg(unix)]
#[test]
fn more_files_than_may_be_open_at_once() {
    let project = study();
    project.edit("analysis.yaml", "eqtl.tsv", "'{name}.qtl'").edit(
        "analysis.yaml",
        "loci:",
        "pairs: [[gwas, eqtl]]\nloci:",
    );
    for tissue in 0..100 {
        project.write(&format!("{tissue}.qtl"), TABLE);
    }
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -n 32 && \"$0\" build analysis.yaml --format tsv --threads 2"]);
    let output = shell
        .arg(env!("CARGO_BIN_EXE_coloc-report"))
        .current_dir(project.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(project.table("report/results.tsv").len(), 100);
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
