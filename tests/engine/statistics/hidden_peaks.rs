//! Floors and cuts hide a peak. Ties from perfect LD, and small blocks of tight LD, do not.

use std::f64::consts::LN_10;

use super::peak::*;

fn floored(height: f64, floor: &str) -> Peak {
    let (digits, power) = floor.split_once('e').unwrap();
    let ln_floor = digits.parse::<f64>().unwrap().ln() + power.parse::<f64>().unwrap() * LN_10;
    Peak::gwas(height)
        .derive("p", |z, _| if ln_p(z) < ln_floor { floor.to_owned() } else { p_text(ln_p(z)) })
}

#[test]
fn a_floor_on_p_is_named() {
    for (height, floor) in [
        (50.0, "1e-300"),
        (50.0, "5e-324"),
        (50.0, "2.225074e-308"),
        (11.0, "2.2e-16"),
        (11.0, "1e-16"),
        (28.0, "1e-99"),
        (7.0, "1e-4"),
        (30.0, "3.7e-41"),
    ] {
        for columns in ["p eaf n", "beta p"] {
            let project = study(&floored(height, floor).table(columns), STANDARDISED, NEIGHBOUR);
            assert_withheld(&project, "stop at a floor", "not capped");
        }
    }
}

#[test]
fn a_cap_on_z_or_on_log_p_is_a_floor() {
    let on_log = |cap: f64| {
        Peak::gwas(50.0).derive("log10p", move |z, _| (-ln_p(z) / LN_10).min(cap).to_string())
    };
    let on_z =
        |height, cap: f64| Peak::gwas(height).derive("z", move |z, _| z.min(cap).to_string());
    // A standard error that was worked out from a floored p inherits the floor.
    let on_se =
        Peak::gwas(50.0).derive("se", |z, se| format!("{:.5e}", se * (z / 37.0658).max(1.0)));
    for table in [
        on_log(300.0).table("log10p eaf n"),
        on_log(323.306).table("log10p eaf n"),
        on_z(50.0, 38.0).table("z eaf n"),
        on_z(11.0, 8.21).table("z eaf n"),
        on_se.table("beta se"),
    ] {
        assert_verdict(&result(&table, NEIGHBOUR), "withheld", "stop at a floor");
    }
}

#[test]
fn another_column_orders_what_a_floor_does_not() {
    let peak = floored(50.0, "1e-300").derive("chisq", |z, _| (z * z).to_string());
    for columns in ["beta se p", "z p eaf n", "log10p p eaf n", "chisq p eaf n"] {
        assert_eq!(result(&peak.table(columns), NEIGHBOUR)["verdict"], "fails", "{columns}");
        assert_eq!(result(&peak.table(columns), LEAD)["verdict"], "holds", "{columns}");
    }
}

#[test]
fn ties_from_perfect_ld_are_real() {
    // The second p-value is a round number, by chance.
    for peak in [Peak::gwas(14.3), Peak::gwas(14.933).set(LEAD, &[("p", "1e-50")])] {
        let mut peak = peak;
        for proxy in 55..LEAD {
            for column in ["beta", "se", "z", "p", "eaf"] {
                let cell = peak.rows[LEAD][column].clone();
                peak.rows[proxy].insert(column, cell);
            }
        }
        for columns in ["p eaf n", "z eaf n", "beta p", "beta se p"] {
            assert_eq!(result(&peak.table(columns), LEAD)["verdict"], "holds", "{columns}");
        }
    }
}

#[test]
fn a_file_cut_at_any_threshold_is_named() {
    for least_z in [1.96, 3.29, 4.42, 5.45, 13.0] {
        for causal in [LEAD, NEIGHBOUR, 10] {
            let table = Peak::gwas(14.0).only_beyond(least_z).table("beta se");
            assert_withheld(
                &study(&table, STANDARDISED, causal),
                "cut to the significant",
                "full summary",
            );
        }
    }
}

#[test]
fn only_the_gene_that_was_cut_is_withheld() {
    let gene = |name: &'static str, peak: Peak| peak.derive("feature", |_, _| name.to_owned()).rows;
    let mut at_window_edge = Peak::gwas(14.0);
    at_window_edge.rows.drain(..58);
    let rows = [
        gene("A", Peak::gwas(14.0)),
        gene("B", Peak::gwas(14.0).only_beyond(4.42)),
        gene("C", at_window_edge),
    ];
    let rows =
        study(&Peak { rows: rows.concat() }.table("feature beta se"), STANDARDISED, LEAD).results();
    assert_eq!(
        rows.iter().map(|row| &row["verdict"]).collect::<Vec<_>>(),
        ["holds", "withheld", "holds"]
    );
}

#[test]
fn a_complete_file_is_not_cut_however_it_is_sorted_or_windowed() {
    let mut by_p = Peak::gwas(14.0);
    by_p.rows.sort_by_key(|row| -(row["log10p"].parse::<f64>().unwrap() * 1e3) as i64);
    let project = study(&by_p.table("beta se"), STANDARDISED, LEAD);
    assert_eq!(project.results()[0]["verdict"], "holds");
    project.edit("analysis.yaml", "900000-1200000", "1057000-1063000");
    assert_eq!(project.results()[0]["verdict"], "holds");
}
