//! What counts as a change, and what an earlier choice concludes today.

use super::*;

fn with_weights(project: &Project) {
    let lines = project.read("eqtl.tsv");
    let weights = ["weight", "100000", "1", "1", "1", "1"];
    let rows = lines.lines().zip(weights).map(|(line, weight)| format!("{line}\t{weight}\n"));
    project.write("eqtl.tsv", rows.collect::<String>());
}

#[test]
fn a_lock_covers_whatever_can_change_a_verdict() {
    let effect_sd = "sd: 1, effect_sd: {value: 0.3, justification: Large effects.}}";
    let changes = [
        ("value: 1e-5", "value: 2e-5", "p12 changed"),
        ("p1: {value: 1e-4,", "p1: {value: 1e-4, range: [1e-5, 1e-3],", "p1 changed"),
        ("A tenfold step", "One step", "justification of p12"),
        ("loci:", "rule: H4 > 0.5\nloci:", "rule changed from H4 > 0.8 to H4 > 0.5"),
        ("1:1-1000", "1:1-350", "locus added: one: 1:1-350"),
        ("loci:", "pairs: [[eqtl, gwas]]\nloci:", "pair added: eqtl with gwas"),
        ("sd: 1}", "sd: 2}", "sd of eqtl changed from 1 to 2"),
        ("sd: 1}", "sd: 1, n: 500}", "n of eqtl added: 500"),
        ("sd: 1}", effect_sd, "effect_sd of eqtl added: 0.3"),
        ("case-control", "quantitative, sd: 1", "type of gwas changed"),
        ("file: eqtl.tsv", "file: gwas.tsv", "file of eqtl changed"),
    ];
    let project = study();
    let spec = project.read("analysis.yaml");
    project.succeed("lock analysis.yaml");
    for (old, new, named) in changes {
        project.write("analysis.yaml", &spec).edit("analysis.yaml", old, new);
        assert_says(&project.refuse(BUILD_TSV), &["locked", named]);
    }
    project.write("analysis.yaml", spec);
    with_weights(&project);
    assert_says(&project.refuse(BUILD_TSV), &["weights of eqtl added"]);
}

#[test]
fn loci_in_a_bed_file_are_locked_too() {
    let project = study();
    project.write("loci.bed", "1\t0\t1000\tone\n");
    project.edit("analysis.yaml", "{name: one, region: '1:1-1000'}", "{file: loci.bed}");
    project.succeed("lock analysis.yaml");
    project.edit("loci.bed", "1000", "350");
    assert_says(&project.refuse(BUILD_TSV), &["locked", "loci.bed"]);
}

#[test]
fn presentation_and_spelling_are_no_change() {
    let project = study();
    project.succeed("lock analysis.yaml");
    project.succeed(BUILD_TSV);
    project
        .edit("analysis.yaml", "loci:", "title: New\nrule: h4>80%\npairs: [[gwas, eqtl]]\nloci:")
        .edit("analysis.yaml", "sd: 1}", "sd: 1.0, label: Expression} # a comment")
        .edit("analysis.yaml", "file: gwas.tsv", "file: gwas.tsv, origin: Invented")
        .edit("analysis.yaml", "1:1-1000", "chr1:1-1,000")
        .edit("analysis.yaml", "value: 1e-5", "value: 0.00001")
        .edit("analysis.yaml", "tenfold step", "tenfold\n      step")
        .succeed(BUILD);
    assert_eq!(kinds(&project), "lock build");
}

#[test]
fn new_data_need_no_amendment_but_are_recorded_and_reported() {
    let project = study();
    project.succeed("lock analysis.yaml");
    project.succeed(BUILD_TSV);
    project.write("eqtl.tsv", project.read("gwas.tsv")).succeed(BUILD);
    assert_eq!(kinds(&project), "lock build build");
    let told = ["after results had been seen:", "data in eqtl.tsv changed"];
    assert_says(&project.read("report/report.md"), &told);
}

#[test]
fn every_kind_of_loosening_is_stated_beside_the_verdict() {
    let loosenings: [fn(&Project); 3] = [
        |project| _ = project.edit("analysis.yaml", "loci:", "rule: H4 > 0.1\nloci:"),
        |project| _ = project.edit("analysis.yaml", "p2: {value: 1e-4", "p2: {value: 1e-6"),
        with_weights,
    ];
    for loosen in loosenings {
        let project = study();
        assert_eq!(project.results()[0]["verdict"], "prior-sensitive");
        loosen(&project);
        let row = &project.results()[0];
        assert_eq!(row["verdict"], "holds");
        assert_says(&row["notes"], &["audit trail gives the verdict prior-sensitive"]);
    }
}

#[test]
fn renaming_a_source_does_not_shed_its_earlier_effect_sd() {
    let project = study();
    let tiny = "sd: 1, effect_sd: {value: 0.001, justification: Tiny effects.}}";
    assert_eq!(project.edit("analysis.yaml", "sd: 1}", tiny).results()[0]["verdict"], "fails");
    project.edit("analysis.yaml", tiny, "sd: 1}").edit("analysis.yaml", "eqtl:", "blood:");
    assert_says(&project.results()[0]["notes"], &["audit trail gives the verdict fails"]);
}

#[test]
fn an_earlier_choice_is_judged_on_todays_data() {
    let project = study();
    assert_eq!(project.results()[0]["verdict"], "prior-sensitive");
    project.write("eqtl.tsv", project.read("gwas.tsv"));
    project.edit("analysis.yaml", "[1e-6, 1e-4]", "[1e-5, 1e-4]").succeed(BUILD);
    assert!(!project.table("report/results.tsv")[0]["notes"].contains("audit trail"));
    let report = prose(&project, "report/report.md");
    let retried = report.lines().find(|line| line.contains("Entry 1")).unwrap();
    assert_says(retried, &["range 1 × 10⁻⁶ to 0.0001", "holds"]);
}

#[test]
fn turning_a_pair_round_with_its_priors_improves_nothing() {
    let project = study();
    project.edit("analysis.yaml", "p1: {value: 1e-4", "p1: {value: 1e-9");
    project.write("eqtl.tsv", statistics([2.0, 1.0, 0.5, 0.0, 0.0]));
    project.edit("analysis.yaml", "loci:", "rule: H4 > 0.5\nloci:");
    let before = project.results()[0]["verdict"].clone();
    project.edit("analysis.yaml", "p1: {value: 1e-9", "p1: {value: 1e-4");
    project.edit("analysis.yaml", "p2: {value: 1e-4", "p2: {value: 1e-9");
    project.edit("analysis.yaml", "loci:", "pairs: [[eqtl, gwas]]\nloci:");
    let row = &project.results()[0];
    assert_eq!(row["verdict"], before);
    assert!(!row["notes"].contains("audit trail"));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_spec_shares_its_lock() {
    for (locked, built) in [("analysis.yaml", "second.yaml"), ("second.yaml", "analysis.yaml")] {
        let project = study();
        std::os::unix::fs::symlink("analysis.yaml", project.path("first.yaml")).unwrap();
        std::os::unix::fs::symlink("first.yaml", project.path("second.yaml")).unwrap();
        project.succeed(&format!("lock {locked}"));
        project.edit("analysis.yaml", "[1e-6, 1e-4]", "[1e-5, 1e-4]");
        assert_says(&project.refuse(&format!("build {built}")), &["locked", "p12 changed"]);
    }
}
