//! A reader's steps through the study of 6 genes in 48 tissues, in Chromium and in Firefox.
#![cfg(unix)]

use std::path::Path;

use serde_json::{Value, json};

use crate::common::{Project, number, repository};
use crate::report::chromium::Page;
use crate::report::firefox::Firefox;

const DESK: [u32; 2] = [1280, 800];
const PHONE: [u32; 2] = [390, 844];

/// What the steps below share.
const HELPERS: &str = "
    const all = (selector) => [...document.querySelectorAll(selector)];
    const one = (selector) => document.querySelector(selector);
    const box = (it) => it.getBoundingClientRect();
    const isShown = (it) => it.getClientRects().length > 0;
    const isOnScreen = (it) => isShown(it) && box(it).top >= 0 && box(it).bottom <= innerHeight
        && box(it).left >= 0 && box(it).right <= innerWidth;
    const rows = () => all('#tbl-results tbody tr').filter(isShown);
    const enter = (input, value) => { input.value = value; input.dispatchEvent(new Event('input')); };
";

trait Browser {
    fn show(&mut self, file: &Path, size: [u32; 2]);
    fn evaluate(&mut self, expression: &str) -> Value;

    fn run(&mut self, statements: &str) -> Value {
        self.evaluate(&format!("(() => {{ {HELPERS} {statements} }})()"))
    }
}

impl Browser for Page {
    fn show(&mut self, file: &Path, [width, height]: [u32; 2]) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
        self.load(file);
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        Page::evaluate(self, expression)
    }
}

impl Browser for Firefox {
    fn show(&mut self, file: &Path, size: [u32; 2]) {
        Firefox::show(self, file, size);
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        Firefox::evaluate(self, expression)
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn a_reader_finds_the_answer_at_a_desk_and_on_a_phone() {
    let project = Project::copy_of(&repository("analyses/tissues"));
    project.succeed("build analysis.yaml --format html,tsv");
    let file = project.path("report/report.html");
    let browsers: [&dyn Fn() -> Box<dyn Browser>; 2] =
        [&|| Box::new(Page::open(&file)), &|| Box::new(Firefox::start())];
    for start in browsers {
        let browser = &mut *start();
        browser.show(&file, DESK);
        filter(browser, &project);
        slider(browser, &project);
        contents_beside_the_page(browser);
        nothing_is_small_or_out_of_view(browser);
        browser.show(&file, PHONE);
        first_screen(browser);
        nothing_is_small_or_out_of_view(browser);
        h4_is_beside_its_range(browser);
        contents_from_the_end(browser);
    }
}

fn filter(browser: &mut dyn Browser, project: &Project) {
    let findings = project.table("report/findings.tsv");
    let count =
        |column: &str, word: &str| findings.iter().filter(|it| it[column].contains(word)).count();
    let mut found = |words: &str| {
        browser.run(&format!("enter(one('.filter input'), '{words}'); return rows().length;"))
    };
    assert_eq!(found("liver"), 6);
    assert_eq!(found("gene_c"), 48);
    assert_eq!(found("GENE_C Liver"), 1);
    assert_eq!(found("shared"), count("conclusion", "shared"));
    assert_eq!(found("distinct"), count("conclusion", "distinct"));
    // The notes of many rows say "a signal for Disease alone".
    assert_eq!(found("alone"), 0);
    assert_eq!(found(""), 12);
    assert_eq!(browser.run("one('button.more').click(); return rows().length;"), 288);
    assert_eq!(browser.run("return all('.filter').length;"), 1);
}

/// At the ends of the range, the findings that meet the rule are those whose range says so.
fn slider(browser: &mut dyn Browser, project: &Project) {
    let findings = project.table("report/findings.tsv");
    for (end, column) in [("low", "H4_min"), ("high", "H4_max")] {
        let answered = findings.iter().filter(|it| it["verdict"] != "withheld");
        let expected = answered.filter(|it| number(it, column) > 0.8).count();
        let shown = browser.run(&format!(
            "const slider = one('#summary .slider');
            enter(slider.querySelector('input'), slider.dataset.{end});
            return [all('mark.met').filter(isShown).length, slider.querySelector('output').value];"
        ));
        assert_eq!(shown[0], expected);
        assert!(shown[1].as_str().unwrap().contains(&format!(", {expected} meet")), "{shown}");
    }
}

fn contents_beside_the_page(browser: &mut dyn Browser) {
    let faults = browser.run(
        "const links = all('nav a');
        const isTwin = (link) => links.some((it) => it !== link && it.innerText === link.innerText
            && it.closest('ol') === link.closest('ol'));
        const isCut = (link) => !isShown(link) || link.scrollWidth > link.clientWidth;
        const leadsNowhere = (link) => !document.getElementById(link.hash.slice(1));
        return links.filter((it) => isTwin(it) || isCut(it) || leadsNowhere(it)).map((it) => it.textContent);",
    );
    assert_eq!(faults, json!([]));
    assert_eq!(browser.run("scrollTo(0, 1e6); return isOnScreen(one('nav a'));"), true);
}

fn first_screen(browser: &mut dyn Browser) {
    let seen = browser.run(
        "scrollTo(0, 0); return all('.lead').filter(isOnScreen).map((it) => it.innerText).join();",
    );
    for expected in ["GENE_C", "GENE_D", "H4", "range", "allele"] {
        assert!(seen.as_str().unwrap().contains(expected), "{expected} is not in {seen}");
    }
}

fn nothing_is_small_or_out_of_view(browser: &mut dyn Browser) {
    assert_eq!(browser.run("return document.documentElement.scrollWidth <= innerWidth;"), true);
    let smallest = browser.run(
        "const scale = (svg) => box(svg).width / svg.viewBox.baseVal.width;
        const sizes = all('svg').filter(isShown).flatMap((svg) =>
            [...svg.querySelectorAll('text')].map((it) => it.getAttribute('font-size') * scale(svg)));
        return Math.min(...sizes);",
    );
    assert!(smallest.as_f64().unwrap() >= 9.5, "{smallest}");
    let hidden = browser.run(
        "const isCut = (it) => box(it).right > innerWidth || it.scrollWidth > it.clientWidth + 1;
        return all('td, .scroll, .panels').filter(isShown).filter(isCut).map((it) => it.closest('figure').id);",
    );
    assert_eq!(hidden, json!([]));
}

fn h4_is_beside_its_range(browser: &mut dyn Browser) {
    let h4 = browser.run(
        "rows()[0].scrollIntoView();
        const [h4, range] = rows()[0].querySelectorAll('.right');
        return [isOnScreen(h4), isOnScreen(range), h4.dataset.title, range.innerText.includes('%')];",
    );
    assert_eq!(h4, json!([true, true, "H4", true]));
}

fn contents_from_the_end(browser: &mut dyn Browser) {
    let steps = browser.run(
        "scrollTo(0, 1e6);
        const steps = [isShown(one('nav')), isOnScreen(one('.open-contents'))];
        one('.open-contents').click();
        steps.push(isOnScreen(one('nav a')));
        one('nav a[href=\"#methods\"]').click();
        return [...steps, isShown(one('nav'))];",
    );
    assert_eq!(steps, json!([false, true, true, false]));
    // Firefox follows a link only after the script has returned.
    assert!((0..100).any(|_| browser.run("return isOnScreen(one('#methods > h2'));") == true));
}
