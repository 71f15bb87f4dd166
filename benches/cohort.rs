//! Times whole analyses of simulated cohorts: `cargo bench --bench cohort`.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use coloc_report::{Analysis, BuildOptions, Format, build};
use divan::{Bencher, black_box};
use noodles_vcf::variant::record::samples::Series;
use noodles_vcf::variant::record::samples::series::Value;
use tempfile::TempDir;

const CHROMOSOMES: usize = 22;

fn main() {
    divan::main();
}

/// Each marker's allele counts, in families of four that share most of their genotypes.
fn genotypes(people: usize, markers: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..markers).map(move |_| {
        let mut counts: Vec<u8> = Vec::with_capacity(people);
        for person in 0..people {
            let is_inherited = person % 4 > 0 && random.bool();
            let own = random.u8(..2) + random.u8(..2);
            counts.push(if is_inherited { counts[person - 1] } else { own });
        }
        counts
    })
}

/// A spec for two traits of one cohort, with a covariate `site` that has this many levels.
fn study(people: usize, markers: usize, levels: usize, keys: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(2);
    let causal = genotypes(people, markers).nth(5).unwrap();
    let mut table = String::from("IID\ta\tb\tsite\n");
    for (person, &copies) in causal.iter().enumerate() {
        let family = fastrand::Rng::with_seed(person as u64 / 4).f64();
        let [a, b] = [0, 1].map(|_| 0.2 * f64::from(copies) + family + 2.0 * random.f64());
        writeln!(table, "p{person}\t{a}\t{b}\tsite{}", person % levels).unwrap();
    }
    fs::write(folder.path().join("traits.tsv"), table).unwrap();
    let source = |name| {
        format!("  {name}: {{{keys}, phenotypes: traits.tsv, trait: {name}, covariates: [site]}}\n")
    };
    let spec = format!(
        "sources:\n{}{}loci: [{{name: first, region: \"1:1-300000\"}}]\npriors:
  p1: {{value: 1e-4, justification: For timing.}}
  p2: {{value: 1e-4, justification: For timing.}}
  p12: {{value: 1e-5, range: [1e-6, 1e-4], justification: For timing.}}\n",
        source("a"),
        source("b")
    );
    fs::write(folder.path().join("analysis.yaml"), spec).unwrap();
    folder
}

/// A marker's chromosome and position.
fn site(marker: usize, markers: usize) -> (usize, usize) {
    let on_each = markers.div_ceil(CHROMOSOMES);
    (marker / on_each + 1, (marker % on_each + 1) * 1_000)
}

fn plink_study(people: usize, markers: usize, levels: usize) -> TempDir {
    let folder = study(people, markers, levels, "genotypes: cohort");
    let (mut bed, mut bim) = (vec![0x6c, 0x1b, 0x01], String::new());
    for (marker, counts) in genotypes(people, markers).enumerate() {
        let (chromosome, position) = site(marker, markers);
        writeln!(bim, "{chromosome} rs{marker} 0 {position} A G").unwrap();
        let code = |byte: u8, &copies: &u8| byte << 2 | [3, 2, 0][usize::from(copies)];
        bed.extend(counts.chunks(4).map(|four| four.iter().rev().fold(0, code)));
    }
    let fam: String = (0..people).map(|i| format!("f{} p{i} 0 0 0 -9\n", i / 4)).collect();
    for (extension, bytes) in [("bed", bed), ("bim", bim.into()), ("fam", fam.into())] {
        fs::write(folder.path().join("cohort").with_extension(extension), bytes).unwrap();
    }
    folder
}

/// 1,000 people at 10,000 markers, for the linear model, whose time goes to reading them.
fn vcf_study() -> TempDir {
    let (people, markers) = (1_000, 10_000);
    let folder = study(people, markers, 2, "genotypes: cohort.vcf, model: linear");
    let mut vcf =
        "##fileformat=VCFv4.3\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT".to_owned();
    (0..people).for_each(|person| write!(vcf, "\tp{person}").unwrap());
    for (marker, counts) in genotypes(people, markers).enumerate() {
        let (chromosome, position) = site(marker, markers);
        write!(vcf, "\n{chromosome}\t{position}\trs{marker}\tG\tA\t.\t.\t.\tGT").unwrap();
        vcf.extend(counts.iter().map(|&copies| ["\t0|0", "\t0|1", "\t1|1"][usize::from(copies)]));
    }
    fs::write(folder.path().join("cohort.vcf"), vcf + "\n").unwrap();
    folder
}

fn time_build(bencher: Bencher, folder: &Path) {
    let analysis = Analysis::load(folder.join("analysis.yaml")).unwrap();
    let options = BuildOptions { formats: vec![Format::Tsv], ..BuildOptions::default() };
    bencher.bench_local(|| build(&analysis, &options).unwrap());
}

/// The kinship of 2,000 people is made tridiagonal, and that of 2,100 or more a wide band.
#[divan::bench(args = [2_000, 2_100, 5_000], sample_count = 1)]
fn mixed_model_of_people(bencher: Bencher, people: usize) {
    time_build(bencher, plink_study(people, 10_000, 2).path());
}

#[divan::bench(args = [50, 498], sample_count = 3)]
fn covariate_with_levels(bencher: Bencher, levels: usize) {
    time_build(bencher, plink_study(1_500, 5_000, levels).path());
}

#[divan::bench(sample_count = 3)]
fn vcf_whole_analysis(bencher: Bencher) {
    time_build(bencher, vcf_study().path());
}

/// What `noodles-vcf` needs only to count the alleles of the same file.
#[divan::bench(sample_count = 3)]
fn vcf_decoded_by_noodles(bencher: Bencher) {
    let text = fs::read(vcf_study().path().join("cohort.vcf")).unwrap();
    bencher.bench_local(|| {
        let mut reader = noodles_vcf::io::Reader::new(text.as_slice());
        let (header, mut record) = (reader.read_header().unwrap(), Default::default());
        while reader.read_record(&mut record).unwrap() > 0 {
            let samples = record.samples();
            for value in samples.select("GT").unwrap().iter(&header) {
                let Some(Value::Genotype(call)) = value.unwrap() else { continue };
                black_box(call.iter().filter(|allele| matches!(allele, Ok((Some(1), _)))).count());
            }
        }
    });
}
