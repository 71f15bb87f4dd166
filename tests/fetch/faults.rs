//! Each way in which a server goes wrong is either overcome or refused.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::faulty_server::{Asked, Fault, FaultyServer, bytes_sent};
use super::*;

#[test]
fn a_server_that_bends_the_rules_still_gives_the_same_results() {
    let site = site();
    let expected = local_results(&site, "indexed.gz", LOCUS);
    let faults: [fn(&Asked) -> Fault; 7] = [
        |_| Fault::IgnoreRange,
        |_| Fault::NoValidator,
        |_| Fault::NoLength,
        |_| Fault::CutAfter(50_000),
        |asked| if asked.number % 2 == 0 { Fault::Page(503, String::new()) } else { Fault::None },
        // Some servers answer every unknown path with a page and status 200.
        |asked| {
            if asked.path.ends_with(".gz") { Fault::None } else { Fault::Page(200, String::new()) }
        },
        |asked| match asked.query.as_str() {
            "" => Fault::Page(302, format!("Location: /{}?mirror\r\n", asked.path)),
            _ => Fault::None,
        },
    ];
    for (nth, fault) in faults.into_iter().enumerate() {
        let server = FaultyServer::start(&site, fault);
        let project = study(&server.address("indexed.gz"), "", LOCUS);
        fetch(&project, "");
        assert_eq!(project.results(), expected, "fault {nth}");
        let sent = bytes_sent(&server.take_log());
        assert!(sent < GWAS[0].len() * 5 / 4, "fault {nth} sent the file more than once: {sent}");
    }
}

#[test]
fn what_cannot_be_trusted_is_refused_and_nothing_is_stored() {
    let site = site();
    type Server = fn(&Asked) -> Fault;
    let cases: [(Server, &str); 9] = [
        (|_| Fault::Page(200, String::new()), "a web page in place of the data"),
        (|_| Fault::Page(404, String::new()), "404"),
        (|_| Fault::Page(403, String::new()), "a signed link may have expired"),
        (|_| Fault::Page(429, "Retry-After: 7200\r\n".into()), "wait of 120 minutes"),
        (|asked| Fault::Page(302, format!("Location: /{}\r\n", asked.path)), "limit of 10 times"),
        (
            |asked| if asked.number > 2 { Fault::OtherVersion } else { Fault::None },
            "changed on the server",
        ),
        (
            |asked| if asked.number > 2 { Fault::Page(200, String::new()) } else { Fault::None },
            "a web page",
        ),
        (
            |asked| if asked.number > 2 { Fault::WrongPart } else { Fault::None },
            "does not send the part",
        ),
        // An index that cannot be reached must not pass for no index.
        (
            |asked| {
                if asked.path.ends_with(".tbi") {
                    Fault::Page(501, String::new())
                } else {
                    Fault::None
                }
            },
            "501",
        ),
    ];
    for (fault, words) in cases {
        let server = FaultyServer::start(&site, fault);
        let project = study(&server.address("indexed.gz"), "", LOCUS);
        assert_says(&refused_fetch(&project), words);
        assert!(bytes_sent(&server.take_log()) < GWAS[0].len() / 2, "{words}");
        assert_says(&project.refuse("build analysis.yaml"), "run `coloc-report fetch`");
    }
}

#[test]
fn an_interrupted_fetch_resumes_where_it_stopped() {
    let (site, is_down) = (site(), Arc::new(AtomicBool::new(true)));
    let fails = is_down.clone();
    let server = FaultyServer::start(&site, move |asked| {
        let start: usize = asked.headers["range"][6..].split('-').next().unwrap().parse().unwrap();
        match start {
            _ if !fails.load(Ordering::SeqCst) || start > GWAS[0].len() - 100_000 => Fault::None,
            0..1_500_000 => Fault::CutAfter(1_500_000 - start),
            _ => Fault::CutAfter(0),
        }
    });
    let project = study(&server.address("plain.gz"), "", LOCUS);
    assert_says(&refused_fetch(&project), "limit of 6 tries");
    let before = server.take_log();
    let waits: Vec<Duration> =
        before.windows(2).rev().take(3).map(|two| two[1].at - two[0].at).collect();
    assert!(
        waits[0] >= Duration::from_millis(400) && waits[1] >= Duration::from_millis(200),
        "{waits:?}"
    );

    is_down.store(false, Ordering::SeqCst);
    fetch(&project, "");
    assert!(bytes_sent(&before) + bytes_sent(&server.take_log()) < GWAS[0].len() + 100);
    assert_eq!(project.results(), local_results(&site, "plain.gz", LOCUS));
    let kept: usize = project.files("analysis.data").values().map(Vec::len).sum();
    assert!(kept < GWAS[0].len() / 20, "only the locus's rows are kept, not {kept} bytes");
}

#[test]
fn parts_of_an_earlier_version_are_never_joined_to_a_later_one() {
    let site = site();
    let server = FaultyServer::start(&site, |asked| match asked.number {
        3 => Fault::Page(404, String::new()),
        _ => Fault::None,
    });
    let project = study(&server.address("indexed.gz"), "", LOCUS);
    refused_fetch(&project);
    let [data, index] = indexed(3);
    site.write("indexed.gz", data).write("indexed.gz.tbi", index);
    fetch(&project, "");
    assert_eq!(project.results(), local_results(&site, "indexed.gz", LOCUS));
}

#[test]
fn the_client_names_itself_and_waits_its_turn() {
    let site = site();
    let server = FaultyServer::start(&site, |asked| match asked.number {
        1 => Fault::Page(429, "Retry-After: 1\r\n".into()),
        _ => Fault::None,
    });
    fetch(&study(&server.address("indexed.gz"), "", LOCUS), "--pause 0.1");
    let log = server.take_log();
    let name = concat!("coloc-report/", env!("CARGO_PKG_VERSION"));
    assert!(log.iter().all(|asked| asked.headers["user-agent"] == name));
    assert!(log.windows(2).all(|two| two[1].at - two[0].at >= Duration::from_millis(100)));
    assert!(log[2].at - log[1].at >= Duration::from_secs(1));
}

#[test]
fn a_loopback_address_is_never_sent_to_a_proxy() {
    let site = site();
    let (server, proxy) = (
        FaultyServer::sound(&site),
        FaultyServer::start(&site, |_| Fault::Page(502, String::new())),
    );
    let project = study(&server.address("indexed.gz"), "", LOCUS);
    let mut command = online(&project, "fetch analysis.yaml");
    command.env("ALL_PROXY", proxy.address("")).env_remove("NO_PROXY").env_remove("no_proxy");
    messages(command.output().unwrap(), 0);
    assert!(proxy.take_log().is_empty());
}
