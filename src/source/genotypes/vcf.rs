//! Genotypes (`GT`) or dosages (`DS`) in a VCF.

use rayon::prelude::*;

use super::{Dosages, Each, Marker, Sample, Wanted, excerpt, parse_position};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Alleles, Chromosome, Reference, Variant};
use crate::resource::Resource;
use crate::source::text::{Chunk, Chunks, Fields, Separator, is_blank};

const FORMAT: usize = 8;
const FIRST_SAMPLE: usize = 9;
/// Parsed side by side, and then handed over in order.
const CHUNKS_AT_ONCE: usize = 16;
/// Imputation servers round, and can write 2.001.
const DOSAGE_ROUNDING: f64 = 0.01;
const MOST_ALTERNATIVES: usize = 255;

#[derive(Debug)]
pub struct Vcf {
    path: Resource,
    header_line: u64,
    separator: Separator,
}

impl Vcf {
    pub fn open(path: &Resource) -> Result<(Self, Vec<Sample>)> {
        let not_a_vcf = || {
            Diagnostic::new("this is not a VCF: it has no #CHROM line above its records")
                .in_file(path)
                .remedy("give a VCF, or the prefix of a .bed, .bim and .fam")
        };
        for chunk in Chunks::open(path)? {
            let chunk = chunk?;
            for (header_line, text) in chunk.lines().filter(|(_, text)| !is_blank(text)) {
                if !text.starts_with(b"#") {
                    return Err(not_a_vcf());
                }
                if text.get(..6).is_some_and(|start| start.eq_ignore_ascii_case(b"#CHROM")) {
                    let has_tabs = text.contains(&b'\t');
                    let separator = if has_tabs { Separator::TAB } else { Separator::Whitespace };
                    let samples = samples(separator.split(text.trim_ascii_end()))
                        .map_err(|error| error.in_file(path).at_line(header_line))?;
                    return Ok((Self { path: path.to_owned(), header_line, separator }, samples));
                }
            }
        }
        Err(not_a_vcf())
    }

    pub fn visit(&self, samples: &[Sample], wanted: Wanted, each: Each) -> Result<()> {
        let mut chunks = Chunks::open(&self.path)?;
        loop {
            let batch = chunks.by_ref().take(CHUNKS_AT_ONCE).collect::<Result<Vec<_>>>()?;
            if batch.is_empty() {
                return Ok(());
            }
            let parsed: Vec<_> =
                batch.par_iter().map(|chunk| self.markers(chunk, samples, wanted)).collect();
            for markers in parsed {
                markers?.into_iter().try_for_each(&mut *each)?;
            }
        }
    }

    fn markers(&self, chunk: &Chunk, samples: &[Sample], wanted: Wanted) -> Result<Vec<Marker>> {
        // Quotes in an INFO field protect nothing, so the splitter is not told of them.
        let mut fields = Fields::new(self.separator, &[]);
        let mut markers = Vec::new();
        for (line, text) in chunk.lines().filter(|(_, text)| !is_blank(text)) {
            let parsed = match text.starts_with(b"#") {
                true if line > self.header_line && text.starts_with(b"#CHROM") => {
                    Err(Diagnostic::new("a second header, whose samples may be in another order")
                        .remedy("join VCFs with `bcftools concat`, not with `cat`"))
                }
                true => continue,
                false => record(text, &mut fields, samples, wanted),
            };
            markers.extend(parsed.map_err(|error| error.in_file(&self.path).at_line(line))?);
        }
        Ok(markers)
    }
}

fn samples(names: Vec<String>) -> Result<Vec<Sample>> {
    if names.len() <= FIRST_SAMPLE || !names[FORMAT].eq_ignore_ascii_case("FORMAT") {
        return Err(Diagnostic::new("the VCF has no samples")
            .remedy("give a VCF with a FORMAT column and then a column for each individual"));
    }
    Ok(names.into_iter().skip(FIRST_SAMPLE).map(|id| Sample { id, family: None }).collect())
}

/// A marker for each wanted alternative allele of one record.
fn record<'a>(
    text: &'a [u8],
    fields: &mut Fields<'a>,
    samples: &[Sample],
    wanted: Wanted,
) -> Result<Vec<Marker>> {
    let wrong_width = |fields: &Fields| {
        let (found, expected) = (fields.count(), FIRST_SAMPLE + samples.len());
        Diagnostic::new(format!("this record has {found} fields, but the header has {expected}"))
            .remedy("if this is the last line, the file is truncated; write it again")
    };
    fields.split(text, FIRST_SAMPLE);
    if fields.count() < FIRST_SAMPLE {
        return Err(wrong_width(fields));
    }
    let variants = variants(fields)?;
    let alternatives = variants.len();
    let chosen: Vec<_> = (1..).zip(variants).filter(|(_, variant)| wanted(variant)).collect();
    if chosen.is_empty() {
        return Ok(Vec::new());
    }
    fields.split(text.trim_ascii_end(), usize::MAX);
    if fields.count() != FIRST_SAMPLE + samples.len() {
        return Err(wrong_width(fields));
    }
    let layout = Layout::new(fields.get(FORMAT), alternatives)?;
    let marker = |(allele, variant)| {
        let mut values = Vec::with_capacity(samples.len());
        for (sample, column) in samples.iter().zip(FIRST_SAMPLE..) {
            let field = fields.get(column);
            let value = layout.dosage(field, allele);
            values.push(value.ok_or_else(|| layout.unreadable(field, sample))?);
        }
        Ok(Marker { variant, dosages: Dosages::from_values(&values) })
    };
    chosen.into_iter().map(marker).collect()
}

fn variants(fields: &Fields) -> Result<Vec<Variant>> {
    let text = |index| String::from_utf8_lossy(fields.get(index));
    let (chromosome, position) = (Chromosome::parse(&text(0)), parse_position(fields.get(1))?);
    let (id, reference, alternatives) = (text(2), text(3), text(4));
    if alternatives.split(',').nth(MOST_ALTERNATIVES).is_some() {
        let cause = format!("more than the limit of {MOST_ALTERNATIVES} alternative alleles");
        return Err(Diagnostic::new(cause).remedy("split the record with `bcftools norm -m-`"));
    }
    let variant = |alternative| {
        let effect = if alternative == "." { "" } else { alternative };
        let alleles = Alleles::new(effect, &reference, Some(Reference::Other));
        let mut variant = Variant::new(chromosome.clone(), position, alleles);
        id.split(';').take(MOST_ALTERNATIVES).for_each(|id| variant.add_id(id));
        variant
    };
    Ok(alternatives.split(',').map(variant).collect())
}

/// Where a record's samples keep their values.
struct Layout {
    genotype: Option<usize>,
    dosage: Option<usize>,
    alternatives: usize,
}

impl Layout {
    fn new(format: &[u8], alternatives: usize) -> Result<Self> {
        let find = |key: &[u8]| format.split(|&byte| byte == b':').position(|own| own == key);
        match (find(b"GT"), find(b"DS")) {
            (None, None) => {
                Err(Diagnostic::new(format!("FORMAT `{}` has neither GT nor DS", excerpt(format)))
                    .remedy("give genotypes or dosages; summary statistics belong under `file`"))
            }
            (genotype, dosage) => Ok(Self { genotype, dosage, alternatives }),
        }
    }

    /// The dosage of an allele, counted from 1, or failing that its count in the genotype.
    /// A haploid call is 0 or 2, as PLINK has it. `None` when the field makes no sense.
    #[inline]
    fn dosage(&self, field: &[u8], allele: usize) -> Option<f64> {
        // Nearly every field of a file without dosages starts like this.
        if let (Some(0), None) = (self.genotype, self.dosage)
            && let [a @ (b'0' | b'1'), b'/' | b'|', b @ (b'0' | b'1'), ref rest @ ..] = *field
            && matches!(rest, [] | [b':', ..])
        {
            return Some(if allele == 1 { f64::from((a - b'0') + (b - b'0')) } else { 0.0 });
        }
        let part = |index: Option<usize>| field.split(|&byte| byte == b':').nth(index?);
        let genotype = part(self.genotype).unwrap_or(b".");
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
        let is_haploid = genotype.iter().all(u8::is_ascii_digit) && !genotype.is_empty();
        // Some programs have doubled a haploid dosage already.
        let dosage = if is_haploid && dosage <= 1.0 { 2.0 * dosage } else { dosage };
        let is_possible = dosage.is_nan() || (dosage - 1.0).abs() <= 1.0 + DOSAGE_ROUNDING;
        is_possible.then(|| dosage.clamp(0.0, 2.0))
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
        // Since VCF 4.4 the first allele may be marked as phased too.
        let ([b'/' | b'|', genotype @ ..] | genotype) = genotype;
        let mut calls = genotype.split(|byte| matches!(byte, b'/' | b'|'));
        let first = copies(calls.next()?)?;
        let second = calls.next().map_or(Some(first), copies)?;
        calls.next().is_none().then_some(first + second)
    }

    #[cold]
    fn unreadable(&self, field: &[u8], sample: &Sample) -> Diagnostic {
        Diagnostic::new(format!(
            "sample {} has `{}`, which is no genotype or dosage of this record",
            excerpt(sample.id.as_bytes()),
            excerpt(field)
        ))
        .remedy(format!(
            "GT takes one or two alleles from 0 to {}, and DS a number from 0 to 2 for each ALT",
            self.alternatives
        ))
    }
}
