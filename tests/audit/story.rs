//! Build, lock, amend and log, and what the report then says.

use super::*;
use crate::common::repository;

const REASON: &str = "A larger scan found that more eQTLs are shared.";

#[track_caller]
fn assert_tells_the_story(project: &Project, reason: &str) {
    let row = &project.table("report/results.tsv")[0];
    assert_eq!(row["verdict"], "holds");
    assert_says(&row["notes"], &["earlier choice", "prior-sensitive"]);
    for report in ["report/report.md", "report/report.html"] {
        let told = [
            "range 1 × 10⁻⁶ to 0.0001",
            "range 1 × 10⁻⁵ to 0.0001",
            reason,
            "improved a verdict",
            "give “prior-sensitive”",
            "after results had been seen",
        ];
        assert_says(&prose(project, report), &told);
    }
}

#[test]
fn a_range_narrowed_after_a_lock_needs_a_reason_and_is_reported() {
    let project = Project::empty();
    let amended = std::fs::read_to_string(repository("analyses/amended/analysis.yaml")).unwrap();
    project.write("analysis.yaml", amended.replace("[1e-5, 1e-4]", "[1e-6, 1e-4]"));
    project.succeed(BUILD);
    assert_eq!(project.table("report/results.tsv")[0]["verdict"], "prior-sensitive");
    let fingerprint = project.succeed("lock analysis.yaml");

    project.write("analysis.yaml", amended);
    let before = project.files(".");
    assert_says(&project.refuse(BUILD), &["locked", "p12 changed from", "amend"]);
    assert_says(&project.refuse("check analysis.yaml"), &["locked"]);
    assert_eq!(project.files("."), before);

    assert!(amend(&project, REASON).status.success());
    project.succeed(BUILD);
    assert_tells_the_story(&project, REASON);
    assert_eq!(kinds(&project), "build lock amend build");
    let log = project.succeed("log analysis.yaml");
    assert_says(
        &log,
        &[REASON, &fingerprint, "2027-01-15 08:00:00 UTC", "result: prior-sensitive"],
    );
    project.succeed(&format!("{VERIFY} --fingerprint {fingerprint}"));
}

#[test]
fn the_committed_example_has_that_history() {
    let project = Project::copy_of(&repository("analyses/amended"));
    let ledger = project.read(LEDGER);
    project.succeed(BUILD);
    assert_eq!(project.read(LEDGER), ledger);
    assert_tells_the_story(&project, entries(&project)[2]["event"]["reason"].as_str().unwrap());
}

/// The fixture is never rewritten: it stands for the ledgers that people already have.
#[test]
fn a_ledger_of_format_1_is_still_read_enforced_and_extended() {
    let project = Project::copy_of(&repository("tests/audit/fixtures/format-1"));
    let (ledger, log) = (project.read(LEDGER), project.succeed("log analysis.yaml"));
    assert_eq!(kinds(&project), "calibrate build lock amend");
    assert_says(&log, &["estimated p1 = ", "effect_sd of gwas", "weights of eqtl", "reason: "]);
    project.succeed(BUILD);
    assert!(project.read(LEDGER).starts_with(&ledger));
    assert_says(&project.read("report/report.md"), &["Entries 1, 2 and 3"]);
    project.edit("analysis.yaml", "sd: 1}", "sd: 2}");
    assert_says(&project.refuse(BUILD), &["sd of eqtl changed from 1 to 2"]);
}

#[test]
fn each_line_ends_in_its_hash_and_names_the_one_before() {
    let project = study();
    project.succeed(BUILD_TSV);
    let fingerprint = project.succeed("lock analysis.yaml");
    let entries = entries(&project);
    for (line, entry) in project.read(LEDGER).lines().zip(&entries) {
        assert_eq!(entry["hash"], sha256(line.rsplit_once(",\"hash\":").unwrap().0));
    }
    assert_eq!(entries[1]["previous"], entries[0]["hash"]);
    assert_eq!(entries[1]["hash"], fingerprint.trim());
    assert_eq!(entries[0]["event"]["inputs"]["gwas.tsv"], sha256(project.read("gwas.tsv")));
}

#[test]
fn an_unchanged_rebuild_gives_the_same_bytes_at_any_time_and_thread_count() {
    let project = study();
    project.succeed(BUILD);
    project.edit("analysis.yaml", "[1e-6, 1e-4]", "[1e-5, 1e-4]").succeed(BUILD);
    let before = project.files(".");
    let mut later = project.command("build analysis.yaml --threads 1");
    assert!(later.env("SOURCE_DATE_EPOCH", "1900000000").output().unwrap().status.success());
    assert!(project.files(".") == before);
}

#[test]
fn shards_carry_the_history_and_obey_the_lock() {
    let project = study();
    let shard = |index| format!("{BUILD} --shard {index}/2 --out part{index}");
    let merge = "merge analysis.yaml part1 part2 --out merged";
    project.succeed("lock analysis.yaml");
    project.edit("analysis.yaml", "[1e-6, 1e-4]", "[1e-5, 1e-4]");
    assert_says(&project.refuse(&shard(1)), &["locked"]);
    amend(&project, REASON);
    let output = project.run(&shard(1));
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("holds"));
    project.succeed(&format!("{} --ledger elsewhere.jsonl", shard(2)));
    assert_says(&project.refuse(merge), &["part2", "other earlier choices"]);
    project.succeed(&shard(2));
    assert_eq!(kinds(&project), "lock amend");
    project.succeed(merge);
    project.succeed(BUILD);
    assert_eq!(kinds(&project), "lock amend build");
    assert!(project.files("merged") == project.files("report"));
}

#[test]
fn a_lock_records_whether_results_came_first() {
    let (blind, sighted, forgetful) = (study(), study(), study());
    sighted.succeed(BUILD_TSV);
    forgetful.succeed(BUILD_TSV);
    std::fs::remove_file(forgetful.path(LEDGER)).unwrap();
    for (project, seen) in [(&blind, false), (&sighted, true), (&forgetful, true)] {
        let fingerprint = project.succeed("lock analysis.yaml");
        assert_eq!(entries(project).last().unwrap()["event"]["results_seen"], seen);
        assert_eq!(project.succeed("lock analysis.yaml"), fingerprint);
    }
    blind.succeed(BUILD);
    assert_says(&blind.read("report/report.md"), &["before any results had been seen"]);
}

#[test]
fn an_amendment_needs_a_lock_a_change_and_a_reason() {
    let project = study();
    let refusal = |reason| String::from_utf8(amend(&project, reason).stderr).unwrap();
    assert_says(&refusal(REASON), &["not locked"]);
    project.succeed("lock analysis.yaml");
    assert_says(&refusal(REASON), &["nothing has changed"]);
    project.edit("analysis.yaml", "sd: 1", "sd: 2");
    assert_says(&refusal("TODO"), &["placeholder"]);
    assert_says(&project.refuse("lock analysis.yaml"), &["amend"]);
    assert_eq!(kinds(&project), "lock");
}

#[test]
fn a_renamed_spec_is_told_that_it_left_its_ledger_behind() {
    let project = study();
    project.succeed(BUILD_TSV);
    std::fs::rename(project.path("analysis.yaml"), project.path("final.yaml")).unwrap();
    let message = String::from_utf8(project.run("build final.yaml").stderr).unwrap();
    assert_says(&message, &["warning", "a history that this ledger lacks"]);
}
