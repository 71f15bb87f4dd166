//! The effects and the direction of a shared signal.

use super::study::{MIDDLE, Study, edit_rows, findings, name, population, standard_error};
use crate::common::{Project, assert_close, number};

/// One shared variant, whose allele A raises both traits. It has no proxy unless asked for one.
fn shared(has_proxy: bool, frequency: std::ops::Range<f64>) -> (Study, usize) {
    let best_r2 = |own: usize| {
        let others = (own - 20..own + 20).filter(|&other| other != own);
        others.map(|other| population().r(own, other).powi(2)).fold(0.0, f64::max)
    };
    let fits = |&variant: &usize| {
        let is_tagged = if has_proxy { best_r2(variant) > 0.7 } else { best_r2(variant) < 0.45 };
        is_tagged && frequency.contains(&population().frequency(variant))
    };
    let variant = MIDDLE.into_iter().find(fits).unwrap();
    let mut study = Study::new(6);
    study.add([vec![(variant, 30.0)], vec![(variant, 25.0)]]);
    (study, variant)
}

/// Makes the lead an A/T variant, which the second file reports from the other strand.
fn palindromic(study: &Study, lead: usize) -> Project {
    let project = study.project(false);
    for (file, alleles) in [("a.tsv", ["A", "T"]), ("b.tsv", ["T", "A"])] {
        edit_rows(&project, file, |fields| {
            if fields[0] == name(1, lead) {
                fields.splice(3..5, alleles.map(str::to_owned));
            }
            true
        });
    }
    project
}

#[test]
fn effects_are_those_of_one_allele_whichever_a_file_counts() {
    let (study, variant) = shared(false, 0.0..1.0);
    let project = study.project(false);
    edit_rows(&project, "b.tsv", |fields| {
        fields.swap(3, 4);
        fields[5] = (-fields[5].parse::<f64>().unwrap()).to_string();
        fields[7] = (1.0 - fields[7].parse::<f64>().unwrap()).to_string();
        true
    });
    let row = findings(&project).remove(0);
    assert_eq!(row["shared_variant"], name(1, variant));
    assert_eq!((&*row["effect_allele"], &*row["direction"]), ("A", "same"));
    let ([z1, z2], se) =
        (study.scores[0].each_ref().map(|it| it[variant]), standard_error(variant));
    let ratio_se = (z1 / z2) * (z1.powi(-2) + z2.powi(-2)).sqrt();
    let expected = [("beta1", z1 * se), ("beta2", z2 * se), ("se2", se), ("ratio", z1 / z2)];
    for (column, value) in expected.into_iter().chain([("ratio_se", ratio_se)]) {
        assert_close(number(&row, column), value, 1e-12);
    }
}

#[test]
fn a_proxy_tells_the_direction_at_a_palindromic_lead() {
    let (study, lead) = shared(true, 0.0..1.0);
    let project = palindromic(&study, lead);
    project.edit("b.tsv", "eaf", "ignored");
    let row = findings(&project).remove(0);
    assert_eq!((&row["shared_variant"], &*row["direction"]), (&name(1, lead), "same"));
    assert!(number(&row, "beta2") > 0.0);
}

#[test]
fn without_a_proxy_only_a_telling_frequency_gives_it() {
    let (study, lead) = shared(false, 0.0..0.35);
    let project = palindromic(&study, lead);
    assert_eq!(findings(&project)[0]["direction"], "same");
    project.edit("b.tsv", "eaf", "ignored");
    let row = findings(&project).remove(0);
    assert_eq!([&row["direction"], &row["beta2"], &row["ratio"]], ["unknown", "NA", "NA"]);

    let (study, lead) = shared(false, 0.45..0.55);
    assert_eq!(findings(&palindromic(&study, lead))[0]["direction"], "unknown");
}

#[test]
fn a_signal_beneath_a_stronger_one_has_its_own_direction() {
    let mut study = Study::new(8);
    let [strong, shared] = study.pick_two([MIDDLE, MIDDLE], 0.3..0.35);
    let masking = 30.0 * population().r(strong, shared).signum();
    study.add([vec![(strong, masking), (shared, -14.0)], vec![(shared, 15.0)]]);
    assert!(study.scores[0][0][shared] > 0.0, "the marginal effect has the other sign");
    let row = findings(&study.project(true)).remove(0);
    assert_eq!((&*row["conclusion"], &*row["direction"]), ("shared", "opposite"), "{row:?}");
    assert_close(number(&row, "beta1") / standard_error(shared), -14.0, 0.3);
}
