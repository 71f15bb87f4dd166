//! The page in a real browser. These run with the reference data, where Chromium is installed too.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::common::{number, repository, test_data};
use crate::report::chromium::Page;
use crate::report::studies::{pages, scan, worked_example};

const TABLE: &str = "document.querySelector('#tbl-results table')";

fn column(page: &mut Page, index: usize) -> Vec<String> {
    let shown = format!(
        "[...{TABLE}.tBodies[0].rows].filter(row => row.offsetHeight).map(row => row.cells[{index}].textContent)"
    );
    serde_json::from_value(page.evaluate(&shown)).unwrap()
}

/// Whether a percentage on the page is this probability to three digits, or a true bound on it.
fn shows(text: &Value, probability: f64) -> bool {
    let text = text.as_str().unwrap();
    let shown: f64 = text.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
    match text.as_bytes()[0] {
        b'>' => 100.0 * probability > shown,
        b'<' => 100.0 * probability < shown,
        _ => format!("{shown:.2e}") == format!("{:.2e}", 100.0 * probability),
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn the_slider_and_the_table_work_by_keyboard_and_offline() {
    let project = scan();
    pages(&project);
    let mut page = Page::open(&project.path("report/report.html"));

    let slider = "document.querySelector('#at-l3-near3 .slider')";
    let grid = project.table("report/sensitivity.tsv");
    let steps: Vec<_> = grid.iter().filter(|row| row["feature2"] == "NEAR3").collect();
    assert!(steps.len() > 20);
    for (index, row) in steps.iter().enumerate() {
        page.press(
            &format!("{slider}.querySelector('input')"),
            if index == 0 { "Home" } else { "ArrowRight" },
        );
        assert_eq!(
            page.evaluate(&format!("{slider}.dataset.p12")).as_str().unwrap().parse(),
            Ok(number(row, "p12"))
        );
        let values = page
            .evaluate(&format!("[...{slider}.querySelectorAll('dd b')].map(it => it.textContent)"));
        assert!(
            (0..5).all(|k| shows(&values[k], number(row, &format!("H{k}")))),
            "{values} is not {row:?}"
        );
        let words = page.evaluate(&format!("{slider}.innerText")).to_string();
        assert_eq!(words.contains("outside the declared range"), row["in_range"] == "FALSE");
        assert_eq!(words.contains("The rule is met"), row["rule_met"] == "TRUE");
        assert!(words.contains("declared range, 1"), "the declared range is out of view: {words}");
    }

    let mut results = project.table("report/results.tsv");
    results.sort_by(|a, b| number(a, "H4").total_cmp(&number(b, "H4")));
    let mut rising: Vec<String> =
        results.iter().map(|row| format!("{}: {}", row["locus"], row["feature2"])).collect();
    assert_ne!(column(&mut page, 0), rising);
    for _ in 0..2 {
        page.press(&format!("{TABLE}.querySelectorAll('th button')[2]"), "Enter");
        assert_eq!(column(&mut page, 0), rising);
        rising.reverse();
    }
    page.evaluate("document.querySelector('.filter input').focus()");
    page.call("Input.insertText", json!({"text": "far4"}));
    assert_eq!(column(&mut page, 0), ["L4: FAR4"]);

    for event in &page.events {
        let (method, url) =
            (event["method"].as_str().unwrap(), event["params"]["request"]["url"].as_str());
        assert!(
            !["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"]
                .contains(&method),
            "{event}"
        );
        assert!(
            url.is_none_or(|url| url.ends_with("/report.html") || url.starts_with("data:")),
            "{event}"
        );
    }
    assert!(page.events.iter().any(|event| event["method"] == "Network.requestWillBeSent"));
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn the_real_study_fits_twelve_pages_and_a_phone_and_needs_no_script() {
    let project = crate::common::Project::copy_of(&repository("analyses/lymphocyte"));
    std::os::unix::fs::symlink(test_data("data/pairs/lymphocyte"), project.path("data")).unwrap();
    let [html, _] = pages(&project);
    assert!(html.len() < 1_500_000);
    let file = project.path("report/report.html");
    project.succeed("build analysis.yaml --format pdf --out printed");
    let pdf = std::fs::read(project.path("printed/report.pdf")).unwrap();
    assert!((1..=12).contains(&memchr::memmem::find_iter(&pdf, b"/Type /Page\n").count()));
    let mut page = Page::open(&file);
    let clipped = "[...document.querySelectorAll('svg text')].filter(text => {
        const [a, b] = [text, text.closest('svg')].map(it => it.getBoundingClientRect());
        return a.left < b.left - 1 || a.right > b.right + 1 || a.top < b.top - 1 || a.bottom > b.bottom + 1;
    }).map(text => text.textContent)";
    assert_eq!(page.evaluate(clipped), json!([]));

    page.call(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": false}),
    );
    page.call("Emulation.setScriptExecutionDisabled", json!({"value": true}));
    page.load(&file);
    assert!(page.evaluate("document.documentElement.scrollWidth").as_u64().unwrap() <= 375);
    assert_eq!(page.evaluate("document.querySelector('.slider').offsetHeight"), 0);
    assert_eq!(column(&mut page, 3).len(), 12);
    assert!(
        page.evaluate(&format!("{TABLE}.rows[1].cells[3].getBoundingClientRect().right"))
            .as_f64()
            .unwrap()
            <= 375.0
    );
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn the_pdf_has_an_outline_and_neither_the_clock_nor_a_local_path() {
    let project = worked_example();
    project.succeed("build analysis.yaml --format pdf");
    assert!(!project.path("report/report.html").exists());
    let pdf = std::fs::read(project.path("report/report.pdf")).unwrap();
    assert!(
        pdf.starts_with(b"%PDF")
            && memchr::memmem::find(&pdf, b"/Title (Priors and rule)").is_some()
    );
    assert!(memchr::memmem::find(&pdf, b"file://").is_none(), "the PDF names a local path");
    assert!(memchr::memmem::find(&pdf, b"/CreationDate (D:20000101000000").is_some());
    let without_a_browser =
        project.command("verify analysis.yaml").env("PATH", "").output().unwrap();
    assert!(without_a_browser.status.success(), "{without_a_browser:?}");
}
