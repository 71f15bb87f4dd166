//! Every route from a row to a Bayes factor, and the direction of effect.

use crate::common::{assert_close, number};
use crate::formats::study::{
    HEADER, P_VALUES, QUANTITATIVE, VARIANTS, assert_is, bayes_factor, ln_sum, project, table,
    table_of,
};

const Z_95: f64 = 1.959963984540054;

/// A table of ids and the columns that `values` makes from beta, se and p.
fn with_columns(names: &str, values: impl Fn(f64, f64, f64) -> Vec<f64>) -> String {
    table_of(&format!("SNP {names}"), |index| {
        let (id, .., beta, se) = VARIANTS[index];
        let values = values(beta, se, P_VALUES[index]);
        values.iter().fold(id.to_owned(), |line, value| format!("{line} {value:e}"))
    })
}

#[test]
fn a_standard_error_is_recovered() {
    for table in [
        with_columns("beta varbeta", |beta, se, _| vec![beta, se * se]),
        with_columns("beta L95 U95", |beta, se, _| vec![beta, beta - Z_95 * se, beta + Z_95 * se]),
        with_columns("beta t_stat", |beta, se, _| vec![beta, beta / se]),
        with_columns("beta chisq", |beta, se, _| vec![beta, (beta / se).powi(2)]),
        with_columns("beta p", |beta, _, p| vec![beta, p]),
        with_columns("beta LOG10P", |beta, _, p| vec![beta, -p.log10()]),
        with_columns("beta log10p", |beta, _, p| vec![beta, p.log10()]),
        with_columns("beta se p", |beta, _, p| vec![beta, f64::NAN, p]),
    ] {
        println!("{table}");
        assert_is(&project(table, QUANTITATIVE).results()[0], 0..6);
    }
}

#[test]
fn odds_ratios_are_logged() {
    let interval =
        |beta: f64, se: f64| [beta, beta - Z_95 * se, beta + Z_95 * se].map(f64::exp).to_vec();
    for table in [
        with_columns("OR SE", |beta, se, _| vec![beta.exp(), se]),
        with_columns("OR L95 U95", |beta, se, _| interval(beta, se)),
        with_columns("beta odds_ratio p", |beta, _, p| vec![f64::NAN, beta.exp(), p]),
    ] {
        let rows = project(&table, "type: case-control").results();
        assert_close(number(&rows[0], "ln_L1"), ln_sum(0..6, 0.2), 1e-9);
        assert!(
            project(&table, QUANTITATIVE).refuse("build analysis.yaml").contains("odds ratios")
        );
    }
}

#[test]
fn the_pgc_counts_its_cases_in_the_header() {
    let table = with_columns("FRQ_A_1000 FRQ_U_3000 P", |_, _, p| vec![0.2, 0.2, p]);
    let variance = 1.0 / (2.0 * 4000.0 * 0.2 * 0.8 * 0.25 * 0.75);
    let sum: f64 =
        VARIANTS.iter().map(|&(.., beta, se)| bayes_factor(beta / se, variance, 0.2)).sum();
    assert_close(
        number(&project(table, "type: case-control").results()[0], "ln_L1"),
        sum.ln(),
        1e-9,
    );
}

#[test]
fn an_odds_ratio_read_as_a_beta_is_stopped_and_can_be_mapped() {
    let table = with_columns("Effect StdErr P", |beta, se, p| vec![beta.exp(), se, p]);
    let project = project(table, "type: case-control");
    assert!(project.refuse("build analysis.yaml").contains("disagree grossly"));
    project.edit("analysis.yaml", "case-control", "case-control, columns: {odds_ratio: Effect}");
    assert_close(number(&project.results()[0], "ln_L1"), ln_sum(0..6, 0.2), 1e-9);
}

#[test]
fn a_doubt_about_a_column_stops_only_an_analysis_that_needs_it() {
    let table = with_columns("beta se af freq", |beta, se, _| vec![beta, se, 0.1, 0.3]);
    assert_is(&project(&table, QUANTITATIVE).results()[0], 0..6);
    let message = project(&table, "type: quantitative, n: 900").refuse("build analysis.yaml");
    assert!(message.contains("`af` and `freq`"), "{message}");
}

#[test]
fn rows_of_any_method_are_kept_when_test_names_no_model_term() {
    let table = table_of("SNP test beta se", |index| {
        let (id, .., beta, se) = VARIANTS[index];
        format!("{id} {} {beta} {se}", ["Wald", "Firth"][index % 2])
    });
    assert_is(&project(table, QUANTITATIVE).results()[0], 0..6);
}

#[test]
fn only_the_additive_rows_are_kept_in_any_letter_case() {
    let table = table_of("SNP TEST beta se", |index| {
        let (id, .., beta, se) = VARIANTS[index];
        format!("{id} AGE 1 1\n{id} {} {beta} {se}", ["add", "ADD"][index % 2])
    });
    assert_is(&project(table, QUANTITATIVE).results()[0], 0..6);
}

#[test]
fn a_gene_column_is_an_annotation_unless_a_variant_differs_between_genes() {
    let with_genes = |genes: [&str; 6]| {
        table_of("SNP gene beta se", |index| {
            let (id, .., beta, se) = VARIANTS[index];
            let rows = genes[index].split(',').map(|gene| format!("{id} {gene} {beta} {se}"));
            rows.collect::<Vec<_>>().join("\n")
        })
    };
    for genes in [
        ["A", "A", "A", "B", "B", "C"],
        ["A", "A,B", "A,B", "A,B", "B", "B"],
        ["A", "NA", "NA", "B", "B", "B"],
    ] {
        let rows = project(with_genes(genes), QUANTITATIVE).results();
        assert_eq!((rows.len(), rows[0]["feature1"].as_str()), (1, ""), "{genes:?}");
        assert_is(&rows[0], 0..6);
    }
    let two_traits = with_genes(["A,B", "A", "A", "A", "A", "A"]).replace("B 0.05", "B 0.06");
    let rows = project(two_traits, QUANTITATIVE).results();
    assert_eq!([&rows[0]["feature1"], &rows[1]["feature1"]], ["A", "B"]);
    assert_is(&rows[0], 0..6);
}

#[test]
fn linear_effects_that_are_declared_log_odds_are_remarked_on() {
    // A trait with an SD of 1 has this se at this n and frequency; log odds have twice as much or more.
    let table = |se: f64| {
        let rows = (1..=12).map(|row| format!("rs{row} 0.01 {se} 0.5 20000\n"));
        rows.fold("SNP beta se freq N\n".to_owned(), |table, row| table + &row)
    };
    for (se, is_remarked) in [(0.01, true), (0.02, false)] {
        let shown =
            project(table(se), "type: case-control, cases: 5000").succeed("check analysis.yaml");
        assert_eq!(shown.contains("too small for log odds"), is_remarked);
    }
}

#[test]
fn direction_follows_the_alleles() {
    let direction = |lead: &str, header: &str, partner: &str| {
        let with_lead = |lead| table().replace("G\tA\t0.3", lead);
        let project = project(with_lead(lead).replace(HEADER, header), QUANTITATIVE);
        project.write("qtl", with_lead(partner)).succeed("build analysis.yaml --format md");
        let report = project.read("report/report.md");
        let said = ["same direction", "opposite direction", "cannot be known"];
        *said.iter().find(|words| report.contains(**words)).unwrap()
    };
    let plain = "G\tA\t0.3";
    assert_eq!(direction(plain, HEADER, plain), "same direction");
    assert_eq!(direction("G\tA\t-0.3", HEADER, plain), "opposite direction");
    assert_eq!(direction("A\tG\t0.3", HEADER, plain), "opposite direction");
    assert_eq!(direction("A\tG\t-0.3", HEADER, plain), "same direction");
    assert_eq!(direction("T\tC\t0.3", HEADER, plain), "opposite direction");
    assert_eq!(direction("G\t!\t0.3", HEADER, plain), "same direction");
    assert_eq!(
        direction(plain, &HEADER.replace("EA\tNEA", "REF\tALT"), plain),
        "opposite direction"
    );
    assert_eq!(
        direction(plain, &HEADER.replace("EA\tNEA", "Allele1\tAllele2"), plain),
        "cannot be known"
    );
    assert_eq!(direction("G\tC\t0.3", HEADER, "G\tC\t0.3"), "cannot be known");
}
