//! A second fetch, and the commands that work offline in between.

use super::faulty_server::{FaultyServer, bytes_sent};
use super::*;

const TWO_LOCI: &str = "[{name: first, region: \"2:19900000-20100000\"}, {name: second, region: \"3:19900000-20100000\"}]";

#[test]
fn no_other_command_uses_the_network() {
    let site = site();
    let server = FaultyServer::sound(&site);
    let project = study(&server.address("indexed.gz"), "", LOCUS);
    for command in ["build analysis.yaml", "check analysis.yaml", "bundle analysis.yaml --out b"] {
        assert_says(&project.refuse(command), "run `coloc-report fetch`");
    }
    assert!(server.take_log().is_empty());
    fetch(&project, "");
    server.take_log();
    for command in ["check", "lock", "build", "verify"] {
        project.succeed(&format!("{command} analysis.yaml"));
    }
    project.succeed("bundle analysis.yaml --out bundle");
    let originals = format!("verify bundle/analysis.yaml --originals {}", site.path("").display());
    let output = project.run(&originals);
    let printed = String::from_utf8_lossy(&output.stdout).into_owned() + &messages(output, 0);
    assert_says(&printed, "agrees with these original files");
    assert!(server.take_log().is_empty());

    let report = project.read("report/report.md");
    let list: serde_json::Value =
        serde_json::from_str(&project.read("analysis.data/extracts.json")).unwrap();
    let original = &list["originals"][server.address("indexed.gz")];
    assert_eq!(original["bytes"], GWAS[0].len());
    for fact in [&original["validator"], &original["extracts"][0]["sha256"]] {
        assert_says(&report, fact.as_str().unwrap());
    }
}

#[test]
fn a_second_fetch_asks_only_for_what_is_new() {
    let site = site();
    let server = FaultyServer::sound(&site);
    let project = study(&server.address("indexed.gz"), "", LOCUS);
    fetch(&project, "");
    server.take_log();
    assert_says(&fetch(&project, ""), "0 newly stored, 1 already there");
    let log = server.take_log();
    assert_eq!((log.len(), bytes_sent(&log)), (1, 32));

    project.edit("analysis.yaml", LOCUS, TWO_LOCI);
    assert_says(&project.refuse("build analysis.yaml"), "run `coloc-report fetch`");
    fetch(&project, "");
    let log = server.take_log();
    assert_eq!(log.iter().filter(|asked| asked.bytes_sent > 32).count(), 1, "{log:?}");
    assert_eq!(project.results(), local_results(&site, "indexed.gz", TWO_LOCI));
}

#[test]
fn data_that_changed_upstream_are_replaced_only_on_request() {
    let site = site();
    let server = FaultyServer::sound(&site);
    let project = study(&server.address("indexed.gz"), "", LOCUS);
    fetch(&project, "");
    let before = project.results();
    let [data, index] = indexed(3);
    site.write("indexed.gz", data).write("indexed.gz.tbi", index);
    assert_says(&fetch(&project, ""), "has changed since it was fetched");
    assert_eq!(project.results(), before);

    project.edit("analysis.yaml", LOCUS, TWO_LOCI);
    assert_says(&refused_fetch(&project), "two versions are never mixed");
    project.edit("analysis.yaml", TWO_LOCI, LOCUS);
    fetch(&project, "--refresh");
    assert_eq!(project.results(), local_results(&site, "indexed.gz", LOCUS));
    assert_ne!(project.results(), before);

    std::fs::remove_file(site.path("indexed.gz")).unwrap();
    assert_says(&fetch(&project, "--refresh"), "the stored data are kept");
    project.results();
}

#[test]
fn a_damaged_extract_is_refused_and_then_fetched_again() {
    let site = site();
    let server = FaultyServer::sound(&site);
    let project = study(&server.address("indexed.gz"), "", LOCUS);
    fetch(&project, "");
    let before = project.results();
    let name =
        project.files("analysis.data").into_keys().find(|name| name.ends_with(".gz")).unwrap();
    project.write(&format!("analysis.data/{name}"), &*QTL);
    assert_says(&project.refuse("build analysis.yaml"), "has changed");
    fetch(&project, "");
    assert_eq!(project.results(), before);
}

#[test]
fn a_pinned_checksum_is_that_of_the_whole_file() {
    use sha2::Digest;

    let site = site();
    let server = FaultyServer::sound(&site);
    let project = study(&server.address("indexed.gz"), "origin: x", LOCUS);
    fetch(&project, "");
    let (wrong, right) = ("a".repeat(64), sha2::Sha256::digest(&GWAS[0]));
    project.edit("analysis.yaml", "origin: x", &format!("sha256: {wrong}"));
    assert_says(&refused_fetch(&project), "does not have the pinned");
    project.edit(
        "analysis.yaml",
        &wrong,
        &String::from_iter(right.iter().map(|it| format!("{it:02x}"))),
    );
    fetch(&project, "");
    project.results();
}

#[test]
fn a_bundle_of_fetched_parts_is_confirmed_against_a_whole_download() {
    let site = site();
    let server = FaultyServer::sound(&site);
    let project = study(&server.address("indexed.gz"), "", LOCUS);
    fetch(&project, "");
    project.succeed("bundle analysis.yaml --out bundle");
    assert_says(&project.read("bundle/README.md"), "only parts were fetched");
    project.write("downloads/indexed.gz", std::fs::read(site.path("indexed.gz")).unwrap());
    let verified = project.run("verify bundle/analysis.yaml --originals downloads");
    let said = String::from_utf8_lossy(&verified.stderr);
    assert!(verified.status.success(), "{said}");
    assert_says(&said, &format!("these original files:\n- {}", server.address("indexed.gz")));
}
