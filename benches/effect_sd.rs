//! Times a scan of 100,000 comparisons with ranges on `effect_sd`, and with earlier values of it in
//! the ledger, beside the plain scan: `cargo bench --bench effect_sd`.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use coloc_report::{Analysis, BuildOptions, Format, build};
use divan::Bencher;

const FEATURES: usize = 316;
const VARIANTS: i32 = 1_000;

fn main() {
    divan::main();
}

/// A large study against a small one. Six features in ten have a peak, with a z of 3 to 15.
fn study() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    for (name, least_se) in [("a.tsv", 0.01), ("b.tsv", 0.06)] {
        let mut table = String::from("feature\tchromosome\tposition\tbeta\tse\n");
        for feature in 0..FEATURES {
            let peak = if random.f64() < 0.6 { 3.0 + 12.0 * random.f64() } else { 0.0 };
            let causal = VARIANTS / 4 * random.i32(1..4);
            for variant in 1..=VARIANTS {
                let noise = 2.0 * (random.f64() + random.f64() + random.f64() - 1.5);
                let z = peak * 0.9_f64.powi((variant - causal).abs()) + noise;
                let se = least_se * (1.0 + random.f64());
                writeln!(table, "gene{feature}\t1\t{}\t{:.7}\t{se:.7}", variant * 300, z * se)
                    .unwrap();
            }
        }
        fs::write(folder.path().join(name), table).unwrap();
    }
    folder
}

fn scan(folder: &Path, effect_sd: &str) {
    let keys =
        format!("type: case-control, effect_sd: {{{effect_sd}, justification: For timing.}}");
    let spec = format!(
        "sources: {{a: {{file: a.tsv, {keys}}}, b: {{file: b.tsv, {keys}}}}}
loci: [{{name: all}}]
priors:
  p1: {{value: 1e-4, justification: For timing.}}
  p2: {{value: 1e-4, justification: For timing.}}
  p12: {{value: 1e-5, range: [1e-6, 1e-4], justification: For timing.}}"
    );
    fs::write(folder.join("analysis.yaml"), spec).unwrap();
    let analysis = Analysis::load(folder.join("analysis.yaml")).unwrap();
    build(&analysis, &BuildOptions { formats: vec![Format::Tsv], ..BuildOptions::default() })
        .unwrap();
}

#[divan::bench(args = ["value: 0.15", "value: 0.15, range: [0.1, 0.3]", "value: 0.15, range: [0.05, 0.5]", "value: 0.15, range: [0.01, 1]"], sample_count = 3)]
fn on_both_traits(bencher: Bencher, effect_sd: &str) {
    let folder = study();
    bencher.bench_local(|| scan(folder.path(), effect_sd));
}

#[divan::bench(sample_count = 3)]
fn twenty_earlier_values(bencher: Bencher) {
    let folder = study();
    for nth in 0..20 {
        scan(folder.path(), &format!("value: 0.{}", 20 + nth));
    }
    bencher.bench_local(|| scan(folder.path(), "value: 0.15"));
}
