//! Genotypes with linkage disequilibrium, and z-scores that follow it.

use fastrand::Rng;

const FOUNDERS: usize = 12;
/// The chance, at each variant, that a haplotype goes on with another founder.
const RECOMBINATION: f64 = 0.012;
const MUTATION: f64 = 0.01;

/// A few ancestral haplotypes, of which every person's two are mosaics.
pub struct Founders(Vec<[bool; FOUNDERS]>);

/// Allele counts, by variant and then by person.
pub struct Population {
    pub genotypes: Vec<Vec<u8>>,
    /// Centred, and scaled to a length of 1.
    standardised: Vec<Vec<f64>>,
}

impl Founders {
    pub fn new(random: &mut Rng, variants: usize) -> Self {
        let mut alleles = || {
            let carriers = random.usize(3..FOUNDERS - 2);
            let mut alleles = std::array::from_fn(|founder| founder < carriers);
            random.shuffle(&mut alleles);
            alleles
        };
        Self((0..variants).map(|_| alleles()).collect())
    }

    pub fn descendants(&self, random: &mut Rng, people: usize) -> Population {
        let mut genotypes = vec![vec![0; people]; self.0.len()];
        for haplotype in 0..2 * people {
            let mut founder = random.usize(..FOUNDERS);
            for (counts, alleles) in genotypes.iter_mut().zip(&self.0) {
                if random.f64() < RECOMBINATION {
                    founder = random.usize(..FOUNDERS);
                }
                counts[haplotype / 2] += u8::from(alleles[founder] != (random.f64() < MUTATION));
            }
        }
        Population { standardised: genotypes.iter().map(|it| standardise(it)).collect(), genotypes }
    }
}

impl Population {
    pub fn frequency(&self, variant: usize) -> f64 {
        mean(&self.genotypes[variant]) / 2.0
    }

    pub fn r(&self, first: usize, second: usize) -> f64 {
        dot(&self.standardised[first], &self.standardised[second])
    }

    /// What a study would observe, given each causal variant and the z that it would have alone.
    pub fn observe(&self, random: &mut Rng, causes: &[(usize, f64)]) -> Vec<f64> {
        let mut phenotype: Vec<f64> = self.genotypes[0].iter().map(|_| normal(random)).collect();
        for &(variant, z) in causes {
            for (value, genotype) in phenotype.iter_mut().zip(&self.standardised[variant]) {
                *value += z * genotype;
            }
        }
        self.standardised.iter().map(|genotypes| dot(genotypes, &phenotype)).collect()
    }
}

fn mean(counts: &[u8]) -> f64 {
    counts.iter().map(|&count| f64::from(count)).sum::<f64>() / counts.len() as f64
}

fn standardise(counts: &[u8]) -> Vec<f64> {
    let mean = mean(counts);
    let centred: Vec<f64> = counts.iter().map(|&count| f64::from(count) - mean).collect();
    let length = dot(&centred, &centred).sqrt();
    centred.iter().map(|value| value / length).collect()
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}
