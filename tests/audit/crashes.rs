//! A killed build, a full disk and builds at once.

use std::collections::BTreeMap;
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use super::*;

/// A limit on the size of files stands in for a full disk. Unless the signal is ignored, the
/// write that passes it kills the process.
fn with_limit(project: &Project, kibibytes: u32, is_killed: bool, arguments: &str) -> Output {
    let trap = if is_killed { "" } else { "trap '' XFSZ;" };
    Command::new("bash")
        .args(["-c", &format!("{trap} ulimit -c 0 -f {kibibytes}; exec \"$0\" {arguments}")])
        .arg(env!("CARGO_BIN_EXE_coloc-report"))
        .current_dir(project.path("."))
        .env_remove("POSIXLY_CORRECT")
        .output()
        .unwrap()
}

fn built_and_then_changed() -> Project {
    let project = study();
    project.succeed(BUILD_TSV);
    project.edit("analysis.yaml", "[1e-6, 1e-4]", "[2e-6, 1e-4]").succeed(BUILD);
    project.edit("analysis.yaml", "[2e-6, 1e-4]", "[1e-5, 1e-4]");
    project
}

fn visible(project: &Project) -> BTreeMap<String, Vec<u8>> {
    let mut files = project.files(".");
    files.retain(|name, _| !name.split('/').any(|part| part.starts_with('.')));
    files
}

#[track_caller]
fn assert_recovers(project: &Project) {
    project.succeed(BUILD_TSV);
    project.succeed(VERIFY);
    assert_eq!(names(project, "report"), [MANIFEST, "results.tsv"]);
    assert!(project.files(".") == visible(project));
}

/// The first limit stops a table, the second the report, and the third the ledger alone.
const LIMITS: [(u32, &str, &str); 3] =
    [(0, BUILD, "results.tsv"), (8, BUILD, "cannot write report/"), (2, BUILD_TSV, "the ledger")];

#[test]
fn a_full_disk_changes_nothing() {
    let project = built_and_then_changed();
    let before = project.files(".");
    for (limit, command, culprit) in LIMITS {
        let output = with_limit(&project, limit, false, command);
        assert_eq!(output.status.code(), Some(1));
        assert_says(&String::from_utf8_lossy(&output.stderr), &[culprit, "disk space"]);
        assert!(project.files(".") == before, "{culprit}");
    }
    assert!(!with_limit(&project, 1, false, "lock analysis.yaml").status.success());
    assert!(project.files(".") == before);
}

#[test]
fn a_build_killed_while_writing_changes_nothing_and_is_swept_up() {
    let project = built_and_then_changed();
    let before = visible(&project);
    for (limit, command, culprit) in LIMITS {
        assert_eq!(with_limit(&project, limit, true, command).status.code(), None);
        assert!(project.path("report/.coloc-report.staging").exists());
        assert!(visible(&project) == before, "{culprit}");
    }
    assert_recovers(&project);
}

#[test]
fn a_build_killed_at_any_moment_leaves_only_whole_files() {
    let finished = built_and_then_changed();
    let (old, start) = (visible(&finished), Instant::now());
    finished.succeed(BUILD);
    let (duration, new) = (start.elapsed(), visible(&finished));
    for tenths in 1..=10 {
        let project = Project::empty();
        old.iter().for_each(|(name, bytes)| _ = project.write(name, bytes));
        let mut build = project.command(BUILD).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(duration * tenths / 10);
        build.kill().and_then(|()| build.wait()).unwrap();
        let left = visible(&project);
        for (name, bytes) in &left {
            assert!(old.get(name) == Some(bytes) || new.get(name) == Some(bytes), "{name}");
        }
        assert!(left == old || left[LEDGER] == new[LEDGER], "a result came before its entry");
        assert_recovers(&project);
    }
}

#[test]
fn the_next_build_finishes_one_that_was_killed_while_renaming() {
    let project = study();
    project.succeed(BUILD_TSV);
    project.succeed("build analysis.yaml --out next");
    std::fs::rename(project.path("next/report.html"), project.path("report/report.html")).unwrap();
    std::fs::rename(project.path("next"), project.path("report/.coloc-report.staging")).unwrap();
    assert_recovers(&project);
}

#[test]
fn builds_at_once_take_turns() {
    let project = study();
    let spec = project.read("analysis.yaml");
    let start = |index: usize| {
        project.write(&format!("{index}.yaml"), spec.replace("sd: 1", &format!("sd: {index}")));
        let out = if index <= 4 { "report" } else { "other" };
        let arguments = format!("build {index}.yaml --ledger {LEDGER} --out {out}");
        project.command(&arguments).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut build in Vec::from_iter((1..=6).map(start)) {
        assert!(build.wait().unwrap().success());
    }
    assert_eq!(entries(&project).len(), 6);
    for out in ["report", "other"] {
        let verify =
            |index| project.run(&format!("verify {index}.yaml --ledger {LEDGER} --out {out}"));
        assert_eq!((1..=6).filter(|&index| verify(index).status.success()).count(), 1);
    }
    assert!(project.files(".") == visible(&project));
}
