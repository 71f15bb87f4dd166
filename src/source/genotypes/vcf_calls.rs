//! The samples' fields of one VCF record, as dosages.

use super::excerpt;
use crate::diagnostic::{Diagnostic, Result};

/// Imputation servers round, and can write 2.001.
const DOSAGE_ROUNDING: f64 = 0.01;

/// Where a record's samples keep their values.
pub struct CallLayout {
    genotype: Option<usize>,
    dosage: Option<usize>,
    alternatives: usize,
    /// Whether the chromosome is X, Y or the mitochondrion, of which a person may have one copy.
    may_be_haploid: bool,
}

/// How many copies of the chromosome a sample's `GT` speaks of.
enum Ploidy {
    One,
    Two,
    /// A lone `.`, which is PLINK 2's uncertain haploid call, and some programs' missing diploid one.
    Unclear,
}

/// What a record's fields show of how it writes haploid samples.
#[derive(Default)]
struct HaploidDosages {
    called: Vec<usize>,
    unclear: Vec<usize>,
    writes_missing_diploids_in_full: bool,
}

impl HaploidDosages {
    /// Puts haploid dosages on the scale from 0 to 2. One sample cannot tell which scale it is on,
    /// so the whole record decides.
    fn rescale(self, values: &mut [f64], may_be_haploid: bool) {
        let runs_to_one = |samples: &[usize], values: &[f64]| {
            !samples.iter().any(|&sample| values[sample] > 1.0 + DOSAGE_ROUNDING)
        };
        if !runs_to_one(&self.called, values) {
            return;
        }
        let has_haploids =
            !self.called.is_empty() || (may_be_haploid && self.writes_missing_diploids_in_full);
        let mut haploid = self.called;
        if has_haploids && runs_to_one(&self.unclear, values) {
            haploid.extend(self.unclear);
        }
        for sample in haploid {
            values[sample] *= 2.0;
        }
    }
}

impl CallLayout {
    pub fn new(format: &[u8], alternatives: usize, may_be_haploid: bool) -> Result<Self> {
        let find = |key: &[u8]| format.split(|&byte| byte == b':').position(|own| own == key);
        match (find(b"GT"), find(b"DS")) {
            (None, None) => {
                Err(Diagnostic::new(format!("FORMAT `{}` has neither GT nor DS", excerpt(format)))
                    .remedy("give genotypes or dosages; summary statistics belong under `file`"))
            }
            (genotype, dosage) => Ok(Self { genotype, dosage, alternatives, may_be_haploid }),
        }
    }

    /// Each sample's dosage of an allele, counted from 1, or failing that the allele's count in the
    /// genotype. A haploid call is 0 or 2, as PLINK has it.
    pub fn dosages<'a>(
        &self,
        fields: impl Iterator<Item = &'a [u8]>,
        samples: &[String],
        allele: usize,
    ) -> Result<Vec<f64>> {
        let (mut values, mut haploid) =
            (Vec::with_capacity(samples.len()), HaploidDosages::default());
        for (place, (field, sample)) in fields.zip(samples).enumerate() {
            let value = self.value(field, allele, place, &mut haploid);
            values.push(value.ok_or_else(|| self.unreadable(field, sample))?);
        }
        if self.dosage.is_some() {
            haploid.rescale(&mut values, self.may_be_haploid);
            for value in &mut values {
                *value = value.clamp(0.0, 2.0);
            }
        }
        Ok(values)
    }

    /// `None` when the field makes no sense.
    #[inline]
    fn value(
        &self,
        field: &[u8],
        allele: usize,
        sample: usize,
        haploid: &mut HaploidDosages,
    ) -> Option<f64> {
        // Nearly every field of a file without dosages starts like this.
        if let (Some(0), None) = (self.genotype, self.dosage)
            && let [a @ (b'0' | b'1'), b'/' | b'|', b @ (b'0' | b'1'), ref rest @ ..] = *field
            && matches!(rest, [] | [b':', ..])
        {
            return Some(if allele == 1 { f64::from((a - b'0') + (b - b'0')) } else { 0.0 });
        }
        let part = |index: Option<usize>| field.split(|&byte| byte == b':').nth(index?);
        // Since VCF 4.4 the first allele may be marked as phased too.
        let ([b'/' | b'|', genotype @ ..] | genotype) = part(self.genotype).unwrap_or(b"./.");
        let Some(list) = part(self.dosage).filter(|list| !matches!(list, [] | [b'.'])) else {
            return self.count(genotype, allele);
        };
        let values = list.split(|&byte| byte == b',');
        if values.clone().count() != self.alternatives {
            return None;
        }
        let dosage: f64 = match values.clone().nth(allele - 1)? {
            b"." => return self.count(genotype, allele),
            text => fast_float2::parse(text).ok()?,
        };
        match ploidy(genotype) {
            Ploidy::One => haploid.called.push(sample),
            Ploidy::Unclear => haploid.unclear.push(sample),
            Ploidy::Two => haploid.writes_missing_diploids_in_full |= genotype[0] == b'.',
        }
        (dosage.is_nan() || (dosage - 1.0).abs() <= 1.0 + DOSAGE_ROUNDING).then_some(dosage)
    }

    #[inline]
    fn count(&self, genotype: &[u8], allele: usize) -> Option<f64> {
        let copies = |call: &[u8]| {
            let index = match call {
                [] | [b'.'] => return Some(f64::NAN),
                [digit @ b'0'..=b'9'] => usize::from(digit - b'0'),
                _ => str::from_utf8(call).ok()?.parse().ok()?,
            };
            (index <= self.alternatives).then_some(f64::from(u8::from(index == allele)))
        };
        let mut calls = genotype.split(|byte| matches!(byte, b'/' | b'|'));
        let first = copies(calls.next()?)?;
        let second = calls.next().map_or(Some(first), copies)?;
        calls.next().is_none().then_some(first + second)
    }

    #[cold]
    fn unreadable(&self, field: &[u8], sample: &str) -> Diagnostic {
        Diagnostic::new(format!(
            "sample {} has `{}`, which is not a valid genotype or dosage for this variant",
            excerpt(sample.as_bytes()),
            excerpt(field)
        ))
        .remedy(format!(
            "GT takes one or two alleles from 0 to {}, and DS a number from 0 to 2 for each ALT",
            self.alternatives
        ))
    }
}

fn ploidy(genotype: &[u8]) -> Ploidy {
    match genotype {
        [] | [b'.'] => Ploidy::Unclear,
        _ if genotype.iter().all(u8::is_ascii_digit) => Ploidy::One,
        _ => Ploidy::Two,
    }
}
