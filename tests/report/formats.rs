//! The files beside the pages.

use std::fs;

use calamine::{Data, DataType, Reader, Xlsx};

use crate::common::{PRIORS, Project, assert_close, number};
use crate::report::studies::{between, figure, pages, scan, worked_example};

#[test]
fn the_grid_and_the_variants_follow_the_worked_example() {
    let project = worked_example();
    pages(&project);
    let grid = project.table("report/sensitivity.tsv");
    for row in &grid {
        let p12 = number(row, "p12");
        assert_close(number(row, "H4"), 307.0 * p12 / (1.636 + 307.0 * p12), 1e-12);
        assert_eq!(row["rule_met"] == "TRUE", p12 > 0.000_762_2);
        assert_eq!(row["in_range"] == "TRUE", (1e-4..=5e-3).contains(&p12));
    }
    for p12 in [1e-5, 1e-4, 1e-3, 5e-3, 5e-2] {
        assert!(grid.iter().any(|row| number(row, "p12") == p12), "{p12}");
    }
    let variants = project.table("report/variants.tsv");
    assert_eq!(variants.len(), 3);
    for (row, (product, is_credible)) in
        variants.iter().zip([(300.0, "TRUE"), (6.0, "FALSE"), (1.0, "FALSE")])
    {
        assert_close(number(row, "posterior_given_H4"), product / 307.0, 1e-12);
        assert_eq!(row["in_credible_set"], is_credible);
    }
}

#[test]
fn provenance_has_each_checksum_and_the_spec_but_no_local_path() {
    use sha2::{Digest, Sha256};
    let project = scan();
    let spec = project.read("analysis.yaml");
    project.write("analysis.yaml", format!("\u{feff}{spec}"));
    let folder = project.path("");
    project.succeed(&format!(
        "build {} --out elsewhere --threads 1",
        project.path("analysis.yaml").display()
    ));
    let markdown = project.read("elsewhere/report.md");
    for name in ["analysis.yaml", "disease.tsv", "genes.tsv"] {
        let sum: String =
            Sha256::digest(project.read(name)).iter().map(|byte| format!("{byte:02x}")).collect();
        assert!(markdown.lines().any(|line| line.contains(name) && line.contains(&sum)), "{name}");
    }
    assert!(
        markdown.contains(spec.trim_end())
            && markdown.contains("\ncoloc-report build analysis.yaml\n")
    );
    assert!(
        !markdown.contains(folder.to_str().unwrap())
            && markdown.contains("`effect_allele` as effect_allele")
    );
}

#[test]
fn the_workbook_holds_the_results() {
    let project = scan();
    project.succeed("build analysis.yaml --format tsv,xlsx");
    let mut workbook: Xlsx<_> =
        calamine::open_workbook(project.path("report/results.xlsx")).unwrap();
    let sheets = ["Results", "Findings", "Sensitivity", "Priors", "Inputs", "Columns"];
    assert_eq!(workbook.sheet_names(), sheets);
    let meanings = workbook.worksheet_range("Columns").unwrap();
    for sheet in &sheets[..5] {
        for column in workbook.worksheet_range(sheet).unwrap().headers().unwrap() {
            let explains = |row: &&[Data]| row[0].to_string().contains(sheet) && row[1] == *column;
            assert_eq!(meanings.rows().filter(explains).count(), 1, "{sheet}: {column}");
        }
    }
    for (sheet, table) in [
        ("Findings", "report/findings.tsv"),
        ("Results", "report/results.tsv"),
        ("Sensitivity", "report/sensitivity.tsv"),
    ] {
        let (cells, rows) = (workbook.worksheet_range(sheet).unwrap(), project.table(table));
        assert_eq!(cells.height(), rows.len() + 1);
        for column in ["H4", "H4_min", "H4_max"] {
            let at = cells.headers().unwrap().iter().position(|name| name == column).unwrap();
            for (cells, row) in cells.rows().skip(1).zip(&rows) {
                assert_close(cells[at].as_f64().unwrap(), number(row, column), 1e-15);
            }
        }
    }
}

#[test]
fn figures_are_exported_with_their_text_and_the_same_bytes_at_any_thread_count() {
    let [one, two] = [1, 2].map(|threads| {
        let project = worked_example();
        project.succeed(&format!(
            "build analysis.yaml --format html,xlsx --figures svg,png,pdf --threads {threads}"
        ));
        let figures = ["svg", "png", "pdf"]
            .map(|kind| figure(&project, &format!("sensitivity-at-example.{kind}")));
        let names = figures
            .into_iter()
            .chain(["report/report.html".to_owned(), "report/results.xlsx".to_owned()]);
        names.map(|name| fs::read(project.path(&name)).unwrap()).collect::<Vec<_>>()
    });
    assert!(one == two);
    let png = resvg::tiny_skia::Pixmap::decode_png(&one[1]).unwrap();
    // Two columns are 183 mm, at 11,811 dots a metre.
    assert_eq!(png.width(), 2161);
    assert!(memchr::memmem::find(&one[1], b"pHYs\0\0\x2e\x23\0\0\x2e\x23\x01").is_some());
    let axis_title = &png.pixels()[(png.height() as usize - 45) * 2161..];
    assert!(
        axis_title.iter().filter(|pixel| pixel.red() < 100).count() > 1_000,
        "the labels are missing"
    );
    assert!(one[2].starts_with(b"%PDF") && memchr::memmem::find(&one[2], b"DejaVuSans").is_some());
}

#[test]
fn a_pdf_without_a_browser_is_explained() {
    let project = worked_example();
    let output = project
        .command("build analysis.yaml --format pdf")
        .env("COLOC_REPORT_BROWSER", project.path("none"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("Chrome, Chromium or Edge"));
}

#[test]
fn noise_that_meets_a_rule_is_not_counted() {
    // With every Bayes factor 1, the odds are p12/(p1·p2) = 100 or more, and H0 has nearly everything.
    let flat = "{bayes_factors: [1, 1]}";
    let sources = format!("sources: {{a: {flat}, b: {flat}, c: {flat}}}\npairs: [[a, b], [a, c]]");
    let [html, markdown] = pages(&Project::with_spec(&format!(
        "{sources}\nloci: [{{name: A}}, {{name: B}}, {{name: C}}, {{name: D}}, {{name: E}}]\nrule: H4/H3 > 9{PRIORS}"
    )));
    assert!(markdown.contains("**None of the 10 findings shows a shared causal variant**"));
    assert!(markdown.contains("Noise alone meets the rule in 10 comparisons"));
    assert!(html.contains("badge no-signal") && !html.contains("badge shared"));
    // The only mark in the colour of "holds" is the legend's.
    let genome = between(&html, "id=\"fig-genome\"", "</svg>");
    assert_eq!(genome.matches("stroke=\"#0072B2\"").count(), 1);
}

#[test]
fn a_large_scan_keeps_a_small_page_and_says_how_it_chose() {
    let features = |name: &str| {
        let rows = (0..60).flat_map(|feature| {
            (0..3).map(move |variant| {
                format!(
                    "v{variant}\t{name}{feature}\t{}\n",
                    if variant == feature % 3 { 10 + feature } else { 0 }
                )
            })
        });
        format!("id\tfeature\tln_bf\n{}", rows.collect::<String>())
    };
    let project = Project::with_spec(&format!(
        "sources: {{a: {{file: a.tsv}}, b: {{file: b.tsv}}}}\nloci: [{{name: X}}]{PRIORS}"
    ));
    let [html, markdown] =
        pages(project.write("a.tsv", features("A")).write("b.tsv", features("B")));
    assert!(
        markdown.contains("**1,200 of 3,600 findings show a shared causal variant**"),
        "{}",
        &markdown[..2_000]
    );
    assert!(
        markdown.contains("These are the first 1,000 of 3,600 findings")
            && markdown.contains("false discovery rate")
    );
    assert!(html.len() < 1_500_000, "{}", html.len());
    // The features peak at one of three variants.
    assert_eq!(markdown.matches("**shared**: At the X locus").count(), 6);
    insta::assert_snapshot!("figure-ranked", project.read(&figure(&project, "overview")));
}
