//! Findings in a narrative, and long lists.

use super::*;

fn printed(project: &Project, narrative: &str) -> String {
    project
        .write("story.md", format!("BEGIN {narrative} END"))
        .succeed("build analysis.yaml --format md");
    let report = prose(project, "report/report.md").replace('\\', "");
    report.split_once("BEGIN ").unwrap().1.split_once(" END").unwrap().0.to_owned()
}

fn refusal(project: &Project, narrative: &str) -> String {
    project.write("story.md", narrative).refuse("build analysis.yaml --format md")
}

/// A disease with a peak at rs1, and genes whose effects there are given.
fn genes(effects: impl Iterator<Item = (String, f64)>) -> Project {
    let project = study();
    let header = "id\tchromosome\tposition\teffect_allele\tother_allele\tbeta\tse";
    let rows = |beta: f64, end: &str| {
        format!("rs1\t1\t100\tA\tG\t{beta:.4}\t0.05{end}\nrs2\t1\t200\tA\tG\t0.01\t0.05{end}\n")
    };
    project.write("gwas.tsv", format!("{header}\n{}", rows(0.4, "")));
    let table: String = effects.map(|(names, beta)| rows(beta, &format!("\t{names}"))).collect();
    project.write("eqtl.tsv", format!("{header}\tfeature\tsymbol\n{table}"));
    project.edit("analysis.yaml", "loci:", "narrative: story.md\nloci:");
    project
}

#[test]
fn a_finding_is_found_by_symbol_or_id_and_has_its_effects() {
    let project =
        genes([("ENSG01.8\tMX2".to_owned(), -0.8), ("ENSG02.1\tMX1".to_owned(), 0.0)].into_iter());
    let calls = [
        "gene=\"MX2\"",
        "feature=\"ENSG01\"",
        "feature=\"ENSG01.8\"",
        "gene=\"ENSG01.9\"",
        "\"MX2\"",
    ];
    let each = calls.map(|call| format!("{{{{ finding({call}).gene }}}}"));
    assert_eq!(printed(&project, &each.join(" ")), ["MX2"; 5].join(" "));
    // A narrative that names no finding still knows the symbols, which come with the findings.
    assert_eq!(printed(&project, "{{ result(gene=\"MX1\").feature }}"), "ENSG02.1");

    // exp(0.4 ± 1.96 × 0.05), and a ratio of −0.5 whose standard error is 0.0699.
    let fields = ["conclusion", "variant", "allele", "direction", "effect1", "effect2", "ratio"];
    let each = fields.map(|field| format!("{{{{ finding(gene=\"MX2\").{field} }}}}"));
    assert_eq!(
        printed(&project, &each.join("; ")),
        "shared; rs1; A; opposite; odds ratio 1.49 (95% CI 1.35 to 1.65); \
         −0.8 (95% CI −0.898 to −0.702); odds ratio 0.607 (95% CI 0.529 to 0.696)"
    );
    assert_eq!(printed(&project, "{% for f in findings %}{{ f.gene }},{% endfor %}"), "MX2,MX1,");
    assert_says(
        &refusal(&project, "{{ finding(gene=\"MX3\").h4 }}"),
        &["no finding has the gene `MX3`"],
    );
    assert_says(&refusal(&project, "{{ finding(gene=\"MX1\").ratio }}"), &["story.md:1"]);
}

#[test]
fn a_long_list_can_be_counted_and_sliced() {
    let project =
        genes((0..2_100).map(|gene| (format!("G{gene}\tS{gene}"), 0.35 - f64::from(gene) * 1e-4)));
    let narrative = "{{ results | length }} {{ results[0].feature }} {% set all = findings() %}\
                     {% for f in all[1500:1502] %}{{ f.gene }} {% endfor %}\
                     {% set weakest = results | last %}{{ weakest.gene }}";
    assert_eq!(printed(&project, narrative), "2100 G0 S1500 S1501 S2099");
    assert_says(
        &refusal(&project, "{{ results | group_by(attribute=\"verdict\") }}"),
        &["take a slice"],
    );
}
