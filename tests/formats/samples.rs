//! A sample of each format through the command, paired with itself.

use crate::common::{PRIORS, Project, assert_close, number, read_table, test_data};
use crate::formats::study::bayes_factor;

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn every_sample_gives_its_count_and_its_strongest_factor() {
    for expected in read_table(&test_data("data/formats/expected.tsv")) {
        let file = test_data(&format!("data/formats/{}", expected["file"]));
        let is_fine_mapped = ["lbf", "susie"].iter().any(|word| expected["file"].contains(word));
        let keys = if is_fine_mapped { "" } else { "type: case-control, n: 1000, cases: 500" };
        // LDSC has no frequencies, and neither would its partner.
        let (keys, partner) = match expected["se"].is_empty() && !is_fine_mapped {
            true => (keys, "frequencies.tsv".into()),
            false => (keys, file.clone()),
        };
        let has_sites = is_fine_mapped || !expected["position"].is_empty();
        let project = Project::with_spec(&format!(
            "sources:\n  a: {{file: {file:?}, {keys}}}\n  b: {{file: {partner:?}, {keys}}}\nloci: [{}]{PRIORS}",
            if has_sites { "file: loci.bed" } else { "name: all" }
        ));
        project.write("frequencies.tsv", format!("id\tz\tmaf\n{}\t1\t0.5\n", expected["id"]));
        project.write(
            "loci.bed",
            (1..=23).map(|at| format!("{at}\t0\t300000000\n")).collect::<String>(),
        );
        let rows = project.results();
        if partner != file {
            // V = 1/(2N·f(1 − f)·s(1 − s)), where the file's N of 6702 outranks the spec's.
            let factor = bayes_factor(number(&expected, "z"), 8.0 / 6702.0, 0.2);
            assert_close(number(&rows[0], "ln_L1"), factor.ln(), 1e-5);
            continue;
        }
        let mut with_itself: Vec<_> =
            rows.iter().filter(|row| row["feature1"] == row["feature2"]).collect();
        with_itself.dedup_by_key(|row| (&row["locus"], &row["feature1"]));
        let count: f64 = with_itself.iter().map(|row| number(row, "variants")).sum();
        assert_eq!(count, number(&expected, "variants"), "{file:?}");

        if has_sites && !is_fine_mapped {
            let at =
                format!("around: '{}:{}', window: 0", expected["chromosome"], expected["position"]);
            project.edit("analysis.yaml", "file: loci.bed", &format!("{{{at}}}"));
            let rows = project.results();
            let is_it =
                |name: &String| expected["feature"].is_empty() || *name == expected["feature"];
            let row = rows.iter().find(|row| is_it(&row["feature1"])).unwrap();
            let factor = bayes_factor(number(&expected, "z"), number(&expected, "se").powi(2), 0.2);
            assert!((number(row, "ln_L1") - factor.ln()).abs() < 1e-3, "{file:?}: {row:?}");
        }
    }
}
