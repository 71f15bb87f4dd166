//! Sources on different builds.

use crate::common::Project;
use crate::formats::study::{
    HEADER, QUANTITATIVE, VARIANTS, assert_is, project, set_loci, table, table_of,
};

/// The study without rsIDs, at other positions of chromosome 7.
fn moved(position: impl Fn(u32) -> u32, base: impl Fn(&str) -> &str) -> String {
    table_of(HEADER, |index| {
        let (_, own, effect, other, beta, se) = VARIANTS[index];
        format!(".\t7\t{}\t{}\t{}\t{beta}\t{se}", position(own), base(effect), base(other))
    })
}

fn lifted(gwas: String, chain: &str) -> Project {
    let project = project(gwas, &format!("{QUANTITATIVE}, liftover: chain"));
    project.write("chain", chain);
    set_loci(&project, &["{name: all, region: '1:100000-101000'}"]);
    project
}

#[test]
fn a_gap_in_the_chain_loses_its_variants_and_they_are_counted() {
    // 7:5001-5550 is 1:100001-100550. The last variant, at 5600, is in the gap that follows.
    let chain = "chain 9 chr7 9000 + 5000 6000 chr1 200000 + 100000 101000 1\n550 100 100\n350\n";
    let project = lifted(moved(|at| at - 95_000, |base| base), chain);
    assert_is(&project.results()[0], 0..5);
    assert!(project.succeed("check analysis.yaml").contains("Rows that did not map: 1."));
}

#[test]
fn a_reverse_strand_turns_positions_and_alleles() {
    // On the minus strand of 200000 bases, offset 99000 is 1:101000, so 7:5001 maps there.
    let chain = "chain 9 chr7 9000 + 5000 6000 chr1 200000 - 99000 100000 1\n1000\n";
    fn complement(base: &str) -> &str {
        ["T", "G", "C", "A"]["ACGT".find(base).unwrap()]
    }
    let project = lifted(moved(|at| 106_001 - at, complement), chain);
    assert_is(&project.results()[0], 0..6);
    project.succeed("build analysis.yaml --format md");
    assert!(project.read("report/report.md").contains("same direction"));
}

#[test]
fn rsids_bridge_two_builds() {
    let project = project(table().replace("\t100", "\t900"), QUANTITATIVE);
    set_loci(&project, &["{name: part, region: '1:900200-900400'}"]);
    let rows = project.results();
    assert_is(&rows[0], 1..4);
    assert!(rows[0]["notes"].contains("matched by rsID"));
}

#[test]
fn the_methods_name_a_matching_that_no_detailed_comparison_used() {
    let project = project(table().replace("\t100", "\t900"), QUANTITATIVE);
    // The pair on one build has the stronger evidence, so it alone is detailed.
    let strong = table().replace("\t0.3\t", "\t0.6\t");
    project.write("twin", strong.replace("\t100", "\t900"));
    let twin =
        format!("  twin: {{file: twin, {QUANTITATIVE}}}\npairs: [[gwas, twin], [gwas, qtl]]");
    project.edit("analysis.yaml", "loci:", &format!("{twin}\ndetails: 1\nloci:"));
    set_loci(&project, &["{name: part, region: '1:900000-901000'}"]);
    project.succeed("build analysis.yaml --format md");
    let report = project.read("report/report.md");
    let methods = report.split("# Methods").nth(1).unwrap();
    assert!(methods.contains("by chromosome and position") && methods.contains("by rsID"));
}
