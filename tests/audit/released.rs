//! What users stored with an earlier release must open, verify and build.

use coloc_report::{Analysis, ErrorKind, VerifyOptions};

use super::*;
use crate::common::repository;

pub fn released() -> Project {
    let project = Project::empty();
    for (name, bytes) in project.files(repository("tests/studies/released/0.1.0").to_str().unwrap())
    {
        project.write(&name, bytes);
    }
    project
}

/// Changes `results.tsv` as if 0.1.0 had written it so.
fn rewrite_results(project: &Project, edit: impl FnOnce(String) -> String) {
    let table = edit(project.read("report/results.tsv"));
    let checksum = blake3::hash(table.as_bytes()).to_string();
    project.write("report/results.tsv", table);
    forge_manifest(project, &format!("report/{MANIFEST}"), |manifest| {
        manifest["files"]["results.tsv"] = checksum.into();
    });
}

#[test]
fn an_analysis_from_the_first_release_opens_verifies_and_builds() {
    let project = released();
    let (fingerprint, ledger) = (project.read("fingerprint.txt"), project.read(LEDGER));
    let reason = "A larger scan pointed to more sharing.";
    assert_says(&project.succeed("log analysis.yaml"), &[fingerprint.trim(), reason]);
    let verify = format!("{VERIFY} --fingerprint {fingerprint}");
    project.succeed(&verify);

    let verdicts =
        || project.table("report/results.tsv").into_iter().map(|row| row["verdict"].clone());
    let before: Vec<String> = verdicts().collect();
    project.succeed(BUILD);
    assert_eq!(verdicts().collect::<Vec<_>>(), before);
    assert_eq!(project.read(LEDGER), ledger);
    assert_says(&project.read("report/report.md"), &[fingerprint.trim(), reason]);
    project.succeed(&verify);
}

#[test]
fn only_keys_numbers_and_verdicts_of_another_version_are_compared() {
    let project = released();
    rewrite_results(&project, |table| {
        let mut lines: Vec<&str> = table.lines().collect();
        lines[1..].reverse();
        lines.join("\n").replace("no joint signal", "other words") + "\n"
    });
    project.succeed(VERIFY);

    for (old, new, named) in [
        ("\tholds\t", "\tfails\t", "`verdict` is fails in results.tsv, but holds"),
        ("\t0.00002\t", "\t0.00003\t", "`p12_max` is 0.00003"),
        ("GENE_A", "GENE_Z", "no longer made"),
    ] {
        let project = released();
        rewrite_results(&project, |table| table.replacen(old, new, 1));
        assert_says(
            &project.refuse(VERIFY),
            &[named, "results.tsv:", "change of version", "0.1.0"],
        );
    }
}

#[test]
fn a_failed_verification_has_its_own_kind() {
    for name in ["report/results.tsv", "disease.tsv.gz", LEDGER] {
        let project = released();
        let analysis =
            Analysis::load(project.write(name, "changed").path("analysis.yaml")).unwrap();
        let error = coloc_report::verify(&analysis, &VerifyOptions::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Verification, "{name}");
    }
}
