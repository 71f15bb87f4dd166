//! The simulated cohort, whose truth is known.

use crate::cohort::{assert_near, associations, example, example_with, models, source};
use crate::common::{Row, number};

#[test]
fn the_example_finds_what_was_simulated() {
    let project = example();
    project.succeed("build analysis.yaml");
    let rows = project.table("report/results.tsv");
    let found = |row: &Row| {
        let says = |words| row["notes"].contains(words);
        (
            format!("{} {}", row["verdict"], row["leading"]),
            says("several variants"),
            says("not additive"),
        )
    };
    assert_eq!(
        rows.iter().map(found).collect::<Vec<_>>(),
        [
            ("holds H4".into(), false, false),
            ("fails H3".into(), false, false),
            ("holds H4".into(), true, false),
            ("fails H1".into(), false, true),
        ]
    );
    let enzyme = models(&project, "enzyme");
    assert_eq!([&enzyme["loci"][0]["lead"], &enzyme["loci"][1]["lead"]], ["sim1_101", "sim2_81"]);
    // The scan and the check whiten by different decompositions, and must agree.
    let additive = enzyme["loci"][0]["check"]["bases"][1]["ln_bayes_factor"].as_f64().unwrap();
    assert_near(additive, number(&associations(&project, "enzyme")[100], "ln_bf"), 1e-9);
    let report = project.read("report/report.html");
    for words in
        ["Model check of enzyme", "fig-partition-1", "data/cohort.bed", "residual correlation"]
    {
        assert!(report.contains(words), "{words}");
    }
}

#[test]
fn the_output_is_the_same_at_any_thread_count_and_names_nobody() {
    let [one, four] = [1, 4].map(|threads| {
        let project = example();
        project.succeed(&format!("build analysis.yaml --threads {threads}"));
        project.files("report")
    });
    assert!(one == four);
    assert!(one.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("F101-")));
}

#[test]
fn a_trait_against_its_near_copy_is_withheld() {
    let sources = source("raw", "enzyme", "") + &source("adjusted", "enzyme", "covariates: [age]");
    let row = &example_with(&sources).results()[0];
    assert_eq!([&row["verdict"], &row["H4"]], ["withheld", "NA"]);
    assert!(row["notes"].contains("share 580 of their 580 and 580"), "{}", row["notes"]);
}

#[test]
fn a_cohort_pairs_with_its_own_written_table() {
    let enzyme = source("enzyme", "enzyme", "");
    let project = example_with(&(source("metabolite", "metabolite", "") + &enzyme));
    project.succeed("build analysis.yaml --out fitted");
    let direct = &project.table("fitted/results.tsv")[0];
    let table = "  enzyme: {file: fitted/associations/enzyme.tsv, columns: {ln_bf: ln_bf}}\n";
    project.edit("analysis.yaml", &enzyme, table);
    assert_near(number(&project.results()[0], "ln_L4"), number(direct, "ln_L4"), 1e-12);
    project.edit("analysis.yaml", "columns: {ln_bf: ln_bf}", "type: quantitative");
    assert_eq!(project.results()[0]["verdict"], "holds");
}

#[test]
fn loci_can_come_from_a_cohorts_leads_or_ids() {
    let project = example_with(&(source("a", "metabolite", "") + &source("b", "enzyme", "")));
    let loci = "{name: own, around: sim2_81, window: 100kb}, {leads: a, p: 1e-14, window: 2Mb}";
    project.edit("analysis.yaml", "{name: first, region: \"1:1000000-4000000\"}", loci);
    let rows = project.results();
    let names: Vec<&str> = rows.iter().map(|row| &*row["locus"]).collect();
    assert_eq!(
        (&names[..4], &*rows[0]["variants"]),
        (&["own", "sim1_101", "sim2_126", "sim3_71"][..], "9")
    );
}

#[test]
fn the_probability_of_association_spans_the_declared_ranges() {
    let with_sd = |sd: &str| {
        source(
            &format!("at{sd}"),
            "enzyme",
            &format!("effect_sd: {{value: 0.{sd}, justification: A test.}}"),
        )
    };
    let ranged = "effect_sd: {value: 0.15, range: [0.05, 0.5], justification: A test.}";
    let grid = ["05", "1", "2", "5"];
    let pairs = grid.map(|sd| format!("[ranged, at{sd}]")).join(", ");
    let sources = source("ranged", "enzyme", ranged) + &grid.map(with_sd).concat();
    let project = example_with(&format!("{sources}pairs: [{pairs}]"));
    project.edit("analysis.yaml", "p1: {value: 1e-4,", "p1: {value: 1e-4, range: [1e-5, 1e-3],");
    project.succeed("build analysis.yaml --format md");
    let tables = grid.map(|sd| associations(&project, &format!("at{sd}")));
    for (index, row) in associations(&project, "ranged").iter().enumerate() {
        let ppa = |prior: f64| {
            let odds =
                |table: &Vec<Row>| prior / (1.0 - prior) * number(&table[index], "ln_bf").exp();
            tables.iter().map(odds).map(|odds| odds / (1.0 + odds)).collect::<Vec<_>>()
        };
        assert_near(
            number(row, "ppa_min").ln(),
            ppa(1e-5).into_iter().fold(1.0, f64::min).ln(),
            1e-9,
        );
        let excess = number(row, "ppa_max") / ppa(1e-3).into_iter().fold(0.0, f64::max);
        assert!((1.0 - 1e-9..1.5).contains(&excess), "{excess}");
    }
}

#[test]
fn own_genotypes_serve_as_ld() {
    let ld = "covariates: [age, site], ld: {genotypes: data/cohort}";
    let project = example_with(&(source("a", "enzyme", ld) + &source("b", "metabolite", ld)));
    project.edit("analysis.yaml", "1:1000000", "3:1000000");
    let rows = project.results();
    let signals = rows.iter().filter(|row| !row["signal1"].is_empty());
    let mut leading: Vec<&str> = signals.map(|row| &*row["leading"]).collect();
    leading.sort_unstable();
    assert_eq!(leading, ["H3", "H4"]);
}
