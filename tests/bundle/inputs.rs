//! Each kind of input reaches a bundle cut to what was used, and asking for more is an error.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float32Array, Int64Array, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::file::properties::WriterProperties;

use super::{
    BUILD, HEADER, LOCUS, VERIFY, assert_says, copy_of, extract, genome, plain_study, reproduced,
    sent, study, unpacked,
};
use crate::common::{PRIORS, Project, repository};

/// The rows of chromosome 2 from 1.15 to 1.85 Mb: the locus, and 250 kb on each side.
fn rows_around_the_locus() -> Vec<String> {
    genome(0)[300 + 114..300 + 185].to_vec()
}

#[test]
fn rows_are_kept_as_they_were_written() {
    let author = plain_study();
    let oddly = |rows: Vec<String>| {
        format!("A title\n{HEADER}{}", rows.concat())
            .replace('\t', ";")
            .replace('.', ",")
            .replace('\n', "\r\n")
    };
    author.write("eqtl.tsv", oddly(genome(0)));
    assert_eq!(extract(&reproduced(author), "eqtl.tsv.gz"), oddly(rows_around_the_locus()));
}

#[test]
fn more_than_an_extract_covers_is_an_error() {
    let reviewer = sent(&plain_study());
    for (locus, needed) in [
        ("{name: peak, region: '2:1400000-1600001'}", "the region 2:1150000-1850001"),
        ("{name: peak, region: '1:1400000-1600000'}", "the region 1:"),
        ("{name: peak}", "every row"),
        ("{name: peak, around: rs2150, window: 1kb}", "`rs2150`"),
        ("{leads: gwas, window: 1kb}", "every row with p < 5e-8"),
    ] {
        let trial = copy_of(&reviewer.path("."));
        assert_says(
            &trial.edit("analysis.yaml", LOCUS, locus).refuse(BUILD),
            &["does not cover", needed],
        );
    }
    let (narrower, author) = ("{name: peak, region: '2:1450000-1550000'}", plain_study());
    let results =
        [&reviewer, &author].map(|it| it.edit("analysis.yaml", LOCUS, narrower).results());
    assert_eq!(results[0], results[1]);
}

#[test]
fn leads_are_chosen_again_from_every_significant_row() {
    let reviewer = reproduced(study("file: eqtl.tsv", "{leads: gwas, p: 1e-3, window: 100kb}"));
    assert_eq!(reviewer.table("report/results.tsv").len(), 3);
    assert!(!extract(&reviewer, "gwas.tsv.gz").contains("rs3299"));
    assert_eq!(reviewer.edit("analysis.yaml", "1e-3", "5e-8").results().len(), 1);
    assert_says(&reviewer.edit("analysis.yaml", "5e-8", "0.01").refuse(BUILD), &["p < 1e-2"]);
}

#[test]
fn a_source_on_another_build_is_found_by_its_ids_or_lifted() {
    for keys in ["file: eqtl.tsv", "file: eqtl.tsv, liftover: over.chain"] {
        let author = study(keys, "{name: peak, around: rs2150, window: 100kb}");
        author.write("eqtl.tsv", HEADER.to_owned() + &genome(5_000_000).concat());
        author.write(
            "over.chain",
            "chain 9 chr2 9000000 + 5000000 8000000 chr2 9000000 + 0 3000000 1\n3000000\n",
        );
        let reviewer = reproduced(author);
        assert_eq!(reviewer.table("report/results.tsv")[0]["variants"], "21");
        assert!(!extract(&reviewer, "eqtl.tsv.gz").contains("rs3"));
    }
}

#[test]
fn a_source_with_only_ids_keeps_the_strong_row_that_it_lost() {
    let author = plain_study();
    let row = |row: &String| {
        let fields = Vec::from_iter(row.split('\t'));
        [fields[0], fields[3], fields[4]].join("\t").replace("rs2150\t", "old_name\t")
    };
    author.write(
        "eqtl.tsv",
        "id\tbeta\tse\n".to_owned() + &String::from_iter(genome(0).iter().map(row)),
    );
    author.edit("analysis.yaml", "loci: [", "loci: [{name: other, region: '3:1400000-1600000'}, ");
    assert!(!extract(&reproduced(author), "eqtl.tsv.gz").contains("rs2299"));
}

#[test]
fn a_row_without_a_position_stays_among_its_neighbours() {
    let author = plain_study();
    author.edit("eqtl.tsv", "rs2150\t2\t1500000", "rs2150\t2\tNA").edit(
        "eqtl.tsv",
        "rs3150\t3\t1500000",
        "rs3150\t3\tNA",
    );
    author.edit("analysis.yaml", "loci: [", "loci: [{name: other, region: '1:1400000-1600000'}, ");
    let kept = extract(&reproduced(author), "eqtl.tsv.gz");
    assert!(kept.contains("rs2150") && !kept.contains("rs3150"));
}

#[test]
fn an_indexed_file_gives_each_row_once() {
    let source = "{file: table.tsv.gz, type: quantitative, sd: 1}";
    let author = copy_of(&repository("tests/formats/indexed"));
    let loci = "[{name: top, region: '1:1-100000'}, {name: end, region: '3:1500000-1700000'}]";
    author.write(
        "analysis.yaml",
        format!("sources: {{a: {source}, b: {source}}}\nloci: {loci}{PRIORS}"),
    );
    let whole = String::from_utf8(unpacked(&author.files(".")["table.tsv.gz"])).unwrap();
    let is_wanted = |line: &&str| match Vec::from_iter(line.split('\t'))[..2] {
        ["chr1", at] => at.parse::<u32>().unwrap() <= 350_000,
        ["chr3", at] => at.parse::<u32>().unwrap() >= 1_250_000,
        [chromosome, _] => chromosome == "chr",
        _ => false,
    };
    let kept = extract(&reproduced(author), "table.tsv.gz");
    assert_eq!(Vec::from_iter(kept.lines()), Vec::from_iter(whole.lines().filter(is_wanted)));
}

#[test]
fn files_by_tissue_and_chromosome_from_outside_the_folder() {
    let elsewhere = Project::empty();
    let author =
        study(&format!("file: '{}/{{name}}/chr{{chr}}.tsv'", elsewhere.path("").display()), LOCUS);
    author.edit("analysis.yaml", "loci:", "pairs: [[gwas, eqtl]]\nloci:");
    for tissue in ["liver", "lung"] {
        for (chromosome, rows) in (1..).zip(genome(0).chunks(300)) {
            elsewhere.write(
                &format!("{tissue}/chr{chromosome}.tsv"),
                HEADER.to_owned() + &rows.concat(),
            );
        }
    }
    let reviewer = reproduced(author);
    drop(elsewhere);
    reviewer.succeed(VERIFY);
    assert_eq!(
        Vec::from_iter(reviewer.results().iter().map(|row| &*row["source2"])),
        ["eqtl/liver", "eqtl/lung"]
    );
}

#[test]
fn features_genes_a_bed_file_and_a_narrative_with_images() {
    let author = study("file: eqtl.tsv, features: [ENSG1]", "{file: lists/loci.bed}");
    let rows = ["ENSG1", "ENSG2"]
        .map(|gene| String::from_iter(genome(0).iter().map(|row| format!("{gene}\t{row}"))));
    author.write("eqtl.tsv", format!("gene_id\t{HEADER}{}", rows.concat()));
    let gene = |chromosome, start: u32, id, symbol| {
        let line = |kind| {
            format!(
                "chr{chromosome}\tsim\t{kind}\t{start}\t{}\t.\t+\t.\tgene_id \"{id}\"; gene_name \"{symbol}\";\n",
                start + 9_000
            )
        };
        line("gene") + &line("exon")
    };
    let kept = format!(
        "##description: simulated\n{}{}",
        gene(2, 1_450_000, "ENSG3", "NEAR"),
        gene(3, 100, "ENSG1", "TRANS")
    );
    author.write("genes.gtf", kept.clone() + &gene(3, 2_000_000, "ENSG2", "UNUSED"));
    let image = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>";
    author.write("lists/loci.bed", "2\t1399999\t1600000\tpeak\n").write("pictures/a b.svg", image);
    author.write("README.md", "# Why\n\n![A square.](pictures/a%20b.svg)\n");
    author.edit("analysis.yaml", "loci:", "genes: genes.gtf\nnarrative: README.md\nloci:");

    let reviewer = reproduced(author);
    assert_eq!(extract(&reviewer, "genes.gtf.gz"), kept);
    assert_eq!(reviewer.table("report/findings.tsv")[0]["gene2"], "TRANS");
    assert_eq!(reviewer.read("pictures/a b.svg"), image);
    assert!(!extract(&reviewer, "eqtl.tsv.gz").contains("ENSG2"));
    assert_says(
        &reviewer.edit("analysis.yaml", "[ENSG1]", "[ENSG2]").refuse(BUILD),
        &["does not cover"],
    );
}

#[test]
fn parquet_and_arrow_keep_their_columns_and_types() {
    let rows = genome(0);
    let column =
        |at: usize| rows.iter().map(move |row| row.trim_end().split('\t').nth(at).unwrap());
    let numbers = |at| {
        Arc::new(Float32Array::from_iter_values(column(at).map(|it| it.parse().unwrap())))
            as ArrayRef
    };
    let integers = |at| {
        Arc::new(Int64Array::from_iter_values(column(at).map(|it| it.parse().unwrap()))) as ArrayRef
    };
    let ids = Arc::new(StringArray::from_iter_values(column(0))) as ArrayRef;
    let names = ["id", "chromosome", "position", "beta", "se", "unused"];
    let batch = RecordBatch::try_from_iter(names.into_iter().zip([
        ids,
        integers(1),
        integers(2),
        numbers(3),
        numbers(4),
        integers(2),
    ]))
    .unwrap();

    let author = study("file: eqtl.parquet", LOCUS);
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(70)).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    author.write("eqtl.parquet", writer.into_inner().unwrap());
    let files = reproduced(author).files("analysis.data");
    let (_, bytes) = files.into_iter().find(|(name, _)| name.ends_with(".parquet")).unwrap();
    let mut kept = ParquetRecordBatchReaderBuilder::try_new(bytes::Bytes::from(bytes))
        .unwrap()
        .build()
        .unwrap();
    assert_eq!(kept.next().unwrap().unwrap().columns(), batch.slice(414, 71).columns());

    let author = study("file: eqtl.feather", LOCUS);
    let mut writer = arrow_ipc::writer::FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    writer.write(&batch).unwrap();
    author.write("eqtl.feather", writer.into_inner().unwrap());
    reproduced(author);
}

/// The table is the first sheet, and the second must stay at home.
fn workbook(table: &str) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, line) in (0..).zip(table.lines()) {
        sheet.write_row(row, 0, line.split('\t')).unwrap();
    }
    workbook.add_worksheet().write(0, 0, "patient 17").unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_gives_only_the_sheet_that_was_read() {
    let author = study("file: eqtl.xlsx", LOCUS);
    author.write("eqtl.xlsx", workbook(&author.read("eqtl.tsv")));
    assert_eq!(
        extract(&reproduced(author), "xlsx.tsv.gz"),
        HEADER.to_owned() + &rows_around_the_locus().concat()
    );

    let table = "locus\tPP.H0.abf\tPP.H1.abf\tPP.H2.abf\tPP.H3.abf\tPP.H4.abf\nA\t0.010\t0.020\t0.030\t0.140\t0.800\n";
    for (name, bytes) in [("table.xlsx", workbook(table)), ("table.tsv", table.into())] {
        let author = Project::with_spec(&format!(
            "published: {{file: {name}, priors: {{p1: 1e-4, p2: 1e-4, p12: 1e-5}}}}{PRIORS}"
        ));
        author.write(name, bytes);
        assert_eq!(extract(&reproduced(author), ".tsv"), table);
    }
}
