//! `check` shows the data and every problem, and nothing of the result.

use crate::common::{PRIORS, Project};
use crate::formats::study::{QUANTITATIVE, project, set_loci, table};

fn with_concerns() -> Project {
    let project = project(table().replace("\t0.1\t", "\tNA\t"), QUANTITATIVE);
    let genes = table().replace("SNP", "feature\tSNP");
    let without_lead = genes.replace("rs", "FAR\trs").replace("\t0.3\t", "\t.\t");
    project.write("qtl", genes.replace("rs", "NEAR\trs") + &without_lead);
    set_loci(
        &project,
        &["{name: peak, region: '1:100000-100700'}", "{name: desert, region: '1:1-9'}"],
    );
    project
}

#[test]
fn it_shows_what_was_understood_and_writes_nothing() {
    let project = with_concerns();
    let before = project.files(".");
    insta::assert_snapshot!(project.succeed("check analysis.yaml"));
    assert_eq!(project.files("."), before);
}

#[test]
fn what_it_shows_is_the_same_whatever_the_verdict() {
    let project = with_concerns();
    let (shown, verdict) =
        (project.succeed("check analysis.yaml"), project.results()[1]["verdict"].clone());
    project.edit(
        "analysis.yaml",
        "value: 1e-5, range: [1e-6, 1e-4]",
        "value: 1e-15, range: [1e-16, 1e-14]",
    );
    assert_eq!([&verdict, &project.results()[1]["verdict"]], ["holds", "fails"]);
    assert_eq!(project.succeed("check analysis.yaml"), shown);
}

#[test]
fn it_shows_the_overlap_before_there_are_priors() {
    let project = with_concerns();
    project.edit("analysis.yaml", PRIORS, "\npriors: {}");
    let output = project.run("check analysis.yaml");
    let [shown, said] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(1));
    assert!(shown.contains("5 variants pair by position") && !shown.contains("signal"), "{shown}");
    assert!(["`p1`", "`p2`", "`p12`"].iter().all(|prior| said.contains(prior)), "{said}");
}

#[test]
fn it_reports_the_problems_of_both_files_and_of_the_spec() {
    let keys = format!("{QUANTITATIVE}, sha256: '{}'", "0".repeat(64));
    let project = project(table().replace("0.09", "nought"), &keys);
    project.write("qtl", table().replace("\t0.03", "\t-0.03"));
    project.edit("analysis.yaml", "The usual weight for one trait.", "TODO");
    let said = project.refuse("check analysis.yaml");
    for part in ["`nought`", "`-0.03`", "pinned `sha256`", "placeholder"] {
        assert!(said.contains(part), "{part} is not in {said}");
    }
}
