//! Every checksum that a container has is checked, and an index or a chain must fit its data.

use std::io::{Cursor, Write};

use noodles_csi::binning_index::index::Header;
use noodles_csi::binning_index::index::reference_sequence::bin::Chunk;

use crate::common::Project;
use crate::formats::study::{QUANTITATIVE, VARIANTS, assert_is, project, set_loci, table};

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..start], new, &bytes[start + old.len()..]].concat()
}

#[test]
fn a_parquet_page_is_held_to_its_checksum() {
    // The study, from pyarrow's `write_table(..., compression="none", write_page_checksum=True)`.
    let sound = include_bytes!("checksummed.parquet");
    assert_is(&project(sound, QUANTITATIVE).results()[0], 0..6);
    let altered = replaced(sound, &0.09_f64.to_le_bytes(), &0.19_f64.to_le_bytes());
    assert!(project(altered, QUANTITATIVE).refuse("build analysis.yaml").contains("checksum"));
}

#[test]
fn a_workbook_is_held_to_its_checksums() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["chr", "pos", "beta", "se"]).unwrap();
    for (row, it) in (1..).zip(VARIANTS) {
        sheet.write_row(row, 0, [1.0, it.1.into(), it.4, it.5]).unwrap();
    }
    // Stored without compression, so that a digit can be changed in place.
    let mut packed = zip::ZipArchive::new(Cursor::new(workbook.save_to_buffer().unwrap())).unwrap();
    let mut stored = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for index in 0..packed.len() {
        let mut part = packed.by_index(index).unwrap();
        stored.start_file(part.name().unwrap(), options).unwrap();
        std::io::copy(&mut part, &mut stored).unwrap();
    }
    let sound = stored.finish().unwrap().into_inner();
    assert_is(&project(&sound, QUANTITATIVE).results()[0], 0..6);
    let altered = project(replaced(&sound, b"0.09", b"0.19"), QUANTITATIVE);
    assert!(altered.refuse("build analysis.yaml").contains("damaged"));
}

/// The study with an index that leaves out the rows for which `is_skipped` holds.
fn indexed(comment: u8, is_skipped: impl Fn(&str) -> bool) -> Project {
    let mut writer = noodles_bgzf::io::Writer::new(Vec::new());
    let mut indexer = noodles_tabix::index::Indexer::default();
    let header = Header::builder().set_reference_sequence_name_index(1).set_start_position_index(2);
    indexer
        .set_header(header.set_end_position_index(None).set_line_comment_prefix(comment).build());
    for line in table().replace("SNP", "rsid").replace("rs6", "v6").lines() {
        let start = writer.virtual_position();
        writeln!(writer, "{line}").unwrap();
        if let Ok(position) = line.split('\t').nth(2).unwrap().parse()
            && !is_skipped(line)
        {
            let span = Chunk::new(start, writer.virtual_position());
            indexer.add_record("1", position, position, span).unwrap();
        }
    }
    let mut index = noodles_tabix::io::Writer::new(Vec::new());
    index.write_index(&indexer.build()).unwrap();
    let project = project(writer.finish().unwrap(), QUANTITATIVE);
    project.write("gwas.tbi", index.into_inner().finish().unwrap());
    set_loci(&project, &["region: '1:100000-101000'"]);
    project
}

#[test]
fn an_index_that_skips_rows_is_refused() {
    assert_is(&indexed(b'#', |_| false).results()[0], 0..6);
    for project in
        [indexed(b'#', |row| row.starts_with("rs1")), indexed(b'r', |row| row.starts_with('r'))]
    {
        let message = project.refuse("build analysis.yaml");
        assert!(
            message.contains("leaves out some rows") && message.contains("gwas.tbi"),
            "{message}"
        );
    }
}

#[test]
fn a_chain_must_lead_from_the_build_that_the_file_states() {
    let chain = |from: u32, to: u32| {
        format!("chain 9 chr1 {from} + 0 200000 chr1 {to} + 0 200000 1\n200000\n")
    };
    let [grch37, grch38] = [249_250_621, 248_956_422];
    let project =
        project(table().replace("BP", "BP_hg19"), &format!("{QUANTITATIVE}, liftover: chain"));
    assert_is(&project.write("chain", chain(grch37, grch38)).results()[0], 0..6);
    let message = project.write("chain", chain(grch38, grch37)).refuse("build analysis.yaml");
    assert!(message.contains("starts from build GRCh38, but `gwas` is on GRCh37"), "{message}");
}
