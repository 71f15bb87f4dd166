//! Loci that overlap share their rows, and each must still come out as it does alone.

use std::fmt::Write;

use crate::common::{PRIORS, Project};

const VARIANTS: u32 = 600;
const STEP: u32 = 2_000;
/// Each reaches into its neighbours, and its margins into theirs.
const REGIONS: [&str; 4] = ["1:1-400000", "1:300000-700000", "1:700001-900000", "1:650000-1200000"];

/// Two genes with a peak in every 200 kb. One strong row has lost its position.
fn rows(seed: u64) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut rows = Vec::new();
    for gene in ["A", "B"] {
        for variant in 1..=VARIANTS {
            let height = 6.0 + f64::from(variant / 100 % 3);
            let z = if variant % 100 == 50 { height } else { 3.0 * random.f64() - 1.5 };
            rows.push(format!("{gene}\t1\t{}\tA\tG\t{:.6}\t0.02", variant * STEP, 0.02 * z));
            if seed == 1 && gene == "A" && variant == 150 {
                rows.push(format!("{gene}\t1\tNA\tA\tG\t0.6\t0.02"));
            }
        }
    }
    rows
}

fn results(regions: &[&str], is_shuffled: bool) -> Vec<String> {
    let mut spec = "sources:\n".to_owned();
    for name in ["a", "b"] {
        writeln!(spec, "  {name}: {{file: {name}.tsv, type: quantitative, sd: 1}}").unwrap();
    }
    spec += "loci:\n";
    for region in regions {
        writeln!(spec, "  - region: '{region}'").unwrap();
    }
    let project = Project::with_spec(&format!("{spec}{PRIORS}"));
    for (name, seed) in [("a.tsv", 1), ("b.tsv", 2)] {
        let mut rows = rows(seed);
        if is_shuffled {
            fastrand::Rng::with_seed(seed).shuffle(&mut rows);
        }
        let header = "feature\tchromosome\tposition\tref\talt\tbeta\tse";
        project.write(name, format!("{header}\n{}\n", rows.join("\n")));
    }
    project.succeed("build analysis.yaml --format tsv");
    project.read("report/results.tsv").lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn each_locus_comes_out_as_it_does_alone() {
    for is_shuffled in [false, true] {
        let alone = REGIONS.map(|region| results(&[region], is_shuffled)).concat();
        assert_eq!(alone.len(), 4 * REGIONS.len());
        assert_eq!(results(&REGIONS, is_shuffled), alone);
    }
}

#[test]
fn a_lead_without_a_position_is_missed_where_another_locus_begins() {
    let rows = results(&REGIONS, false);
    let is_withheld = |row: &String| row.contains("\twithheld\t") && row.contains("position");
    // The row stands among the first locus's, just where the second begins.
    assert_eq!(Vec::from_iter(rows[..4].iter().map(is_withheld)), [true, true, false, false]);
    assert!(!rows[8..].iter().any(is_withheld));
}
