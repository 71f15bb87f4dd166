//! A password or a signed query goes to its server, and nowhere else.

use super::faulty_server::{Fault, FaultyServer};
use super::*;

#[test]
fn no_secret_is_written_anywhere() {
    let site = site();
    let server = FaultyServer::start(&site, |asked| {
        // ann:open@sesame
        let has_password =
            asked.headers.get("authorization").is_some_and(|it| it == "Basic YW5uOm9wZW5Ac2VzYW1l");
        if has_password && asked.query == "X-Amz-Signature=sesame1&key=sesame2" {
            Fault::None
        } else {
            Fault::Page(403, String::new())
        }
    });
    let address = server
        .address("indexed.gz?X-Amz-Signature=sesame1&key=sesame2")
        .replace("//", "//ann:open%40sesame@");
    let project = study(&address, "origin: \"https://example.org/study?acc=GSE1\"", LOCUS);
    project.edit(
        "analysis.yaml",
        "sources:",
        &format!("# Before: {}\nsources:", server.address("a?token=sesame3")),
    );
    let mut said = project.refuse("build analysis.yaml") + &fetch(&project, "");
    for command in [
        "lock analysis.yaml",
        "build analysis.yaml",
        "bundle analysis.yaml --out bundle",
        "log analysis.yaml",
    ] {
        said += &project.succeed(command);
    }
    assert!(!said.contains("sesame"), "{said}");
    for (name, bytes) in project.files(".").into_iter().filter(|(name, _)| name != "analysis.yaml")
    {
        assert!(
            !name.contains("sesame") && !String::from_utf8_lossy(&bytes).contains("sesame"),
            "{name}"
        );
    }
    assert_says(&project.read("report/report.md"), "acc=GSE1");
    project.succeed("verify bundle/analysis.yaml");

    // A renewed signature means the same file, and any other change to the query another file.
    project.edit("analysis.yaml", "sesame1", "renewed").succeed("verify analysis.yaml");
    assert_says(
        &project.edit("analysis.yaml", "sesame2", "other").refuse("check analysis.yaml"),
        "not been fetched",
    );
}

#[test]
fn a_password_does_not_follow_a_redirect_to_another_server() {
    let site = site();
    let mirror = FaultyServer::sound(&site);
    let root = mirror.address("");
    let server = FaultyServer::start(&site, move |asked| {
        Fault::Page(307, format!("Location: {root}{}\r\n", asked.path))
    });
    fetch(&study(&server.address("indexed.gz").replace("//", "//ann:sesame@"), "", LOCUS), "");
    assert!(server.take_log().iter().all(|asked| asked.headers.contains_key("authorization")));
    assert!(mirror.take_log().iter().all(|asked| !asked.headers.contains_key("authorization")));
}

#[test]
fn an_address_that_cannot_be_redacted_is_refused() {
    for (address, words) in [
        ("http://localhost/a.gz?sig=\\x41", "cannot be kept out of the report"),
        ("http://ann:open/sesame@localhost/a.gz", "%2F"),
        ("http://localhost/get?id={name}", "after the `?`"),
    ] {
        assert_says(&study(address, "", LOCUS).refuse("lock analysis.yaml"), words);
    }
}
