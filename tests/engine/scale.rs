//! Many loci and all against all: exact sums, the same bytes however the work is divided, and shards.

use std::fmt::Write;

use crate::common::{PRIORS, Project, assert_close, number};
use crate::engine::properties::double_loop;

const VARIANTS: usize = 12;
const LOCI: usize = 7;

/// The first locus has enough features for several runs, and the others have few.
fn features_at(locus: usize) -> usize {
    if locus == 0 { 60 } else { 2 }
}

/// Every tenth feature peaks beyond what a double holds, and every seventh lacks a variant.
fn ln_factor(source: usize, locus: usize, feature: usize, variant: usize) -> Option<f64> {
    let noise = fastrand::Rng::with_seed(
        (((source * LOCI + locus) * 100 + feature) * VARIANTS + variant) as u64,
    )
    .f64();
    let peak = if feature.is_multiple_of(10) {
        900.0 + 40.0 * feature as f64
    } else {
        (feature % 4 * 8) as f64
    };
    (feature % 7 != 3 || variant + 1 < VARIANTS)
        .then_some(4.0 * noise - 2.0 + if variant == feature % 3 { peak } else { 0.0 })
}

fn atlas() -> Project {
    let project = Project::with_spec(&format!(
        "sources:\n  a: {{file: a.tsv}}\n  b: {{file: b.tsv}}\nloci: [{{file: loci.bed}}]\ndetails: 3{PRIORS}"
    ));
    project.write(
        "loci.bed",
        (0..LOCI).map(|locus| format!("{}\t0\t1000\t{locus}\n", locus + 1)).collect::<String>(),
    );
    for (source, name) in ["a.tsv", "b.tsv"].iter().enumerate() {
        let mut table = String::from("feature\tchromosome\tposition\tln_bf\n");
        for (locus, feature) in
            (0..LOCI).flat_map(|locus| (0..features_at(locus)).map(move |feature| (locus, feature)))
        {
            for (variant, ln) in (0..VARIANTS)
                .filter_map(|variant| Some((variant, ln_factor(source, locus, feature, variant)?)))
            {
                writeln!(table, "{feature}\t{}\t{}\t{ln}", locus + 1, 500 + variant).unwrap();
            }
        }
        project.write(name, table);
    }
    project
}

#[test]
fn all_against_all_is_exact_beyond_the_range_of_a_double() {
    let rows = atlas().results();
    assert_eq!(rows.len(), (0..LOCI).map(|locus| features_at(locus).pow(2)).sum::<usize>());
    for row in &rows {
        let [locus, first, second] =
            ["locus", "feature1", "feature2"].map(|column| number(row, column) as usize);
        let shared: Vec<(f64, f64)> = (0..VARIANTS)
            .filter_map(|variant| {
                ln_factor(0, locus, first, variant).zip(ln_factor(1, locus, second, variant))
            })
            .collect();
        assert_eq!(number(row, "variants"), shared.len() as f64);
        ["ln_L3", "ln_L4"]
            .iter()
            .zip(double_loop(&shared))
            .for_each(|(column, expected)| assert_close(number(row, column), expected, 1e-13));
    }
}

#[test]
fn threads_and_shards_give_the_same_bytes() {
    let whole = atlas();
    whole.succeed("build analysis.yaml --threads 1");
    let expected = whole.files("report");
    for threads in [2, 5] {
        whole.succeed(&format!("build analysis.yaml --threads {threads} --out again"));
        assert!(whole.files("again") == expected, "at {threads} threads");
    }
    // With ten, some shards are empty.
    for count in [3, 10] {
        let parted = atlas();
        (1..=count).for_each(|index| {
            drop(
                parted.succeed(&format!(
                    "build analysis.yaml --shard {index}/{count} --out part{index}"
                )),
            )
        });
        assert!(!parted.path("analysis.ledger.jsonl").exists());
        parted.succeed(&format!(
            "merge analysis.yaml {}",
            (1..=count).rev().map(|index| format!("part{index} ")).collect::<String>()
        ));
        assert!(parted.files("report") == expected, "in {count} shards");
        assert_eq!(parted.read("analysis.ledger.jsonl"), whole.read("analysis.ledger.jsonl"));
    }
}

#[test]
fn merge_refuses_shards_that_do_not_make_the_whole() {
    let project = atlas();
    for (shard, out) in [("1/2", "one"), ("2/2", "two"), ("2/3", "third")] {
        project.succeed(&format!("build analysis.yaml --shard {shard} --out {out}"));
    }
    let refusal =
        |folders: &str| project.refuse(&format!("merge analysis.yaml {folders} --format tsv"));
    assert!(refusal("one").contains("shard 2/2 is missing"));
    assert!(refusal("one two one").contains("shard 1/2 is repeated"));
    assert!(refusal("one third").contains("one of 3"));
    assert!(refusal("one nowhere").contains("not a finished shard"));

    let runs = std::fs::read(project.path("two/shard.runs")).unwrap();
    project.write("two/shard.runs", &runs[..runs.len() - 1]);
    assert!(refusal("one two").contains("truncated"));
    project.write("two/shard.runs", runs);

    project.write("b.tsv", project.read("b.tsv") + "\n");
    assert!(refusal("one two").contains("b.tsv differs"));
    project.edit("analysis.yaml", "1e-6", "2e-6");
    assert!(refusal("one two").contains("another spec"));
    assert!(!project.path("report/results.tsv").exists());
}
