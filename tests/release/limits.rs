//! Input past the stated limits is refused, in a process whose memory is capped.

use std::io::Write;
use std::process::Command;

use crate::common::{PRIORS, Project};

fn refusal(project: &Project) -> String {
    refusal_of(project, "")
}

/// Standard error of a build that may use 1 GB and 60 seconds of processor time.
fn refusal_of(project: &Project, options: &str) -> String {
    let script =
        format!("ulimit -d 1000000 -t 60; exec \"$0\" build analysis.yaml --threads 2 {options}");
    let output = Command::new("bash")
        .args(["-c", &script, env!("CARGO_BIN_EXE_coloc-report")])
        .current_dir(project.path(""))
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(1), "{message}");
    message
}

fn with_table(keys: &str, rest: &str) -> Project {
    let project = Project::with_spec(&format!(
        "sources:\n  a: {{file: a.tsv, type: case-control, n: 900{keys}}}\n  b: {{file: a.tsv, type: case-control}}\nloci: [{{name: all}}]\n{rest}{PRIORS}"
    ));
    project.write("a.tsv", "id\tbeta\tse\nrs1\t0.1\t0.01\nrs2\t0.05\t0.01\n");
    project
}

#[test]
fn specs_that_are_too_large_deep_or_repetitive() {
    let doubling: String =
        (1..40).map(|level| format!("k{level}: &k{level} [*k{0}, *k{0}]\n", level - 1)).collect();
    for (spec, words) in [
        ("# padding\n".repeat(500_000), "limit"),
        ("[".repeat(1_000_000), "nested"),
        (format!("title: {}x", "- ".repeat(1_000_000)).replace("title: ", "title:\n"), "limit"),
        (format!("k0: &k0 {}\n{doubling}", "x".repeat(10_000)), "limit"),
    ] {
        assert!(refusal(&Project::with_spec(&spec)).contains(words));
    }
}

#[test]
fn a_line_that_never_ends() {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    member.write_all(&vec![b'7'; 1 << 20]).unwrap();
    let project = with_table("", "");
    project.write("a.tsv", member.finish().unwrap().repeat(4_000));
    assert!(refusal(&project).contains("64 MiB"));
}

#[test]
fn an_ld_matrix_too_large_to_hold() {
    let project = with_table(", ld: {file: ld.tsv}", "");
    let variants = || (1..=30_000).map(|number| format!("rs{number}"));
    project.write(
        "a.tsv",
        format!("id\tbeta\tse\n{}", variants().map(|id| id + "\t0.1\t0.1\n").collect::<String>()),
    );
    project.write(
        "ld.tsv",
        format!("{}\n1{}\n", variants().collect::<Vec<_>>().join("\t"), "\t0".repeat(29_999)),
    );
    assert!(refusal(&project).replace(',', "").contains("12000"));
}

#[test]
fn a_narrative_that_loops_for_ever() {
    let project = with_table("", "narrative: loops.md");
    project.write(
        "loops.md",
        "{% for i in range(end=9000) %}".repeat(3) + "word " + &"{% endfor %}".repeat(3),
    );
    assert!(refusal(&project).contains("loops.md"));
}

#[test]
fn a_workbook_too_long_stops_the_scan() {
    let project = with_table("", "");
    let rows = (0..20_000).map(|gene| format!("g{gene}\trs1\t0.{gene}1\t0.1\n"));
    project.write("a.tsv", format!("feature\tid\tbeta\tse\n{}", rows.collect::<String>()));
    assert!(refusal_of(&project, "--format xlsx").contains("250,000"));
}

/// The file is sparse, so it takes no room, but hashing it would take many minutes.
#[test]
fn a_refusal_does_not_wait_for_the_checksum_of_a_huge_file() {
    let project = with_table(", ld: {file: ld.npy}", "");
    std::fs::File::create(project.path("ld.npy")).unwrap().set_len(200 << 30).unwrap();
    assert!(refusal(&project).contains("neither text nor a .npy file"));
}
