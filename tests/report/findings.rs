//! The report states findings: which gene, which tissue, which direction and how large.

use std::fmt::Write;

use crate::common::{PRIORS, Project, repository, test_data};
use crate::report::studies::{between, inline, pages, scan};

const HEADER: &str = "id\tchromosome\tposition\teffect_allele\tother_allele\tbeta\tse";

/// Twenty unlinked variants, of which those in `effects` have that beta. Every se is 0.02.
fn table(effects: &[(u32, f64)]) -> String {
    let mut table = format!("{HEADER}\n");
    for variant in 1..=20 {
        let beta = effects.iter().find(|it| it.0 == variant).map_or(0.001, |it| it.1);
        writeln!(table, "rs{variant}\t1\t{}\tA\tG\t{beta}\t0.02", 1_000 * variant).unwrap();
    }
    table
}

/// A protein against three other traits, each with these effects.
fn four_traits(protein: &[(u32, f64)], others: [&[(u32, f64)]; 3]) -> Project {
    let project = Project::with_spec(&format!(
        "sources:
  k0: {{file: 0.tsv, type: quantitative, sd: 1, label: Protein}}
  k1: {{file: 1.tsv, type: case-control, label: Fracture}}
  k2: {{file: 2.tsv, type: quantitative, sd: 1, label: Density}}
  k3: {{file: 3.tsv, type: quantitative, sd: 1, label: Lipid}}
pairs: [[k0, k1], [k0, k2], [k0, k3]]
loci: [{{name: X}}]{PRIORS}"
    ));
    for (number, effects) in [protein].into_iter().chain(others).enumerate() {
        project.write(&format!("{number}.tsv"), table(effects));
    }
    project
}

/// The sentences that open the summary, without their markup.
fn statements(markdown: &str) -> Vec<String> {
    let paragraphs = between(markdown, "## Summary\n\n", "\n## ").split("\n\n");
    paragraphs.take_while(|it| it.starts_with("**")).map(|it| it.replace(['*', '\\'], "")).collect()
}

#[test]
fn traits_that_run_through_one_signal_are_stated_together() {
    let project = four_traits(&[(10, 0.4)], [&[(10, 0.2)], &[(10, -0.3)], &[(10, 0.1)]]);
    let [_, markdown] = pages(&project);
    let stated = statements(&markdown);
    assert_eq!(stated.len(), 4, "{stated:?}");
    for part in [
        "Protein, Density, Fracture and Lipid are linked pair by pair through one signal, near rs10",
        "the allele that raises Protein raises Lipid and the risk of Fracture, and lowers Density",
        "the weakest link, Protein with Lipid, has an H4 of",
    ] {
        assert!(stated[0].contains(part), "{part} is not in {}", stated[0]);
    }
    assert!(stated[1].ends_with("rs10, whose A allele raises Protein and lowers Density."));
    // exp(0.2), with exp(0.2 ± 1.96 × 0.02); and exp(0.5 ± 1.96 × √(0.02² + 0.01²) / 0.4).
    assert!(markdown.contains("| Odds ratio of Fracture | each A allele | 1.22 | 1.17 to 1.27 |"));
    assert!(
        markdown
            .contains("| Odds ratio of Fracture | each unit of Protein | 1.65 | 1.48 to 1.84 |")
    );
    for once in
        ["A shared variant is not a mechanism", "The ratio divides", "![Protein, Density, Fr"]
    {
        assert_eq!(markdown.matches(once).count(), 1, "{once}");
    }
    let before_the_spec = markdown.split("## History").next().unwrap().to_lowercase();
    for never in ["trait 1", "trait 2", " k0", " k1"] {
        assert!(!before_the_spec.contains(never), "{never}");
    }
}

#[test]
fn traits_that_share_different_signals_of_one_trait_are_not_joined() {
    let project = four_traits(&[(5, 0.3), (15, 0.3)], [&[(5, 0.3)], &[(15, 0.3)], &[]]);
    let [_, markdown] = pages(&project);
    assert_eq!(statements(&markdown).len(), 2);
    assert!(!markdown.contains("through one signal"));
}

#[test]
fn a_failed_rule_is_never_put_beside_the_words_shared_variant() {
    // W3 = 1e-8 × 2e10 = 200 and W4 is about 1e-5 × 1e10, so H4 leads and is under 0.99999.
    let project = inline("[1e7, 1e3]", "[1e3, 1e3]");
    project.write("analysis.yaml", project.read("analysis.yaml") + "\nrule: H4 > 0.99999\n");
    let [_, markdown] = pages(&project);
    let row = &project.table("report/results.tsv")[0];
    assert_eq!([&row["verdict"], &row["leading"]], ["fails", "H4"]);
    assert!(statements(&markdown)[0].starts_with("inconclusive: The data do not settle"));
    assert!(!markdown.replace('*', "").to_lowercase().contains("fails: shared"));
}

#[test]
fn the_tissues_example_opens_with_the_genes_that_were_simulated() {
    let project = Project::copy_of(&repository("analyses/tissues"));
    let [html, markdown] = pages(&project);
    let stated = statements(&markdown);
    assert_eq!(stated.len(), 2);
    for part in [
        "GENE_C",
        "5 of 48 tissues (Liver, ",
        "perhaps in Kidney: in Liver",
        "sim45",
        "raises the risk of Disease and lowers",
    ] {
        assert!(stated[0].contains(part), "{part} is not in {}", stated[0]);
    }
    assert!(stated[1].contains("GENE_D") && stated[1].contains("in Visceral fat"));
    assert!(markdown.contains("| GENE_A | 0 | 0 | 16 | 32 |"));
    let grid = between(&html, "id=\"tbl-by-tissue-1\"", "</table>");
    assert_eq!([grid.matches("badge").count(), grid.matches("badge shared").count()], [288, 6]);
    assert_eq!(between(&html, "id=\"tbl-results\"", "</table>").matches("badge").count(), 288);
    let contents: Vec<&str> = between(&html, "<nav", "</nav>").split("</a>").collect();
    let entries: std::collections::BTreeSet<_> =
        contents.iter().map(|it| it.rsplit('>').next()).collect();
    assert_eq!(entries.len(), contents.len());
}

#[test]
fn sources_with_the_same_gene_are_set_side_by_side() {
    let project = four_traits(&[(10, 0.4)], [&[(10, 0.2)], &[(10, -0.3)], &[]]);
    for file in ["1.tsv", "2.tsv", "3.tsv"] {
        let table = project.read(file).replacen("id", "feature\tid", 1).replace("rs", "G1\trs");
        project.write(file, table);
    }
    let [_, markdown] = pages(&project);
    let [stated] = &statements(&markdown)[..] else { panic!("{markdown}") };
    assert!(stated.contains("in 2 of 3 sources (Density and Fracture)"), "{stated}");
    assert!(stated.ends_with("the direction is reversed in Fracture."), "{stated}");
    assert!(
        markdown.contains("## Genes by sources") && markdown.contains("| Lipid | **no signal**")
    );
}

#[test]
fn a_finding_with_no_signal_gets_a_section_only_when_it_is_named_or_cited() {
    let project = four_traits(&[(10, 0.4)], [&[(10, 0.2)], &[(3, 0.3)], &[]]);
    let spec = project.read("analysis.yaml");
    let sections = |more: &str| {
        project.write("analysis.yaml", format!("{spec}\n{more}"));
        let [_, markdown] = pages(&project);
        let titles = markdown.lines().filter_map(|line| line.strip_prefix("### Protein and "));
        titles.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(sections(""), "Fracture Density");
    assert_eq!(sections("details: 1"), "Fracture");
    assert_eq!(sections("details: [1, Lipid]"), "Fracture Lipid");
    assert_eq!(sections("details: [0, {source: k2, locus: X}]"), "Density");
    project.write("n.md", "See {{ result(source2='k3').figure }}.");
    assert_eq!(sections("narrative: n.md"), "Fracture Density Lipid");
    project.write("analysis.yaml", format!("{spec}\ndetails: [Lipids]"));
    assert!(super::studies::messages(&project).contains("names no listed finding"));
}

#[test]
fn the_false_discovery_rate_is_the_mean_doubt_of_the_findings_that_meet_the_rule() {
    let project = scan();
    let [_, markdown] = pages(&project);
    let least = project
        .table("report/findings.tsv")
        .into_iter()
        .map(|it| it["H4_min"].parse::<f64>().unwrap());
    let doubts: Vec<f64> = least.filter(|h4| *h4 > 0.8).map(|h4| 1.0 - h4).collect();
    let opening =
        format!("The rule is met by {} findings (expected false discovery rate ", doubts.len());
    let printed: f64 = between(&markdown, &opening, "%").parse().unwrap();
    let expected = 100.0 * doubts.iter().sum::<f64>() / doubts.len() as f64;
    assert!((printed / expected - 1.0).abs() < 0.01, "{printed} {expected}");
}

#[test]
fn check_gives_once_what_many_files_have_in_common() {
    let project = Project::with_spec(&format!(
        "sources:
  gwas: {{file: gwas.tsv, type: case-control}}
  eqtl: {{file: 't{{name}}.tsv', type: quantitative, sd: 1}}
loci: [{{name: X}}]{PRIORS}"
    ));
    project.write("gwas.tsv", table(&[(10, 0.4)]));
    for tissue in 10..58 {
        let lost = if tissue < 20 { "rs10\t" } else { "none" };
        let whole = table(&[]);
        let kept: Vec<&str> = whole.lines().filter(|line| !line.starts_with(lost)).collect();
        project.write(&format!("t{tissue}.tsv"), kept.join("\n") + "\n");
    }
    let shown = project.succeed("check analysis.yaml");
    assert!(shown.lines().count() < 30, "{shown}");
    for part in [
        "and 47 more",
        "19 to 20 variants pair by position in each of 48",
        "10, 11, 12 and 7 more: no",
    ] {
        assert!(shown.contains(part), "{part} is not in {shown}");
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn the_lymphocyte_study_opens_with_rbms1() {
    let project = Project::copy_of(&repository("analyses/lymphocyte"));
    std::os::unix::fs::symlink(test_data("data/pairs/lymphocyte"), project.path("data")).unwrap();
    let genes = format!("genes: {}", test_data("data/genes/GRCh37.gtf.gz").display());
    project.edit("analysis.yaml", "# genes: data/gencode.v19.annotation.gtf.gz", &genes);
    let [_, markdown] = pages(&project);
    let [stated] = &statements(&markdown)[..] else { panic!("{markdown}") };
    assert!(stated.starts_with("shared: Lymphocyte count and RBMS1 (T-cell expression) share"));
    assert!(
        stated.contains("the likeliest variant is rs") && stated.ends_with("allele lowers both.")
    );
    project.succeed("build analysis.yaml --format pdf");
    let pdf = std::fs::read(project.path("report/report.pdf")).unwrap();
    let page_count = memchr::memmem::find_iter(&pdf, b"/Type /Page\n").count();
    assert!((5..=12).contains(&page_count), "{page_count}");
}
