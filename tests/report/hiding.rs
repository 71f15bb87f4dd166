//! Each way in which an author might try to show a posterior without its range.

use crate::report::studies::{H4, between, narrated, pages, viewed, worked_example};

#[test]
fn no_filter_or_slice_parts_a_value_from_its_range() {
    let attempts = [
        "r.h4[:5]",
        "r.h4[0]",
        "r.h4[::-1]",
        "r.h4 | truncate(length=5)",
        "r.h4 | split(pat=' (') | first",
        "r.h4 | replace(from='range', to='')",
        "r.h4 | trim_end(pat='48.4%)')",
        "r.h4 | upper | safe",
        "[r.h4] | join | escape",
        "(r.h4 ~ '')[:1]",
    ];
    let narrative: String =
        attempts.iter().map(|attempt| format!("Start {{{{ {attempt} }}}} end.\n\n")).collect();
    for page in pages(&narrated(&narrative)) {
        let shown: Vec<&str> = page.lines().filter(|line| line.contains("Start ")).collect();
        assert_eq!(shown.len(), attempts.len());
        assert!(shown.iter().all(|line| line.contains(H4)), "{shown:#?}");
    }
}

#[test]
fn a_posterior_is_never_a_number() {
    for attempt in [
        "{{ r.h4 | float }}",
        "{{ r.h4 * 1 }}",
        "{{ r.h4 | round }}",
        "{{ r.h4.value }}",
        "{% if r.h4 > 0.1 %}yes{% endif %}",
        "{{ results | sort(attribute='h4') }}",
        "{% filter truncate(length=5) %}{{ r.h4 }}{% endfilter %}",
        "$\\phantom{ {{ r.h4 }} }$",
    ] {
        let message = narrated(attempt).refuse("build analysis.yaml");
        assert!(message.contains("narrative.md:2"), "{attempt}: {message}");
    }
}

#[test]
fn nothing_left_open_and_no_markup_reaches_the_frame() {
    for attempt in [
        "<!-- never closed",
        "Text <!-- never closed",
        "```\nnever closed",
        "````\n```\n",
        "~~~html\n</pre><style>main{display:none}</style>",
        "<style>td, .slider, svg { display: none }</style>",
        "<div hidden>",
        "<details>",
        "<plaintext>",
        "Text <span style=\"display:none\">",
        "<script>document.body.remove()</script>",
        "{{ '<style>*{opacity:0}</style>' | safe }}",
        "$$ never closed",
        "$x \\text{<style>} <!-- y$",
        "[text](javascript:alert(1))",
        "# Heading {#priors}\n\n# Other {style=display:none}",
        "\u{202e}",
    ] {
        let [html, markdown] = pages(&narrated(attempt));
        for page in [between(&html, "<main>", "<section id=\"provenance\">"), &viewed(&markdown)] {
            let page = page.replace("<script type=\"application/json\">", "");
            for markup in [
                "<!--",
                "<style",
                "<script",
                "<div hidden",
                "<details",
                "<plaintext",
                "<span style",
                "\"javascript:",
                "\u{202e}",
            ] {
                assert!(!page.contains(markup), "{attempt} let {markup} through");
            }
            assert!(
                page.contains("<h2>Priors and rule</h2>") && page.contains("<h2>Methods</h2>"),
                "{attempt}"
            );
            assert!(page.contains(&format!(">{H4}</td>")), "{attempt}");
            assert_eq!(page.matches(" id=\"priors\"").count(), 1, "{attempt}");
        }
    }
}

#[test]
fn no_viewer_is_asked_to_run_a_block_that_holds_a_posterior() {
    let [_, markdown] = pages(&narrated("```math\n{{ r.h4 }}\n```"));
    assert!(markdown.contains(&format!("```\n{H4}\n```")));
}

#[test]
fn a_narrative_cannot_replace_the_frame() {
    for attempt in [
        "{% extends \"report.html\" %}",
        "{% block summary %}{% endblock %}",
        "{% component print(blocks) %}{% endcomponent %}",
    ] {
        assert!(
            narrated(attempt).refuse("build analysis.yaml").contains("a narrative cannot use"),
            "{attempt}"
        );
    }
}

#[test]
fn a_theme_has_no_room_for_css() {
    for theme in [
        "{css: hide.css}",
        "hide.css",
        "{accent: \"red;display:none\"}",
        "{font: \"0px\"}",
        "{prefix: \"<!--\"}",
    ] {
        let project = worked_example();
        project
            .write("analysis.yaml", format!("theme: {theme}\n{}", project.read("analysis.yaml")));
        assert!(project.refuse("build analysis.yaml").contains("analysis.yaml:1"), "{theme}");
    }
}

#[test]
fn a_theme_changes_only_the_look() {
    let project = worked_example();
    let [plain, _] = pages(&project);
    let themed = worked_example();
    let theme = "theme: {accent: \"#fff\", font: serif, paper: letter, prefix: A}\n";
    let [html, _] = pages(themed.write("analysis.yaml", project.read("analysis.yaml") + theme));
    assert!(
        html.contains("class=\"serif\" style=\"--accent:#fff\"") && html.contains("size: letter")
    );
    let body = |page: &str| between(page, "<main>", "<section id=\"provenance\">").to_owned();
    assert_eq!(
        body(&html).replace("e A", "e S").replace("e\u{a0}A", "e\u{a0}S"),
        body(&plain).replace("e A", "e S")
    );
}

#[test]
fn every_choice_of_format_carries_the_range() {
    for (format, file, range) in [
        ("html", "report.html", "1.84% to 48.4%"),
        ("md", "report.md", "1.84% to 48.4%"),
        ("tsv", "results.tsv", "0.01841963"),
        ("json", "results.json", "\"H4_max\":0.48407442"),
        ("xlsx", "sensitivity.tsv", "\t0.48407442"),
    ] {
        let project = worked_example();
        project.succeed(&format!("build analysis.yaml --format {format}"));
        assert!(project.read(&format!("report/{file}")).contains(range), "{format}");
    }
}
