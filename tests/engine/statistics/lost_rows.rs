//! A dropped lead must not leave its neighbour looking shared.

use super::peak::*;
use crate::common::{assert_close, number};

#[test]
fn a_lead_is_recovered_from_any_two_of_effect_se_and_test() {
    let complete = result(&Peak::gwas(14.0).table("beta se"), NEIGHBOUR);
    assert_eq!(complete["verdict"], "fails");
    for test in ["p", "z", "log10p"] {
        for spoilt in [("se", "NA"), ("se", "0"), ("beta", "NA")] {
            let table = Peak::gwas(14.0).set(LEAD, &[spoilt]).table(&format!("beta se {test}"));
            let row = result(&table, NEIGHBOUR);
            assert_verdict(&row, "fails", "in 1 of trait 1's rows");
            assert_close(number(&row, "ln_L1"), number(&complete, "ln_L1"), 1e-8);
        }
    }
}

#[test]
fn a_lead_recovered_from_the_p_of_a_t_test_stays_the_lead() {
    let peak = Peak::gwas(20.0).derive("p", |t, _| p_text(ln_p_of_t(t, 120.0)));
    let row = result(&peak.set(LEAD, &[("se", "NA")]).table("beta se p"), NEIGHBOUR);
    assert_eq!(row["verdict"], "fails");
}

#[test]
fn a_lead_without_a_sign_gives_no_direction() {
    let table = Peak::gwas(14.0).set(LEAD, &[("beta", "NA")]).table("beta se p");
    let project = study(&table, STANDARDISED, LEAD);
    project.succeed("build analysis.yaml --format md");
    let finding = &project.table("report/findings.tsv")[0];
    assert_eq!([&finding["conclusion"], &finding["direction"]], ["shared", "unknown"]);
}

#[test]
fn a_lead_that_cannot_be_recovered_is_lost_evidence() {
    for (columns, cells, cause, remedy) in [
        ("beta se", &[("se", "0")][..], "standard error is 0", "restore"),
        ("beta se eaf", &[("se", "NA")], "value is missing", "restore"),
        ("beta se p", &[("se", "0"), ("p", "0")], "standard error is 0", "restore"),
        ("beta se p", &[("se", "NA"), ("p", "2.2e-16")], "value is missing", "restore"),
        ("beta se p", &[("se", "NA"), ("beta", "NA")], "value is missing", "restore"),
        ("p eaf n", &[("eaf", "1")], "frequency is 0 or 1", "more digits"),
        ("z eaf n", &[("eaf", "0")], "frequency is 0 or 1", "more digits"),
        ("p eaf n", &[("n", "NA")], "value is missing", "restore"),
        ("beta se", &[("pos", "NA")], "has no position", "position to the file"),
        ("p eaf n", &[("chr", "NA"), ("pos", "NA")], "has no position", "position to the file"),
    ] {
        let project =
            study(&Peak::gwas(14.0).set(LEAD, cells).table(columns), STANDARDISED, NEIGHBOUR);
        assert_withheld(&project, cause, remedy);
        assert!(project.results()[0]["notes"].contains("rs60"));
        // The same flaw far from the peak costs nothing.
        let cells: Vec<_> = cells.iter().copied().filter(|(column, _)| *column != "p").collect();
        let row = result(&Peak::gwas(14.0).set(3, &cells).table(columns), LEAD);
        assert!(row["verdict"] == "holds" && number(&row, "kept1") > 0.999, "{row:?}");
    }
}

#[test]
fn a_signal_that_only_the_dropped_row_shows_is_not_called_absent() {
    let peak = Peak::gwas(0.0).set(LEAD, &[("beta", "0.09"), ("se", "0")]);
    assert_verdict(&result(&peak.table("beta se"), LEAD), "withheld", "rs60");
}

#[test]
fn an_effect_of_a_very_rare_variant_is_no_sign_of_strength() {
    for frequency in ["0", "0.00001"] {
        let peak = Peak::gwas(14.0).set(3, &[("beta", "1.5"), ("se", "NA"), ("eaf", frequency)]);
        assert_eq!(result(&peak.table("beta se eaf"), LEAD)["verdict"], "holds");
    }
}

#[test]
fn repeats_of_the_lead_lose_it_only_when_they_conflict() {
    let with_repeat = |cells: &[(&'static str, &str)]| {
        let mut peak = Peak::gwas(14.0);
        peak.rows.push(peak.clone().set(LEAD, cells).rows.remove(LEAD));
        study(&peak.table("beta se p"), STANDARDISED, NEIGHBOUR)
    };
    assert_withheld(
        &with_repeat(&[("beta", "0.001"), ("p", "0.9")]),
        "values conflict",
        "keep the right row",
    );
    for cells in [&[("se", "NA")][..], &[("se", "NA"), ("beta", "NA")]] {
        let row = with_repeat(cells).results().remove(0);
        assert_eq!([&row["verdict"], &row["variants"], &row["kept1"]], ["fails", "120", "1.0"]);
    }
}

#[test]
fn a_lead_among_given_bayes_factors_is_lost_evidence_too() {
    let ln_factor = |z: f64, _| (z * z / 2.0 - 3.0).to_string();
    let peak = Peak::gwas(14.0).derive("ln_bf", ln_factor).derive("lbf_variable1", ln_factor);
    let missing = peak.clone().set(LEAD, &[("ln_bf", "NA")]).table("ln_bf z");
    assert_withheld(&study(&missing, "", NEIGHBOUR), "rs60, whose row was dropped", "restore");
    for column in ["ln_bf", "lbf_variable1"] {
        let mut repeated = peak.clone();
        repeated.rows.push(peak.clone().set(LEAD, &[(column, "0")]).rows.remove(LEAD));
        assert_withheld(
            &study(&repeated.table(column), "", NEIGHBOUR),
            "values conflict",
            "keep the right row",
        );
    }
}

#[test]
fn a_lead_that_the_chain_does_not_map_is_named() {
    let keys = format!("{STANDARDISED}, liftover: gap.chain");
    let project = study(&Peak::gwas(14.0).table("beta se"), &keys, NEIGHBOUR);
    project.write(
        "gap.chain",
        "chain 9 2 3000000 + 0 2000000 2 3000000 + 0 2000000 1\n1059900 200 200\n939900\n",
    );
    assert_withheld(&project, "chain does not map", "remove `liftover`");
}

#[test]
fn a_file_of_ids_cannot_hide_a_lead_that_the_other_trait_lacks() {
    let mut qtl = Peak::at(NEIGHBOUR, 12.0, 2000.0);
    qtl.rows.remove(LEAD);
    let project = study(&Peak::gwas(14.0).bare_table("id ea oa beta se"), STANDARDISED, NEIGHBOUR);
    project.write("qtl.tsv", qtl.table("beta se"));
    assert_withheld(&project, "rs60, which has no position", "position to the file");

    // A stronger peak elsewhere in the file is not this locus's.
    let elsewhere = Peak::gwas(30.0).bare_table("id ea oa beta se").replace("rs", "rs900");
    let both =
        Peak::gwas(14.0).bare_table("id ea oa beta se") + elsewhere.split_once('\n').unwrap().1;
    assert_eq!(result(&both, LEAD)["verdict"], "holds");
}

#[test]
fn rows_without_positions_at_the_top_do_not_cost_a_file_its_positions() {
    let table = Peak::gwas(14.0).table("beta se");
    let (header, rows) = table.split_once('\n').unwrap();
    let unplaced: String =
        (0..300).map(|nth| format!("rs9{nth:04}\tNA\tNA\tA\tG\t0.001\t0.01\n")).collect();
    let row = result(&format!("{header}\n{unplaced}{}", rows.replace("rs", "snp")), LEAD);
    assert_eq!([&row["verdict"], &row["variants"]], ["holds", "120"]);
}

#[test]
fn a_failed_test_carries_no_evidence() {
    for (column, passed, failed) in [
        ("EXTRA", "NA", "TEST_FAIL"),
        ("ERRCODE", ".", "UNFINISHED"),
        ("ERRCODE", ".", "FIRTH_CONVERGE_FAIL"),
        ("Is.SPA.converge", "1", "0"),
        ("SPA.converged", "NA", "FALSE"),
    ] {
        let cells = [(column, failed), ("beta", "74"), ("se", "2"), ("log10p", "NA")];
        let peak = Peak::gwas(14.0).derive(column, |_, _| passed.to_owned()).set(3, &cells);
        let row = result(&peak.table(&format!("beta se log10p {column}")), LEAD);
        assert_eq!([&row["verdict"], &row["variants"], &row["kept1"]], ["holds", "119", "1.0"]);
    }
}
