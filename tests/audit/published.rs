//! Tables of published posteriors, moved to other priors.

use super::*;
use crate::common::{Row, assert_close, number, repository, test_data};

const USUAL: &str = "priors: {p1: 1e-4, p2: 1e-4, p12: 1e-5}";
const HYPOTHESES: [&str; 5] = ["H0", "H1", "H2", "H3", "H4"];

fn published(table: &str) -> Project {
    let project = Project::with_spec(&format!("published: {{file: table.txt, {USUAL}}}{PRIORS}"));
    project.write("table.txt", table);
    project
}

fn with_p12(project: &Project, p12: &str) {
    project.edit("analysis.yaml", "value: 1e-5, range: [1e-6, 1e-4]", p12);
}

/// H4 after p12 is multiplied by `factor`.
fn moved(h4: f64, factor: f64) -> f64 {
    factor * h4 / (factor * h4 + 1.0 - h4)
}

fn column(rows: &[Row], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].clone()).collect()
}

#[test]
fn our_own_posteriors_at_other_priors_equal_a_build_from_the_data() {
    let study = Project::copy_of(&repository("analyses/simulated"));
    study.results();
    let results = study.read("report/results.tsv");
    let others = "
priors:
  p1: {value: 3e-4, range: [1e-4, 1e-3], justification: Another choice.}
  p2: {value: 2e-5, justification: Another choice.}
  p12: {value: 2e-6, range: [1e-7, 3e-5], justification: Another choice.}
";
    let spec = study.read("analysis.yaml");
    study.write("other.yaml", format!("{}{others}", spec.split_once("\npriors:").unwrap().0));
    study.succeed("build other.yaml --format tsv --out other");
    let expected = study.table("other/results.tsv");
    // Without its sums, the table is read from its posteriors and its own priors.
    for table in [results.clone(), results.replace("ln_L", "unknown")] {
        let project = Project::with_spec(&format!("published: {{file: table.tsv}}{others}"));
        let rows = project.write("table.tsv", table).results();
        assert_eq!(rows.len(), expected.len());
        for (row, expected) in rows.iter().zip(&expected) {
            for name in
                ["locus", "source1", "source2", "feature2", "verdict", "leading", "variants"]
            {
                assert_eq!(row[name], expected[name]);
            }
            for name in HYPOTHESES.into_iter().chain(["H4_min", "H4_max", "p12_tipping", "ln_L4"]) {
                if expected[name] != "NA" {
                    assert_close(number(row, name), number(expected, name), 1e-9);
                }
            }
        }
    }
}

#[test]
fn rounding_widens_the_range_and_never_makes_a_verdict() {
    let project = published(
        "Table S3. Colocalization of the loci\n\nlocus,PP.H0.abf,PP.H1.abf,PP.H2.abf,PP.H3.abf,PP.H4.abf\n\
         sure,0.00,0.00,0.00,0.00,1.00\nnone,0.00,0.00,0.00,1.00,0.00\nbound,<0.001,<0.001,<0.001,2%,98%\n",
    );
    let rows = project.results();
    assert_close(number(&rows[0], "H4_min"), moved(0.995, 0.1), 1e-9);
    assert_close(number(&rows[1], "H4_max"), moved(0.005, 10.0), 1e-9);
    assert_close(number(&rows[2], "H4_min"), moved(0.975, 0.1), 1e-9);
    assert_eq!(column(&rows, "verdict"), ["holds", "fails", "prior-sensitive"]);
    assert_eq!(column(&rows, "ln_L4"), ["NA"; 3]);

    with_p12(&project, "value: 1e-5, range: [1e-8, 1e-2]");
    for row in &project.results()[..2] {
        assert_eq!(row["verdict"], "prior-sensitive");
        assert_says(&row["notes"], &["too few digits"]);
    }
}

#[test]
fn zeros_that_a_spreadsheet_dropped_are_put_back() {
    let rows = published("gene\tH0\tH1\tH2\tH3\tH4\nA\t0\t0\t0\t0\t1\nB\t0\t0.02\t0.03\t0.05\t0.9\nC\t0\t0\t0\t0.27\t0.73\n").results();
    assert_close(number(&rows[0], "H4_min"), moved(0.995, 0.1), 1e-9);
    assert_close(number(&rows[1], "H4_min"), moved(0.895, 0.1), 1e-9);
}

#[test]
fn a_rule_that_is_true_only_inside_the_rounding_does_not_fail() {
    let project = published("gene\tH3\tH4\nA\t0.5\t0.5\n");
    with_p12(&project, "value: 1e-5, range: [0.9999e-5, 1.0001e-5]");
    project.edit("analysis.yaml", "published:", "rule: H4 > 0.51 and H4 < 0.52\npublished:");
    assert_eq!(project.results()[0]["verdict"], "prior-sensitive");
}

#[test]
fn missing_columns_give_bounds_or_say_what_is_needed() {
    let project = published("Gene;PP4\nA;0,9900\nB;0,0100\nC;NA\n");
    let rows = project.results();
    assert_close(number(&rows[0], "H4"), 0.99, 1e-9);
    assert_close(number(&rows[0], "H4_min"), moved(0.98995, 0.1), 1e-9);
    assert_eq!(column(&rows, "verdict"), ["holds", "fails", "withheld"]);
    assert_eq!(column(&rows, "leading"), ["H4", "NA", "NA"]);
    for name in ["H0", "H3", "log10_odds", "ln_L1", "variants"] {
        assert_eq!(rows[0][name], "NA", "{name}");
    }
    // All of the rest may be H3, whose weight is then a hundred times as large, or all may be H0.
    project.edit("analysis.yaml", "p1: {value: 1e-4", "p1: {value: 1e-2");
    let row = &project.results()[0];
    assert_close(number(row, "H4_min"), moved(0.98995, 0.1 / 100.0), 1e-9);
    assert_close(number(row, "H4_max"), moved(0.99005, 10.0), 1e-9);
    project.edit("analysis.yaml", "published:", "rule: H4/H3 > 3\npublished:");
    assert_says(&project.results()[1]["notes"], &["the rule needs H3"]);
}

#[test]
fn the_usual_headers_name_each_row() {
    let keys = ["locus", "source1", "feature1", "signal1", "source2", "feature2", "signal2"];
    for (table, expected) in [
        (
            "nsnps,hit1,hit2,PP.H3.abf,PP.H4.abf,idx1,idx2\n9,rs1,rs2,0.11,0.88,2,1\n",
            "an unnamed locus|trait1||2|trait2||1",
        ),
        (
            "PP.H3\tPP.H4\tsignal1\tlead1\tsignal2\tlead2\n0.11\t0.88\tldl_L1\trs1\tG_L2\trs2\n",
            "rs1|trait1|ldl_L1||trait2|G_L2|",
        ),
        (
            "leftStudyLocusId,rightStudyLocusId,rightStudyType,h3,h4\nab,cd,eqtl,0.11,0.88\n",
            "ab|trait1|||eqtl|cd|",
        ),
        (
            "left_study,left_chrom,left_pos,right_study,right_bio_feature,right_gene_id,coloc_h4,coloc_h4_h3\nS,1,500,GTEx,Liver,G,0.88,8\n",
            "1:500|S|||GTEx Liver|G|",
        ),
        ("\"Organ\" \"PP (H4), %\"\n\"1\" \"gut\" 88\n\"2\" \"eye\" 12\n", "gut|trait1|||trait2||"),
        ("gene,H4\nA,0.88\nA,0.12\n", "row 1|trait1|||trait2|A|"),
    ] {
        let row = &published(table).results()[0];
        assert_eq!(keys.map(|key| &*row[key]).join("|"), expected);
        assert_close(number(row, "H4"), 0.88, 1e-9);
    }
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (table, named) in [
        ("gene,H3,H4\nA,0.1,0.9\nB,0.1,high\n", ["table.txt:3", "`H4` has `high`"]),
        ("gene,H3,H4\nA,0.1,0.9\nB,0.75,0.95\n", ["table.txt:3", "add up to 1.700"]),
        ("gene,score\nA,0.9\n", ["`score`", "columns: {H4:"]),
        ("gene,PP.H4.abf,PP.H4.susie\nA,0.9,0.8\n", ["could each be H4", "table.txt:1"]),
        ("gene,p12,H4\nA,5e-6,0.9\n", ["table.txt:2", "p12 = 5e-6"]),
    ] {
        assert_says(&published(table).refuse(BUILD_TSV), &named);
    }
    let project = published("gene,H4\nA,0.9\n");
    project.edit("analysis.yaml", USUAL, "priors: {p1: 1e-4}");
    assert_says(&project.refuse(BUILD_TSV), &["analysis.yaml:1", "which p2 and p12"]);
    project.edit("analysis.yaml", "published:", "loci: [{name: X}]\npublished:");
    assert_says(&project.refuse(BUILD_TSV), &["in place of"]);
}

#[test]
fn every_command_takes_a_table() {
    let project = published(
        "locus,gene,idx1,idx2,H0,H1,H2,H3,H4\nX,A,1,1,0.000,0.000,0.000,0.999,0.001\n\
         Y,B,1,1,0.000,0.900,0.000,0.095,0.005\nX,A,1,2,0.000,0.000,0.000,0.004,0.996\n",
    );
    let checked = project.succeed("check analysis.yaml");
    assert!(checked.contains("3 rows at 2 loci") && !checked.contains("99"), "{checked}");
    let fingerprint = project.succeed("lock analysis.yaml");
    project.succeed(BUILD);
    project.succeed(&format!("{VERIFY} --fingerprint {fingerprint}"));
    assert_eq!(column(&project.table("report/results.tsv"), "locus"), ["X", "Y", "X"]);
    let findings = project.table("report/findings.tsv");
    assert_eq!(column(&findings, "conclusion"), ["shared", "no-signal"]);
    assert_eq!([&findings[0]["signal2"], &findings[0]["direction"]], ["2", "unknown"]);
    assert_says(&project.read("report/report.md"), &["What could not be checked"]);
    assert!(!project.files("report").keys().any(|name| name.starts_with("figures/locus")));

    project.succeed("build analysis.yaml --shard 1/2 --out first");
    project.succeed("build analysis.yaml --shard 2/2 --out second");
    project.succeed("merge analysis.yaml first second --out merged");
    assert!(project.files("merged") == project.files("report"));

    project.edit("table.txt", "0.004,0.996", "0.005,0.995");
    assert_says(&project.refuse(VERIFY), &["table.txt has changed"]);
    project.edit("analysis.yaml", "p12: 1e-5}", "p12: 1e-6}");
    assert_says(&project.refuse(BUILD), &["locked", "p12 of the published table changed"]);
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn two_real_tables_are_read_whole() {
    for (name, count) in [("rbms1.tsv", 95), ("hmgcr.tsv", 380)] {
        let path = test_data(&format!("data/published/{name}"));
        let mut printed = crate::common::read_table(&path);
        printed.retain(|row| row["nsnps"] != "nsnps");
        let rows = published(&std::fs::read_to_string(path).unwrap()).results();
        assert_eq!(rows.len(), count);
        for (row, printed) in rows.iter().zip(&printed) {
            let h4 = number(printed, "PP.H4.abf");
            assert_close(number(row, "H4"), h4, 1e-9);
            assert_close(number(row, "H4_max"), moved(h4, 10.0), 1e-9);
            assert_eq!(row["ln_L1"] == "NA", printed["PP.H0.abf"] == "0");
            assert_eq!(
                [&row["locus"], &row["source2"]],
                [&printed["variant"], &printed["qtl_subset"]]
            );
        }
    }
}

#[test]
fn the_report_shows_nothing_that_the_table_does_not_give() {
    let project = published("gene,PP4\nA,1.00\nB,0.85\n");
    project.edit("analysis.yaml", "published:", "narrative: story.md\npublished:");
    project.write("story.md", "See {{ finding(\"B\").figure }}.").succeed(BUILD);
    let report = project.read("report/report.md");
    assert_says(&report, &["See [Figure", "rounded numbers give no tipping point"]);
    for untrue in ["whatever p12 is", "infinite", "undefined", "All five hypotheses"] {
        assert!(!report.contains(untrue), "{untrue}");
    }
    let figures = project.files("report/figures");
    let (_, curves) = figures.iter().find(|(name, _)| name.contains("sensitivity")).unwrap();
    let curves = String::from_utf8_lossy(curves);
    assert!(curves.contains(">H4<") && !curves.contains(">H3<"));
    let steps = project.table("report/sensitivity.tsv");
    assert!(!steps.is_empty() && steps.iter().all(|step| step["H3"] == "NA" && step["H4"] != "NA"));
}

#[test]
fn a_workbook_is_drafted_and_read_from_the_sheet_that_has_the_table() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row(0, 0, ["Table S3", "Colocalization"]).unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Table S3. Results for each peak").unwrap();
    sheet.write_row(2, 1, ["locus", "trait", "PP.H3.abf", "PP.H4.abf"]).unwrap();
    sheet.write_row(3, 1, ["2q24", "LDL"]).unwrap().write_row(3, 3, [0.04, 0.93]).unwrap();
    sheet.write(5, 1, "PP, posterior probability").unwrap();
    let project = Project::empty();
    workbook.save(project.path("table.xlsx")).unwrap();
    let draft = project.succeed("init table.xlsx");
    let filled = draft.replacen("p1:", "p1: 1e-4", 1).replacen("p2:", "p2: 1e-4", 1).replacen(
        "p12:",
        "p12: 1e-5",
        1,
    );
    project.write("analysis.yaml", format!("{}{PRIORS}", filled.split_once("\nrule:").unwrap().0));
    let rows = project.results();
    assert_eq!([&rows[0]["locus"], &rows[0]["source1"]], ["2q24", "LDL"]);
    assert_close(number(&rows[0], "H4_min"), moved(0.925, 0.1), 1e-9);
    assert_eq!(rows.len(), 1);
}

#[test]
fn a_long_table_with_a_locus_in_each_row_is_recorded_and_merged_whole() {
    // Each row's H4 is 0.001 but for every 500th, which lies in a later batch of rows.
    let rows = (0..2_100)
        .map(|row| format!("L{row},G,{}\n", if row % 500 == 499 { 0.999 } else { 0.001 }));
    let project = published(&format!("locus,gene,H4\n{}", rows.collect::<String>()));
    project.succeed("build analysis.yaml --format tsv");
    let ledger: serde_json::Value =
        serde_json::from_str(&project.read("analysis.ledger.jsonl")).unwrap();
    let recorded = ledger["event"]["findings"]["list"].as_array().unwrap();
    let holding = recorded.iter().filter(|it| it["verdict"] == "holds").map(|it| &it["locus"]);
    assert_eq!(Vec::from_iter(holding), ["L499", "L999", "L1499", "L1999"]);
    assert_eq!(recorded.len(), 200 + 4);
    project.succeed("build analysis.yaml --shard 1/2 --out first");
    project.succeed("build analysis.yaml --shard 2/2 --out second");
    project.succeed("merge analysis.yaml first second --format tsv --out merged");
    assert_eq!(project.files("merged"), project.files("report"));
}
