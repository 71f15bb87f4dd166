//! Published studies, untouched, against R's coloc.

use std::io::Read;

use crate::common::{PRIORS, Project, Row, assert_close, number, test_data};

const STANDARDISED: &str = "type: quantitative, sd: 1";
const LYMPHOCYTES: &str = "LC_GWAS_subset.vcf.gz";
const T_CELLS: &str = "BLUEPRINT_PE.T-cell_ge.nominal.sorted.tsv.gz";

/// A copy of a study's folder, with a spec for two of its files.
fn study(folder: &str, [first, second]: [(&str, &str); 2], locus: &str) -> Project {
    let project = Project::copy_of(&test_data(&format!("data/pairs/{folder}")));
    let source = |(file, keys): (&str, &str)| format!("  {file}: {{file: {file}, {keys}}}");
    project.write(
        "analysis.yaml",
        format!("sources:\n{}\n{}\nloci: [{locus}]{PRIORS}", source(first), source(second)),
    );
    project
}

/// Checks each answered row against the expected one, and returns all rows.
fn assert_as_expected(project: &Project) -> Vec<Row> {
    let (rows, expected) = (project.results(), project.table("expected.tsv"));
    for row in rows.iter().filter(|row| row["verdict"] != "withheld") {
        let is_it = |expected: &&Row| {
            ["source1", "source2", "feature2", "signal1", "signal2"]
                .iter()
                .all(|&column| expected[column] == row[column])
        };
        let Some(expected) = expected.iter().find(is_it) else {
            // R's overlap check leaves these four protein effects out by mistake.
            assert!(
                row["source2"].contains("BPI")
                    && ["5", "8", "9", "10"].contains(&row["signal2"].as_str()),
                "{row:?}"
            );
            continue;
        };
        assert_eq!(row["variants"], expected["variants"], "{row:?}");
        let columns = ["H0", "H1", "H2", "H3", "H4"].map(|column| (column, column));
        for (ours, theirs) in
            columns.into_iter().chain([("H4_min", "H4_p12_1e-6"), ("H4_max", "H4_p12_1e-4")])
        {
            let (got, wanted) = (number(row, ours), number(expected, theirs));
            // R subtracts to get H3, and so loses it when it is tiny.
            assert!(
                (got - wanted).abs() <= 1e-6 * wanted.max(1e-9),
                "{ours} is {got}, not {wanted}, in {row:?}"
            );
        }
    }
    rows
}

fn withheld(rows: &[Row]) -> Vec<&str> {
    rows.iter()
        .filter(|row| row["verdict"] == "withheld")
        .map(|row| row["feature2"].as_str())
        .collect()
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn lymphocyte_count_across_builds() {
    for locus in [
        "{name: 2q24}",
        "{name: 2q24, region: '2:160,000,000-162,000,000'}",
        "{around: rs13431440, window: 1Mb}",
    ] {
        let rows = assert_as_expected(&study(
            "lymphocyte",
            [(LYMPHOCYTES, STANDARDISED), (T_CELLS, STANDARDISED)],
            locus,
        ));
        assert_eq!((rows.len(), withheld(&rows)), (12, vec!["ENSG00000196151"]));
        assert_close(
            number(rows.iter().find(|row| row["feature2"] == "ENSG00000153250").unwrap(), "H4"),
            0.981495,
            1e-6,
        );
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn lymphocyte_count_without_rsids_needs_a_liftover() {
    let project = study(
        "lymphocyte",
        [(LYMPHOCYTES, STANDARDISED), (T_CELLS, "type: quantitative, sd: 1, build: hg38")],
        "{name: 2q24}",
    );
    let verdicts = || {
        project
            .results()
            .iter()
            .map(|row| format!("{} {}", row["feature2"], row["verdict"]))
            .collect::<Vec<_>>()
    };
    let by_rsid = verdicts();

    let mut vcf = String::new();
    flate2::read::MultiGzDecoder::new(&std::fs::read(project.path(LYMPHOCYTES)).unwrap()[..])
        .read_to_string(&mut vcf)
        .unwrap();
    let blanked = |line: &str| {
        line.split('\t')
            .map(|field| if field.starts_with("rs") { "." } else { field })
            .collect::<Vec<_>>()
            .join("\t")
            + "\n"
    };
    project.write(LYMPHOCYTES, vcf.lines().map(blanked).collect::<String>());
    assert!(project.refuse("build analysis.yaml").contains("liftover"));

    let chain = test_data("data/GRCh37_to_GRCh38.chain.gz");
    project.edit("analysis.yaml", "sd: 1}", &format!("sd: 1, liftover: '{}'}}", chain.display()));
    assert_eq!(verdicts(), by_rsid);
    project.edit("analysis.yaml", "{name: 2q24}", "{name: 2q24, region: '2:160-161Mb'}");
    assert_eq!(verdicts(), by_rsid);
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn single_signal_pairs() {
    for (folder, first, second, keys, rows) in [
        ("mark3", "bmd_gwas.tsv.gz", "mark3_eqtl.tsv.gz", STANDARDISED, 1),
        ("sost", "sclerostin_pqtl.tsv", "ebmd.tsv", STANDARDISED, 1),
        ("sost", "sclerostin_pqtl.tsv", "fracture.tsv", "type: case-control", 1),
        ("sost", "sclerostin_pqtl.tsv", "hdl.tsv", STANDARDISED, 1),
    ] {
        let got = assert_as_expected(&study(
            folder,
            [(first, STANDARDISED), (second, keys)],
            "{name: all}",
        ));
        assert_eq!((got.len(), withheld(&got).len()), (rows, 0), "{second}: {got:?}");
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn p_values_alone_are_refused_until_the_rest_is_supplied() {
    let project = study(
        "phactr1",
        [("gwas.tsv", "type: case-control"), ("eqtl.tsv", "type: quantitative")],
        "{name: all}",
    );
    let message = project.refuse("build analysis.yaml");
    assert!(
        ["`frequency`", "`n`", "`cases`"].iter().all(|remedy| message.contains(remedy)),
        "{message}"
    );

    project.edit("analysis.yaml", "case-control", "case-control, n: 184305, cases: 60801").edit(
        "analysis.yaml",
        "quantitative",
        "quantitative, n: 152",
    );
    project.write(
        "eqtl.tsv",
        project.read("eqtl.tsv").replace('\n', "\t0.25\n").replacen("0.25", "maf", 1),
    );
    assert!(withheld(&assert_as_expected(&project)).is_empty());
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn published_fine_mapping() {
    let [neutrophil, monocyte, protein] = [
        "QTD000021_ENSG00000101425.tsv.gz",
        "QTD000026_ENSG00000101425.tsv.gz",
        "QTD000584_BPI.tsv.gz",
    ];
    for files in [[neutrophil, protein], [monocyte, protein], [neutrophil, monocyte]] {
        let rows =
            assert_as_expected(&study("bpi_lbf", files.map(|file| (file, "")), "{name: BPI}"));
        assert!(rows.len() - withheld(&rows).len() >= 4, "{rows:?}");
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn loci_placed_by_trait_2_are_in_its_coordinates() {
    let locus = format!("{{leads: {LYMPHOCYTES}, p: 1e-15, window: 50kb}}");
    let rbms1 = "type: quantitative, sd: 1, features: [ENSG00000153250]";
    let forward =
        study("lymphocyte", [(LYMPHOCYTES, STANDARDISED), (T_CELLS, rbms1)], &locus).results();
    let backward =
        study("lymphocyte", [(T_CELLS, rbms1), (LYMPHOCYTES, STANDARDISED)], &locus).results();
    assert_eq!(forward.len(), backward.len());
    for (forward, backward) in forward.iter().zip(&backward) {
        assert_eq!(forward["variants"], backward["variants"]);
        assert_eq!(forward["verdict"], backward["verdict"]);
        if forward["verdict"] != "withheld" {
            assert_close(number(backward, "H4"), number(forward, "H4"), 1e-12);
        }
    }
    // So narrow a window makes a second locus of the peak's shoulder, on either build.
    assert!(backward.iter().any(|row| row["notes"].contains("flank")));
    assert!(backward.iter().any(|row| row["verdict"] == "holds"));
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn a_padded_insertion_adds_one_variant_to_what_r_was_given() {
    let files = ["gtex_liver_sort1.tsv.gz", "fusion_muscle.tsv.gz"];
    let project = study("sort1_tissues", files.map(|file| (file, STANDARDISED)), "{name: all}");
    assert!(project.results().iter().all(|row| row["variants"] == "2487"));
    // The expected values pair variants by their text. GTEx writes this one as T and TC.
    let packed = std::fs::File::open(project.path(files[1])).unwrap();
    let text = std::io::read_to_string(flate2::read::MultiGzDecoder::new(packed)).unwrap();
    let others = text.lines().filter(|line| !line.contains("chr1_108785563_TC_TCC"));
    project.write(files[1], others.collect::<Vec<_>>().join("\n"));
    let got = assert_as_expected(&project);
    assert_eq!((got.len(), withheld(&got).len()), (3, 0));
}
