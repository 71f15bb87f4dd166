//! A long table of genes and tissues is read without being split.

use crate::common::{PRIORS, Project};
use crate::formats::study::{HEADER, QUANTITATIVE, assert_is, project, table};

/// Each block is the values of the added columns, and the rows of the study that get them.
fn long_table(names: &str, blocks: &[(&str, std::ops::Range<usize>)]) -> String {
    let study = table();
    let rows: Vec<&str> = study.lines().skip(1).collect();
    let mut text = format!("{names}\t{HEADER}\n");
    for (values, range) in blocks {
        text.extend(rows[range.clone()].iter().map(|row| format!("{values}\t{row}\n")));
    }
    text
}

#[test]
fn each_gene_in_each_tissue_is_a_feature() {
    let blocks = [
        ("ENSG1\tSORT1\tLiver", 0..6),
        ("ENSG2\tPSRC1\tLiver", 0..4),
        ("ENSG1\tSORT1\tBlood", 1..6),
    ];
    let text = long_table("gene_id\tgene_name\ttissue", &blocks);
    let rows = project(&text, QUANTITATIVE).results();
    let names: Vec<&str> = rows.iter().map(|row| row["feature1"].as_str()).collect();
    assert_eq!(names, ["ENSG1 @ Blood", "ENSG1 @ Liver", "ENSG2 @ Liver"]);
    for (row, variants) in rows.iter().zip([1..6, 0..6, 0..4]) {
        assert_is(row, variants);
    }
    let with_units = text.replacen('\n', "\n\t\t\t(id)\t\t\t\t\t\t\n", 1);
    assert_eq!(project(with_units, QUANTITATIVE).results(), rows);
    let by_symbol = project(&text, &format!("{QUANTITATIVE}, features: [SORT1]")).results();
    assert_eq!(by_symbol, rows[..2]);
}

#[test]
fn a_single_tissue_is_no_part_of_a_name() {
    let text = long_table("gene_id\tcell_type", &[("ENSG1\tB cell", 0..6)]);
    assert_eq!(project(text, QUANTITATIVE).results()[0]["feature1"], "ENSG1");
}

#[test]
fn a_context_is_a_tissue_only_if_variants_recur_under_it() {
    let of = |blocks| project(long_table("gene_id\tcontext", blocks), QUANTITATIVE).results();
    assert_eq!(of(&[("ENSG1\tnaive", 0..6), ("ENSG1\tIFNg", 0..6)]).len(), 2);
    let rows = of(&[("ENSG1\tintron", 0..2), ("ENSG1\tmissense", 2..6)]);
    assert_eq!(rows.len(), 1);
    assert_is(&rows[0], 0..6);
}

#[test]
fn many_files_give_what_each_gives_alone() {
    let project = project(table(), QUANTITATIVE);
    project.edit("analysis.yaml", "file: qtl,", "file: 'qtl_{name}',");
    for file in 100..350 {
        let rows: Vec<String> = table().lines().take(3 + file % 5).map(str::to_owned).collect();
        project.write(&format!("qtl_{file}"), rows.join("\n"));
    }
    let rows = project.results();
    assert_eq!(rows.len(), 250);
    for (row, file) in rows.iter().zip(100..) {
        assert_eq!(row["source2"], format!("qtl/{file}"));
        assert_eq!(row["variants"], (2 + file % 5).to_string());
    }
}

#[test]
fn a_table_of_names_may_be_saved_in_any_way() {
    for names in [
        "tissue\nWhole Blood\n",
        "Our tissues;;\r;;\rTISSUE;Donors;Note\rWhole Blood;;\r",
        "# Exported today\ndonors,tissue\n670,\"Whole Blood\"\n",
    ] {
        let project = Project::with_spec(&format!(
            "sources:
  a: {{file: Whole Blood.tsv, {QUANTITATIVE}}}
  b: {{file: '{{name}}.tsv', names: {{table: names.txt, name: tissue}}, {QUANTITATIVE}}}
loci: [name: all]{PRIORS}"
        ));
        project.write("Whole Blood.tsv", table()).write("names.txt", names);
        assert_eq!(project.results()[0]["source2"], "b/Whole Blood", "{names}");
    }
}
