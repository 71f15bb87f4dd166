//! Times the reading of files, on simulated data: `cargo bench --bench reading`.

#[allow(unused, reason = "its tests are run with the library's")]
#[path = "../src/text/digits.rs"]
mod digits;

use std::fmt::Write;
use std::fs;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float32Array, Int32Array, RecordBatch, StringArray};
use coloc_report::{Analysis, BuildOptions, Format, build};
use divan::{AllocProfiler, Bencher, black_box};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;
use tempfile::TempDir;

/// Adds the most memory that each benchmark's own thread holds to its times.
#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const HEADER: &str = "gene_id\tchromosome\tposition\tref\talt\tbeta\tse\tp\n";
const LOCUS_START: usize = 160_000_000;
/// The table whose numbers are parsed has this many genes, of this many variants each.
const GENES: usize = 300;
const VARIANTS: usize = 3_000;

fn main() {
    divan::main();
}

/// A QTL table on chromosome 2, with no signal.
fn table(genes: usize, variants: usize, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = HEADER.to_owned();
    for (gene, variant) in (0..genes).flat_map(|it| (0..variants).map(move |nth| (it, nth))) {
        let position = LOCUS_START + 300 * variant;
        let (z, se) = (2.0 * random.f64() - 1.0, 0.04 + random.f64() / 50.0);
        let (beta, p) = (z * se, libm::erfc(z.abs() / 2_f64.sqrt()));
        writeln!(text, "G{gene}\t2\t{position}\tA\tG\t{beta:.7}\t{se:.7}\t{p:.6}").unwrap();
    }
    text
}

/// A folder with a GWAS of one locus, and a spec that compares it with the file `qtl`.
fn study(variants: usize, qtl: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let spec = format!(
        "sources:
  gwas: {{file: gwas.tsv, type: case-control}}
  qtl: {{file: '{qtl}', type: quantitative, sd: 1}}
loci: [{{region: '2:{LOCUS_START}-161000000'}}]
priors:
  p1: {{value: 1e-4, justification: For timing.}}
  p2: {{value: 1e-4, justification: For timing.}}
  p12: {{value: 1e-5, range: [1e-6, 1e-4], justification: For timing.}}"
    );
    fs::write(folder.path().join("analysis.yaml"), spec).unwrap();
    fs::write(folder.path().join("gwas.tsv"), table(1, variants, 0)).unwrap();
    folder
}

/// On one thread, so that the time is CPU time and all of the memory is counted.
fn time_build(bencher: Bencher, folder: &TempDir) {
    let _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
    let analysis = Analysis::load(folder.path().join("analysis.yaml")).unwrap();
    let options = BuildOptions { formats: vec![Format::Tsv], ..BuildOptions::default() };
    bencher.bench_local(|| build(&analysis, &options).unwrap());
}

#[divan::bench(args = [200, 2_000], sample_count = 3, sample_size = 1)]
fn files_of_35_kb(bencher: Bencher, files: u64) {
    let folder = study(700, "qtl_{name}.tsv");
    for file in 1..=files {
        fs::write(folder.path().join(format!("qtl_{file}.tsv")), table(1, 700, file)).unwrap();
    }
    time_build(bencher, &folder);
}

#[divan::bench(args = [80, 20_000], sample_count = 3, sample_size = 1)]
fn one_locus_of_10_million_parquet_rows_in_groups(bencher: Bencher, groups: usize) {
    const ROWS_A_CHROMOSOME: usize = 500_000;
    let folder = study(VARIANTS, "qtl.parquet");
    let mut random = fastrand::Rng::with_seed(1);
    let mut chromosome = |number: i32| {
        let rows = || 0..ROWS_A_CHROMOSOME;
        let text = |text: &str| Arc::new(StringArray::from_iter_values(rows().map(|_| text)));
        let columns: [(&str, ArrayRef); 6] = [
            ("chromosome", text(&number.to_string())),
            (
                "position",
                Arc::new(Int32Array::from_iter_values(rows().map(|it| 400 * (it as i32 + 1)))),
            ),
            ("ref", text("A")),
            ("alt", text("G")),
            (
                "beta",
                Arc::new(Float32Array::from_iter_values(
                    rows().map(|_| random.f32() / 10.0 - 0.05),
                )),
            ),
            ("se", Arc::new(Float32Array::from(vec![0.05; ROWS_A_CHROMOSOME]))),
        ];
        RecordBatch::try_from_iter(columns).unwrap()
    };
    let file = fs::File::create(folder.path().join("qtl.parquet")).unwrap();
    let rows_a_group = 20 * ROWS_A_CHROMOSOME / groups;
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(rows_a_group));
    let mut writer =
        ArrowWriter::try_new(file, chromosome(1).schema(), Some(properties.build())).unwrap();
    (1..=20).for_each(|number| writer.write(&chromosome(number)).unwrap());
    writer.close().unwrap();
    time_build(bencher, &folder);
}

/// What the parser in `digits.rs` saves is the difference between the first two, as a share of
/// the third.
mod numbers_of_one_table {
    use super::*;

    /// The text from the start of a field onwards, and the field's length.
    type Field<'a> = (&'a [u8], usize);

    fn time_parsing(bencher: Bencher, parse: impl Fn([Field; 4]) -> Option<f64> + Sync) {
        let text = table(GENES, VARIANTS, 1);
        let numbers = |line| {
            let fields: Vec<&str> = str::split(line, '\t').collect();
            let start = |field: &str| field.as_ptr().addr() - text.as_ptr().addr();
            [2, 5, 6, 7].map(|at| (&text.as_bytes()[start(fields[at])..], fields[at].len()))
        };
        // The reader parses rows that are still in the cache, so a few are parsed many times.
        let rows: Vec<[Field; 4]> = text.lines().skip(1).take(10 * VARIANTS).map(numbers).collect();
        let parse_all = || rows.iter().filter_map(|&row| parse(black_box(row))).sum::<f64>();
        bencher.bench(|| (0..GENES / 10).map(|_| parse_all()).sum::<f64>());
    }

    #[divan::bench(sample_count = 5, sample_size = 1)]
    fn parsed_by_hand(bencher: Bencher) {
        time_parsing(bencher, |[position, beta, se, p]| {
            let number = |(text, length)| digits::plain_decimal(text, length);
            let position = digits::plain_integer(position.0, position.1)?;
            digits::is_plain_fraction(p.0, p.1)
                .then_some(number(beta)? / number(se)? + f64::from(position))
        });
    }

    #[divan::bench(sample_count = 5, sample_size = 1)]
    fn parsed_by_libraries(bencher: Bencher) {
        time_parsing(bencher, |fields| {
            let [position, beta, se, p] = fields.map(|(text, length)| &text[..length]);
            let number = |field| fast_float2::parse::<f64, &[u8]>(field).ok();
            let position: u32 = str::from_utf8(position).ok()?.parse().ok()?;
            (number(p)? <= 1.0).then_some(number(beta)? / number(se)? + f64::from(position))
        });
    }

    #[divan::bench(sample_count = 5, sample_size = 1)]
    fn whole_build(bencher: Bencher) {
        let folder = study(VARIANTS, "qtl.tsv");
        fs::write(folder.path().join("qtl.tsv"), table(GENES, VARIANTS, 1)).unwrap();
        time_build(bencher, &folder);
    }
}
