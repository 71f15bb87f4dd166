//! `fetch`, against servers that these tests start on the loopback interface.

mod faults;
mod faulty_server;
mod inputs;
#[cfg(unix)]
mod nginx;
mod revisits;
mod secrets;

use std::fmt::Write;
use std::process::{Command, Output};
use std::sync::LazyLock;

use crate::common::{PRIORS, Project, Row};

const VARIANTS_A_CHROMOSOME: u32 = 40_000;
const LOCUS: &str = "[{name: first, region: \"2:19900000-20100000\"}]";

/// Chromosome, position and z-score. Three chromosomes have a variant every kilobase, and
/// chromosomes 2 and 3 a peak at 20 Mb.
fn variants(seed: u64) -> impl Iterator<Item = (u32, u32, f64)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let sites = (1..=3).flat_map(|on| (1..=VARIANTS_A_CHROMOSOME).map(move |nth| (on, nth)));
    sites.map(move |(chromosome, nth)| {
        let peak =
            if chromosome > 1 { 8.0 * (-f64::from(nth.abs_diff(20_000)) / 4.0).exp() } else { 0.0 };
        (chromosome, nth * 1_000, peak + 2.0 * random.f64() - 1.0)
    })
}

fn table(rows: impl Iterator<Item = (u32, u32, f64)>) -> String {
    let mut text = "chromosome\tposition\trsid\teffect_allele\tother_allele\tbeta\tse\n".to_owned();
    for (on, at, z) in rows {
        writeln!(text, "{on}\t{at}\trs{on}{at}\tA\tG\t{:.15}\t0.05", z * 0.05).unwrap();
    }
    text
}

/// Compresses a file, and writes its index beside it.
fn index(project: &Project, name: &str, tabix_options: &str) {
    let run = |command: &mut Command| {
        assert!(command.current_dir(project.path("")).status().unwrap().success())
    };
    run(Command::new("bgzip").args(["-l1", name]));
    run(Command::new("tabix").args(tabix_options.split(' ')).arg(format!("{name}.gz")));
}

/// A table in bgzip, and its index.
fn indexed(seed: u64) -> [Vec<u8>; 2] {
    let scratch = Project::empty();
    index(scratch.write("t", table(variants(seed))), "t", "-s1 -b2 -e2 -S1");
    ["t.gz", "t.gz.tbi"].map(|name| std::fs::read(scratch.path(name)).unwrap())
}

static GWAS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| indexed(1));
static QTL: LazyLock<String> =
    LazyLock::new(|| table(variants(2).filter(|(_, at, _)| at.abs_diff(20_000_000) < 600_000)));

/// A folder to serve, with `indexed.gz` and its index, and the same bytes as `plain.gz` without one.
fn site() -> Project {
    let site = Project::empty();
    site.write("indexed.gz", &GWAS[0])
        .write("indexed.gz.tbi", &GWAS[1])
        .write("plain.gz", &GWAS[0]);
    site
}

/// A spec that compares `file`, with any more `keys`, with a small local table.
fn study(file: &str, keys: &str, loci: &str) -> Project {
    let project = Project::with_spec(&format!(
        "sources:\n  gwas: {{file: \"{file}\", type: quantitative, sd: 1, {keys}}}\n  \
         qtl: {{file: qtl.tsv, type: quantitative, sd: 1}}\npairs: [[gwas, qtl]]\nloci: {loci}{PRIORS}"
    ));
    project.write("qtl.tsv", &*QTL);
    project
}

/// The results from the served file itself.
fn local_results(site: &Project, file: &str, loci: &str) -> Vec<Row> {
    study(site.path(file).to_str().unwrap(), "", loci).results()
}

/// No proxy that the environment names may take a test's request anywhere else.
fn online(project: &Project, arguments: &str) -> Command {
    let mut command = project.command(arguments);
    for name in ["all_proxy", "https_proxy", "http_proxy"] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    command
}

/// Standard error of a command that must end with this status.
#[track_caller]
fn messages(output: Output, status: i32) -> String {
    let messages = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{messages}");
    messages
}

#[track_caller]
fn fetch(project: &Project, options: &str) -> String {
    messages(online(project, &format!("fetch analysis.yaml {options}")).output().unwrap(), 0)
}

#[track_caller]
fn refused_fetch(project: &Project) -> String {
    messages(online(project, "fetch analysis.yaml").output().unwrap(), 1)
}

#[track_caller]
fn assert_says(message: &str, words: &str) {
    assert!(message.contains(words), "`{words}` is not in: {message}");
}
