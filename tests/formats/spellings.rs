//! One table, saved in many ways, gives one result.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray};

use crate::formats::study::{
    HEADER, QUANTITATIVE, VARIANTS, assert_is, bgzip, gzip, project, table, table_of,
};

#[track_caller]
fn assert_same(name: &str, bytes: impl AsRef<[u8]>) {
    println!("{name}");
    assert_is(&project(bytes, QUANTITATIVE).results()[0], 0..6);
}

#[test]
fn separators_and_line_ends() {
    let plain = table();
    for separator in ["\t", ",", ";", "|", " ", "    ", ", "] {
        assert_same(separator, plain.replace('\t', separator));
    }
    assert_same("decimal commas", plain.replace('\t', ";").replace('.', ","));
    assert_same("CR LF", plain.replace('\n', "\r\n"));
    assert_same("CR", plain.replace('\n', "\r"));
    assert_same("no last line end", plain.trim_end());
    assert_same("padded", format!("  {}", plain.replace('\t', "  ").replace('\n', " \n  ")));
    assert_same(
        "quoted",
        format!("\"{}\"", plain.trim_end().replace('\t', "\",\"").replace('\n', "\"\n\"")),
    );
}

#[test]
fn lines_around_the_table() {
    let plain = table();
    assert_same("title", format!("Table S2. Beta and SE of each SNP\n\n{plain}"));
    assert_same("comments", format!("## made today\n# by hand\n#{plain}# the end\n"));
    assert_same("empty rows", plain.replace('\n', "\n\t\t\t\t\t\t\n\n"));
    assert_same("footnote", format!("{plain}\nSE, standard error of the effect\n"));
    assert_same("joined files", plain.replace("rs4", &format!("{HEADER}\nrs4")));
    assert_same("R's row names", plain.replace("\nrs", "\nrow\trs"));
}

#[test]
fn encodings_and_compression() {
    let plain = table();
    let (top, bottom) = plain.as_bytes().split_at(70);
    assert_same("byte-order mark", format!("\u{feff}{plain}"));
    let utf16 =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_same("UTF-16", utf16);
    assert_same("gzip", gzip(plain.as_bytes()));
    assert_same("two gzip members", [gzip(top), gzip(bottom)].concat());
    assert_same("bgzip", bgzip(plain.as_bytes()));
    assert_same("zstd", zstd::encode_all(plain.as_bytes(), 1).unwrap());
}

#[test]
fn names_places_and_numbers() {
    let plain = table();
    assert_same("lower case", plain.to_lowercase());
    assert_same("upper case", plain.to_uppercase());
    assert_same("a spreadsheet's missing id", plain.replace("rs3", "#N/A"));
    let with_alleles = table_of("SNP beta se", |index| {
        let (id, _, effect, other, beta, se) = VARIANTS[index];
        format!("{id}:{effect}:{other} {beta} {se}")
    });
    assert_same("rsIDs with alleles", with_alleles);
    assert_same("chr", plain.replace("\t1\t", "\tchr1\t"));
    assert_same("pandas", plain.replace("\t1\t", "\t1.0\t").replace("00\t", "00.0\t"));
    assert_same("thousands", plain.replace("\t100", "\t100,"));
    let coded = [("A", "1"), ("C", "2"), ("G", "3"), ("T", "4")];
    let code = |base: &str| coded.iter().find(|(own, _)| *own == base).unwrap().1;
    let numbered = table_of(HEADER, |index| {
        let (id, position, effect, other, beta, se) = VARIANTS[index];
        format!("{id}\t1\t{position}\t{}\t{}\t{beta:E}\t{se:e}", code(effect), code(other))
    });
    assert_same("coded alleles and exponents", numbered);
    for form in ["1:@:R:A", "chr1_@_R_A_b38", "1-@-R-A", "1:@_R/A"] {
        let placed = table_of("variant\tbeta\tse", |index| {
            let (_, position, effect, other, beta, se) = VARIANTS[index];
            let id =
                form.replace('A', effect).replace('R', other).replace('@', &position.to_string());
            format!("{id}\t{beta}\t{se}")
        });
        assert_same(form, placed);
    }
}

#[test]
fn a_missing_value_drops_its_row() {
    for missing in ["NA", ".", "nan", "NaN", "", "#N/A", "-nan", "NULL"] {
        let rows =
            project(table().replace("\t0.1\t", &format!("\t{missing}\t")), QUANTITATIVE).results();
        assert_is(&rows[0], 0..5);
    }
}

fn workbook(sheets: &[&str]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook
        .add_worksheet()
        .set_name("Read me")
        .unwrap()
        .write(0, 0, "Supplementary data")
        .unwrap();
    for name in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        sheet.write(0, 0, "Table S2").unwrap();
        sheet.write(1_048_575, 16_383, "a stray cell").unwrap();
        for (row, line) in (2..).zip(table().lines()) {
            for (column, cell) in (1..).zip(line.split('\t')) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn workbooks() {
    assert_same("one table", workbook(&["Men"]));
    let project = project(workbook(&["Men", "Women"]), QUANTITATIVE);
    assert!(project.refuse("build analysis.yaml").contains("`sheet: Men`"));
    project.edit("analysis.yaml", "file: gwas", "file: gwas, sheet: Women");
    assert_is(&project.results()[0], 0..6);
}

#[test]
fn parquet_in_several_row_groups() {
    let columns: [(&str, ArrayRef); 5] = [
        ("rsid", Arc::new(StringArray::from(VARIANTS.map(|it| it.0).to_vec()))),
        ("chr", Arc::new(Int64Array::from(vec![1; 6]))),
        ("pos", Arc::new(Int64Array::from(VARIANTS.map(|it| i64::from(it.1)).to_vec()))),
        (
            "beta",
            Arc::new(Float64Array::from(
                VARIANTS.map(|it| (it.0 != "rs6").then_some(it.4)).to_vec(),
            )),
        ),
        ("se", Arc::new(Float64Array::from(VARIANTS.map(|it| it.5).to_vec()))),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer =
        parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    for start in [0, 3] {
        writer.write(&batch.slice(start, 3)).unwrap();
        writer.flush().unwrap();
    }
    let bytes = writer.into_inner().unwrap();
    assert_is(&project(&bytes, QUANTITATIVE).results()[0], 0..5);
    // With any one byte damaged, the file is read or refused, but never a crash.
    // All are written first, since the reader waits for a file that has only just changed.
    let damage = |at: usize| project([&bytes[..at], &[0], &bytes[at + 1..]].concat(), QUANTITATIVE);
    for damaged in Vec::from_iter((4..bytes.len() / 2).map(damage)) {
        let checked = coloc_report::check(damaged.path("analysis.yaml"));
        assert!(checked.problems.is_some() || checked.summary.contains("variants pair"));
    }
    let cut = project(&bytes[..bytes.len() - 20], QUANTITATIVE);
    assert!(cut.refuse("build analysis.yaml").contains("truncated"));
}
