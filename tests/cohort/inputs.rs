//! The same cohort in other files, and inputs that must be refused.

use std::fmt::Write;

use crate::cohort::{assert_near, example_with, models, source};
use crate::common::{Project, number};

fn pair(keys: &str) -> Project {
    example_with(&(source("a", "enzyme", keys) + &source("b", "metabolite", keys)))
}

fn ids(project: &Project) -> Vec<String> {
    project
        .read("data/cohort.fam")
        .lines()
        .map(|line| line.split(' ').nth(1).unwrap().into())
        .collect()
}

/// The first `markers` of the example as a VCF, with its samples in reverse order.
fn write_vcf(project: &Project, markers: usize, format: &str, calls: [&str; 4]) {
    let (mut ids, bed) = (ids(project), std::fs::read(project.path("data/cohort.bed")).unwrap());
    ids.reverse();
    let mut vcf =
        format!("#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{}\n", ids.join("\t"));
    for (line, packed) in
        project.read("data/cohort.bim").lines().zip(bed[3..].chunks(150)).take(markers)
    {
        let [chromosome, id, _, position, a1, a2] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let call = |i: usize| calls[usize::from(packed[i / 4] >> (i % 4 * 2) & 3)];
        let calls = (0..600).rev().map(call).collect::<Vec<_>>().join("\t");
        writeln!(vcf, "chr{chromosome}\t{position}\t{id}\t{a2}\t{a1}\t.\t.\t.\t{format}\t{calls}")
            .unwrap();
    }
    project.write("cohort.vcf", vcf);
}

const GENOTYPES: [&str; 4] = ["1/1", "./.", "1|0", "0/0"];

fn ln_l4(project: &Project) -> f64 {
    number(&project.results()[0], "ln_L4")
}

#[test]
fn a_vcf_gives_what_plink_files_give() {
    let expected = ln_l4(&pair(""));
    let project = pair("genotypes: cohort.vcf");
    for (format, calls) in [("GT", GENOTYPES), ("DS", ["2", ".", "1.000", "0"])] {
        write_vcf(&project, usize::MAX, format, calls);
        assert_near(ln_l4(&project), expected, 1e-6);
    }
}

#[test]
fn one_chromosome_needs_a_kinship_or_the_linear_model() {
    let project = pair("genotypes: cohort.vcf");
    write_vcf(&project, 200, "GT", GENOTYPES);
    let message = project.refuse("build analysis.yaml");
    assert!(message.contains("`kinship`") && message.contains("`model: linear`"), "{message}");

    for (keys, same_as) in [("model: linear", "model: linear"), ("kinship: data/cohort", "")] {
        let project = pair(&format!("genotypes: cohort.vcf, {keys}"));
        write_vcf(&project, 200, "GT", GENOTYPES);
        assert_near(ln_l4(&project), ln_l4(&pair(same_as)), 1e-6);
    }
}

/// In families of equal size, REML has the closed form of a one-way analysis of variance.
#[test]
fn a_kinship_matrix_gives_the_textbook_variances() {
    let project = pair("kinship: families.tsv");
    let ids = ids(&project);
    let value = |i: usize| (i * i % 17 + i / 4 * (i / 4) % 13) as f64;
    let table: String = (0..600).map(|i| format!("{} {} {}\n", ids[i], value(i), i % 7)).collect();
    project.write("data/phenotypes.tsv", format!("IID enzyme metabolite\n{table}"));
    // Every seventh individual, round and round: an order that parts the families.
    let order: Vec<usize> = (0..600).map(|i| i * 7 % 600).collect();
    let line = |cell: &dyn Fn(usize) -> String| {
        order.iter().map(|&j| cell(j)).collect::<Vec<_>>().join("\t") + "\n"
    };
    let rows = order.iter().map(|&i| line(&|j| u8::from(i / 4 == j / 4).to_string()));
    project.write("families.tsv", line(&|j| ids[j].clone()) + &rows.collect::<String>());
    project.succeed("build analysis.yaml --format md");

    let family_mean = |i: usize| (i / 4 * 4..).take(4).map(value).sum::<f64>() / 4.0;
    let mean = (0..600).map(value).sum::<f64>() / 600.0;
    let within = (0..600).map(|i| (value(i) - family_mean(i)).powi(2)).sum::<f64>() / 450.0;
    let between = (0..600).map(|i| (family_mean(i) - mean).powi(2)).sum::<f64>() / 149.0;
    let fit = &models(&project, "a")["heritability"];
    assert_near(fit["residual_variance"].as_f64().unwrap(), within, 1e-6);
    assert_near(fit["genetic_variance"].as_f64().unwrap(), (between - within) / 4.0, 1e-6);
}

#[test]
fn mistakes_get_a_cause_and_a_place() {
    for (old, new, words) in [
        ("trait: enzyme", "trait: enzime", "did you mean `enzyme`?"),
        ("trait: enzyme", "trait: site", "phenotypes.tsv:"),
        ("trait: enzyme", "trait: enzyme, covariates: [enzyme]", "does not vary"),
        ("trait: enzyme", "trait: enzyme, covariates: [IID]", "limit of 500"),
        ("trait: enzyme", "trait: enzyme, model: linear, partition: true", "partition"),
        ("data/cohort", "data/cohrt", "cannot find"),
        ("data/cohort", "data/phenotypes.tsv", "not a VCF"),
        ("data/phenotypes.tsv", "status.tsv", "summary statistics"),
    ] {
        let project = pair("");
        project.write("status.tsv", "IID\tenzyme\nF1-1\t1\nF1-2\t2\nF1-3\t1\n");
        let message = project.edit("analysis.yaml", old, new).refuse("build analysis.yaml");
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_category_of_one_is_named_in_the_report() {
    let project = pair("model: linear, covariates: [site]");
    let table = project.read("data/phenotypes.tsv");
    let place = table.lines().next().unwrap().split('\t').position(|name| name == "site").unwrap();
    let complete = table.lines().skip(1).find(|row| !row.contains("NA")).unwrap();
    let mut cells: Vec<&str> = complete.split('\t').collect();
    cells[place] = "Atlantis";
    project.edit("data/phenotypes.tsv", complete, &cells.join("\t"));
    project.succeed("build analysis.yaml --format md");
    assert!(project.read("report/report.md").contains("only one individual each: site = atlantis"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_cohort_too_large_for_the_memory_limit_is_refused_before_any_work() {
    let project = pair("");
    let lines = |line: fn(usize) -> String| (0..13_000).map(line).collect::<String>();
    let table = lines(|i| format!("p{i} {} {}\n", i % 11, i % 7));
    project.write("data/phenotypes.tsv", format!("IID enzyme metabolite\n{table}"));
    project.write("data/cohort.fam", lines(|i| format!("0 p{i} 0 0 0 -9\n")));
    project.write("data/cohort.bim", "1 rs1 0 2000000 A G\n");
    project.write("data/cohort.bed", [&[0x6c, 0x1b, 0x01][..], &[0xe8; 3_250]].concat());
    let script = "ulimit -v 2000000 && exec \"$0\" build analysis.yaml --threads 2";
    let output = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_coloc-report")])
        .current_dir(project.path(""))
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("13000 individuals") && message.contains("`ulimit -v` is 2.0 GB"));
}
