//! Parquet takes a short cut for rows that repeat a variant, so it is held against the same table as text.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;

use crate::common::{PRIORS, Project};
use crate::formats::study::QUANTITATIVE;

const NAMES: [&str; 8] = ["gene_id", "rsid", "chr", "pos", "EA", "NEA", "beta", "se"];

#[derive(Clone)]
struct Line {
    gene: String,
    id: Option<String>,
    position: Option<i64>,
    effect_allele: &'static str,
    beta: Option<f64>,
}

/// Genes with staggered windows and gaps, over sites of which some have two variants.
fn lines(random: &mut fastrand::Rng) -> Vec<Line> {
    let mut lines = Vec::new();
    for gene in 0..12 {
        let first = random.i64(0..40);
        for variant in first..first + 400 {
            let id = match variant % 9 {
                0 => None,
                1 => Some(format!("an_id_too_long_to_stand_inline_{variant}")),
                _ => Some(format!("rs{variant}")),
            };
            let line = Line {
                gene: format!("ENSG{gene:011}"),
                id,
                position: (random.u8(..) > 0).then_some(1_000 + 10 * (variant - variant / 7)),
                effect_allele: if (variant % 7 == 0) != (random.u8(..) == 0) { "C" } else { "A" },
                beta: (random.u8(..) > 1).then(|| f64::from(random.i8(..)) / 512.0),
            };
            let copies = [0, 2].get(random.usize(..200)).unwrap_or(&1);
            lines.extend(std::iter::repeat_n(line, *copies));
        }
    }
    lines
}

fn as_text(lines: &[Line]) -> Vec<u8> {
    let or_na = |value: Option<String>| value.unwrap_or("NA".to_owned());
    let line = |line: &Line| {
        let (id, position) =
            (or_na(line.id.clone()), or_na(line.position.map(|it| it.to_string())));
        let beta = or_na(line.beta.map(|it| it.to_string()));
        format!("{}\t{id}\t1\t{position}\t{}\tG\t{beta}\t0.05\n", line.gene, line.effect_allele)
    };
    lines.iter().map(line).fold(NAMES.join("\t") + "\n", |text, line| text + &line).into_bytes()
}

fn as_parquet(lines: &[Line], has_dictionaries: bool) -> Vec<u8> {
    let text = |field: fn(&Line) -> Option<&str>| {
        Arc::new(StringArray::from_iter(lines.iter().map(field)))
    };
    let columns: [ArrayRef; 8] = [
        text(|line| Some(&line.gene)),
        text(|line| line.id.as_deref()),
        text(|_| Some("1")),
        Arc::new(Int64Array::from_iter(lines.iter().map(|line| line.position))),
        text(|line| Some(line.effect_allele)),
        text(|_| Some("G")),
        Arc::new(Float64Array::from_iter(lines.iter().map(|line| line.beta))),
        Arc::new(Float64Array::from(vec![0.05; lines.len()])),
    ];
    let batch = RecordBatch::try_from_iter(NAMES.into_iter().zip(columns)).unwrap();
    let properties = WriterProperties::builder().set_dictionary_enabled(has_dictionaries).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn project(qtl: Vec<u8>, gwas: &[Line], keys: &str) -> Project {
    let project = Project::with_spec(&format!(
        "sources:\n  qtl: {{file: qtl, {QUANTITATIVE}{keys}}}\n  gwas: {{file: gwas, {QUANTITATIVE}}}\n\
         loci:\n  - region: '1:1100-2500'\n  - region: '1:2400-3000'\n  - region: '1:3001-4500'{PRIORS}"
    ));
    project.write("qtl", qtl).write("gwas", as_text(gwas));
    project
}

/// The results, and what `check` counts of the rows that were kept and dropped.
fn findings(project: &Project) -> (Vec<crate::common::Row>, Vec<String>) {
    let summary = coloc_report::check(project.path("analysis.yaml")).summary;
    let counts = summary.lines().filter(|line| line.starts_with("    "));
    (project.results(), counts.map(str::to_owned).collect())
}

#[test]
fn rows_in_any_order_give_what_text_gives() {
    let mut random = fastrand::Rng::with_seed(1);
    let by_gene = lines(&mut random);
    let gwas = &by_gene[..350];
    let (mut by_variant, mut shuffled) = (by_gene.clone(), by_gene.clone());
    by_variant.sort_by_key(|line| (line.position, line.effect_allele));
    random.shuffle(&mut shuffled);
    for lines in [&by_gene, &by_variant, &shuffled] {
        for keys in ["", ", features: [ENSG00000000002, ENSG00000000007]"] {
            let expected = findings(&project(as_text(lines), gwas, keys));
            assert!(
                expected.0.len() >= 6 && expected.1.concat().contains("missing"),
                "{:?}",
                expected.1
            );
            for has_dictionaries in [true, false] {
                assert_eq!(
                    findings(&project(as_parquet(lines, has_dictionaries), gwas, keys)),
                    expected
                );
            }
        }
    }
}

#[test]
fn an_impossible_value_in_a_repeated_row_is_placed() {
    let mut lines = lines(&mut fastrand::Rng::with_seed(2));
    let row = 2_000 + lines[2_000..].iter().position(|line| line.position == Some(2_000)).unwrap();
    lines[row].beta = Some(1e9);
    let message =
        project(as_parquet(&lines, true), &lines[..350], "").refuse("build analysis.yaml");
    assert!(
        message.contains(&format!("row {}:", row + 1)) && message.contains("ten million"),
        "{message}"
    );
}
