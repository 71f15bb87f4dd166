//! A bundle's bytes, its metadata, its destination, and its originals.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{BUILD, BUNDLE, VERIFY, assert_says, extract, plain_study, said, sent};
use crate::common::Project;

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn the_same_analysis_gives_the_same_bytes_in_a_folder_or_a_zip() {
    let author = plain_study();
    let files = sent(&author).files(".");
    author.succeed("bundle analysis.yaml --out first.zip --threads 1");
    let mut later = author.command("bundle analysis.yaml --out again/second.ZIP --threads 3");
    assert!(later.env("SOURCE_DATE_EPOCH", "1900000000").output().unwrap().status.success());
    let [first, second] =
        ["first.zip", "again/second.ZIP"].map(|it| std::fs::read(author.path(it)).unwrap());
    assert!(first == second);

    let mut archive = zip::ZipArchive::new(Cursor::new(first)).unwrap();
    let mut unzipped = BTreeMap::new();
    for name in files.keys() {
        archive
            .by_name(name)
            .unwrap()
            .read_to_end(unzipped.entry(name.clone()).or_default())
            .unwrap();
    }
    assert!(unzipped == files && archive.len() == files.len());
    assert!(sent(&sent(&author)).files(".") == files, "a bundle of a bundle differs");
}

#[test]
fn the_metadata_describe_every_file_and_each_original() {
    let author = plain_study();
    author.edit(
        "analysis.yaml",
        "loci:",
        "title: A *starred* <title>\nauthors: [A. Author]\nloci:",
    );
    std::fs::rename(author.path("analysis.yaml"), author.path("study.yml")).unwrap();
    author.succeed("lock study.yml");
    author.succeed("bundle study.yml --out bundle --license CC-BY-4.0");
    author.succeed("verify bundle/analysis.yaml");
    assert_eq!(author.read("bundle/analysis.ledger.jsonl"), author.read("study.ledger.jsonl"));

    let mut files = author.files("bundle");
    let metadata: Value =
        serde_json::from_slice(&files.remove("ro-crate-metadata.json").unwrap()).unwrap();
    let entity = |id: &str| {
        metadata["@graph"].as_array().unwrap().iter().find(|it| it["@id"] == id).unwrap()
    };
    assert_eq!(entity("./")["license"]["@id"], "http://spdx.org/licenses/CC-BY-4.0");
    assert_eq!(entity("./")["datePublished"], "2027-01-15T08:00:00Z");
    assert_eq!(entity("./")["hasPart"].as_array().unwrap().len(), files.len());
    for (name, bytes) in files {
        assert_eq!(entity(&name)["sha256"], sha256(bytes));
    }
    let original = sha256(author.read("gwas.tsv"));
    assert_says(&author.read("bundle/README.md"), &[&original, r"\*starred\*", "A. Author"]);
    assert_says(&author.read("bundle/analysis.data/extracts.json"), &[&original]);
}

#[test]
fn only_an_untouched_bundle_is_replaced() {
    let author = plain_study();
    std::fs::create_dir(author.path("bundle")).unwrap();
    author.succeed(BUNDLE);
    author.edit("analysis.yaml", "1600000", "1700000").succeed(BUNDLE);
    assert_says(&author.read("bundle/analysis.yaml"), &["1700000"]);
    author.write("bundle/notes.txt", "mine").write("other.zip", "mine");
    let before = author.files(".");
    assert_says(&author.refuse(BUNDLE), &["notes.txt"]);
    assert_says(&author.refuse("bundle analysis.yaml --out other.zip"), &["not a bundle"]);
    assert_says(&author.refuse("bundle analysis.yaml --out ."), &["new or empty folder"]);
    assert!(author.files(".") == before);
}

#[test]
fn originals_are_found_under_any_name_and_confirmed() {
    let author = plain_study();
    author.edit("eqtl.tsv", "rs1001", "rs9001");
    let (reviewer, downloads) = (sent(&author), Project::empty());
    let confirm = format!("{VERIFY} --originals {}", downloads.path("").display());
    assert_says(&reviewer.refuse(&confirm), &["none of the original files"]);
    downloads.write("deep/renamed.txt", author.read("gwas.tsv"));
    assert_says(
        &said(&reviewer, &confirm),
        &["original files:\n- gwas.tsv", "not be checked:\n- eqtl.tsv"],
    );
    downloads.write("eqtl.tsv", author.read("eqtl.tsv").replace("rs3300", "rs3301"));
    assert_says(&reviewer.refuse(&confirm), &["this is not the eqtl.tsv"]);
}

#[test]
fn an_extract_that_was_edited_with_its_list_is_caught_by_its_original() {
    let author = plain_study();
    let reviewer = sent(&author);
    let mut list: Value =
        serde_json::from_str(&reviewer.read("analysis.data/extracts.json")).unwrap();
    // The row is in a margin, so no result changes.
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed
        .write_all(extract(&reviewer, "gwas.tsv.gz").replace("rs2120", "rs9120").as_bytes())
        .unwrap();
    let (packed, entry) =
        (packed.finish().unwrap(), &mut list["originals"]["gwas.tsv"]["extracts"][0]);
    reviewer.write(&format!("analysis.data/{}", entry["file"].as_str().unwrap()), &packed);
    entry["sha256"] = sha256(packed).into();
    list["checksum"] = "".into();
    list["checksum"] = sha256(format!("{list:#}\n")).into();
    reviewer.write("analysis.data/extracts.json", format!("{list:#}\n")).succeed(BUILD);
    let confirm = format!("{VERIFY} --originals {}", author.path("").display());
    assert_says(&reviewer.refuse(&confirm), &["this extract is not what gwas.tsv holds"]);
}
