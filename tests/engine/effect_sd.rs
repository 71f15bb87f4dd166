//! The search over `effect_sd`, against a fine grid worked out by plain arithmetic.

use crate::common::{PRIORS, Project, Row, assert_close, number};

#[test]
fn ranges_on_both_traits_are_searched_together() {
    let mut random = fastrand::Rng::with_seed(5);
    let traits: [Vec<(f64, f64)>; 2] = [4.8, 3.9].map(|peak| {
        let z = |variant: i32, noise: f64| peak * 0.8_f64.powi((variant - 10).abs()) + noise - 0.5;
        (0..25).map(|variant| (z(variant, random.f64()), 0.02 + 0.03 * random.f64())).collect()
    });
    let range = "type: quantitative, sd: 1, effect_sd: {value: 0.3, range: [0.03, 0.6], justification: From small to large.}";
    let project = Project::with_spec(&format!(
        "sources:\n  a: {{file: a.tsv, {range}}}\n  b: {{file: b.tsv, {range}}}\nloci: [{{name: all}}]{PRIORS}"
    ));
    for (name, rows) in ["a.tsv", "b.tsv"].iter().zip(&traits) {
        let lines = rows
            .iter()
            .enumerate()
            .map(|(variant, (z, se))| format!("rs1{variant}\t{}\t{se}\n", z * se));
        project.write(name, format!("id\tbeta\tse\n{}", lines.collect::<String>()));
    }
    let [first, second] = traits.map(|rows| {
        let factors = |step: i32| {
            let w = (0.03 * 20_f64.powf(f64::from(step) / 150.0)).powi(2);
            let factor = |(z, se): &(f64, f64)| {
                (se * se / (w + se * se)).sqrt() * (w / (w + se * se) * z * z / 2.0).exp()
            };
            rows.iter().map(factor).collect::<Vec<_>>()
        };
        (0..=150).map(factors).collect::<Vec<_>>()
    });
    let (mut lowest, mut highest) = (1.0_f64, 0.0_f64);
    for (a, b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
        let (l1, l2, l4) = (
            a.iter().sum::<f64>(),
            b.iter().sum::<f64>(),
            a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>(),
        );
        let h4 = |p12: f64| p12 * l4 / (1.0 + 1e-4 * (l1 + l2) + 1e-8 * (l1 * l2 - l4) + p12 * l4);
        (lowest, highest) = (lowest.min(h4(1e-6)), highest.max(h4(1e-4)));
    }
    let row = &project.results()[0];
    // A grid can only fall short of an extreme.
    assert!((-1e-12..1e-4).contains(&(lowest - number(row, "H4_min"))), "{lowest} in {row:?}");
    assert!((-1e-12..1e-4).contains(&(number(row, "H4_max") - highest)), "{highest} in {row:?}");
}

/// The result for two traits of four variants, each given by its z and its standard error.
fn extremes_of(traits: [[(f64, f64); 4]; 2]) -> Row {
    let keys = "type: case-control, effect_sd: {value: 0.2, range: [0.05, 0.5], justification: A guess at the size.}";
    let project = Project::with_spec(&format!(
        "sources:\n  a: {{file: a.tsv, {keys}}}\n  b: {{file: b.tsv, {keys}}}\nloci: [{{name: all}}]{PRIORS}"
    ));
    for (name, rows) in ["a.tsv", "b.tsv"].iter().zip(traits) {
        let mut table = String::from("id\tbeta\tse\n");
        for (variant, (z, se)) in rows.iter().enumerate() {
            table += &format!("rs1{variant}\t{}\t{se}\n", z * se);
        }
        project.write(name, table);
    }
    project.results().remove(0)
}

/// The expected values are from NumPy: the best of 1,001 × 1,001 points, zoomed in on twice.
#[test]
fn peaks_that_a_coarse_grid_hides_are_found() {
    // Beside an end of the range.
    let row = extremes_of([
        [(13.33, 0.05), (17.85, 0.135), (18.31, 0.1619), (17.69, 0.0654)],
        [(5.96, 0.1402), (7.58, 0.1371), (8.99, 0.1179), (8.41, 0.1089)],
    ]);
    assert!((number(&row, "log10_odds_max") - 3.961359279).abs() < 4e-7, "{row:?}");
    // Narrow, where weak variants overtake each other.
    let row = extremes_of([
        [(18.54, 0.108), (19.96, 0.1769), (16.32, 0.0642), (14.49, 0.0817)],
        [(14.38, 0.1101), (19.86, 0.1171), (20.17, 0.1205), (17.46, 0.1276)],
    ]);
    assert!((number(&row, "log10_odds_min") + 5.947442451).abs() < 4e-7, "{row:?}");
    // Inside both ranges.
    let row = extremes_of([
        [(5.72, 0.075), (5.04, 0.0501), (5.78, 0.1179), (3.79, 0.078)],
        [(6.02, 0.3584), (6.56, 0.1865), (6.62, 0.1773), (6.59, 0.3092)],
    ]);
    assert!((number(&row, "log10_odds_min") - 0.956119401).abs() < 4e-7, "{row:?}");
}

/// Features from no signal to a very strong one. Some lack a few variants, and all have weights.
fn features(seed: u64, count: usize, se: f64) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let feature = |nth: usize| {
        let (peak, causal) = ([0.0, 4.0, 5.0, 9.0, 25.0, 45.0][nth % 6], 10 + 2 * random.i32(0..3));
        let mut rows = String::new();
        for variant in (0..40_i32).filter(|variant| nth % 4 != 3 || variant % 9 != 0) {
            let z = peak * 0.85_f64.powi((variant - causal).abs()) + 3.0 * random.f64() - 1.5;
            let (se, weight) = (se * (1.0 + 2.0 * random.f64()), 0.5 + random.f64());
            rows += &format!("f{nth}\trs1{variant}\t{}\t{se}\t{weight}\n", z * se);
        }
        rows
    };
    (0..count).map(feature).collect()
}

const HEADER: &str = "feature\tid\tbeta\tse\tweight\n";

fn scan(effect_sd: &str, rule: &str) -> (Project, [Vec<String>; 2]) {
    let keys = format!(
        "type: quantitative, sd: 1, effect_sd: {{{effect_sd}, justification: A guess at the size.}}"
    );
    let priors = PRIORS.replace("p1: {value: 1e-4,", "p1: {value: 1e-4, range: [2e-5, 3e-4],");
    let project = Project::with_spec(&format!(
        "sources:\n  a: {{file: a.tsv, {keys}}}\n  b: {{file: b.tsv, {keys}}}\nloci: [{{name: all}}]\nrule: {rule}{priors}"
    ));
    let all = [features(1, 6, 0.008), features(2, 6, 0.04)];
    project.write("a.tsv", HEADER.to_owned() + &all[0].concat());
    project.write("b.tsv", HEADER.to_owned() + &all[1].concat());
    (project, all)
}

#[test]
fn a_scan_has_the_extremes_of_its_comparisons_one_by_one() {
    for (range, rule) in [("[0.05, 0.5]", "H4 > 0.8"), ("[0.02, 1]", "H3+H4 > 0.5 and H4/H3 < 3")] {
        let (project, [first, second]) = scan(&format!("value: 0.15, range: {range}"), rule);
        let together = project.results();
        assert_eq!(together.len(), 36);
        for (nth, half) in together.chunks(3).enumerate() {
            project.write("a.tsv", HEADER.to_owned() + &first[nth / 2]);
            project.write("b.tsv", HEADER.to_owned() + &second[3 * (nth % 2)..][..3].concat());
            for (got, exact) in half.iter().zip(project.results()) {
                assert_eq!(got["verdict"], exact["verdict"], "{got:?}");
                for column in ["H4_min", "H4_max", "log10_odds_min", "log10_odds_max"] {
                    if got["verdict"] != "withheld" {
                        assert_close(number(got, column), number(&exact, column), 1e-9);
                    }
                }
            }
        }
    }
}

/// Each trait's lead has a z of 60, so L4 is far too small beside the two peaks to fit in a double.
#[test]
fn two_very_strong_and_distinct_signals_are_searched_too() {
    let keys = "type: case-control, effect_sd: {value: 0.2, range: [0.1, 0.4], justification: A guess at the size.}";
    let project = Project::with_spec(&format!(
        "sources:\n  a: {{file: a.tsv, {keys}}}\n  b: {{file: b.tsv, {keys}}}\nloci: [{{name: all}}]{PRIORS}"
    ));
    project.write("a.tsv", "id\tbeta\tse\nrs1\t0.6\t0.01\nrs2\t0\t0.01\n");
    project.write("b.tsv", "id\tbeta\tse\nrs1\t0\t0.01\nrs2\t0.6\t0.01\n");
    // L4/L3 is the sum over the traits of exp(−r·z²/2), which is largest at the lowest effect_sd.
    let log10_odds = |effect_sd: f64, p12: f64| {
        let r = effect_sd.powi(2) / (effect_sd.powi(2) + 1e-4);
        (2.0 * p12 / 1e-8).log10() - r * 1800.0 * std::f64::consts::LOG10_E
    };
    let row = &project.results()[0];
    assert_close(number(row, "log10_odds_min"), log10_odds(0.4, 1e-6), 1e-9);
    assert_close(number(row, "log10_odds_max"), log10_odds(0.1, 1e-4), 1e-9);
}

#[test]
fn an_earlier_effect_sd_is_judged_as_it_was_then() {
    let rank = |row: &Row| {
        ["fails", "prior-sensitive", "holds"].iter().position(|it| row["verdict"] == *it)
    };
    for earlier in ["value: 0.005", "value: 0.02, range: [0.004, 0.1]"] {
        let (project, _) = scan(earlier, "H4 > 0.8");
        let then = project.results();
        project.edit("analysis.yaml", earlier, "value: 0.15").edit(
            "analysis.yaml",
            earlier,
            "value: 0.15",
        );
        let now = project.results();
        assert!(now.iter().zip(&then).any(|(now, then)| rank(then) < rank(now)));
        for (now, then) in now.iter().zip(&then) {
            let note = format!("gives the verdict {}", then["verdict"]);
            assert_eq!(
                now["notes"].contains(&note),
                rank(then).is_some() && rank(then) < rank(now),
                "{now:?}"
            );
        }
    }
}
