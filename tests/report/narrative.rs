//! What a narrative can do, how its mistakes are told, and its limits.

use insta::assert_snapshot;

use crate::common::Project;
use crate::report::studies::{H4, between, messages, narrated, pages, scan};

const IMAGE: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"8\" height=\"8\"/>";

const EVERYTHING: &str = r#"
# Findings {#findings}

H4 is {{ r.h4 }} and the odds are {{ r.odds }}, so the claim is {{ r.verdict }} over {{ r.variants }}
variants ({{ r.figure }}, @tbl:mine and [@fig:design]).[^why] The prior was {{ priors.p12 }}.

{{ r.sentence }}

## Details

With $x^{{2}} < |y|$ and H<sub>4</sub>, *both* `a` and [a link](https://example.org/a_(b)):

$$\frac{p_{12}}{p_1 p_2}$$

1. First
   - nested, {% raw %}{{ untouched }}{% endraw %}
2. Second

> Quoted <!-- unseen --> text.

| Name | Value |
|:--|--:|
{% for it in results -%}
| $|z|$ at {{ it.locus }} | {{ it.h3 }} |
{% endfor %}
Table: My own table. {#tbl:mine}

![The design.](images/design.svg "Two boxes"){#fig:design}

[^why]: A footnote.
"#;

#[test]
fn prose_tables_maths_images_and_references() {
    let project = narrated(EVERYTHING);
    project.write("images/design.svg", IMAGE);
    assert!(!messages(&project).contains("warning"));
    let [html, markdown] = pages(&project);
    assert!(html.contains(&format!("H4 is {H4} and the odds are 11.81 (range 1.181 to 59.04)")));
    assert_snapshot!(
        "narrative-html",
        between(&html, "<section id=\"findings\"", "<section id=\"locus-1\"")
    );
    assert_snapshot!("narrative-markdown", between(&markdown, "## Findings", "<a id=\"locus-1\">"));
    assert!(markdown.contains("[^1]: A footnote.") && markdown.contains("| images/design.svg |"));
    assert_eq!(project.read("report/figures/S1-design.svg"), IMAGE);
}

#[test]
fn a_locus_has_a_narrative_of_its_own() {
    let project = scan();
    project.edit("analysis.yaml", "name: L2,", "name: L2, narrative: notes/l2.md,");
    project.write(
        "notes/l2.md",
        "At {{ locus }}: {% for r in results %}{{ r.feature }} {{ r.verdict }}. {% endfor %}",
    );
    let [_, markdown] = pages(&project);
    assert!(
        between(&markdown, "## Locus L2", "## Locus L3")
            .contains("At L2: NEAR2 holds. FAR2 fails."),
        "{markdown}"
    );
}

#[test]
fn mistakes_are_told_with_their_line() {
    let mistakes = [
        "{{ rbms.h4 }}",
        "{{ r.h44 }}",
        "{% if r.verdcit == 'holds' %}yes{% endif %}",
        "{% if typo %}yes{% endif %}",
        "{{ result(locus='exampel').h4 }}",
        "{{ result(gen='x').h4 }}",
        "{{ r.h4 | shout }}",
        "{{ r.h4",
        "See @fig:nothing.",
        "$\\frobnicate{x}$",
        "![x](missing.png)",
        "![x](https://example.org/a.png)",
        "| a |\n|-|\n\nTable: Mine {#tbl:priors}",
    ];
    let told = mistakes.map(|mistake| {
        narrated(&format!("\nSome text.\n\n{mistake}\n")).refuse("build analysis.yaml")
    });
    assert!(told.iter().all(|message| message.contains("narrative.md:5") || message.contains("narrative.md:8")), "{told:#?}");
    assert_snapshot!(
        "narrative-errors",
        told.join("\n").replace("No such file or directory (os error 2)", "…")
    );
}

#[test]
fn an_ambiguous_result_is_refused() {
    let project = scan();
    project
        .write("analysis.yaml", project.read("analysis.yaml") + "narrative: n.md\n")
        .write("n.md", "{{ result(locus='L1').h4 }}");
    assert!(project.refuse("build analysis.yaml").contains("2 comparisons match"));
}

#[test]
fn nothing_comes_from_outside_the_folder() {
    let elsewhere = Project::empty();
    elsewhere.write("private.svg", IMAGE).write("private.md", "Private.");
    let [image, text] = ["private.svg", "private.md"].map(|name| elsewhere.path(name));
    let sibling = image.parent().unwrap().file_name().unwrap().to_str().unwrap();
    let mut projects = vec![
        narrated(&format!("![x](<{}>)", image.display())),
        narrated(&format!("![x](../{sibling}/private.svg)")),
        narrated(""),
    ];
    projects[2].edit("analysis.yaml", "narrative.md", &format!("../{sibling}/private.md"));
    #[cfg(unix)]
    for (target, link) in [(&image, "link.svg"), (&text, "narrative.md")] {
        let project = narrated("![x](link.svg)");
        let _ = std::fs::remove_file(project.path(link));
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
        projects.push(project);
    }
    for project in projects {
        assert!(project.refuse("build analysis.yaml").contains("outside the folder of the spec"));
    }
    assert!(
        narrated("{{ get_env(name='HOME') }}").refuse("build analysis.yaml").contains("get_env")
    );
    assert!(
        narrated("{% include 'analysis.yaml' %}")
            .refuse("build analysis.yaml")
            .contains("cannot use `include`")
    );
    assert!(narrated("![x](analysis.yaml)").refuse("build analysis.yaml").contains("is not a PNG"));
}

#[test]
fn a_runaway_narrative_is_refused() {
    let doubling = |start: &str, step: &str| {
        format!(
            "{{% set_global s = {start} %}}{{% for i in range(end=99) %}}{{% set_global s = {step} %}}{{% endfor %}}"
        )
    };
    for (runaway, limit) in [
        ("{% for a in range(end=99999) %}{% for b in range(end=99999) %}{% endfor %}{% endfor %}".to_owned(), "100,000 turns"),
        (doubling("'ab'", "s ~ s"), "2 MiB in one value"),
        (doubling("[1]", "[s, s]"), "2 MiB in one value"),
        (doubling("[1]", "[s]"), "32 lists"),
        (doubling("'aaaa'", "s | replace(from='a', to=s)"), "2 MiB in one value"),
        (format!("{{{{ 'ab'{} }}}}", " | split(pat='') | str".repeat(12)), "2 MiB in one value"),
        (format!("{{% for a in range(end=99999) %}}{}{{% endfor %}}", "word ".repeat(20)), "4 MiB"),
        ("{% for a in range(end=99999) %}{{ r.sentence }}{% endfor %}".to_owned(), "4 MiB"),
        ("{{ [[b for b in range(end=99999)] for a in range(end=99999)] }}".to_owned(), "comprehension"),
        ("|a|\n|-|\n{% for a in range(end=99999) %}|a|\n{% endfor %}".to_owned(), "300,000 pieces"),
(format!("{{% if false %}}{}{{% endif %}}", "{% elif false %}".repeat(30_000)), "100 `elif`"),
("> ".repeat(5_000) + "deep", "nested past the limit"),
        ("$\\def\\a{\\a\\a}\\a$".to_owned(), "cannot define a macro"),
        ("x".repeat(1 << 20), "at most 1 MiB"),
    ] {
        let message = narrated(&runaway).refuse("build analysis.yaml");
        assert!(message.contains(limit), "{limit}: {message}");
    }
}
