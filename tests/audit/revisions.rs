//! New data, moved files, and what `diff` and the history say of them.

use super::released::released;
use super::*;

const SHARED: [f64; 5] = [8.0, 5.7, 5.2, 4.0, 1.0];
const DISTINCT: [f64; 5] = [1.0, 4.0, 5.2, 5.7, 8.0];

/// Two genes, of which MX1 has these z-scores and MX2 none to speak of.
fn write_genes(project: &Project, z_scores: [f64; 5]) {
    let gene = |name: &str, z| {
        let rows = statistics(z);
        rows.lines().skip(1).map(|row| format!("{row}\t{name}\n")).collect::<String>()
    };
    let header = "id\tchromosome\tposition\tbeta\tse\tfeature\n";
    project
        .write("eqtl.tsv", format!("{header}{}{}", gene("MX1", z_scores), gene("MX2", [0.1; 5])));
}

fn locked_and_built() -> Project {
    let project = study();
    project.write("gwas.tsv", statistics(SHARED)).edit(
        "analysis.yaml",
        "sd: 1",
        "sd: 1, label: Blood",
    );
    write_genes(&project, SHARED);
    project.succeed("lock analysis.yaml");
    project.succeed("build analysis.yaml --format tsv --out old");
    project
}

#[test]
fn new_data_can_be_amended_and_the_finding_that_they_changed_is_named() {
    for builds_first in [false, true] {
        let project = locked_and_built();
        write_genes(&project, DISTINCT);
        if builds_first {
            project.succeed(BUILD_TSV);
        }
        let amended = amend(&project, "The consortium released its final data.");
        assert_says(
            &String::from_utf8_lossy(&amended.stderr),
            &["data in eqtl.tsv changed", "amended"],
        );
        assert!(!amend(&project, "Nothing more has changed.").status.success());
        project.succeed(BUILD);
        project.succeed(VERIFY);

        let report = project.read("report/report.md");
        assert_says(
            &report,
            &["That changed the verdict for gwas and Blood (MX1) at one", "final data"],
        );
        let changed = "(MX1) at one, the verdict changed from “holds” to “fails”";
        assert_says(&project.succeed("log analysis.yaml"), &[changed]);
        std::fs::remove_file(project.path(LEDGER)).unwrap();
        let letter = project.succeed("diff old report");
        assert_says(
            &letter,
            &[
                changed,
                "> 99.9% (throughout the range), and is now < 0.001%",
                "data in eqtl.tsv changed",
                "final data",
                "settings are unchanged",
            ],
        );
        assert!(!letter.contains("MX2"), "{letter}");
    }
}

#[test]
fn a_finding_is_followed_in_a_scan_too_large_to_record_whole() {
    let project = study();
    let write = |last: [f64; 5]| {
        let mut table = "id\tchromosome\tposition\tbeta\tse\tfeature\n".to_owned();
        for gene in 100..400 {
            for row in statistics(if gene == 399 { last } else { [0.1; 5] }).lines().skip(1) {
                table += &format!("{row}\tG{gene}\n");
            }
        }
        project.write("gwas.tsv", statistics(SHARED)).write("eqtl.tsv", table).succeed(BUILD_TSV);
    };
    [DISTINCT, SHARED, DISTINCT, DISTINCT].into_iter().for_each(write);
    assert_eq!(kinds(&project), "build build build");
    let told = ["(G399) at one, the verdict is now “holds”", "from “holds” to “fails”"];
    assert_says(&project.succeed("log analysis.yaml"), &told);
}

#[test]
fn unchanged_files_may_move_after_a_lock() {
    let relocate = |project: &Project, from: &str, to: &str| {
        project.write(to, project.read(from)).edit("analysis.yaml", from, to);
        std::fs::remove_file(project.path(from)).unwrap();
    };
    let project = study();
    project.write("loci.bed", "1\t0\t1000\tone\n");
    project.edit("analysis.yaml", "{name: one, region: '1:1-1000'}", "{file: loci.bed}");
    let fingerprint = project.succeed("lock analysis.yaml");
    relocate(&project, "gwas.tsv", "data/disease.txt");
    relocate(&project, "loci.bed", "data/regions.bed");
    project.succeed("check analysis.yaml");
    assert_eq!(project.succeed("lock analysis.yaml"), fingerprint);
    project.succeed(BUILD_TSV);
    relocate(&project, "data/disease.txt", "third.txt");
    project.succeed(BUILD);
    project.succeed(&format!("{VERIFY} --fingerprint {fingerprint}"));
    let report = project.read("report/report.md");
    assert!(
        report.contains("with the same contents")
            && !report.contains("after results had been seen:")
    );

    relocate(&project, "third.txt", "fourth.txt");
    project.edit("fourth.txt", "0.300", "0.310");
    assert_says(&project.refuse(BUILD_TSV), &["locked", "file of gwas changed"]);
}

#[test]
fn a_set_of_genotype_files_may_move_too() {
    let project = Project::empty();
    project.succeed("example cohort .");
    project.succeed("lock analysis.yaml");
    std::fs::rename(project.path("data"), project.path("moved")).unwrap();
    project.write("analysis.yaml", project.read("analysis.yaml").replace("data/", "moved/"));
    project.succeed("lock analysis.yaml");
}

#[test]
fn a_revision_of_a_report_from_the_first_release_is_told_in_full() {
    let project = released();
    for (name, bytes) in project.files("report") {
        project.write(&format!("sent/old/{name}"), bytes);
    }
    project.edit("analysis.yaml", "[2e-6, 2e-5]", "[1e-12, 2e-5]").edit(
        "analysis.yaml",
        "sd: 1",
        "sd: 1.1",
    );
    amend(&project, "A reviewer asked for a wider range.");
    project.succeed(BUILD);
    let changed = "(GENE_A) at 3p21, the verdict changed from “holds” to “prior-sensitive”";
    assert_says(&project.succeed("log analysis.yaml"), &[changed]);
    let letter = project.succeed("diff sent/old report");
    assert_says(
        &letter,
        &[changed, "prior p12 changed", "sd of expression", "A reviewer asked", "0.1.0"],
    );
    assert!(!letter.contains("A larger scan"), "{letter}");

    std::fs::remove_file(project.path(LEDGER)).unwrap();
    let told = [changed, "prior p12 changed", "could not be compared", "The data are unchanged"];
    assert_says(&project.succeed("diff sent/old report"), &told);
    assert_says(&project.succeed("diff report report"), &["No verdict changed"]);
    assert_says(&project.refuse("diff nowhere report"), &["no finished report"]);
}

#[test]
fn an_edit_to_the_narrative_is_rendered_without_computing_again() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    let project = study();
    project.edit("analysis.yaml", "loci:", "narrative: story.md\nloci:");
    let has_computed = AtomicBool::new(false);
    let progress = |_, _| has_computed.store(true, Relaxed);
    let options = coloc_report::BuildOptions { progress: &progress, ..Default::default() };
    let mut rebuilder = coloc_report::Rebuilder::default();
    let mut computes_after = |name: &str, text: &str| {
        let analysis =
            coloc_report::Analysis::load(project.write(name, text).path("analysis.yaml"));
        rebuilder.build(&analysis.unwrap(), &options).unwrap();
        has_computed.swap(false, Relaxed)
    };
    assert!(computes_after("story.md", "First draft."));
    assert!(!computes_after("story.md", "Second draft: {{ result().h4 }}"));
    assert!(project.read("report/report.md").contains("Second draft"));
    project.succeed(VERIFY);
    assert!(computes_after("report/results.tsv", "damaged"));
    assert!(computes_after("eqtl.tsv", &(statistics(DISTINCT) + "\n")));
}
