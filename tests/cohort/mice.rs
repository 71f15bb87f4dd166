//! 1,940 real mice, against NumPy, R's coloc and GEMMA.

use crate::cohort::{assert_near, associations, models};
use crate::common::{PRIORS, Project, Row, number, read_table, test_data};

fn expected(name: &str) -> Vec<Row> {
    read_table(&test_data(&format!("models/mouse/expected/{name}.tsv")))
}

/// A project for the rows of `coloc.tsv` that differ only in their locus.
fn project(rows: &[&Row], more_keys: &str) -> Project {
    let (folder, first) = (test_data("models/mouse").display().to_string(), rows[0]);
    let source = |column: &str| {
        let covariates = first["covariates"].replace("none", "");
        let model = match (&*first["model"], &*first["genotypes"]) {
            ("plain", _) => "model: linear".to_owned(),
            (_, "mouse") => "model: mixed".to_owned(),
            _ => format!("kinship: '{folder}/mouse'"),
        };
        format!(
            "  {column}: {{genotypes: '{folder}/{}', trait: {column}, covariates: [{covariates}], \
             phenotypes: ['{folder}/phenotypes.tsv', '{folder}/covariates.tsv'], {model}, {more_keys}}}\n",
            first["genotypes"]
        )
    };
    let locus = |row: &&Row| {
        let region = row["locus"].replacen('_', ":", 1).replace('_', "-");
        format!("  - {{name: {}, region: '{region}Mb'}}\n", row["locus"])
    };
    let loci: String = rows.iter().map(locus).collect();
    let sources = source(&first["trait1"]) + &source(&first["trait2"]);
    Project::with_spec(&format!("sources:\n{sources}loci:\n{loci}{PRIORS}"))
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn every_marker_and_posterior_matches() {
    let (coloc, markers) = (expected("coloc"), expected("markers"));
    let design = |row: &Row| ["genotypes", "covariates", "model"].map(|key| row[key].clone());
    let key = |row: &Row| (design(row), row["trait1"].clone());
    let mut exact: Vec<&Row> = coloc.iter().filter(|row| row["bayes_factor"] == "lnbf").collect();
    exact.sort_by_key(|row| key(row));
    let mut compared = 0;
    for rows in exact.chunk_by(|a, b| key(a) == key(b)) {
        let project = project(rows, "");
        project.succeed("build analysis.yaml --format tsv,md");
        let tolerance = if rows[0]["model"] == "plain" { 1e-8 } else { 1e-5 };
        for (got, expected) in project.table("report/results.tsv").iter().zip(rows) {
            assert_eq!(got["variants"], expected["markers"]);
            for column in ["H0", "H1", "H2", "H3", "H4"] {
                assert_near(number(got, column).ln(), number(expected, column).ln(), tolerance);
            }
            assert_eq!(got["notes"].contains("share a family"), expected["model"] == "plain");
            let is_shared = expected["trait2"] == "MCH";
            assert_eq!(got["notes"].contains("share 1197 of their 1410 and 1580"), is_shared);
        }
        for column in [&rows[0]["trait1"], &rows[0]["trait2"]] {
            let table = associations(&project, column);
            for row in markers
                .iter()
                .filter(|own| design(own) == design(rows[0]) && own["trait"] == *column)
            {
                let got = table.iter().find(|own| own["id"] == row["marker"]).unwrap();
                assert_marker(got, row, tolerance);
                compared += 1;
            }
        }
    }
    assert_eq!(compared, markers.len());
}

fn assert_marker(got: &Row, expected: &Row, tolerance: f64) {
    assert_eq!(got["effect_allele"], expected["a1"]);
    assert_near(number(got, "p").ln(), number(expected, "p_lrt").ln(), tolerance);
    for (ours, theirs) in [
        ("n", "n"),
        ("missing_calls", "n_missing"),
        ("frequency", "a1_freq"),
        ("beta", "beta"),
        ("se", "se"),
        ("lrt", "lrt"),
        ("ln_bf", "lnbf"),
        ("ln_bf_fixed_variance", "lnbf_fixed"),
    ] {
        assert_near(number(got, ours), number(expected, theirs), tolerance);
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn heritability_and_its_partition_are_reported() {
    let coloc = expected("coloc");
    let project =
        project(&[coloc.iter().find(|row| row["model"] == "loco").unwrap()], "partition: true");
    project.succeed("build analysis.yaml --format md");
    let report = project.read("report/report.md");
    assert!(
        report.contains("| CD8 | 0.6099 | 0.0328 |")
            && report.contains("| MCH | 0.6359 | 0.0314 |")
    );
    assert!(report.contains("| CD8 | 10,996 | 0 | 213 | 10,783 | 1,710 | 0 |"));
    for row in expected("partition").iter().filter(|row| row["component"] != "residual") {
        let models = models(&project, &row["trait"]);
        let partition = &models["partitions"][usize::from(row["partition"] == "chr17_vs_rest")];
        let components = partition["components"].as_array().unwrap();
        let place = components.iter().position(|own| own[0] == *row["component"]).unwrap();
        let share = partition["fit"]["shares"][place]["value"].as_f64().unwrap();
        assert_near(share, number(row, "share"), 1e-4);
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn the_written_tables_give_wakefields_posterior() {
    let coloc = expected("coloc");
    let row = coloc.iter().find(|row| row["bayes_factor"] == "lnbf_wakefield").unwrap();
    let project = project(&[row], "");
    project.succeed("build analysis.yaml --format md --out fitted");
    let source = |name: &str, sd: &str| {
        format!(
            "  {name}: {{file: fitted/associations/{name}.tsv, type: quantitative, sd: {sd}, \
             columns: {{beta: beta, se: se}}}}\n"
        )
    };
    let sources = source("CD8", "0.999892088068") + &source("MCH", "0.999903374131");
    project.write(
        "analysis.yaml",
        format!("sources:\n{sources}loci: [{{region: '17:30-40Mb'}}]{PRIORS}"),
    );
    let got = &project.results()[0];
    for column in ["H0", "H1", "H2", "H3", "H4"] {
        assert_near(number(got, column).ln(), number(row, column).ln(), 1e-8);
    }
}
