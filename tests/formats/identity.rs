//! Which variant a row is about, however its alleles, ids and chromosome are written.

use crate::common::{Project, Row};
use crate::formats::study::{
    HEADER, QUANTITATIVE, VARIANTS, assert_is, project, set_loci, table, table_of,
};

/// The study, with the start of its peak's row replaced: the id, chromosome, position and alleles.
fn with_peak(fields: &str) -> String {
    table().replace("rs3\t1\t100300\tG\tA", &fields.replace(' ', "\t"))
}

fn compare(first: String, second: String) -> Row {
    project(first, QUANTITATIVE).write("qtl", second).results().remove(0)
}

#[test]
fn one_indel_pairs_however_it_is_written() {
    for spelling in [
        "100300 ATGC AC",
        "100299 CATG CA",
        "100300 TG -",
        "100301 TG -",
        "100300 I D",
        "100300 R D",
    ] {
        let row = compare(with_peak(&format!(". 1 {spelling}")), with_peak(". 1 100300 ATG A"));
        assert_is(&row, 0..6);
    }
    for other in ["100300 ATGTG A", "100301 ATG A", "100299 TG -", "100300 AG AT"] {
        let row = compare(with_peak(&format!(". 1 {other}")), with_peak(". 1 100300 ATG A"));
        assert_eq!(row["variants"], "5", "{other}");
    }
    assert_is(&compare(with_peak(". 1 100299 CGT CAT"), table()), 0..6);
}

#[test]
fn an_allele_that_is_not_known_contradicts_nothing() {
    for unknown in ["?", "0", "N", ".", "!", "A,C"] {
        assert_is(&compare(with_peak(&format!("rs3 1 100300 G {unknown}")), table()), 0..6);
    }
}

#[test]
fn joined_ids_pair_and_placeholders_do_not() {
    let ids_only = |table: String| table.replace("CHR\tBP", "x\ty");
    let with_id = |id: &str| ids_only(table().replace("rs3\t", &format!("{id}\t")));
    for id in ["rs9|rs3", "rs9&rs3", "COSV1,rs3", "1:100300:A:G;rs3", "rs3_G", "GSA-rs3", "RS3"] {
        assert_is(&compare(with_id(id), ids_only(table())), 0..6);
    }
    for id in ["-", "?", "---", "novel", "rs0"] {
        assert_eq!(compare(with_id(id), with_id(id))["variants"], "5", "{id}");
    }
}

#[test]
fn both_alleles_are_found_wherever_a_format_keeps_them() {
    // The first file's peak is the deletion of a T, which is not the second file's G/A.
    for (names, fields) in [("EA\tSNPType", "A\tAT/A"), ("EA\tA1\tA2", "A\tAT\tA")] {
        let text = table_of(&HEADER.replace("EA\tNEA", names), |index| {
            let (id, position, effect, other, beta, se) = VARIANTS[index];
            let usual = fields.replace("AT", "o").replace('A', effect).replace('o', other);
            let alleles = if id == "rs3" { fields } else { &usual };
            format!("{id}\t1\t{position}\t{alleles}\t{beta}\t{se}")
        });
        assert_eq!(compare(text, table())["variants"], "5", "{names}");
    }
}

#[test]
fn an_indel_on_a_reversed_chain_finds_its_partner() {
    // 7:5701 is 1:100300. Each partner is the same change, anchored on the base to its left.
    let chain = "chain 9 chr7 9000 + 5000 6000 chr1 200000 - 99000 100000 1\n1000\n";
    let others = "rs1 7 5901 C T 0.05 0.05\nrs2 7 5801 A G -0.08 0.04\n";
    let partners = "rs1 1 100100 G A 0.05 0.05\nrs2 1 100200 T C -0.08 0.04\n";
    for (header, own, partner) in [
        ("ref alt", ". 7 5701 C CAG", ". 1 100299 A ACT"),
        ("ref alt", ". 7 5701 CAG C", ". 1 100297 ACT A"),
        ("nea ea", ". 7 5701 CAG C", ". 1 100297 ACT A"),
        // In a repeat only the rsID can show how far the indel has moved.
        ("ref alt", "rs3 7 5701 C CAG", "rs3 1 100294 A ATC"),
    ] {
        let file = |rows: &str, peak: &str| {
            format!("rsid chr pos {header} beta se\n{rows}{peak} 0.3 0.05\n")
        };
        let project = project(file(others, own), &format!("{QUANTITATIVE}, liftover: chain"));
        assert_is(
            &project.write("chain", chain).write("qtl", file(partners, partner)).results()[0],
            0..3,
        );
    }
}

#[test]
fn chromosome_25_is_part_of_x_only_in_human_data() {
    let on = |chromosome: &str| table().replace("\t1\t", &format!("\t{chromosome}\t"));
    let study = |first: String, build: &str, second: &str| {
        let project = project(first, &format!("{QUANTITATIVE}{build}"));
        set_loci(project.write("qtl", on(second)), &[&format!("region: '{second}:1-200000'")]);
        project
    };
    let as_plink = |text: String| text.replace('\n', "\t500\n").replacen("\t500", "\tNMISS", 1);
    assert_is(&study(on("25"), ", build: hg38", "X").results()[0], 0..6);
    assert_is(&study(on("26"), ", build: hg38", "MT").results()[0], 0..6);
    assert_is(&study(as_plink(on("25")), "", "X").results()[0], 0..6);
    // In cattle, 23 and 25 are two autosomes.
    assert_is(&study(as_plink(on("25")), "", "25").results()[0], 0..6);
    assert!(study(as_plink(on("25")), "", "23").refuse("build analysis.yaml").contains("no row"));
}

/// Thirty variants of a shared peak, with whatever `columns` makes of each one's beta and frequency.
fn peak(header: &str, columns: impl Fn(f64, f64) -> String) -> String {
    let row = |nth: u32| {
        let beta = [-0.4, 0.4][nth as usize % 2] / (1.0 + f64::from(nth.abs_diff(15)));
        format!(
            "1 {} A G {beta} 0.05 {}\n",
            1000 + nth,
            columns(beta, 0.1 + f64::from(nth) / 200.0)
        )
    };
    format!("chr pos A1 A2 beta se {header}\n") + &(0..30).map(row).collect::<String>()
}

fn direction(first: String) -> String {
    let project: Project = project(first, QUANTITATIVE);
    project.write("qtl", peak("eaf", |_, frequency| frequency.to_string()));
    project.succeed("build analysis.yaml --format md");
    project.table("report/findings.tsv")[0]["direction"].clone()
}

#[test]
fn an_effect_allele_that_the_data_contradict_gives_no_direction() {
    let of_other_allele = |name| peak(name, |_, frequency| (1.0 - frequency).to_string());
    assert_eq!(direction(peak("FRQ", |_, frequency| frequency.to_string())), "same");
    assert_eq!(direction(of_other_allele("FRQ")), "unknown");
    assert_eq!(direction(peak("z", |beta, _| (-beta / 0.05).to_string())), "unknown");
    assert_eq!(
        direction(peak("FCAS FCON", |beta, it| format!("{} {it}", it - beta / 10.0))),
        "unknown"
    );
    assert_eq!(
        direction(peak("FCAS FCON", |beta, it| format!("{} {it}", it + beta / 10.0))),
        "same"
    );
}

#[test]
fn leads_with_one_name_are_still_two_loci() {
    let one = with_peak("unmapped 1 100300 G A");
    let both = format!(
        "{one}{}",
        one.split_once('\n').unwrap().1.replace("\t1\t", "\t2\t").replace("rs", "rs9")
    );
    let project = project(&both, QUANTITATIVE);
    set_loci(project.write("qtl", both), &["{leads: gwas, p: 5e-8, window: 1kb}"]);
    let names: Vec<String> = project.results().iter().map(|row| row["locus"].clone()).collect();
    assert_eq!(names, ["unmapped 1:99300-101300", "unmapped 2:99300-101300"]);
}
