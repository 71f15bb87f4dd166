//! From two files to a report takes `init`, the priors and `build`.

use crate::common::{PRIORS, Project, Row, assert_close, number, read_table, test_data};
use crate::formats::schema::accepts;
use crate::formats::study::{VARIANTS, assert_is, table, table_of};

fn with_priors(draft: &str) -> String {
    draft.split_once("\npriors:").unwrap().0.to_owned() + PRIORS
}

/// The draft, and the results once it has priors.
fn init_and_build(
    project: &Project,
    files: impl IntoIterator<Item = &'static str>,
) -> (String, Vec<Row>) {
    let output = project.command("init").args(files).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let draft = String::from_utf8(output.stdout).unwrap();
    assert!(accepts(&draft), "{draft}");
    project.write("analysis.yaml", with_priors(&draft));
    (draft, project.results())
}

fn gtex() -> String {
    table_of("gene_id\tvariant_id\tpval_nominal\tslope\tslope_se", |index| {
        let (_, position, effect, other, beta, se) = VARIANTS[index];
        format!("ENSG1\tchr1_{position}_{other}_{effect}_b38\tNA\t{beta}\t{se}")
    })
}

/// The study as odds ratios, with a weak variant on another chromosome if it is to be a genome.
fn disease(is_genome: bool) -> String {
    let locus = table_of("SNP CHR BP A1 A2 OR SE", |index| {
        let (id, position, effect, other, beta, se) = VARIANTS[index];
        format!("{id} 1 {position} {effect} {other} {} {se}", beta.exp())
    });
    locus + if is_genome { "rs9 2 500 A G 1.01 0.05\n" } else { "" }
}

#[test]
fn the_draft_has_everything_but_priors() {
    let project = Project::empty();
    project.write("cad.txt", disease(true)).write("Liver.allpairs.txt", gtex());
    let (draft, rows) = init_and_build(&project, ["Liver.allpairs.txt", "cad.txt"]);
    assert_is(&rows[0], 0..6);
    insta::assert_snapshot!(draft);
    let said = project.write("analysis.yaml", draft).refuse("build analysis.yaml");
    assert_eq!(said.matches("no prior is ever supplied").count(), 3, "{said}");
}

#[test]
fn the_locus_suits_what_the_files_cover() {
    let project = Project::empty();
    project.write("locus", disease(false)).write("genome", disease(true));
    project.write("moved", disease(true).replace(" 100", " 900"));
    project.write("weak", disease(true).replace(" 0.05\n", " 0.5\n"));
    project.write("ids", disease(false).replace("CHR BP", "x y"));
    for (files, entry) in [
        (["locus", "locus"], "- name: \"rs3\""),
        (["genome", "locus"], "region: \"1:100100-100600\""),
        (["moved", "locus"], "region: \"1:900100-900600\""),
        (["locus", "moved"], "region: \"1:100100-100600\""),
        (["ids", "moved"], "region: \"1:900100-900600\""),
        (["genome", "weak"], "- {leads: genome,"),
        (["weak", "weak"], "- {around: \"rs4\","),
    ] {
        let (draft, rows) = init_and_build(&project, files);
        assert!(draft.contains(entry), "{files:?}: {draft}");
        assert_eq!((rows.len(), rows[0]["variants"].as_str()), (1, "6"), "{files:?}");
    }
}

#[test]
fn files_on_different_chromosomes_are_pointed_out() {
    let project = Project::empty();
    project.write("one", disease(false)).write("two", disease(false).replace(" 1 100", " 2 100"));
    assert!(project.succeed("init one two").contains("cover 1:100100-100600 and 2:100100-100600"));
}

#[test]
fn builds_that_differ_without_rsids_ask_for_a_chain() {
    let project = Project::empty();
    project.write("gwas", disease(true).replace("BP", "BP_hg19")).write("gtex", gtex());
    let draft = project.succeed("init gwas gtex");
    assert!(draft.contains("build: GRCh37") && draft.contains("a chain file to GRCh38"), "{draft}");
    assert!(
        project
            .write("analysis.yaml", with_priors(&draft))
            .refuse("build analysis.yaml")
            .contains("liftover")
    );
}

#[test]
fn files_of_one_layout_become_one_source() {
    let project = Project::empty();
    project.write("cad.txt", disease(false)).write("bmi.txt", disease(false));
    for file in ["qtl/Liver.txt", "qtl/Lung.txt", "qtl/Whole_Blood.txt", "by/eq.chr1.txt"] {
        project.write(file, gtex());
    }
    project.write("by/eq.chr2.txt", gtex().replace("chr1_", "chr2_"));
    let sources =
        |rows: Vec<Row>| rows.iter().map(|row| row["source2"].clone()).collect::<Vec<_>>();

    let files = ["cad.txt", "qtl/Liver.txt", "qtl/Lung.txt", "qtl/Whole_Blood.txt", "bmi.txt"];
    let (draft, rows) = init_and_build(&project, files);
    assert!(draft.contains("file: \"qtl/{name}.txt\""), "{draft}");
    assert_eq!(sources(rows), ["qtl/Liver", "qtl/Lung", "qtl/Whole_Blood", "bmi"]);

    // The pattern would find a third tissue, which was not asked for.
    let (_, rows) = init_and_build(&project, ["cad.txt", "qtl/Liver.txt", "qtl/Lung.txt"]);
    assert_eq!(sources(rows), ["liver", "lung"]);

    let (draft, rows) = init_and_build(&project, ["cad.txt", "by/eq.chr1.txt", "by/eq.chr2.txt"]);
    assert!(draft.contains("file: \"by/eq.chr{chr}.txt\""), "{draft}");
    assert_eq!(sources(rows), ["eq"]);

    let (_, rows) = init_and_build(&project, files[1..4].iter().copied());
    assert_eq!(sources(rows), ["qtl/Lung", "qtl/Whole_Blood", "qtl/Whole_Blood"]);
}

#[test]
fn a_piped_table_is_saved_and_overwrites_nothing() {
    let project = Project::empty();
    project.write("gtex", gtex()).write("input", disease(false)).write("piped.txt", "mine");
    let input = || std::fs::File::open(project.path("input")).unwrap();
    assert!(!project.command("init - absent").stdin(input()).output().unwrap().status.success());
    let output = project.command("init gtex -").stdin(input()).output().unwrap();
    project.write("analysis.yaml", with_priors(&String::from_utf8(output.stdout).unwrap()));
    assert_is(&project.results()[0], 0..6);
    assert_eq!(
        (project.read("piped.txt"), project.read("piped_2.txt")),
        ("mine".into(), disease(false))
    );
}

#[cfg(unix)]
#[test]
fn any_path_stays_a_path() {
    let project = Project::empty();
    let files = ["1: #a \"b\" 'c' \\ {d} é\u{2028}", "null.\nrule: H4 > 0"];
    project.write(files[0], disease(false)).write(files[1], disease(false));
    assert_eq!(init_and_build(&project, files).1[0]["variants"], "6");
}

#[test]
fn an_unknown_header_gets_a_map_to_complete() {
    let project = Project::empty();
    project.write("odd", table().replace("BETA\tSE", "B1\tS1")).write("gtex", gtex());
    assert!(project.refuse("init odd gtex").contains("`B1`, `S1`"));
    let draft = String::from_utf8(project.run("init odd gtex").stdout).unwrap();
    project.write("analysis.yaml", with_priors(&draft));
    project.edit("analysis.yaml", "columns: {}", "columns: {beta: B1, se: S1}");
    project.edit("analysis.yaml", "type:  ", "sd: 1\n    type: quantitative");
    assert_is(&project.results()[0], 0..6);
    assert!(project.run("init absent gtex").stdout.is_empty());
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn real_downloads_need_only_priors() {
    for (folder, files, feature) in [
        (
            "lymphocyte",
            ["LC_GWAS_subset.vcf.gz", "BLUEPRINT_PE.T-cell_ge.nominal.sorted.tsv.gz"],
            "ENSG00000153250",
        ),
        ("mark3", ["bmd_gwas.tsv.gz", "mark3_eqtl.tsv.gz"], "ENSG00000075413.13"),
    ] {
        let project = Project::copy_of(&test_data(&format!("data/pairs/{folder}")));
        let of_feature =
            |rows: Vec<Row>| rows.into_iter().find(|row| row["feature2"] == feature).unwrap();
        let (got, expected) = (
            of_feature(init_and_build(&project, files).1),
            of_feature(project.table("expected.tsv")),
        );
        assert_eq!(got["variants"], expected["variants"]);
        // R was told that each SD is 1, where the draft has a GWAS's estimated.
        assert_close(number(&got, "H4"), number(&expected, "H4"), 0.01);
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn every_sample_gets_a_draft() {
    for expected in read_table(&test_data("data/formats/expected.tsv")) {
        let file = test_data(&format!("data/formats/{}", expected["file"]));
        let draft = coloc_report::init(&[&file, &file]).unwrap();
        assert!(draft.problems.is_none() && accepts(&draft.spec), "{}", draft.spec);
    }
}
