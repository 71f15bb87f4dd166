use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const HEADER: &str =
    "##fileformat=VCFv4.3\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\tc\n";
const FAM: &[u8] =
    b"1 1 0 0 1 0\n1 2 0 0 1 0\n1 3 1 2 1 2\n2 1 0 0 1 0\n2 2 0 0 1 2\n2 3 1 2 1 2\n";
const BIM: &[u8] = b"1\tsnp1\t0\t1\tG\tA\n1\tsnp2\t0\t0\t1\t2\nchr2\tsnp3\t0\t3\tA\tC\n";
const BED: &[u8] = &[0x6c, 0x1b, 0x01, 0xdc, 0x0f, 0xe7, 0x0f, 0x6b, 0x01];

/// Each wanted marker as `name effect-allele dosages`.
fn read(files: &[(&str, &[u8])], path: &str, skip: &str) -> Result<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let markers = Genotypes::open(&folder.path().join(path).into())?.read(|v| !v.has_id(skip))?;
    let show = |Marker { variant, dosages }: Marker| {
        let dosages: Vec<_> = dosages.iter().map(|dosage| dosage.to_string()).collect();
        format!("{} {} {}", variant.name(), variant.alleles.effect, dosages.join(","))
    };
    Ok(markers.into_iter().map(show).collect())
}

fn read_vcf(records: &str) -> Result<Vec<String>> {
    let text = format!("{HEADER}{}", records.replace(' ', "\t"));
    read(&[("x.vcf", text.as_bytes())], "x.vcf", "")
}

fn read_plink(bed: &[u8], bim: &[u8], path: &str) -> Result<Vec<String>> {
    read(&[("x.1.bed", bed), ("x.1.bim", bim), ("x.1.fam", FAM)], path, "snp2")
}

#[test]
fn plink_calls_count_the_first_allele() {
    for path in ["x.1", "x.1.bed"] {
        let markers = read_plink(BED, BIM, path).unwrap();
        assert_eq!(markers, ["snp1 G 2,0,NaN,0,0,0", "snp3 A 0,1,1,NaN,NaN,2"]);
    }
}

#[test]
fn plink_files_that_do_not_fit_are_refused() {
    let cause = |bed, bim| read_plink(bed, bim, "x.1").unwrap_err().cause().to_owned();
    assert!(cause(&BED[..8], BIM).contains("3 variants of 6 samples need 9"));
    assert!(cause(b"chr1\t1\t2\n", BIM).contains("not a PLINK 1"));
    assert!(cause(&BED[..5], b"1 rs1 0 1.5 A G\n").contains("not a position"));
}

#[test]
fn each_alternative_allele_is_a_marker() {
    let markers =
        read_vcf("1 5 rs1 A G,T . . . GT:DP 0/1:3 2|2 ./1:9\nX 9 . C T . . . GT 1 0 |0|1");
    assert_eq!(markers.unwrap(), ["rs1 G 1,0,NaN", "rs1 T 0,2,NaN", "X:9:C:T T 2,0,1"]);
}

#[test]
fn dosages_come_before_genotypes() {
    let markers = read_vcf("1 5 rs1 A G . . . GT:DS 0/1:0.873 1/1:. 1:0.9\n");
    assert_eq!(markers.unwrap(), ["rs1 G 0.873,2,1.8"]);
}

#[test]
fn the_whole_record_decides_the_scale_of_haploid_dosages() {
    for (chromosome, calls, expected) in [
        // As PLINK 2 exports uncertain calls.
        ("X", ".:0.8 0:0.05 0|1:0.9", "1.6,0.1,0.9"),
        ("X", ".:0.8 .:0.25 .|.:0.7", "1.6,0.5,0.7"),
        // Doubled already.
        ("X", "0:0.4 1:1.9 .:0.8", "0.4,1.9,0.8"),
        // A lone dot for a missing diploid call.
        ("X", ".:0.8 .:1.5 1:0.9", "0.8,1.5,1.8"),
        ("X", ".:0.8 .:0.1 .:0.9", "0.8,0.1,0.9"),
        ("1", ".:0.8 ./.:0.1 0/1:0.9", "0.8,0.1,0.9"),
    ] {
        let markers = read_vcf(&format!("{chromosome} 5 rs1 A G . . . GT:DS {calls}\n"));
        assert_eq!(markers.unwrap(), [format!("rs1 G {expected}")], "{calls}");
    }
}

#[test]
fn chromosomes_25_and_26_are_plinks_codes_only_where_their_markers_fit() {
    let names = |sites: [(u8, u32); 3]| {
        let bim: String = sites.map(|(on, at)| format!("{on} . 0 {at} A G\n")).concat();
        let markers = read_plink(BED, bim.as_bytes(), "x.1").unwrap();
        markers.iter().map(|own| own.split(':').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names([(25, 300_000), (25, 155_000_000), (26, 16_000)]), "X X MT");
    assert_eq!(names([(25, 300_000), (25, 30_000_000), (26, 16_000)]), "25 25 26");
    assert_eq!(names([(25, 300_000), (26, 16_000), (29, 5)]), "25 26 29");

    let vcf = HEADER.replace("#CHROM", "##contig=<ID=25,length=2699521>\n#CHROM")
        + "25\t5\t.\tA\tG\t.\t.\t.\tGT\t0/0\t0/1\t1/1\n";
    assert_eq!(read(&[("x.vcf", vcf.as_bytes())], "x.vcf", "").unwrap(), ["X:5:A:G G 0,1,2"]);
}

#[test]
fn a_bad_record_is_named_by_line() {
    for (record, cause) in [
        ("GT 0/0 0/2 0/0", "sample b has `0/2`"),
        ("DS 0 1 2.5", "sample c has `2.5`"),
        ("GT 0/0/1 0/0 0/0", "sample a"),
        ("GT 0/0 0/0", "11 fields"),
        ("ES:SE 1:1 1:1 1:1", "neither GT nor DS"),
    ] {
        let error = read_vcf(&format!("1 5 . A G . . . {record}\n")).unwrap_err();
        assert!(error.cause().contains(cause) && error.line() == Some(3), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn any_calls_give_dosages_from_0_to_2_or_an_error(calls in "([012./|:,e-]{1,7} ){3}") {
        for marker in read_vcf(&format!("1 5 . A G,T . . . GT:DS {calls}")).unwrap_or_default() {
            for dosage in marker.rsplit(' ').next().unwrap().split(',') {
                let dosage: f64 = dosage.parse().unwrap();
                prop_assert!(dosage.is_nan() || (0.0..=2.0).contains(&dosage));
            }
        }
    }
}

#[test]
fn later_loci_find_the_markers_that_a_whole_pass_finds() {
    use std::io::Write;

    const MARKERS: u32 = 30_000;
    // Each marker's calls depend on its number, so one that is read from the wrong row shows.
    let copies = |marker: u32| [marker % 3, marker / 3 % 3, marker / 9 % 3];
    let (mut vcf, mut bim, mut bed) = (HEADER.to_owned(), String::new(), BED[..3].to_vec());
    for marker in 1..=MARKERS {
        let [a, b, c] = copies(marker).map(|it| ["0/0", "0/1", "1/1"][it as usize]);
        vcf += &format!("1\t{marker}000\trs{marker}\tA\tG\t.\t.\t.\tGT\t{a}\t{b}\t{c}\n");
        bim += &format!("1 rs{marker} 0 {marker}000 G A\n");
        let [a, b, c] = copies(marker).map(|it| [3, 2, 0][it as usize]);
        bed.push(a | b << 2 | c << 4);
    }
    let mut packed = noodles_bgzf::io::Writer::new(Vec::new());
    packed.write_all(vcf.as_bytes()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("plain.vcf", vcf.as_bytes()),
        ("marked.vcf", format!("\u{feff}{vcf}").as_bytes()),
        ("packed.vcf.gz", &packed.finish().unwrap()),
        ("x.bim", bim.as_bytes()),
        ("x.bed", &bed),
        ("x.fam", &FAM[..36]),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let site =
        Variant::new(crate::genome::Chromosome::parse("1"), Some(29_999_000), Default::default());
    let variants = [Variant::named("rs17"), Variant::named("rs15000"), site];
    for (name, has_index) in
        [("plain.vcf", true), ("marked.vcf", false), ("packed.vcf.gz", true), ("x", true)]
    {
        let (path, panels) = (folder.path().join(name).into(), Panels::default());
        let index = marker_index::MarkerIndex::of(&Genotypes::open(&path).unwrap().format);
        assert_eq!(index.is_some(), has_index, "{name}");
        for _ in 0..2 {
            let (_, markers) = panels.read(&path, &[&variants]).unwrap();
            let found =
                markers.iter().map(|it| (it.variant.name(), Vec::from_iter(it.dosages.iter())));
            let expected = [17, 15_000, 29_999]
                .map(|it| (format!("rs{it}"), copies(it).map(f64::from).to_vec()));
            assert_eq!(Vec::from_iter(found), expected, "{name}");
        }
    }
}
