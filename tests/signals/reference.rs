//! Against susieR and `coloc.susie`.

use std::collections::BTreeSet;

use crate::common::{PRIORS, Project, Row, number, read_table, test_data};
use crate::signals::row;

const HYPOTHESES: [&str; 5] = ["H0", "H1", "H2", "H3", "H4"];

fn simulated(first: &str, second: &str) -> Project {
    let ld = if first.starts_with('D') { "D3_D4" } else { "N3" };
    let source = |name: &str| {
        format!(
            "  {name}: {{file: {name}.tsv, type: quantitative, sd: 1, ld: {{file: {ld}.ld.tsv.gz, in_sample: true}}}}\n"
        )
    };
    let project = Project::copy_of(&test_data("models/susie"));
    let sources = source(first) + &source(second);
    project.write(
        "analysis.yaml",
        format!("title: T\nsources:\n{sources}loci: [{{name: all}}]{PRIORS}"),
    );
    project
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn simulated_traits_agree_with_coloc_susie() {
    let table = read_table(&test_data("models/susie/expected/coloc_susie.tsv"));
    for [first, second] in [["D3", "D4"], ["N3_trait1", "N3_trait2"]] {
        let rows = simulated(first, second).results();
        let is_wanted = |it: &&Row| it["trait1"] == first && number(it, "p12") == 1e-5;
        let expected: Vec<&Row> = table.iter().filter(is_wanted).collect();
        assert_eq!(rows.len(), expected.len() + 1);
        for expected in expected {
            let got = row(&rows, [&expected["effect1"], &expected["effect2"]]);
            for name in HYPOTHESES {
                assert!((number(got, name) - number(expected, name)).abs() < 1e-5, "{got:?}");
            }
        }
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn a_flipped_allele_withholds_the_signals_and_is_named() {
    let project = simulated("D3_flipped", "D4");
    for rows in [project.results(), as_a_panel(&project).results()] {
        assert_ne!(row(&rows, ["", ""])["verdict"], "withheld");
        assert!(rows.len() > 1 && rows[1..].iter().all(|row| row["verdict"] == "withheld"));
        assert!(rows.iter().all(|row| row["notes"].contains("s83 looks flipped")));
    }
}

fn as_a_panel(project: &Project) -> &Project {
    project
        .write("analysis.yaml", project.read("analysis.yaml").replace("in_sample: true", "n: 503"))
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn sclerostin_shares_its_second_signal_with_bone_traits_though_the_panel_is_small() {
    for (name, study) in [
        ("ebmd", "type: quantitative, sd: 1, n: 426824"),
        ("fracture", "type: case-control, n: 426795, cases: 53184"),
    ] {
        let rows = as_a_panel(&sclerostin(name, study)).results();
        assert!(rows.iter().any(|row| row["signal1"] == "2" && number(row, "H4") > 0.8), "{name}");
    }
}

/// The protein against one trait, each trimmed to the variants that they share.
fn sclerostin(name: &str, study: &str) -> Project {
    let project = Project::copy_of(&test_data("data/pairs/sost"));
    let files = ["sclerostin_pqtl.tsv".to_owned(), format!("{name}.tsv")];
    let key = |line: &str| {
        let fields: Vec<&str> = line.split('\t').collect();
        [fields[2], fields[3].min(fields[4]), fields[3].max(fields[4])].join(" ")
    };
    let texts = files.each_ref().map(|file| project.read(file));
    let keys = texts.each_ref().map(|text| text.lines().map(key).collect::<BTreeSet<_>>());
    for side in 0..2 {
        let is_kept = |line: &&str| line.starts_with("rsid") || keys[1 - side].contains(&key(line));
        project.write(
            &files[side],
            texts[side].lines().filter(is_kept).collect::<Vec<_>>().join("\n"),
        );
    }
    let ld = "ld: {file: ld.tsv.gz, variants: ld_variants.tsv, in_sample: true}";
    let spec = format!(
        "title: T\nsources:\n  protein: {{file: sclerostin_pqtl.tsv, type: quantitative, sd: 1, {ld}}}\n  \
         other: {{file: {name}.tsv, {study}, {ld}}}\nloci: [{{name: SOST}}]{PRIORS}"
    );
    project.write("analysis.yaml", spec);
    project
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn real_traits_with_outside_ld_agree_with_coloc_susie() {
    let table = read_table(&test_data("data/pairs/sost/expected.tsv"));
    for (name, study) in [
        ("ebmd", "type: quantitative, sd: 1, n: 426824"),
        ("fracture", "type: case-control, n: 426795, cases: 53184"),
        ("hdl", "type: quantitative, sd: 1, n: 315133"),
    ] {
        let rows = sclerostin(name, study).results();
        let expected: Vec<&Row> =
            table.iter().filter(|it| it["source2"].starts_with(name)).collect();
        assert_eq!(rows.len(), expected.len());
        for expected in expected {
            let got = row(&rows, [&expected["signal1"], &expected["signal2"]]);
            assert_eq!(got["variants"], expected["variants"]);
            for name in HYPOTHESES {
                assert!((number(got, name) - number(expected, name)).abs() < 1e-5, "{got:?}");
            }
        }
    }
}
