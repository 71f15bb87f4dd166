use std::io::Cursor;

use proptest::prelude::*;

use super::*;
use crate::genome::{Alleles, Chromosome};

const R: [[f64; 3]; 3] = [[1.0, -0.5, 0.25], [-0.5, 1.0, 0.0], [0.25, 0.0, 1.0]];
const BARE: &str = "1 -0.5 0.25\n-0.5 1 0\n0.25 0 1\n";
const BIM: &str = "1\ta\t0\t10\tA\tG\n1\tb\t0\t20\tC\tT\n1\tc\t0\t30\tA\tT\n";

/// The variants of `BIM`, with these effect and other alleles.
fn source(alleles: [&str; 3]) -> Vec<Variant> {
    let variant = |((id, position), alleles): ((&str, u32), &str)| {
        let alleles = Alleles::new(&alleles[..1], &alleles[1..], None);
        let mut variant = Variant::new(Chromosome::parse("1"), Some(position), alleles);
        variant.add_id(id);
        variant
    };
    [("a", 10), ("b", 20), ("c", 30)].into_iter().zip(alleles).map(variant).collect()
}

fn read_for(variants: &[Variant], matrix: &[u8], list: Option<&str>) -> Result<LocusLd> {
    let folder = tempfile::tempdir().unwrap();
    let [matrix_path, list_path] = ["ld", "variants"].map(|name| folder.path().join(name));
    std::fs::write(&matrix_path, matrix).unwrap();
    std::fs::write(&list_path, list.unwrap_or("")).unwrap();
    LocusLd::from_matrix(&matrix_path.into(), list.and(Some(&list_path.into())), &[variants])
}

fn read(matrix: impl AsRef<[u8]>, list: Option<&str>) -> Result<LocusLd> {
    read_for(&source(["AG", "CT", "AT"]), matrix.as_ref(), list)
}

/// The matrix for the trait's effect alleles.
fn signed(ld: &LocusLd) -> Vec<Vec<f64>> {
    let r = |a: &Aligned, b: &Aligned| ld.correlations_with(a.row)[b.row] * a.sign * b.sign;
    ld.traits[0].iter().map(|a| ld.traits[0].iter().map(|b| r(a, b)).collect()).collect()
}

fn npy(kind: &str, shape: &str, data: impl Iterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}, }}  \n");
    let start = [npy::MAGIC, &[1, 0, header.len() as u8, 0], header.as_bytes()].concat();
    start.into_iter().chain(data).collect()
}

#[test]
fn every_way_of_saving_a_matrix_gives_the_same() {
    for (text, list) in [
        ("a\tb\tc\n1\t-0.5\t0.25\n-0.5\t1\t0\n0.25\t0\t1", None),
        ("a\tb\tc\n1 -0.5 0.25\n-0.5 1 0\n0.25 0 1", None),
        ("variant id\ta\tb\tc\na\t1\t-0.5\t0.25\nb\t-0.5\t1\t0\nc\t0.25\t0\t1", None),
        ("\"a\" \"b\" \"c\"\n\"a\" 1 -0.5 0.25\n\"b\" -0.5 1 0\n\"c\" 0.25 0 1\n", None),
        (",a,b,c\r\na,1,-0.5,0.25\r\nb,-0.5,1,0\r\n,,,\r\nc,0.25,0,1\r\n", None),
        ("LD at my locus;;;\nSNP;a;b;c\na;1;-0,5;0,25\nb;-0,5;1;0\nc;0,25;0;1\n", None),
        ("a_G_A b_C_T c_A\n1 0.5 -0.25\n0.5 1 0\n-0.25 0 1\n", None),
        ("1:10:G:A chr1_20_T_C 1:30\n1 -0.5 0.25\n-0.5 1 0\n0.25 0 1\n", None),
        ("1\t-0.5\t0.25\t\n-0.5\t1\t0\t\n0.25\t0\t1\t\n", Some(BIM)),
        (",0,1,2\n0,1,-0.5,0.25\n1,-0.5,1,0\n2,0.25,0,1\n", Some(BIM)),
        ("a 1 -0.5 0.25\nb -0.5 1 0\nc 0.25 0 1\n", Some(BIM)),
        (BARE, Some("a\nb\nc\n")),
        (BARE, Some("SNP\na\nb\nc\n")),
        (
            BARE,
            Some(
                "##x\n#CHROM\tPOS\tID\tREF\tALT\n1\t10\t.\tG\tA\n1\t20\t.\tT\tC\n1\t30\t.\tT\tA\n",
            ),
        ),
    ] {
        assert_eq!(signed(&read(text, list).unwrap()), R, "{text} with {list:?}");
    }
}

#[test]
fn numpy_arrays_of_either_width() {
    let values = R.as_flattened().iter();
    let wide = npy("<f8", "(3, 3)", values.clone().flat_map(|value| value.to_le_bytes()));
    let narrow = npy(">f4", "(3, 3)", values.flat_map(|&value| (value as f32).to_be_bytes()));
    for array in [&wide, &narrow] {
        assert_eq!(signed(&read(array, Some(BIM)).unwrap()), R);
    }
    assert!(read(&wide[..wide.len() - 1], Some(BIM)).is_err());
}

#[test]
fn signs_follow_the_effect_alleles_on_either_strand() {
    let signs = |alleles| {
        let ld = read_for(&source(alleles), BARE.as_bytes(), Some(BIM)).unwrap();
        ld.traits[0].iter().map(|aligned| aligned.sign).collect::<Vec<_>>()
    };
    assert_eq!(signs(["GA", "CT", "TA"]), [-1.0, 1.0, -1.0]);
    assert_eq!(signs(["TC", "GA", "TA"]), [1.0, 1.0, 1.0]);
    let error = read_for(&[Variant::named("a")], BARE.as_bytes(), Some(BIM)).err().unwrap();
    assert!(error.cause().contains("cannot be aligned"));
}

#[test]
fn a_variant_that_does_not_vary_has_no_ld() {
    let ld = read("1 nan 0.25\nnan nan nan\n0.25 -nan 1\n", Some(BIM)).unwrap();
    assert_eq!(signed(&ld), [[1.0, 0.25], [0.25, 1.0]]);
    assert_eq!(ld.traits[0][1].variant, 2);
}

#[test]
fn what_is_no_signed_correlation_matrix_is_refused() {
    let row =
        |a: i32| (0..12).map(|b| format!("{} ", 0.8_f64.powi((a - b).abs()))).collect::<String>();
    let squared =
        format!("a b c d e f g h i j k l\n{}", (0..12).map(row).collect::<Vec<_>>().join("\n"));
    for (text, list, cause) in [
        (&*squared, None, "r²"),
        ("1 0 0\n-0.5 1 0\n0.25 0 1\n", Some(BIM), "not symmetric"),
        ("1\n-0.5 1\n0.25 0 1\n", Some(BIM), "wrong size"),
        ("1 -0.5\n-0.5 1\n", Some(BIM), "wrong size"),
        ("a b c\n1 -0.5 0.25\n-0.5 1 0\n", None, "it has 2 rows"),
        ("a b\n1 -0.5 0.25\n-0.5 1 0\n0.25 0 1\n", None, "wrong size"),
        ("0.4 -0.1 0\n-0.1 0.3 0\n0 0 0.2\n", Some(BIM), "diagonal"),
        ("1 -1.5 0\n-1.5 1 0\n0 0 1\n", Some(BIM), "no correlation can be"),
        ("1 -0.5 0.25\n-0.5 1 x\n0.25 0 1\n", Some(BIM), "not a number"),
        ("b a c\n1 -0.5 0.25\n-0.5 1 0\n0.25 0 1\n", Some(BIM), "column 1"),
        ("CHR_A BP_A SNP_A CHR_B BP_B SNP_B R\n1 10 a 1 20 b -0.5\n", None, "list of pairs"),
        (BARE, None, "no header"),
        ("", None, "no matrix"),
    ] {
        let error = read(text, list).err().unwrap_or_else(|| panic!("accepted {text}"));
        assert!(error.cause().contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_locus_past_the_limit_is_refused_before_its_numbers_are_read() {
    let ids: Vec<String> = (0..=MOST_IN_A_MATRIX).map(|index| format!("v{index}")).collect();
    let variants: Vec<Variant> = ids.iter().map(|id| Variant::named(id)).collect();
    let text = format!("{}\n{}\n", ids.join(" "), "0 ".repeat(ids.len()));
    assert!(read_for(&variants, text.as_bytes(), None).err().unwrap().cause().contains("limit"));
}

#[test]
fn genotypes_give_the_correlation_of_their_counts() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("panel.vcf");
    let vcf = "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT s t u v w\n\
        1 10 a G A . . . GT 0/0 0/1 1/1 0/1 ./.\n\
        1 20 b C T . . . GT 0/0 0/0 1/1 0/1 0/1\n\
        1 30 c T A . . . GT 0/0 0/0 0/0 0/0 0/0\n";
    std::fs::write(&path, vcf.replace(' ', "\t")).unwrap();
    let variants = source(["AG", "CT", "AT"]);
    let matrix =
        signed(&LocusLd::from_genotypes(&path.into(), &[&variants], &Panels::default()).unwrap());
    // The counts 0 1 2 1 (1) of A against 2 2 0 1 1 of C.
    assert_eq!(matrix.len(), 2);
    assert!((matrix[0][1] + 2.0 / (2.0_f64 * 2.8).sqrt()).abs() < 1e-12);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        cases: 2000,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_refused_or_gives_correlations(text in "([abc#,; \t\n\"]|1|0|-0.5|nan|inf|\n){0,24}") {
        let (bytes, path) = (Box::new(Cursor::new(text.into_bytes())), std::path::Path::new("ld"));
        if let Ok(file) = MatrixFile::open(bytes, path)
            && let Ok(list) = file.variants(None, path)
            && let Ok(ld) = matrix::read(file, &list, &[&source(["AG", "CT", "AT"])])
        {
            prop_assert!(signed(&ld).concat().iter().all(|r| r.abs() <= 1.0));
        }
    }
}
