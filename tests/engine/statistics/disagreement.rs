//! Rounded, placeholder and contradictory statistics, and effects on the wrong scale.

use super::peak::*;
use crate::common::{Row, assert_close, number};

const CASE_CONTROL: &str = "type: case-control, cases: 10000";
/// s(1 − s), for 10,000 cases among 50,000.
const BALANCE: f64 = 0.16;

fn ln_l1(row: &Row) -> f64 {
    number(row, "ln_L1")
}

fn rounded(peak: Peak, decimals: usize) -> Peak {
    peak.derive("beta", |z, se| format!("{:.decimals$}", z * se))
        .derive("se", |_, se| format!("{se:.decimals$}"))
}

fn as_log_odds(peak: Peak) -> Peak {
    peak.derive("beta", |z, se| (z * se / BALANCE.sqrt()).to_string())
        .derive("se", |_, se| (se / BALANCE.sqrt()).to_string())
}

#[test]
fn rounded_effects_yield_to_a_precise_test() {
    let exact = ln_l1(&result(&Peak::gwas(14.0).table("beta se"), LEAD));
    for decimals in [2, 3] {
        for test in ["p", "log10p", "z"] {
            let row = result(
                &rounded(Peak::gwas(14.0), decimals).table(&format!("beta se {test}")),
                LEAD,
            );
            assert_verdict(&row, "holds", "are rounded, so z was taken");
            assert!((ln_l1(&row) - exact).abs() < 0.2, "{decimals} {test}: {row:?}");
        }
    }
}

#[test]
fn rounded_odds_ratios_and_intervals_yield_to_p() {
    let odds =
        |z: f64, se: f64, shift: f64| format!("{:.2}", ((z + shift) * se / BALANCE.sqrt()).exp());
    let peak = as_log_odds(Peak::gwas(14.0))
        .derive("or", |z, se| odds(z, se, 0.0))
        .derive("l95", |z, se| odds(z, se, -1.96))
        .derive("u95", |z, se| odds(z, se, 1.96))
        .derive("ci", |z, se| format!("({}-{})", odds(z, se, -1.96), odds(z, se, 1.96)));
    let of = |columns| study(&peak.table(columns), CASE_CONTROL, LEAD).results().remove(0);
    for columns in ["or se p", "or l95 u95 p", "or ci p"] {
        assert!((ln_l1(&of(columns)) - ln_l1(&of("beta se"))).abs() < 0.2, "{:?}", of(columns));
    }
}

#[test]
fn a_z_with_one_decimal_yields_to_p() {
    let peak = Peak::gwas(14.04);
    let exact = ln_l1(&result(&peak.table("z eaf n"), LEAD));
    let coarse = peak.derive("z", |z, _| format!("{z:.1}"));
    assert_close(ln_l1(&result(&coarse.table("z p eaf n"), LEAD)), exact, 1e-6);
}

#[test]
fn rounding_that_nothing_can_mend_is_not_guessed_at() {
    let project =
        study(&rounded(Peak::at(LEAD, 14.0, 900_000.0), 3).table("beta se"), STANDARDISED, LEAD);
    assert_withheld(&project, "too few digits", "more digits");
    assert_eq!(result(&rounded(Peak::gwas(14.0), 4).table("beta se"), LEAD)["verdict"], "holds");
}

#[test]
fn rounding_beside_a_second_test_is_noted() {
    let mut peak = rounded(Peak::at(LEAD, 14.0, 200_000.0), 4);
    // A close proxy of the lead, which rounding could put first.
    let [beta, se] = ["beta", "se"].map(|column| peak.rows[LEAD][column].clone());
    peak = peak.set(NEIGHBOUR, &[("beta", &beta), ("se", &se), ("z", "14")]);
    let table = peak.derive("p", |z, _| p_text(ln_p(1.12 * z))).table("beta se p");
    assert_verdict(&result(&table, LEAD), "holds", "order of its strongest variants is uncertain");
}

#[test]
fn another_test_is_no_disagreement() {
    let wobble = |z: f64| 0.4 * (1000.0 * z).sin();
    let six_digits = Peak::gwas(20.0)
        .derive("beta", |z, se| format!("{:.5e}", z * se))
        .derive("se", |_, se| format!("{se:.5e}"));
    for peak in [six_digits, rounded(Peak::gwas(9.0), 4)] {
        let alone = result(&peak.table("beta se"), LEAD);
        for other in [
            peak.clone().derive("p", |t, _| p_text(ln_p_of_t(t, 60.0))),
            peak.clone().derive("p", |z, _| p_text(ln_p(1.12 * z + wobble(z)))),
            peak.clone().derive("p", |z, _| p_text(ln_p(0.9 * z))),
        ] {
            let row = result(&other.table("beta se p"), LEAD);
            assert_eq!([&row["ln_L1"], &row["verdict"]], [&alone["ln_L1"], &alone["verdict"]]);
        }
    }
}

#[test]
fn a_disagreement_at_the_peak_alone_is_withheld_or_outvoted() {
    for (index, factor) in [(LEAD, 1.3), (LEAD, 150.0), (NEIGHBOUR, 0.7), (3, 0.01)] {
        let peak = Peak::gwas(14.0);
        let se = (peak.rows[index]["se"].parse::<f64>().unwrap() * factor).to_string();
        let peak = peak.set(index, &[("se", &se)]);
        let project = study(&peak.table("beta se p"), STANDARDISED, NEIGHBOUR);
        assert_withheld(
            &project,
            &format!("statistics disagree at rs{index}"),
            "columns: {se: none}",
        );
        project.edit("analysis.yaml", "sd: 1", "sd: 1, columns: {se: none}");
        assert_eq!(project.results()[0]["verdict"], "fails");
        assert_eq!(result(&peak.table("beta se z p"), NEIGHBOUR)["verdict"], "fails");
    }
}

#[test]
fn placeholders_are_not_read_as_statistics() {
    let exact = result(&Peak::gwas(14.0).table("beta se"), LEAD);
    let constant = |column, text: &str| Peak::gwas(14.0).derive(column, |_, _| text.to_owned());
    for table in [
        constant("se", "1").table("beta se p"),
        constant("se", "0").table("beta se p"),
        constant("se", "0.1").table("beta se z"),
        constant("se", "1").derive("beta", |z, _| z.to_string()).table("beta se eaf n"),
        Peak::gwas(14.0).derive("beta", |z, _| z.signum().to_string()).table("beta p eaf n"),
    ] {
        assert_close(ln_l1(&result(&table, LEAD)), ln_l1(&exact), 1e-7);
    }
    let without_n = constant("se", "1").derive("beta", |z, _| z.to_string()).table("beta se p");
    assert!(
        study(&without_n, STANDARDISED, LEAD).refuse("build analysis.yaml").contains("sample size")
    );
}

#[test]
fn linear_effects_on_a_binary_trait_become_log_odds() {
    let log_odds = study(&as_log_odds(Peak::gwas(6.0)).table("beta se eaf n"), CASE_CONTROL, LEAD);
    let linear = Peak::gwas(6.0)
        .derive("beta", |z, se| (z * se * BALANCE.sqrt()).to_string())
        .derive("se", |_, se| (se * BALANCE.sqrt()).to_string());
    for columns in ["beta se eaf n", "beta se n"] {
        let project = study(&linear.table(columns), CASE_CONTROL, LEAD);
        assert_close(ln_l1(&project.results()[0]), ln_l1(&log_odds.results()[0]), 1e-9);
        assert!(project.succeed("check analysis.yaml").contains("6.250"));
        project.edit("analysis.yaml", ", cases: 10000", "");
        for command in ["build analysis.yaml", "check analysis.yaml"] {
            assert!(project.refuse(command).contains("`cases`"));
        }
    }
}
