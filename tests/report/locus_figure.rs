//! The figure for a paper's main text.

use crate::common::{Project, repository};

/// The colours of r² under 0.2, and of 0.8 and over.
const LOW_LD: &str = "stroke=\"#4A6BB5\"";
const HIGH_LD: &str = "stroke=\"#DC3A28\"";

/// Two traits peak at rs20, where the allele that raises the exposure lowers the outcome. Only
/// rs19 and rs21 are in LD with it.
fn study(more: &str) -> Project {
    let project = Project::with_spec(&format!(
        "sources:
  a: {{file: a.tsv, type: quantitative, sd: 1, label: Outcome}}
  b: {{file: b.tsv, type: quantitative, sd: 1, label: Exposure}}
loci: [{{name: here, region: '1:1-50000'}}]
{more}{}",
        crate::common::PRIORS
    ));
    let r = |a: u32, b: u32| match (a == b, [a, b].iter().all(|it| (19..=21).contains(it))) {
        (true, _) => 1.0,
        (false, true) if a == 19 || b == 19 => -0.92,
        (false, true) => 0.92,
        (false, false) => 0.0,
    };
    for (name, effect) in [("a.tsv", -0.2), ("b.tsv", 0.25)] {
        let row = |at: u32| {
            let beta = effect * r(at, 20) + 0.001 * f64::from(at % 5) - 0.0015;
            format!("rs{at}\t1\t{at}000\tA\tG\t{beta}\t0.02\n")
        };
        let rows: String = (1..=40).map(row).collect();
        project
            .write(name, format!("rsid\tchr\tpos\teffect_allele\tother_allele\tbeta\tse\n{rows}"));
    }
    let line =
        |cell: &dyn Fn(u32) -> String| (1..=40).map(cell).collect::<Vec<_>>().join("\t") + "\n";
    let matrix: String = (1..=40).map(|a| line(&|b| r(a, b).to_string())).collect();
    project.write("ld.tsv", line(&|at| format!("rs{at}")) + &matrix);
    project
}

fn exported(project: &Project, ending: &str) -> String {
    let files = project.files("report/figures");
    let (_, svg) =
        files.iter().find(|(name, _)| name.contains("-locus-") && name.ends_with(ending)).unwrap();
    String::from_utf8(svg.clone()).unwrap()
}

/// How many dots of one colour each plot has, after the one in the legend.
fn dots(svg: &str, colour: &str) -> Vec<usize> {
    svg.lines()
        .filter(|line| line.contains(colour))
        .skip(1)
        .map(|line| line.matches("h.1").count())
        .collect()
}

#[test]
fn ld_colours_every_panel_alike_and_changes_no_result() {
    let (plain, coloured) = (study(""), study("figures: {ld: {file: ld.tsv}}"));
    for project in [&plain, &coloured] {
        project.succeed("build analysis.yaml --format md,tsv --figures svg");
    }
    assert_eq!(plain.read("report/results.tsv"), coloured.read("report/results.tsv"));
    assert!(!exported(&plain, "here.svg").contains(HIGH_LD));
    assert!(coloured.read("report/report.md").contains("ld.tsv"), "the LD is not among the inputs");
    let svg = exported(&coloured, "here.svg");
    assert_eq!(dots(&svg, LOW_LD), [37, 37]);
    // In each plot, rs19 and rs21 are plain dots, and rs20 is ringed as the credible set.
    assert_eq!(dots(&svg, HIGH_LD)[..4], [2, 1, 2, 1]);
    for expected in
        [">Outcome<", ">Exposure<", ">rs20<", ">−0.2<", ">H4 &gt; 99.9% (throughout the range)<"]
    {
        assert!(svg.contains(expected), "{expected}");
    }
    assert!(svg.contains("width=\"183.0mm\""));
    assert!(exported(&coloured, "-one-column.svg").contains("width=\"89.1mm\""));
}

#[test]
fn a_bundle_keeps_the_colours() {
    let project = study("figures: {ld: {file: ld.tsv}}");
    project.succeed("bundle analysis.yaml --out sent");
    std::fs::remove_file(project.path("ld.tsv")).unwrap();
    project.succeed("verify sent/analysis.yaml");
    assert!(project.read("sent/report/report.html").contains(HIGH_LD));
}

#[test]
fn ld_for_figures_must_exist_for_some_locus() {
    let message = study("figures: {ld: {file: '{locus}.ld'}}").refuse("build analysis.yaml");
    assert!(message.contains("cannot find here.ld"), "{message}");
}

#[test]
fn the_gene_track_marks_the_gene_that_is_compared() {
    let project = Project::copy_of(&repository("analyses/tissues"));
    project.succeed("build analysis.yaml --format md");
    let svg = exported(&project, ".svg");
    let genes: Vec<&str> = svg.lines().filter(|line| line.contains("italic")).collect();
    assert_eq!(genes.len(), 6);
    let mut marked = genes.iter().filter(|line| line.contains("#D55E00")).peekable();
    assert!(marked.peek().is_some());
    assert!(marked.all(|line| line.contains(">GENE_C<") || line.contains(">GENE_D<")));
}
