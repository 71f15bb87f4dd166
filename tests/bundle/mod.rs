//! What is hashed is what was read, and a bundle reproduces a report with nothing else.

mod changing_files;
mod inputs;
mod packaging;
mod studies;

use std::io::Read;
use std::path::Path;

use crate::common::{PRIORS, Project};

const BUNDLE: &str = "bundle analysis.yaml --out bundle";
const BUILD: &str = "build analysis.yaml";
const VERIFY: &str = "verify analysis.yaml";

/// A copy of a folder and of all that is under it.
fn copy_of(folder: &Path) -> Project {
    let project = Project::empty();
    for (name, bytes) in project.files(folder.to_str().unwrap()) {
        project.write(&name, bytes);
    }
    project
}

/// What a reviewer has: the author's bundle in a folder of its own.
fn sent(author: &Project) -> Project {
    author.succeed(BUNDLE);
    copy_of(&author.path("bundle"))
}

/// Bundles a study and deletes it. The bundle must verify, hold the author's own report, and give
/// the author's results under its prior and under another.
#[track_caller]
fn reproduced(author: Project) -> Project {
    author.succeed(BUILD);
    let (reviewer, report) = (sent(&author), author.files("report"));
    let spec = author.read("analysis.yaml");
    let p12 = spec.find("p12:").unwrap();
    let other_prior = spec[..p12].to_owned() + &spec[p12..].replacen("range: [", "range: [0.0", 1);
    author.write("analysis.yaml", &other_prior).results();
    let other_results = author.read("report/results.tsv");
    drop(author);

    for (name, bytes) in reviewer.files("report") {
        assert_eq!(
            String::from_utf8_lossy(&bytes),
            String::from_utf8_lossy(&report[&name]),
            "{name}"
        );
    }
    reviewer.succeed(VERIFY);
    let trial = copy_of(&reviewer.path("."));
    trial.write("analysis.yaml", other_prior).results();
    assert_eq!(trial.read("report/results.tsv"), other_results);
    assert_ne!(other_results.as_bytes(), report["results.tsv"]);
    reviewer
}

/// Standard error of a command that must succeed.
#[track_caller]
fn said(project: &Project, arguments: &str) -> String {
    let output = project.run(arguments);
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{message}");
    message
}

fn unpacked(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    flate2::read::MultiGzDecoder::new(bytes).read_to_end(&mut text).map_or(bytes.to_vec(), |_| text)
}

/// The text of the one extract whose name ends like this.
#[track_caller]
fn extract(reviewer: &Project, ending: &str) -> String {
    let mut files = reviewer.files("analysis.data");
    files.retain(|name, _| name.ends_with(ending));
    assert_eq!(files.len(), 1, "{ending}");
    String::from_utf8(unpacked(files.values().next().unwrap())).unwrap()
}

const HEADER: &str = "id\tchromosome\tposition\tbeta\tse\n";

/// A variant every 10 kb along 3 Mb of three chromosomes. Each has a peak at 1.5 Mb, and that on
/// chromosome 2 is the only significant one. The row of `rs2150` is the strongest.
fn genome(shift: u32) -> Vec<String> {
    let row = |(chromosome, nth): (u32, u32)| {
        let height = if chromosome == 2 { 8.0 } else { 4.0 };
        let z = height / f64::from(1 + nth.abs_diff(150)) + f64::from(nth * 7 % 11) / 13.0 - 0.4;
        let (position, se) = (nth * 10_000 + shift, 0.05 + f64::from(nth % 7) / 9_001.0);
        format!("rs{chromosome}{nth:03}\t{chromosome}\t{position}\t{:.6}\t{se:.6}\n", z * se)
    };
    (1..=3).flat_map(|chromosome| (1..=300).map(move |nth| (chromosome, nth))).map(row).collect()
}

const LOCUS: &str = "{name: peak, region: '2:1400000-1600000'}";

/// Two simulated genomes. `second` has the keys of the second source.
fn study(second: &str, loci: &str) -> Project {
    let project = Project::with_spec(&format!(
        "sources:
  gwas: {{file: gwas.tsv, type: quantitative, sd: 1}}
  eqtl: {{type: quantitative, sd: 1, {second}}}
loci: [{loci}]{PRIORS}"
    ));
    let table = HEADER.to_owned() + &genome(0).concat();
    project.write("gwas.tsv", &table).write("eqtl.tsv", table);
    project
}

fn plain_study() -> Project {
    study("file: eqtl.tsv", LOCUS)
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}
