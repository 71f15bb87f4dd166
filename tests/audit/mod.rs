//! The audit trail, safe writing, `verify` and `calibrate`, through the command.

mod calibrate;
#[cfg(unix)]
mod crashes;
mod folder;
mod narrative_findings;
mod published;
mod released;
mod revisions;
mod settings;
mod story;
mod typed;
mod verify;

use crate::common::{PRIORS, Project};

const LEDGER: &str = "analysis.ledger.jsonl";
const MANIFEST: &str = "coloc-report.manifest.json";
const BUILD: &str = "build analysis.yaml";
const BUILD_TSV: &str = "build analysis.yaml --format tsv";
const VERIFY: &str = "verify analysis.yaml";

/// Two small files of summary statistics, whose one comparison is prior-sensitive.
fn study() -> Project {
    let project = Project::with_spec(&format!(
        "
sources:
  gwas: {{file: gwas.tsv, type: case-control}}
  eqtl: {{file: eqtl.tsv, type: quantitative, sd: 1}}
loci:
  - {{name: one, region: '1:1-1000'}}
{PRIORS}"
    ));
    project.write("gwas.tsv", statistics([6.0, 5.7, 5.2, 4.0, 1.0]));
    project.write("eqtl.tsv", statistics([4.6, 5.1, 5.6, 6.2, 0.5]));
    project
}

fn statistics(z_scores: [f64; 5]) -> String {
    let row =
        |(index, z): (usize, f64)| format!("rs{index}\t1\t{index}00\t{:.3}\t0.05\n", z * 0.05);
    let rows: String = (1..).zip(z_scores).map(row).collect();
    format!("id\tchromosome\tposition\tbeta\tse\n{rows}")
}

fn entries(project: &Project) -> Vec<serde_json::Value> {
    project.read(LEDGER).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn kinds(project: &Project) -> String {
    let entries = entries(project);
    Vec::from_iter(entries.iter().map(|it| it["event"]["kind"].as_str().unwrap())).join(" ")
}

fn amend(project: &Project, reason: &str) -> std::process::Output {
    project.command("amend analysis.yaml --reason").arg(reason).output().unwrap()
}

/// A report with its powers of ten spelled alike in HTML and Markdown.
fn prose(project: &Project, report: &str) -> String {
    let text = project.read(report).replace(['\u{a0}', '\u{202f}'], " ");
    text.replace("<sup>−5</sup>", "⁻⁵").replace("<sup>−6</sup>", "⁻⁶")
}

fn names(project: &Project, folder: &str) -> Vec<String> {
    let entries = project.path(folder).read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    use sha2::Digest;
    sha2::Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Edits a manifest as somebody would who knows how it is sealed.
fn forge_manifest(project: &Project, path: &str, edit: impl FnOnce(&mut serde_json::Value)) {
    let mut manifest: serde_json::Value = serde_json::from_str(&project.read(path)).unwrap();
    edit(&mut manifest);
    manifest["files"].sort_all_objects();
    manifest["checksum"] = "".into();
    manifest["checksum"] = sha256(format!("{manifest:#}\n")).into();
    project.write(path, format!("{manifest:#}\n"));
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}
