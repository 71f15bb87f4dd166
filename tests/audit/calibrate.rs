//! The command. Its intervals' coverage is measured beside the estimator, in `src/calibrate`.

use std::fmt::Write;

use super::*;

const VARIANTS: usize = 10;
const TRUTH: [(&str, f64); 3] = [("p1", 0.02), ("p2", 0.04), ("p12", 0.01)];

/// Loci drawn from the model, with the z score of a causal variant drawn as `effect_sd` says.
fn simulated(loci: usize) -> Project {
    let (mut rng, m) = (fastrand::Rng::with_seed(5), VARIANTS as f64);
    let [p1, p2, p12] = TRUTH.map(|(_, truth)| truth);
    let weights = [1.0, m * p1, m * p2, m * (m - 1.0) * p1 * p2, m * p12];
    let causal = [[0, 0], [1, 0], [0, 1], [1, 2], [1, 1]];
    let mut files = [(); 2].map(|()| "id\tchromosome\tposition\tbeta\tse\n".to_owned());
    let mut bed = String::new();
    for start in (0..loci).map(|locus| locus * 10_000) {
        let mut left = rng.f64() * weights.iter().sum::<f64>();
        let hypothesis = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        writeln!(bed, "1\t{start}\t{}", start + 100).unwrap();
        for (file, causal) in files.iter_mut().zip(causal[hypothesis.unwrap()]) {
            for variant in 1..=VARIANTS {
                let radius = (-2.0 * (1.0 - rng.f64()).ln()).sqrt();
                let sd = if variant == causal { 0.2_f64.hypot(0.03) } else { 0.03 };
                let beta = sd * radius * (std::f64::consts::TAU * rng.f64()).cos();
                writeln!(file, "rs{0}\t1\t{0}\t{beta:.5}\t0.03", start + variant).unwrap();
            }
        }
    }
    let project = study();
    project.write("gwas.tsv", &files[0]).write("eqtl.tsv", &files[1]).write("loci.bed", bed);
    project.edit("analysis.yaml", "quantitative, sd: 1", "case-control");
    project.edit("analysis.yaml", "{name: one, region: '1:1-1000'}", "{file: loci.bed}");
    project
}

fn calibrated(project: &Project) -> serde_json::Value {
    serde_json::from_str(&project.succeed("calibrate analysis.yaml --json")).unwrap()
}

#[track_caller]
fn assert_recovers(found: &serde_json::Value, truths: &[(&str, f64)]) {
    for (name, truth) in truths {
        let ratio = found[name]["value"].as_f64().unwrap() / truth;
        assert!((1.0 / 1.5..1.5).contains(&ratio), "{found:#}");
    }
}

#[test]
fn two_thousand_loci_give_back_their_priors() {
    let project = simulated(2_000);
    assert_recovers(&calibrated(&project), &TRUTH);
}

#[test]
fn the_block_can_be_pasted_and_the_ledger_records_the_look() {
    let project = simulated(300);
    let (found, block) = (calibrated(&project), project.succeed("calibrate analysis.yaml"));
    assert_eq!(project.succeed("calibrate analysis.yaml --threads 1"), block);
    assert_says(found["p12"]["justification"].as_str().unwrap(), &["The same data were used"]);
    project.edit("analysis.yaml", PRIORS, &block).succeed("lock analysis.yaml");
    assert_eq!(kinds(&project), "calibrate lock");
    let lock = &entries(&project)[1];
    assert_eq!(lock["event"]["results_seen"], true);
    for key in ["value", "range", "justification"] {
        assert_eq!(lock["plan"]["priors"]["p12"][key], found["p12"][key]);
    }
}

#[test]
fn leads_of_trait_1_keep_the_declared_p1() {
    let project = simulated(2_000);
    project.edit("analysis.yaml", "{file: loci.bed}", "{leads: gwas, window: 1kb}");
    project.edit("analysis.yaml", "p1: {value: 1e-4", "p1: {value: 0.02");
    let found = calibrated(&project);
    assert_eq!(found["p1"]["estimated"], false);
    assert_eq!(found["p1"]["value"], 0.02);
    assert_recovers(&found, &TRUTH[1..]);
}

#[test]
fn one_locus_is_refused() {
    assert_says(&study().refuse("calibrate analysis.yaml"), &["too few informative loci"]);
}
