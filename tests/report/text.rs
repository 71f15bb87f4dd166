//! Names from a spec or a data file stay text in every format.

use calamine::{Data, Reader, Xlsx};

use crate::common::{PRIORS, Project};
use crate::report::studies::{between, figure, viewed};

const AWKWARD: &str = "=HLA-B*27*<script>x</script>|[a](b)_c_`d`$e$&amp;@fig:f{{1+1}}<!--";
const ESCAPED: &str =
    "=HLA-B*27*&lt;script&gt;x&lt;/script&gt;|[a](b)_c_`d`$e$&amp;amp;@fig:f{{1+1}}&lt;!--";

#[test]
fn awkward_names_stay_text() {
    let priors =
        PRIORS.replace("A tenfold step to each side.", &format!("\"{AWKWARD}\\n\\n# More\""));
    let project = Project::with_spec(&format!(
        "title: '{AWKWARD}'
authors: ['{AWKWARD}']
sources:
  a: {{file: a.tsv, label: '{AWKWARD}', origin: '{AWKWARD}'}}
  b: {{file: b.tsv}}
loci: [{{name: '{AWKWARD}'}}]
narrative: n.md{priors}"
    ));
    project.write("a.tsv", "id\tbf\n<b>v1\t1e9\nv2\t1\n");
    project.write("b.tsv", format!("id\tbf\tfeature\n<b>v1\t1e9\t{AWKWARD}\nv2\t1\t{AWKWARD}\n"));
    project.write(
        "n.md",
        "| Gene | Verdict |\n|-|-|\n| {{ result().feature }} | {{ result().verdict }} |\n",
    );
    project.succeed("build analysis.yaml --format html,md,tsv,xlsx --figures png");

    let html = project.read("report/report.html");
    for page in [between(&html, "<body>", "</main>"), &viewed(&project.read("report/report.md"))] {
        assert!(
            !page.contains("<script>")
                && !page.contains("<!--")
                && !page.contains("<b>v1")
                && !page.contains("<em>")
        );
        assert!(page.contains(&format!("<h1>{ESCAPED}</h1>")), "{page}");
        assert!(page.contains(&format!(">{ESCAPED}</th>")), "{page}");
        assert!(
            page.contains(&format!(">{ESCAPED}</td>"))
                && page.contains(&format!(">{ESCAPED}  # More</td>")),
            "{page}"
        );
    }
    let svg = project.read(&figure(&project, "locus").replace(".png", ".svg"));
    assert!(svg.contains("&lt;b&gt;v1") && !svg.contains("<script"));
    for table in ["variants.tsv", "sensitivity.tsv"] {
        assert_eq!(project.table(&format!("report/{table}"))[0]["feature2"], format!("'{AWKWARD}"));
    }
    let mut workbook: Xlsx<_> =
        calamine::open_workbook(project.path("report/results.xlsx")).unwrap();
    assert_eq!(
        workbook.worksheet_range("Results").unwrap()[(1, 0)],
        Data::String(AWKWARD.to_owned())
    );
    for sheet in workbook.sheet_names() {
        assert!(workbook.worksheet_formula(&sheet).unwrap().is_empty());
    }
}
