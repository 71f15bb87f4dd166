//! Simulated loci, written as two files of summary statistics and a panel of genotypes.

use std::fmt::Write;
use std::ops::Range;
use std::sync::LazyLock;

use fastrand::Rng;

use super::population::{Founders, Population};
use crate::common::{Project, Row};

const VARIANTS: usize = 160;
/// The variants in each locus's region. The files hold the others too.
pub const INSIDE: Range<usize> = 20..130;
pub const PAST_THE_END: Range<usize> = INSIDE.end..VARIANTS;
pub const MIDDLE: Range<usize> = 40..110;
const SAMPLE_SIZE: f64 = 100_000.0;

/// The population that both studies sample, and 503 other people of the same descent.
static PEOPLE: LazyLock<[Population; 2]> = LazyLock::new(|| {
    let mut random = Rng::with_seed(1);
    let founders = Founders::new(&mut random, VARIANTS);
    [3_000, 503].map(|people| founders.descendants(&mut random, people))
});

/// Each causal variant of a trait, with the z that it would have alone.
pub type Causes = Vec<(usize, f64)>;

pub struct Study {
    random: Rng,
    /// For each locus and trait, the z of each variant.
    pub scores: Vec<[Vec<f64>; 2]>,
}

pub fn population() -> &'static Population {
    &PEOPLE[0]
}

pub fn position(variant: usize) -> usize {
    1_000_000 + 1_000 * variant
}

pub fn standard_error(variant: usize) -> f64 {
    let frequency = population().frequency(variant);
    (2.0 * SAMPLE_SIZE * frequency * (1.0 - frequency)).sqrt().recip()
}

impl Study {
    pub fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), scores: Vec::new() }
    }

    /// Two variants, one from each stretch, with an r² in this range.
    pub fn pick_two(&mut self, stretches: [Range<usize>; 2], r2: Range<f64>) -> [usize; 2] {
        for _ in 0..100_000 {
            let [first, second] = stretches.clone().map(|stretch| self.random.usize(stretch));
            if r2.contains(&population().r(first, second).powi(2)) {
                return [first, second];
            }
        }
        panic!("no two variants have an r² in {r2:?}");
    }

    /// Adds a locus, on a chromosome of its own.
    pub fn add(&mut self, causes: [Causes; 2]) {
        self.scores.push(causes.map(|causes| population().observe(&mut self.random, &causes)));
    }

    /// Every variant has the effect allele A and the other allele G.
    pub fn project(&self, has_ld: bool) -> Project {
        let ld = if has_ld { ", ld: {genotypes: panel}" } else { "" };
        let keys = format!("type: quantitative, sd: 1, build: GRCh38{ld}");
        let mut spec = format!(
            "sources:\n  a: {{file: a.tsv, {keys}}}\n  b: {{file: b.tsv, {keys}}}\nloci:\n"
        );
        let (start, end) = (position(INSIDE.start), position(INSIDE.end - 1));
        for locus in 1..=self.scores.len() {
            writeln!(spec, "  - {{name: L{locus}, region: '{locus}:{start}-{end}'}}").unwrap();
        }
        spec += "details: 1
priors:
  p1: {value: 1e-4, justification: The usual weight for one trait.}
  p2: {value: 1e-4, justification: The usual weight for one trait.}
  p12: {value: 5e-6, range: [1e-6, 1e-5], justification: A few in a hundred affect both.}
";
        let project = Project::with_spec(&spec);
        project.write("a.tsv", self.table(0)).write("b.tsv", self.table(1));
        if has_ld {
            self.write_panel(&project);
        }
        project
    }

    fn table(&self, side: usize) -> String {
        let mut table =
            "id\tchromosome\tposition\teffect_allele\tother_allele\tbeta\tse\teaf\tn\n".to_owned();
        let errors: Vec<f64> = (0..VARIANTS).map(standard_error).collect();
        let frequencies: Vec<f64> = (0..VARIANTS).map(|it| population().frequency(it)).collect();
        for (scores, locus) in self.scores.iter().zip(1..) {
            for (variant, z) in scores[side].iter().enumerate() {
                let (at, se, frequency) =
                    (position(variant), errors[variant], frequencies[variant]);
                let (id, beta) = (name(locus, variant), z * se);
                writeln!(
                    table,
                    "{id}\t{locus}\t{at}\tA\tG\t{beta}\t{se}\t{frequency}\t{SAMPLE_SIZE}"
                )
                .unwrap();
            }
        }
        table
    }

    fn write_panel(&self, project: &Project) {
        let panel = &PEOPLE[1].genotypes;
        let (mut bed, mut bim) = (vec![0x6c, 0x1b, 0x01], String::new());
        for locus in 1..=self.scores.len() {
            for (variant, counts) in panel.iter().enumerate() {
                writeln!(bim, "{locus}\t{}\t0\t{}\tA\tG", name(locus, variant), position(variant))
                    .unwrap();
                for four in counts.chunks(4) {
                    bed.push(
                        four.iter()
                            .rev()
                            .fold(0, |byte, &count| byte << 2 | [3, 2, 0][count as usize]),
                    );
                }
            }
        }
        let fam: Vec<String> =
            (0..panel[0].len()).map(|it| format!("p{it} p{it} 0 0 0 -9\n")).collect();
        project.write("panel.bed", bed).write("panel.bim", bim).write("panel.fam", fam.concat());
    }
}

/// The id of a variant at a locus, which is counted from 1.
pub fn name(locus: usize, variant: usize) -> String {
    format!("rs{}", 1_000 * locus + variant)
}

/// One row for each locus.
pub fn findings(project: &Project) -> Vec<Row> {
    project.succeed("build analysis.yaml --format md,tsv");
    project.table("report/findings.tsv")
}

/// Rewrites the fields of each row of a table, and drops the rows for which `edit` says false.
pub fn edit_rows(project: &Project, file: &str, edit: impl Fn(&mut Vec<String>) -> bool) {
    let text = project.read(file);
    let mut lines = text.lines();
    let mut table = format!("{}\n", lines.next().unwrap());
    for line in lines {
        let mut fields: Vec<String> = line.split('\t').map(str::to_owned).collect();
        if edit(&mut fields) {
            table += &(fields.join("\t") + "\n");
        }
    }
    project.write(file, table);
}
