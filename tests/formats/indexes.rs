//! An index changes nothing but the time, and a damaged file is never a smaller one.

use std::io::{Read, Write};

use noodles_csi::binning_index::index::reference_sequence::bin::Chunk;

use crate::common::{Project, assert_close, number};
use crate::formats::study::{QUANTITATIVE, bayes_factor, bgzip, gzip, project, set_loci};

const TABLE: &[u8] = include_bytes!("indexed/table.tsv.gz");
const INDEXES: [(&str, &[u8]); 2] = [
    ("gwas.tbi", include_bytes!("indexed/table.tsv.gz.tbi")),
    ("gwas.csi", include_bytes!("indexed/table.tsv.gz.csi")),
];
/// A chromosome, and its first and last row. Rows are 4096 bases apart, so some end on a bin's edge.
const LOCI: [(u32, u32, u32); 5] =
    [(1, 1, 4), (1, 250, 400), (2, 1, 400), (3, 32, 32), (3, 30, 399)];

fn inflated(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    flate2::read::MultiGzDecoder::new(bytes).read_to_end(&mut text).unwrap();
    text
}

fn with_loci(gwas: &[u8]) -> Project {
    let project = project(gwas, QUANTITATIVE);
    project.write("qtl", TABLE);
    let loci = LOCI.map(|(chromosome, first, last)| {
        format!("region: '{chromosome}:{}-{}'", first * 4096, last * 4096)
    });
    set_loci(&project, &loci.each_ref().map(String::as_str));
    project
}

#[test]
fn tabix_and_csi_give_what_streaming_gives() {
    let streamed = with_loci(TABLE).results();
    assert_eq!(streamed.len(), LOCI.len());
    for (row, (chromosome, first, last)) in streamed.iter().zip(LOCI) {
        let z = |row: u32| (f64::from(row * chromosome % 11) - 5.0) / 2.5;
        let sum: f64 = (first..=last).map(|row| bayes_factor(z(row), 0.0025, 0.15)).sum();
        assert_eq!(number(row, "variants"), f64::from(last - first + 1));
        assert_close(number(row, "ln_L1"), sum.ln(), 1e-9);
    }
    for (name, index) in INDEXES {
        assert_eq!(with_loci(TABLE).write(name, index).results(), streamed, "{name}");
    }
}

#[test]
fn a_stale_or_damaged_index_is_refused() {
    let grown = bgzip(&[&inflated(TABLE)[..], b"chr3\t9000000\t0.1\t0.05\t0\n"].concat());
    let mut raw = inflated(INDEXES[0].1);
    // The first bin's number follows 36 bytes of header, three names and the count of bins.
    raw[36 + 15 + 4..][..4].copy_from_slice(&999_999_u32.to_le_bytes());
    let message = with_loci(TABLE).write("gwas.tbi", bgzip(&raw)).refuse("build analysis.yaml");
    assert!(message.contains("stale or damaged") && !message.contains("panicked"), "{message}");
    for (name, index) in INDEXES {
        for (data, index) in [(&grown[..], index), (TABLE, &index[..index.len() / 2])] {
            let message = with_loci(data).write(name, index).refuse("build analysis.yaml");
            assert!(message.contains("stale or damaged") && message.contains(name), "{message}");
        }
    }
}

#[test]
fn a_truncated_file_is_refused() {
    let (text, first_block) =
        (inflated(TABLE), usize::from(u16::from_le_bytes([TABLE[16], TABLE[17]])) + 1);
    let (zipped, zstd) = (gzip(&text), zstd::encode_all(&text[..], 1).unwrap());
    for (name, cut) in [
        ("gzip", &zipped[..zipped.len() / 2]),
        ("gzip without its checksum", &zipped[..zipped.len() - 8]),
        ("zstd", &zstd[..zstd.len() - 10]),
        ("bgzip inside a block", &TABLE[..TABLE.len() / 2]),
        ("bgzip between blocks", &TABLE[..first_block]),
        ("text inside a row", &text[..text.len() - 210]),
    ] {
        let message = with_loci(cut).refuse("build analysis.yaml");
        assert!(message.contains("truncated"), "{name}: {message}");
    }
}

/// A table in blocks that end anywhere, also at a line's end, and its index.
fn in_small_blocks(random: &mut fastrand::Rng) -> (Vec<u8>, Vec<u8>) {
    let mut writer = noodles_bgzf::io::Writer::new(Vec::new());
    let mut indexer = noodles_tabix::index::Indexer::default();
    let header = noodles_csi::binning_index::index::Header::builder();
    indexer.set_header(header.set_start_position_index(1).set_end_position_index(None).build());
    writer.write_all(b"chr\tpos\tbeta\tse\n").unwrap();
    for (chromosome, row) in (1..=3).flat_map(|it| (1..=400).map(move |row| (it, row))) {
        let line = format!("{chromosome}\t{}\t{}\t0.05\n", row * 4096, random.f64() / 8.0);
        let (start, cut) =
            (writer.virtual_position(), random.usize(..3 * line.len()).min(line.len()));
        for part in [&line[..cut], &line[cut..]] {
            writer.write_all(part.as_bytes()).unwrap();
            if random.u8(..4) == 0 {
                writer.flush().unwrap();
            }
        }
        let position = noodles_core::Position::new(row * 4096).unwrap();
        let span = Chunk::new(start, writer.virtual_position());
        indexer.add_record(&chromosome.to_string(), position, position, span).unwrap();
    }
    let mut index = noodles_tabix::io::Writer::new(Vec::new());
    index.write_index(&indexer.build()).unwrap();
    (writer.finish().unwrap(), index.into_inner().finish().unwrap())
}

#[test]
fn a_region_may_start_and_end_anywhere_in_a_block() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10 {
        let (table, index) = in_small_blocks(&mut random);
        let project = with_loci(&table);
        let streamed = project.results();
        assert_eq!(project.write("gwas.tbi", index).results(), streamed);
        assert!(!project.succeed("check analysis.yaml").contains("repeat"));
    }
}
