//! Posteriors typed by hand. The worked example's H4 is 15.8%, with a range of 1.84% to 48.4%.

use super::*;
use crate::common::repository;

fn narrated(text: &str) -> Project {
    let project = Project::copy_of(&repository("analyses/worked-example"));
    project.write("analysis.yaml", project.read("analysis.yaml") + "narrative: story.md\n");
    project.write("story.md", format!("# Results\n\n{text}\n"));
    project
}

#[test]
fn a_result_without_its_range_is_refused_with_the_expression_to_write() {
    for typed in [
        "H4 was 15.8% here.",
        "We found PP.H4.abf = 0.16.",
        "There is a 16 per cent chance of a shared variant.",
        "The probability that the two traits share one causal variant is 0.158.",
        "$H_4$ reaches 48.4\\%.",
        "H4 is {{ \"15.8%\" }}.",
    ] {
        assert_says(
            &narrated(typed).refuse(BUILD),
            &["story.md:3", "without its range", ").h4 }}"],
        );
    }
    let message = narrated("H4 is 15.8%.").refuse(BUILD);
    let expression = &message[message.find("{{").unwrap()..message.find("}}").unwrap() + 2];
    let project = narrated(&format!("Mine: {expression}"));
    project.succeed("build analysis.yaml --format md");
    assert_says(&prose(&project, "report/report.md"), &["Mine: 15.8% (range 1.84% to 48.4%)"]);
}

#[test]
fn other_numbers_pass_and_one_that_may_be_out_of_date_gets_a_warning() {
    let messages = |text: &str| {
        let output = narrated(text).run("build analysis.yaml --format md");
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{messages}");
        messages
    };
    assert_says(&messages("H4 was 91.3% here."), &["story.md:3", "typed beside H4"]);
    let harmless = [
        "H4 was 15.8% (range 1.84% to 48.4%).",
        "Given H4, the 95% credible set is small.",
        "H4 is modest. About 16% carry the allele.",
        "H4 at p12 = 0.001 is modest.",
        "Others ask for H4 > 0.5.",
        "An earlier paper gave \"H4 = 0.16\".",
        "CDH4 explains 16% here.",
    ];
    assert!(!messages(&harmless.join("\n\n")).contains("story.md"));
}

#[test]
fn a_quotation_ends_with_its_paragraph() {
    let message = narrated("A 5\" rule.\n\nH4 was 15.8% here.").refuse(BUILD);
    assert_says(&message, &["story.md:5", "without its range"]);
}
