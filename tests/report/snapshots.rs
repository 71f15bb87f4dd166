//! The pages and each kind of figure. Look at a changed figure as a picture before accepting it.

use insta::assert_snapshot;

use crate::report::studies::{between, figure, inline, pages, scan, worked_example};

fn without_version(page: &str) -> String {
    page.replace(concat!("coloc-report ", env!("CARGO_PKG_VERSION")), "coloc-report VERSION")
}

#[test]
fn the_worked_example() {
    let [mut html, markdown] = pages(&worked_example()).map(|page| without_version(&page));
    // These are whole files of `templates/`, and figures have snapshots of their own.
    for (start, end) in [("<style>", "</style>"), ("<script>", "</script>"), ("'sha256-", "'")] {
        html = html.replace(between(&html, start, end), "…");
    }
    let is_drawing = |line: &&str| line.starts_with("<path") || line.starts_with("<text");
    assert_snapshot!(
        "html",
        html.lines().filter(|line| !is_drawing(line)).collect::<Vec<_>>().join("\n")
    );
    assert_snapshot!("markdown", markdown);
}

#[test]
fn a_scan_and_each_kind_of_figure() {
    let project = scan();
    let [_, markdown] = pages(&project);
    assert_snapshot!("scan", between(&markdown, "## Summary", "<a id=\"priors\">"));
    for kind in
        ["overview", "genome", "discoveries", "sensitivity-at-l3-near3", "locus-at-l3-near3"]
    {
        assert_snapshot!(format!("figure-{kind}"), project.read(&figure(&project, kind)));
    }
    project.edit("analysis.yaml", "p1: {value: 1e-4,", "p1: {value: 1e-4, range: [5e-5, 5e-4],");
    project.edit(
        "analysis.yaml",
        "sd: 1}",
        "sd: 1, effect_sd: {value: 0.15, range: [0.1, 0.4], justification: As seen before.}}",
    );
    pages(&project);
    for kind in ["map-at-l3-near3", "effect-sd-at-l3-near3"] {
        assert_snapshot!(format!("figure-{kind}"), project.read(&figure(&project, kind)));
    }
}

#[test]
fn extreme_odds_are_put_into_words() {
    for (first, second, words) in [
        ("[20]", "[15]", "The odds of H4 to H3 are infinite"),
        ("[0, 0]", "[3, 1]", "The odds of H4 to H3 are undefined"),
        // W4/W3 = 1e-5 × 1e600 / (1e-8 × 2e150).
        ("[1e300, 1e-150]", "[1e300, 1e-150]", "5 × 10⁴⁵² (range 5 × 10⁴⁵¹ to 5 × 10⁴⁵³)"),
    ] {
        let [html, markdown] = pages(&inline(first, second));
        assert!(markdown.contains(words), "{markdown}");
        assert!(
            !markdown.contains("100%") && !markdown.contains(" 0%") && !markdown.contains("NaN"),
            "{markdown}"
        );
        assert!(
            !between(&html, "<main>", "</main>").replace("data-key=\"NaN\"", "").contains("NaN")
        );
    }
}
