//! What is said about bad input, word for word.

use crate::common::Project;
use crate::formats::study::{QUANTITATIVE, project, table};

/// Each refusal under its title.
fn refusals<'a>(cases: impl IntoIterator<Item = (&'a str, Project)>) -> String {
    let refuse = |(title, project): (&str, Project)| {
        let message = project.refuse("build analysis.yaml");
        assert!(!project.path("report/results.tsv").exists(), "{title}");
        format!("== {title}\n{message}\n")
    };
    cases.into_iter().map(refuse).collect()
}

fn spec_with(old: &str, new: &str) -> Project {
    let project = project(table(), QUANTITATIVE);
    project.edit("analysis.yaml", old, new);
    project
}

fn with_file(project: Project, name: &str, text: &str) -> Project {
    project.write(name, text);
    project
}

#[test]
fn bad_tables() {
    let edited = |old, new| project(table().replace(old, new), QUANTITATIVE);
    let genotypes = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ts1\n1\t5\trs1\tA\tG\t.\t.\t.\tGT\t0/1\n";
    let said = refusals([
        ("text for a number", edited("0.09", "0.0g")),
        ("a negative se", edited("0.09\t", "0.09\t-")),
        ("a fractional position", edited("100400", "1004.5")),
        ("a row that slid", edited("T\tG\t", "T\t")),
        ("unknown names", edited("BETA\tSE", "B1\tS1")),
        ("an ambiguous header", edited("NEA", "Position")),
        ("no header", project(table().split_once('\n').unwrap().1, QUANTITATIVE)),
        (
            "a tar archive",
            project(format!("gwas.tsv{}{}", "\0".repeat(504), table()), QUANTITATIVE),
        ),
        ("no rows", project("SNP\tBETA\tSE\n", QUANTITATIVE)),
        ("genotypes for statistics", project(genotypes, QUANTITATIVE)),
        ("p = 0 and no more", project("SNP P MAF N\nrs1 0 0.2 900\n", QUANTITATIVE)),
        ("p and no more", project("SNP P\nrs1 0.5\n", "type: case-control")),
    ]);
    insta::assert_snapshot!(said);
}

#[test]
fn specs_that_do_not_fit_their_data() {
    let keys = |keys: &str| spec_with("file: gwas", &format!("file: gwas, {keys}"));
    let genes = table().replace("SNP", "feature\tSNP").replace("rs", "ENSG1\trs");
    let bed = |text| with_file(spec_with("name: all", "file: loci.bed"), "loci.bed", text);
    let said = refusals([
        ("a wrong sha256", keys(&format!("sha256: '{}'", "0".repeat(64)))),
        ("a mapped column that is not there", keys("columns: {beta: BETTA}")),
        ("a feature that matches nothing", with_file(keys("features: [ENSG2]"), "gwas", &genes)),
        ("a region that matches nothing", spec_with("name: all", "region: '2:1-900'")),
        ("a variant that is not there", spec_with("name: all", "around: rs9, window: 1kb")),
        ("no lead variant", spec_with("name: all", "leads: gwas, p: 1e-20, window: 1kb")),
        ("a whole genome as one locus", project(table().replace("rs6\t1", "rs6\t2"), QUANTITATIVE)),
        ("no type", project(table(), "")),
        ("no sd", project(table(), "type: quantitative")),
        (
            "a truncated chain",
            with_file(
                keys("liftover: chain"),
                "chain",
                "chain 9 1 900 + 0 20 1 900 + 0 25 1\n10 0 5\n",
            ),
        ),
        ("a BED interval that runs backwards", bed("chr1\t500\t100\n")),
        ("a BED file in another order", bed("name\tchr\tstart\tend\nSORT1\t1\t100000\t101000\n")),
    ]);
    insta::assert_snapshot!(said);
}

#[test]
fn bad_specs() {
    let many = spec_with("file: gwas", "file: gwass");
    many.edit("analysis.yaml", "name: all", "region: 1p13").edit(
        "analysis.yaml",
        "value: 1e-4",
        "value: 2",
    );
    let said = refusals([
        ("a misspelt key", spec_with("sd: 1", "sdY: 1")),
        ("a repeated key", spec_with("sd: 1", "sd: 1, sd: 2")),
        ("a misspelt value", spec_with("quantitative", "continuous")),
        ("a tab for indentation", spec_with("  qtl", "\tqtl")),
        ("an unquoted placeholder", spec_with("file: gwas", "file: {name}.tsv")),
        ("a key with no effect", spec_with("sd: 1", "sd: 1, trait: height")),
        ("a no-break space", spec_with("  qtl: ", "  qtl:\u{a0}")),
        ("a decimal comma", spec_with("sd: 1", "sd: '1,5'")),
        ("several problems at once", many),
    ]);
    insta::assert_snapshot!(said);
}

#[test]
fn specs_past_the_limits() {
    let aliases =
        (1..12).fold("a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned(), |text, level| {
            text + &format!(
                "a{level}: &a{level} [{}]\n",
                vec![format!("*a{}", level - 1); 9].join(", ")
            )
        });
    let long_aliases =
        format!("title: &a {}\nauthors: [{}]\n", "x".repeat(1 << 20), "*a, ".repeat(100));
    for (spec, limit) in [
        ("#".repeat((4 << 20) + 1), "larger than the limit of 4 MiB"),
        (format!("title: {}", "[".repeat(1 << 20)), "nested more than 64 deep"),
        (format!("title:\n {}x", "- ".repeat(100_000)), "limit"),
        (aliases, "limit"),
        (long_aliases, "expands past the limit of 64 MiB"),
    ] {
        let message = Project::with_spec(&spec).refuse("check analysis.yaml");
        assert!(message.contains(limit) && message.len() < 3000, "{message:.3000}");
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_explained_without_a_programmers_words() {
    for (typed, explained) in [
        ("details: [1, 2]", "`details` may hold one number"),
        ("details: -3", "but it holds `-3`"),
        ("details: many", "but it holds the text \"many\""),
        ("title: {a: b}", "`title` must be one piece of text, but it holds keys and values"),
        ("pairs: gwas", "`pairs` must be a list"),
    ] {
        let project = project(table(), QUANTITATIVE);
        project.edit("analysis.yaml", "loci:", &format!("{typed}\nloci:"));
        let message = project.refuse("check analysis.yaml");
        assert!(message.contains(explained), "{message}");
    }
}

#[test]
fn a_comma_in_text_between_braces_is_named() {
    let project = spec_with("justification: ", "justification: Few variants, as in a past study. ");
    let message = project.refuse("build analysis.yaml");
    assert!(message.contains("put quotes around text that holds a comma"), "{message}");
}
