//! Parquet and Arrow files give what text gives, whichever types their columns have.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::types::Int8Type;
use arrow_array::{
    ArrayRef, Date32Array, Decimal128Array, DictionaryArray, Float64Array, LargeStringArray,
    RecordBatch, StringArray, UInt32Array,
};
use arrow_ipc::writer::{FileWriter, StreamWriter};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;

use crate::formats::study::{QUANTITATIVE, VARIANTS, assert_is, project, set_loci};

/// The study in types that R, Spark and polars write, with a column of one's own for `beta`.
fn study(beta: Option<ArrayRef>) -> RecordBatch {
    let mut ids = ListBuilder::new(StringBuilder::new());
    VARIANTS.iter().for_each(|it| ids.append_value([Some("rs99"), Some(it.0)]));
    let hundredths = VARIANTS.map(|it| (it.4 * 100.0).round() as i128).to_vec();
    let decimals = Decimal128Array::from(hundredths).with_precision_and_scale(9, 2).unwrap();
    let columns: [(&str, ArrayRef); 7] = [
        ("rsids", Arc::new(ids.finish())),
        ("chr", Arc::new(DictionaryArray::<Int8Type>::from_iter(["chr1"; 6]))),
        ("pos", Arc::new(UInt32Array::from(VARIANTS.map(|it| it.1).to_vec()))),
        ("ea", Arc::new(LargeStringArray::from(VARIANTS.map(|it| it.2).to_vec()))),
        ("nea", Arc::new(DictionaryArray::<Int8Type>::from_iter(VARIANTS.map(|it| it.3)))),
        ("beta", beta.unwrap_or(Arc::new(decimals))),
        (
            "se",
            Arc::new(StringArray::from(
                VARIANTS.map(|it| it.5.to_string().replace('.', ",")).to_vec(),
            )),
        ),
    ];
    RecordBatch::try_from_iter(columns).unwrap()
}

fn parquet(batch: &RecordBatch, rows_a_group: usize) -> Vec<u8> {
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(rows_a_group));
    let mut writer =
        ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

fn in_each_container(batch: &RecordBatch) -> [Vec<u8>; 3] {
    let mut file = FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    let mut stream = StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    for part in [batch.slice(0, 4), batch.slice(4, 2)] {
        file.write(&part).unwrap();
        stream.write(&part).unwrap();
    }
    [parquet(batch, 4), file.into_inner().unwrap(), stream.into_inner().unwrap()]
}

#[test]
fn every_type_of_text_or_number_is_read() {
    for bytes in in_each_container(&study(None)) {
        assert_is(&project(&bytes, QUANTITATIVE).results()[0], 0..6);
        let message =
            project(&bytes[..bytes.len() - 8], QUANTITATIVE).refuse("build analysis.yaml");
        assert!(message.contains("truncated"), "{message}");
    }
}

#[test]
fn any_other_type_is_refused_by_name() {
    for bytes in in_each_container(&study(Some(Arc::new(Date32Array::from(vec![1; 6]))))) {
        let message = project(bytes, QUANTITATIVE).refuse("build analysis.yaml");
        assert!(message.contains("`beta` has the type Date32"), "{message}");
    }
}

#[test]
fn only_the_row_groups_of_a_locus_are_decoded() {
    // The study lies amid other rows on its own chromosome and on others, in groups of 100.
    let mut rows: Vec<(u32, u32, f64, f64)> = Vec::new();
    for chromosome in [1, 2, 10] {
        rows.extend((1..=400).map(|nth| (chromosome, 503 * nth + 7, 0.01, 0.05)));
    }
    rows.retain(|row| row.0 != 1 || !(100_000..101_000).contains(&row.1));
    rows.extend(VARIANTS.map(|it| (1, it.1, it.4, it.5)));
    rows.sort_by_key(|row| (row.0, row.1));
    let numbers = |field: fn(&(u32, u32, f64, f64)) -> f64| -> ArrayRef {
        Arc::new(Float64Array::from_iter_values(rows.iter().map(field)))
    };
    let text = |field: fn(&(u32, u32, f64, f64)) -> String| -> ArrayRef {
        Arc::new(StringArray::from_iter_values(rows.iter().map(field)))
    };
    for mut columns in [
        vec![("chr", numbers(|row| row.0.into())), ("pos", numbers(|row| row.1.into()))],
        vec![("chr", text(|row| format!("chr{}", row.0))), ("pos", numbers(|row| row.1.into()))],
        vec![("variant_id", text(|row| format!("chr{}_{}", row.0, row.1)))],
    ] {
        columns.extend([("beta", numbers(|row| row.2)), ("se", numbers(|row| row.3))]);
        let mut bytes = parquet(&RecordBatch::try_from_iter(columns).unwrap(), 100);
        // A group of chromosome 2 is overwritten, which only a reader that decodes it can notice.
        let footer = parquet::file::metadata::ParquetMetaDataReader::new();
        let metadata = footer.parse_and_finish(&bytes::Bytes::from(bytes.clone())).unwrap();
        let (start, length) = metadata.row_group(6).column(0).byte_range();
        bytes[start as usize..][..length as usize].fill(0xff);
        let project = project(bytes, QUANTITATIVE);
        set_loci(&project, &["region: '1:100000-100999'"]);
        assert_is(&project.results()[0], 0..6);
        project.edit("analysis.yaml", "1:100000-100999", "2:1-300000");
        assert!(project.refuse("build analysis.yaml").contains("cannot read this Parquet file"));
    }
}
