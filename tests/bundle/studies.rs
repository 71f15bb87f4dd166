//! Whole studies are bundled, deleted, verified and built again.

use super::{BUILD, VERIFY, assert_says, copy_of, extract, reproduced, said, sent, unpacked};
use crate::common::{PRIORS, Project, repository, test_data};

fn example(name: &str) -> Project {
    copy_of(&repository(&format!("analyses/{name}")))
}

#[track_caller]
fn assert_any_changed_byte_is_caught(reviewer: &Project) {
    for (name, bytes) in reviewer.files("analysis.data") {
        let (path, mut changed) = (format!("analysis.data/{name}"), bytes.clone());
        // In a gzip file this byte is part of a date, which no checksum inside the file covers.
        changed[4] ^= 1;
        reviewer.write(&path, changed);
        for command in [VERIFY, BUILD] {
            assert_says(&reviewer.refuse(command), &[&name]);
        }
        reviewer.write(&path, bytes);
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn lymphocytes_across_builds_with_pinned_files() {
    let author = example("lymphocyte");
    for (name, bytes) in Project::copy_of(&test_data("data/pairs/lymphocyte")).files(".") {
        author.write(&format!("data/{name}"), bytes);
    }
    assert_any_changed_byte_is_caught(&reproduced(author));
}

#[test]
fn two_signals_with_their_matrix() {
    assert_any_changed_byte_is_caught(&reproduced(example("two-signals")));
}

#[test]
fn a_matrix_is_cut_to_the_locus() {
    let text =
        String::from_utf8(unpacked(&example("two-signals").files("data")["ld.tsv.gz"])).unwrap();
    let values: Vec<Vec<&str>> = text.lines().map(|line| line.split('\t').collect()).collect();
    let size = values.len();
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({size}, {size}), }}");
    let mut npy = [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes()].concat();
    npy.extend(values.concat().iter().flat_map(|it| it.parse::<f32>().unwrap().to_le_bytes()));
    let names = Vec::from_iter((1..=size).map(|nth| format!("sim{nth}")));
    let rows = names.iter().zip(&values).map(|(name, row)| format!("{name},{}\n", row.join(",")));
    let named = format!(",{}\n{}", names.join(","), String::from_iter(rows));

    for ld in [
        "ld.tsv.gz, variants: data/ld_variants.tsv",
        "ld.npy, variants: data/ld_variants.tsv",
        "ld.csv",
    ] {
        let author = example("two-signals");
        author.write("data/ld.npy", &npy).write("data/ld.csv", &named);
        let spec =
            author.read("analysis.yaml").replace("ld.tsv.gz, variants: data/ld_variants.tsv", ld);
        let spec = spec
            .replace("1,000,000-1,250,000", "1,060,000-1,130,000")
            .replace("narrative: narrative.md", "");
        author.write("analysis.yaml", spec);
        let listed = author.read("data/ld_variants.tsv");
        let is_inside = |line: &str| {
            line.split('\t')
                .any(|it| it.parse().is_ok_and(|at: u32| (1_060_000..=1_130_000).contains(&at)))
        };
        let inside = Vec::from_iter(
            (0..size).filter(|&row| is_inside(listed.lines().nth(row + 1).unwrap())),
        );
        let reviewer = reproduced(author);
        if ld.contains("tsv.gz") {
            let row = |&row: &usize| {
                Vec::from_iter(inside.iter().map(|&at| values[row][at])).join("\t") + "\n"
            };
            assert_eq!(extract(&reviewer, "ld.tsv.gz"), String::from_iter(inside.iter().map(row)));
            assert_eq!(extract(&reviewer, "variants.tsv.gz").lines().count(), 1 + inside.len());
        }
    }
}

#[test]
fn a_locus_that_gets_its_first_figure_has_its_ld() {
    let author = example("two-signals");
    let source = |name| format!("  {name}: {{file: data/{name}.tsv, type: quantitative, sd: 1}}\n");
    let loci = "[{name: a, region: '1:1000000-1060000'}, {name: b, region: '1:1070000-1130000'}]";
    let ld = "{file: data/ld.tsv.gz, variants: data/ld_variants.tsv}";
    let sources = source("protein") + &source("biomarker");
    author.write(
        "analysis.yaml",
        format!("sources:\n{sources}loci: {loci}\nfigures: {{ld: {ld}}}\ndetails: 1{PRIORS}"),
    );
    let reviewer = sent(&author);
    let figures = [&reviewer, &author].map(|it| {
        it.edit("analysis.yaml", "details: 1", "details: 2").succeed(BUILD);
        it.files("report/figures")
    });
    assert!(figures[0] == figures[1]);
}

/// No file of a bundle has an individual's id, or any stretch of the genotypes.
#[track_caller]
fn assert_holds_no_individual(reviewer: &Project) {
    let data = example("cohort").files("data");
    let fam = String::from_utf8_lossy(&data["cohort.fam"]);
    let id = fam.split_whitespace().nth(1).unwrap().as_bytes();
    for (name, bytes) in reviewer.files(".") {
        for private in [id, &data["cohort.bed"][1000..1024]] {
            assert!(memchr::memmem::find(&unpacked(&bytes), private).is_none(), "{name}");
        }
    }
}

#[test]
fn a_cohort_without_its_individuals() {
    let reviewer = reproduced(example("cohort"));
    assert_holds_no_individual(&reviewer);
    assert_says(
        &said(&reviewer, VERIFY),
        &[
            "could not be repeated",
            "the association tests of `enzyme` and `metabolite`",
            "the model checks",
        ],
    );
    assert_any_changed_byte_is_caught(&reviewer);
    reviewer.edit("analysis.yaml", "[age, site]", "[age]");
    assert_says(&reviewer.refuse(BUILD), &["changes the association tests", "individuals' data"]);
}

#[test]
fn ld_from_genotypes_leaves_only_the_fit() {
    let study = || {
        let author = example("cohort");
        let source = |name| {
            format!(
                "  {name}: {{genotypes: data/cohort, phenotypes: data/phenotypes.tsv, trait: {name}, model: linear, ld: {{genotypes: data/cohort, in_sample: true}}}}\n"
            )
        };
        let sources = source("enzyme") + &source("metabolite");
        author.write(
            "analysis.yaml",
            format!(
                "sources:\n{sources}loci: [{{name: three, around: sim3_101, window: 1Mb}}]{PRIORS}"
            ),
        );
        author
    };
    let reviewer = reproduced(study());
    assert!(reviewer.table("report/results.tsv").iter().any(|row| !row["signal1"].is_empty()));
    assert_holds_no_individual(&reviewer);
    assert!(
        reviewer
            .files("analysis.data")
            .keys()
            .all(|name| name.contains("derived") || name == "extracts.json")
    );
    assert_says(&said(&reviewer, VERIFY), &["the fine-mapping at the locus `three`"]);

    let author = study();
    let with_originals =
        said(&sent(&author), &format!("{VERIFY} --originals {}", author.path("data").display()));
    assert!(
        with_originals.contains("data/cohort.bed") && !with_originals.contains("could not"),
        "{with_originals}"
    );
}

#[test]
fn inline_bayes_factors_with_their_history() {
    let author = example("amended");
    let reviewer = sent(&author);
    reviewer.succeed(VERIFY);
    assert_eq!(reviewer.read("analysis.ledger.jsonl"), author.read("analysis.ledger.jsonl"));
    assert_says(&reviewer.read("README.md"), &["coloc-report amend analysis.yaml"]);
}
