//! `report.docx`, as another program reads it.

use std::io::Read;
use std::process::Command;

use crate::common::Project;
use crate::report::studies::narrated;

const TITLE: &str = "A <w:b/> & \"B\" </w:tblGrid>";

fn study() -> Project {
    let project = narrated(
        "# Notes\n\nH4 is {{ result().h4 }}, and $\\frac{x_1}{2}$ is [half](https://example.org/?a=1&b=2).[^1]\n\n\
         3. third\n4. fourth\n\n![A square.](square.svg)\n\n[^1]: A note.\n",
    );
    project.write("square.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>");
    let spec = project.read("analysis.yaml");
    let untitled: Vec<&str> = spec.lines().filter(|line| !line.starts_with("title:")).collect();
    project.write("analysis.yaml", format!("title: '{TITLE}'\n{}", untitled.join("\n")));
    project
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn pandoc_finds_the_headings_tables_figures_and_equations() {
    let project = study();
    project.succeed("build analysis.yaml --format html,docx");
    let mut pandoc = Command::new("pandoc");
    pandoc.arg(project.path("report/report.docx")).args([
        "--standalone",
        "--wrap=none",
        "--to=html",
        "--mathjax",
    ]);
    let read = String::from_utf8(pandoc.output().unwrap().stdout).unwrap().replace('\u{a0}', " ");
    let page = project.read("report/report.html");
    let count = |text: &str, tag: &str| text.matches(tag).count();
    assert_eq!(count(&read, "<table"), count(&page, "<table"));
    assert_eq!(count(&read, "<thead"), count(&page, "<table"));
    assert_eq!(count(&read, "<img"), count(&page, "<figure id=\"fig-"));
    assert_eq!(count(&read, "<h1 id"), count(&page, "<h2>"));
    for expected in [
        "A &lt;w:b/&gt; &amp; \"B\" &lt;/w:tblGrid&gt;",
        "H4 is 15.8% (range 1.84% to 48.4%)",
        "\\frac{x_{1}}{2}",
        "<a href=\"https://example.org/?a=1&amp;b=2\">half</a>",
        "<ol start=\"3\"",
        "alt=\"A square.\"",
    ] {
        assert!(read.replace("&quot;", "\"").contains(expected), "{expected} is not in {read}");
    }
}

#[test]
fn the_file_has_the_same_bytes_each_time_and_no_clock() {
    let project = study();
    let analysis = coloc_report::Analysis::load(project.path("analysis.yaml")).unwrap();
    let formats = vec![coloc_report::Format::Docx];
    let options = coloc_report::BuildOptions { formats, ..Default::default() };
    let [first, second] = [(); 2].map(|()| {
        coloc_report::build(&analysis, &options).unwrap();
        std::fs::read(project.path("report/report.docx")).unwrap()
    });
    assert!(first == second);
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(first)).unwrap();
    let mut document = archive.by_name("word/document.xml").unwrap();
    assert_eq!(document.last_modified().unwrap().year(), 1980);
    let mut xml = String::new();
    document.read_to_string(&mut xml).unwrap();
    assert_eq!(xml.matches("<w:tblHeader />").count(), xml.matches("<w:tbl>").count());
    assert!(xml.contains("A &lt;w:b/&gt; &amp;"));
}
