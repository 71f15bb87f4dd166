use super::*;

/// Reads the trait `y` for samples written as `family/id` or `id`.
fn read(tables: &[impl AsRef<[u8]>], covariates: &[&str], samples: &str) -> Result<Phenotypes> {
    let folder = tempfile::tempdir().unwrap();
    let write = |(index, text): (usize, _)| {
        let path = folder.path().join(format!("{index}.txt"));
        std::fs::write(&path, text).unwrap();
        path
    };
    let tables: Vec<_> = tables.iter().enumerate().map(write).map(Into::into).collect();
    let sample = |text: &str| {
        let (family, id) = text.split_once('/').map_or((None, text), |(own, id)| (Some(own), id));
        Individual { id: id.into(), family: family.map(Into::into) }
    };
    let covariates: Vec<String> = covariates.iter().map(|&name| name.into()).collect();
    let request = PhenotypeRequest {
        tables: &tables,
        trait_name: "y",
        covariates: &covariates,
        families: None,
    };
    Phenotypes::read(&request, &samples.split(' ').map(sample).collect::<Vec<_>>())
}

#[test]
fn tables_join_by_id_and_every_loss_is_counted() {
    let traits = "IID\ty\nd\t4.5\nz\t9\nc\tNA\nb\t2.5\na\t1.5\nf\t6.5\ng\t-9\n";
    let covariates =
        "Sites of 2024;;\nSample ID;site;age\na;North;0,5\nb;None;1,5\nd;north;2,5\nf;;3\n";
    let read = read(&[traits, covariates], &["site", "Age"], "a b c d e f g").unwrap();
    assert_eq!((read.samples, read.values), (vec![0, 1, 3], vec![1.5, 2.5, 4.5]));
    assert_eq!(
        read.covariates,
        [("site = north".into(), vec![1.0, 0.0, 1.0]), ("Age".into(), vec![0.5, 1.5, 2.5])]
    );
    let expected = SampleCounts {
        genotyped: 7,
        without_row: 1,
        missing_trait: 2,
        missing_covariate: 1,
        analysed: 3,
        rows_without_genotypes: 1,
        missing_codes: 1,
    };
    assert_eq!(read.counts, expected);
}

#[test]
fn families_tell_repeated_ids_apart() {
    let table = "#FID IID y\nq 1 7\np 1 5\np 2 6\n";
    assert_eq!(read(&[table], &[], "p/1 p/2 q/1").unwrap().values, [5.0, 6.0, 7.0]);
    assert_eq!(read(&[table], &[], "p_2 q_1 p_1").unwrap().values, [6.0, 7.0, 5.0]);
    let error = read(&["IID y\n1 7\n"], &[], "p/1 q/1").unwrap_err();
    assert!(error.cause().contains("several genotyped individuals"));
}

#[test]
fn row_numbers_are_not_ids() {
    let table = ",mouse,y\n1,3,0.3\n2,1,0.1\n3,2,0.2\n";
    assert_eq!(read(&[table], &[], "1 2 3").unwrap().values, [0.1, 0.2, 0.3]);
}

#[test]
fn minus_nine_among_its_like_is_a_measurement() {
    let read = read(&["id y\na -9\nb -12\nc 4\n"], &[], "a b c").unwrap();
    assert_eq!(read.values, [-9.0, -12.0, 4.0]);
}

#[test]
fn numbered_batches_can_be_categories() {
    let read = read(&["id y batch\na 5 1\nb 6 2.0\nc 7 3\n"], &["factor(batch)"], "a b c").unwrap();
    let names: Vec<_> = read.covariates.iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["batch = 2", "batch = 3"]);
}

#[test]
fn mistakes_are_named() {
    for (table, cause, line) in [
        ("id y x\na 1 1\nb 2 1\nc -9 1\n", "case-control", None),
        ("id y x\na case 1\nb control 1\nc Case 1\n", "case-control", None),
        ("id y x\na 5 1\nb 6 1\nc <3 1\n", "`<3`", Some(4)),
        ("id y x\na 5 1\nb 6 2kg\nc 7 1\n", "`2kg`", Some(3)),
        ("id y x\na 5 1\na 6 1\n", "another value of `y`", Some(3)),
        ("id y x\nA1 5 1\n", "has `A1` where the genotypes have `a`", None),
        ("id y x\na 5 NA\nb 6 NA\nc 7 NA\n", "`x` is missing for everyone", None),
        ("id yy x\na 5 1\n", "no column `y`", None),
    ] {
        let error = read(&[table], &["x"], "a b c").unwrap_err();
        assert!(error.cause().contains(cause) && error.line() == line, "{error}");
    }
}

#[test]
fn a_misspelt_level_is_refused_and_any_other_level_of_one_is_listed() {
    let with_last = |common: [&str; 2], last: &str, covariate| {
        let rows: String = (0..12).map(|i| format!("s{i},{i},{}\n", common[i % 2])).collect();
        let samples: String = (0..12).map(|i| format!("s{i} ")).collect();
        read(&[&format!("id,y,x\n{rows}z,3,{last}\n")], &[covariate], &(samples + "z"))
    };
    for (common, last, meant) in [
        (["Male", "Female"], "Femal", "Female"),
        (["Male", "Female"], "Mael", "Male"),
        (["M", "F"], "female", "F"),
        (["site_1", "site_2"], "site 2", "site_2"),
    ] {
        let error = with_last(common, last, "x").unwrap_err();
        assert!(error.cause().contains(&format!("misspelling of `{meant}`")), "{error}");
        assert_eq!(error.line(), Some(14));
        assert_eq!(with_last(common, last, "factor(x)").unwrap().singleton_levels.len(), 1);
    }
    for (common, last) in [
        (["batch11", "batch12"], "batch13"),
        (["plate a", "plate b"], "plate c"),
        (["m", "f"], "n"),
    ] {
        assert_eq!(with_last(common, last, "x").unwrap().singleton_levels, [format!("x = {last}")]);
    }
}

#[test]
fn a_workbook_with_a_footnote_is_read_like_text() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["IID", "y"]).unwrap();
    sheet.write_row_matrix(1, 0, [[1003.0, 0.3], [1001.0, 0.1], [1002.0, 0.2]]).unwrap();
    sheet.write(5, 0, "Measured in 2024").unwrap();
    let read = read(&[workbook.save_to_buffer().unwrap()], &[], "1001 1002 1003").unwrap();
    assert_eq!((read.values, read.counts.rows_without_genotypes), (vec![0.1, 0.2, 0.3], 0));
}
